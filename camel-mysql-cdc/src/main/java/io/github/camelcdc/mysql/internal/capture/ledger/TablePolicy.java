package io.github.camelcdc.mysql.internal.capture.ledger;

import io.github.camelcdc.mysql.internal.binlog.position.Offset;
import io.github.camelcdc.mysql.internal.capture.ledger.TableAction.CancelCopy;
import io.github.camelcdc.mysql.internal.capture.ledger.TableAction.DeliverTruncate;
import io.github.camelcdc.mysql.internal.capture.ledger.TableAction.LookUpDefinition;
import io.github.camelcdc.mysql.internal.capture.ledger.TableAction.MarkCopied;
import io.github.camelcdc.mysql.internal.capture.ledger.TableAction.Recopy;
import io.github.camelcdc.mysql.internal.capture.ledger.TableAction.RequireCopy;
import io.github.camelcdc.mysql.internal.capture.ledger.TableAction.RereadPages;
import io.github.camelcdc.mysql.internal.capture.ledger.TableAction.Stop;
import io.github.camelcdc.mysql.internal.capture.ledger.TableAction.Warn;
import io.github.camelcdc.mysql.internal.schema.Effect;
import io.github.camelcdc.mysql.internal.table.TableId;
import io.github.camelcdc.mysql.model.OnUnloggedChange;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * Decides what follows when a captured table changes in any way other than through row events. The rule is that a sink
 * which replays the events equals the source, or else the capture warns or stops.
 *
 * @param copiesAutomatically whether tables are copied without a request; false with {@code snapshotMode=noData}
 */
public record TablePolicy(OnUnloggedChange onUnloggedChange, boolean copiesAutomatically) {
    /** How a warning ends if a new copy goes with it. */
    public static final String COPIED_AGAIN = ". The table is copied again";

    private static final String NOT_COPIED =
            ". With snapshotMode=noData it is not copied, so the sink may now differ from the source. Use action=snapshot to copy it";

    /**
     * What the decision needs to know of a statement besides its effects.
     *
     * @param quotation the statement as a message may show it
     * @param mayFindExisting whether it says IF NOT EXISTS, which servers log also when the table was there
     * @param ddl whether it is DDL on the table, and not DML
     * @param swapsTables whether it puts another table under the name
     * @param definedAfter whether a table's definition is known after the statement
     * @param matchesOptions whether a name is among those that the capture was asked for
     */
    public record Context(
            Offset at,
            Supplier<String> quotation,
            boolean mayFindExisting,
            boolean ddl,
            boolean swapsTables,
            Predicate<TableId> definedAfter,
            Predicate<TableId> matchesOptions) {}

    public List<TableAction> onStatement(Effect effect, TableState state, Context statement) {
        TableId table = effect.table();
        if (effect instanceof Effect.Created) {
            return List.of(
                    state.awaitsFirstRead() && statement.mayFindExisting()
                            ? new LookUpDefinition(table)
                            : new MarkCopied(table));
        } else if (effect instanceof Effect.Altered altered) {
            // A table that is renamed into place may have other partitions, which the copy's chunks would not fit.
            boolean moved = altered.layoutChanged() || (state.byPartition() && statement.swapsTables());
            return List.of(state.copying() && moved ? new Recopy(table) : new RereadPages(table));
        } else if (effect instanceof Effect.Emptied) {
            return state.defined()
                    ? List.of(new DeliverTruncate(table), new MarkCopied(table))
                    : List.of(new DeliverTruncate(table));
        } else if (effect instanceof Effect.Dropped) {
            return List.of(new DeliverTruncate(table), new CancelCopy(table));
        } else if (effect instanceof Effect.NotUnderstood failure && state.defined()) {
            return onLostDefinition(
                    table,
                    statement.at(),
                    failure.reason() + ", in the statement "
                            + statement.quotation().get());
        }
        List<TableAction> actions = new ArrayList<>(onChangedRows(effect, state, statement));
        if (!statement.definedAfter().test(table)) {
            actions.add(new LookUpDefinition(table));
        }
        return actions;
    }

    /**
     * The actions for a TRUNCATE or DROP that hit either the table or a temporary table of the same name. The binlog
     * does not say which.
     */
    public List<TableAction> onDoubtfulRemoval(TableId table, TableState state, Offset at) {
        TableAction rest = copiesAgain(state)
                ? new RequireCopy(table)
                : new Warn(
                        table,
                        "The statement at " + at + " may have concerned only a temporary table named " + table
                                + NOT_COPIED);
        return List.of(new DeliverTruncate(table), new CancelCopy(table), rest, new LookUpDefinition(table));
    }

    /** Whether a row with a partial image is read again by its key. If not, {@link #onUnloggedRows} applies. */
    public boolean readsPartialRowsAgain() {
        return onUnloggedChange == OnUnloggedChange.RESNAPSHOT;
    }

    /** Applies {@code onUnloggedChange} to rows whose events are missing or incomplete. */
    public List<TableAction> onUnloggedRows(TableId table, Offset at, String reason) {
        String found = "Rows of " + table + " changed at " + at + " without full row events: " + reason;
        return switch (onUnloggedChange) {
            case FAIL ->
                List.of(
                        new Stop(
                                table,
                                found + ". Start again with onUnloggedChange=resnapshot to read them from the table,"
                                        + " which may take a new copy, or with onUnloggedChange=warn to go on without these rows"));
            case RESNAPSHOT -> List.of(new Warn(table, found + COPIED_AGAIN), new Recopy(table));
            case WARN ->
                List.of(new Warn(table, found + ". The sink may now differ from the source (onUnloggedChange=warn)"));
        };
    }

    /**
     * The actions for a table whose rows can no longer be decoded. Even {@code onUnloggedChange=warn} stops the
     * capture, because it cannot go on without a definition.
     */
    public List<TableAction> onLostDefinition(TableId table, Offset at, String reason) {
        String found = "The definition of " + table + " is lost at " + at + ": " + reason;
        return onUnloggedChange == OnUnloggedChange.RESNAPSHOT
                ? List.of(
                        new Warn(table, found + ". It is read from the server, and the table is copied again"),
                        new Recopy(table),
                        new LookUpDefinition(table))
                : List.of(new Stop(
                        table,
                        found + ". Start again with onUnloggedChange=resnapshot to read the table's"
                                + " definition from the server and copy it anew, or list it in excludeTables"));
    }

    /**
     * The actions for a table whose definition in information_schema differs from the tracked one, although its rows
     * still decode.
     *
     * @param afterLoggedDdl whether the tracked definition was derived from a statement's text, which the server may
     *     have interpreted differently
     */
    public List<TableAction> onWrongDefinition(
            TableId table, TableState state, Offset at, String difference, boolean afterLoggedDdl) {
        List<TableAction> actions = new ArrayList<>();
        if (afterLoggedDdl) {
            actions.addAll(recopy(
                    table,
                    state,
                    "The server has defined " + table + " differently from its logged DDL: " + difference));
        } else {
            actions.addAll(unlogged(table, state, at, "it was altered with sql_log_bin off, and " + difference));
        }
        actions.add(new LookUpDefinition(table));
        return actions;
    }

    /** The actions for a cascade that has changed rows of the table, when no event can tell a sink which rows. */
    public List<TableAction> onUnfollowableCascade(TableId table, TableState state, Offset at, String how) {
        return recopy(table, state, "At " + at + " a cascade into " + table + ' ' + how);
    }

    /**
     * The actions for a statement that may have written to the table through a view, a stored function or another
     * table's trigger.
     */
    public List<TableAction> onIndirectWrite(TableId table, TableState state, Offset at, TableId through) {
        return recopy(
                table,
                state,
                "At " + at + " a session with binlog_format other than ROW wrote through " + through
                        + ", which may have changed " + table);
    }

    /**
     * The actions for DDL that changes how a column of the row filter compares. Unchanged rows may then have entered or
     * left the filter.
     */
    public List<TableAction> onChangedComparison(TableId table, TableState state, Offset at) {
        return recopy(table, state, "A column of the filter on " + table + " compares differently from " + at + " on");
    }

    /** The actions for a newly found table, which may have rows that the sink has never had. */
    public List<TableAction> onUnknownTable(TableId table) {
        return copiesAutomatically ? List.of(new RequireCopy(table)) : List.of();
    }

    private List<TableAction> onChangedRows(Effect effect, TableState state, Context statement) {
        TableId table = effect.table();
        if (effect instanceof Effect.Rekeyed) {
            return recopy(table, state, "The key of " + table + " changed at " + statement.at());
        } else if (effect instanceof Effect.Renamed renamed) {
            String reason = renamed.from() + " was renamed to " + table;
            return statement.matchesOptions().test(renamed.from())
                    ? recopy(table, state, reason + " at " + statement.at())
                    : unlogged(
                            table,
                            state,
                            statement.at(),
                            reason + " (" + statement.quotation().get() + ')');
        } else if (effect instanceof Effect.Unlogged && state.empty() && statement.ddl()) {
            // The table was empty, so the DDL rewrote no row. Copy it in case the statement added rows.
            return List.of(new Recopy(table));
        } else if (effect instanceof Effect.Unlogged change) {
            String reason = change.reason() + " (" + statement.quotation().get() + ')';
            return statement.ddl() || state.awaitsFirstRead()
                    ? unlogged(table, state, statement.at(), reason)
                    : onUnloggedRows(table, statement.at(), reason);
        } else if (state.defined()) {
            return recopy(
                    table,
                    state,
                    "The binlog does not show what the statement at " + statement.at() + " did to " + table);
        }
        return onUnknownTable(table);
    }

    private List<TableAction> unlogged(TableId table, TableState state, Offset at, String reason) {
        if (state.awaitsFirstRead()) {
            return List.of(new Recopy(table));
        }
        List<TableAction> actions = new ArrayList<>(onUnloggedRows(table, at, reason));
        if (onUnloggedChange == OnUnloggedChange.WARN && state.copying()) {
            // Restart the copy: the table's keys may have been rewritten or its partitions renumbered, so the remaining
            // chunks are invalid.
            actions.add(new Recopy(table));
        }
        return actions;
    }

    /** Copies a table again without stopping the capture, unless the user has ruled out copies. */
    private List<TableAction> recopy(TableId table, TableState state, String found) {
        return copiesAgain(state)
                ? List.of(new Warn(table, found + COPIED_AGAIN), new Recopy(table))
                : List.of(new Warn(table, found + NOT_COPIED));
    }

    private boolean copiesAgain(TableState state) {
        return copiesAutomatically || state.copying() || onUnloggedChange == OnUnloggedChange.RESNAPSHOT;
    }
}
