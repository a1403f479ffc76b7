package io.github.camelcdc.mysql.internal.capture.stream;

import static java.util.Objects.requireNonNull;

import io.github.camelcdc.mysql.internal.binlog.position.Offset;
import io.github.camelcdc.mysql.internal.capture.ledger.LedgerView;
import io.github.camelcdc.mysql.internal.capture.ledger.TableAction;
import io.github.camelcdc.mysql.internal.capture.ledger.TablePolicy;
import io.github.camelcdc.mysql.internal.capture.ledger.TableState;
import io.github.camelcdc.mysql.internal.read.SelectionSettings;
import io.github.camelcdc.mysql.internal.read.SourceConnection;
import io.github.camelcdc.mysql.internal.read.StatementInterpreter;
import io.github.camelcdc.mysql.internal.read.TableSelection;
import io.github.camelcdc.mysql.internal.schema.Definitions;
import io.github.camelcdc.mysql.internal.schema.Effect;
import io.github.camelcdc.mysql.internal.schema.LoggedStatement;
import io.github.camelcdc.mysql.internal.schema.Move;
import io.github.camelcdc.mysql.internal.schema.ShadowTables;
import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import io.github.camelcdc.mysql.internal.schema.tracker.Outcome;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** Decides what a statement leads to for each captured table, such as an event or a new copy. It changes nothing. */
public final class StatementPlanner {
    private static final int MAX_QUOTED = 2000;
    private static final Pattern RENAMES_TABLE = Pattern.compile("(?i)\\bRENAME\\b(?!\\s+(COLUMN|INDEX|KEY)\\b)");
    private static final Pattern IF_NOT_EXISTS = Pattern.compile("(?is)\\bIF\\b.*\\bNOT\\b.*\\bEXISTS\\b");

    /**
     * What a statement leads to.
     *
     * @param effects what it does to each captured table that it concerns
     * @param written the tables, captured or not, whose rows it changed as DML in statement format
     */
    public record Plan(
            Map<TableId, List<Effect>> effects,
            List<Move> moves,
            List<TableAction> actions,
            Set<TableId> written,
            Definitions definitions) {
        Set<TableId> touched() {
            return effects.keySet();
        }

        public Plan withActions(List<TableAction> others) {
            return new Plan(effects, moves, others, written, definitions);
        }
    }

    private final TableSelection selection;
    private final SelectionSettings options;
    private final StatementInterpreter interpreter;
    private final TablePolicy policy;
    private final LedgerView ledger;

    public StatementPlanner(
            SourceConnection connection, StatementInterpreter interpreter, TablePolicy policy, LedgerView ledger) {
        this.selection = connection.selection();
        this.options = connection.options();
        this.interpreter = interpreter;
        this.policy = policy;
        this.ledger = ledger;
    }

    /**
     * Whether a statement says IF NOT EXISTS. Servers log CREATE TABLE IF NOT EXISTS even if the table existed, so it
     * does not prove that a table was created.
     */
    public static boolean mayFindExisting(LoggedStatement statement) {
        return IF_NOT_EXISTS.matcher(statement.sql()).find();
    }

    Plan plan(LoggedStatement statement, Offset at) {
        Definitions before = ledger.definitions();
        StatementInterpreter.Meaning meaning = interpreter.interpret(statement, before);
        Outcome outcome = meaning.outcome();
        Map<TableId, List<Effect>> effects = meaning.effects();
        List<TableAction> actions = new ArrayList<>();
        effects.forEach((table, ofTable) -> actions.addAll(decide(table, ofTable, outcome, statement, at)));
        for (Move move : outcome.moves()) {
            if (effects.containsKey(move.to())) {
                actions.addAll(guardFilter(move, outcome, before));
            }
        }
        meaning.after().shadows().stream()
                .filter(table -> !before.shadows().contains(table) && selection.matches(table))
                .forEach(table -> actions.add(new TableAction.Warn(table, TableSelection.describeShadow(table))));
        meaning.writtenThrough()
                .forEach((table, passage) ->
                        actions.addAll(policy.onIndirectWrite(table, ledger.stateOf(table), at, passage)));
        return new Plan(effects, outcome.moves(), actions, meaning.written(), meaning.after());
    }

    /**
     * Stops the capture if a rename takes a table out of its row filter, which would expose the filtered rows. CREATE
     * TABLE LIKE moves no rows, so it only gives a warning.
     */
    private List<TableAction> guardFilter(Move move, Outcome outcome, Definitions before) {
        TableId from = before.shadows().contains(move.from())
                ? requireNonNull(ShadowTables.originalOf(move.from()))
                : move.from();
        TableId to = move.to();
        String condition = selection.matches(from) ? options.rows().conditionOf(from) : null;
        if (condition == null || options.rows().conditionOf(to) != null) {
            return List.of();
        }
        String found = to + " comes from " + from + ", but no entry of rowFilters names it";
        boolean bringsRows =
                outcome.effects().stream().anyMatch(effect -> effect.table().equals(move.from()));
        return List.of(
                bringsRows
                        ? new TableAction.Stop(
                                to,
                                found + ", so rows that the filter has held back would be delivered. Add '" + to
                                        + " WHERE " + condition + "' to rowFilters, or '" + to
                                        + " WHERE TRUE' to get all of its rows, or list it in excludeTables")
                        : new TableAction.Warn(to, found + ", so all rows that are written to it are delivered"));
    }

    private List<TableAction> decide(
            TableId table, List<Effect> effects, Outcome outcome, LoggedStatement statement, Offset at) {
        TableState state = ledger.stateOf(table);
        Effect last = effects.get(effects.size() - 1);
        if (last instanceof Effect.Unknown
                && (effects.get(0) instanceof Effect.Emptied || effects.get(0) instanceof Effect.Dropped)) {
            return policy.onDoubtfulRemoval(table, state, at);
        }
        TableDefinition was = ledger.definitions().of(table);
        TableDefinition is = outcome.schema().tables().get(table);
        if (last instanceof Effect.Altered
                && was != null
                && is != null
                && options.rows().comparesDifferently(was, is)) {
            return policy.onChangedComparison(table, state, at);
        }
        TablePolicy.Context context = new TablePolicy.Context(
                at,
                () -> quote(statement, table),
                last instanceof Effect.Created && mayFindExisting(statement),
                last instanceof Effect.Unlogged && interpreter.isDdl(statement, table),
                last instanceof Effect.Altered
                        && RENAMES_TABLE.matcher(statement.sql()).find(),
                outcome.schema().tables()::containsKey,
                selection::matches);
        return effects.stream()
                .flatMap(effect -> policy.onStatement(effect, state, context).stream())
                .toList();
    }

    /** The statement's text for a message. DML is not shown, because it may hold values of excluded columns. */
    private String quote(LoggedStatement statement, TableId table) {
        String sql = statement.sql().strip();
        if (!interpreter.isDdl(statement, table)) {
            return "a statement of " + sql.length() + " characters";
        }
        return sql.length() > MAX_QUOTED ? sql.substring(0, MAX_QUOTED) + "..." : sql;
    }
}
