package io.github.camelcdc.mysql.internal.capture.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelcdc.mysql.internal.binlog.position.Offset;
import io.github.camelcdc.mysql.internal.schema.Effect;
import io.github.camelcdc.mysql.internal.table.TableId;
import io.github.camelcdc.mysql.model.OnUnloggedChange;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TablePolicyTest {
    private static final TableId TABLE = new TableId("db", "t");
    private static final Map<String, Effect> EFFECTS = Map.of(
            "created",
            new Effect.Created(TABLE),
            "altered",
            new Effect.Altered(TABLE, false),
            "repartitioned",
            new Effect.Altered(TABLE, true),
            "rekeyed",
            new Effect.Rekeyed(TABLE),
            "renamed",
            new Effect.Renamed(TABLE, new TableId("db", "other")),
            "moved in",
            new Effect.Renamed(TABLE, new TableId("elsewhere", "other")),
            "dropped",
            new Effect.Dropped(TABLE),
            "unlogged",
            new Effect.Unlogged(TABLE, "why"),
            "unknown",
            new Effect.Unknown(TABLE),
            "unreadable",
            new Effect.NotUnderstood(TABLE, "why"));
    private static final Map<String, TableState> STATES = Map.of(
            "new",
            new TableState(false, false, false, false, false),
            "awaited",
            new TableState(false, true, true, false, false),
            "copying",
            new TableState(true, true, true, false, false),
            "empty",
            new TableState(true, false, false, false, true),
            "copied",
            new TableState(true, false, false, false, false));

    @ParameterizedTest
    @CsvSource({
        // Effect, state, onUnloggedChange, whether copies are made unasked, actions.
        "created, new, FAIL, true, MarkCopied",
        "altered, copying, FAIL, true, RereadPages",
        "repartitioned, copying, FAIL, true, Recopy",
        "repartitioned, copied, FAIL, true, RereadPages",
        "rekeyed, copied, FAIL, true, Warn Recopy",
        "rekeyed, copied, FAIL, false, Warn",
        "rekeyed, copied, RESNAPSHOT, false, Warn Recopy",
        "renamed, new, FAIL, true, Warn Recopy",
        "moved in, new, FAIL, true, Stop",
        "moved in, awaited, FAIL, true, Recopy",
        "dropped, copying, FAIL, true, DeliverTruncate CancelCopy",
        "unlogged, copied, FAIL, true, Stop",
        "unlogged, empty, FAIL, true, Recopy",
        "unlogged, copied, WARN, true, Warn",
        "unlogged, copying, WARN, true, Warn Recopy",
        "unlogged, copied, RESNAPSHOT, false, Warn Recopy",
        "unknown, new, FAIL, true, RequireCopy LookUpDefinition",
        "unknown, new, FAIL, false, LookUpDefinition",
        "unknown, copied, FAIL, true, Warn Recopy LookUpDefinition",
        "unreadable, copied, WARN, true, Stop",
        "unreadable, copied, RESNAPSHOT, true, Warn Recopy LookUpDefinition"
    })
    void sinkEndsEqualOrSomeoneIsTold(
            String effect, String state, OnUnloggedChange policy, boolean copies, String expected) {
        TablePolicy.Context statement = new TablePolicy.Context(
                new Offset("binlog.000001", 4),
                () -> "the text",
                false,
                true,
                false,
                table -> !effect.equals("unknown"),
                table -> table.database().equals("db"));
        assertThat(new TablePolicy(policy, copies).onStatement(EFFECTS.get(effect), STATES.get(state), statement))
                .extracting(action -> action.getClass().getSimpleName())
                .containsExactly(expected.split(" ", -1));
    }
}
