package io.github.camelcdc.mysql.internal.sync.tables;

import io.github.camelcdc.mysql.internal.PausePoints;
import io.github.camelcdc.mysql.internal.capture.ledger.LedgerView;
import io.github.camelcdc.mysql.internal.capture.stream.CascadeSink.ColumnPresence;
import io.github.camelcdc.mysql.internal.schema.Column;
import io.github.camelcdc.mysql.internal.schema.Effect;
import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import io.github.camelcdc.mysql.internal.sync.connection.TargetConnection;
import io.github.camelcdc.mysql.internal.sync.connection.TargetDatabase;
import io.github.camelcdc.mysql.internal.sync.records.StoredTable;
import io.github.camelcdc.mysql.internal.sync.records.TableRecord;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Changes a capture's tables on its target as the source's change, and as their copies begin and end. It lasts for one session, and only
 * the stream's thread calls it. Unless it says otherwise, a method that returns tables returns those whose rows must be copied again.
 *
 * <p>Before each call that may change a table, that table's rows are written and the checkpoint is stored. So after a crash only the last
 * call is made again. That does no harm, because each call compares a table's recorded model with what the source and the options now ask
 * for.
 */
public final class SchemaChanges {
    private final TargetSchema schema;
    private final SchemaSession session;
    private final TargetDatabase database;
    private final TablePlans plans;
    private final LedgerView ledger;
    private final KnownTables known;
    private final boolean firstStart;
    private final boolean beganAhead;
    /** The tables that have lost their definitions, and may turn out to be gone. */
    private final Set<TableId> undefined = new LinkedHashSet<>();

    SchemaChanges(TargetSchema schema, SchemaSession session, boolean firstStart, boolean beganAhead) {
        this.schema = schema;
        this.session = session;
        this.database = session.database();
        this.plans = session.plans();
        this.ledger = session.ledger();
        this.known = session.known();
        this.firstStart = firstStart;
        this.beganAhead = beganAhead;
    }

    /**
     * Whether a crash had left the target one statement ahead of the checkpoint. The stream must then replay that statement before it
     * calls {@link #review} or starts a copy.
     */
    public boolean beganAhead() {
        return beganAhead;
    }

    /** Whether the capture has written to a table for the source's current definition, so that the table can be rebuilt as it is. */
    public boolean fitsDefinition(TableId source) {
        TableRecord record = known.of(source);
        TableDefinition definition = ledger.definitions().of(source);
        return record != null
                && definition != null
                && record.rows() != TableRecord.Rows.FOREIGN
                && plans.modelOf(definition, record).equals(record.current().model());
    }

    public boolean exists(TableId source) {
        TableId name = known.require(source).current().name();
        try (TargetConnection connection = database.connect()) {
            return session.keeperOn(connection).runner().exists(name);
        }
    }

    /** Gives every captured table its table. It throws, before it has changed any, if one is refused. */
    public Set<TableId> review() {
        List<TableDefinition> tables = plans.source().captured();
        ledger.copyProgress().forEach(copy -> noteIfUndefined(copy.table()));
        return with(keeper -> {
            keeper.admission().admit(tables, firstStart);
            schema.noteOptions(keeper.runner(), firstStart);
            return follow(keeper, tables);
        });
    }

    /** Follows definitions that have changed without a statement. */
    public Set<TableId> follow(Collection<TableId> tables) {
        tables.forEach(this::noteIfUndefined);
        tables.forEach(known::forget);
        List<TableDefinition> defined = tables.stream()
                .flatMap(table -> Stream.ofNullable(ledger.definitions().of(table)))
                .toList();
        return with(keeper -> {
            List<TableDefinition> unknown = defined.stream()
                    .filter(table -> known.of(table.id()) == null)
                    .toList();
            if (!unknown.isEmpty()) {
                keeper.admission().admit(unknown, false);
            }
            return follow(keeper, defined);
        });
    }

    private static Set<TableId> follow(TableKeeper keeper, List<TableDefinition> tables) {
        Set<TableId> needingCopy = new LinkedHashSet<>();
        for (TableDefinition table : tables) {
            if (keeper.follow(table, null, false)) {
                needingCopy.add(table.id());
            }
        }
        return needingCopy;
    }

    /**
     * Drops the tables that lost their definitions and turn out to be gone from the source. Call it only when no
     * look-up of a definition is pending.
     */
    public void dropVanished() {
        undefined.removeIf(table -> ledger.definitions().of(table) != null);
        for (TableId table : List.copyOf(undefined)) {
            if (!ledger.hasCopy(table)) {
                run(keeper -> keeper.remove(table));
                undefined.remove(table);
            }
        }
    }

    /**
     * Begins to follow a statement, before the ledger has applied it. Returns the tables that need no new copy, because a rename on the
     * target is enough.
     */
    public Set<TableId> beginStatement(SourceStatement statement) {
        return with(keeper -> follower(keeper, statement).begin());
    }

    /** Finishes following a statement, once the ledger has applied it. */
    public Set<TableId> endStatement(SourceStatement statement, Set<TableId> renamed) {
        Set<TableId> needingCopy = with(keeper -> {
            Set<TableId> tables =
                    new LinkedHashSet<>(withDoubtfulCorrections(keeper.runner().connection(), statement));
            tables.addAll(follower(keeper, statement).end(renamed));
            return tables;
        });
        for (TableId table : statement.effects().keySet()) {
            known.forget(table);
            if (ledger.hasCopy(table) || statement.did(table, Effect.Unknown.class)) {
                noteIfUndefined(table);
            }
        }
        return needingCopy;
    }

    /** Prepares for a copy that starts at the table's first row. Returns true if the table keeps its rows, and must be rebuilt instead. */
    public boolean beginCopy(TableDefinition table) {
        run(keeper -> keeper.beginCopy(table));
        known.forget(table.id());
        return known.require(table.id()).rows() == TableRecord.Rows.COMPLETE;
    }

    /** Defers the indexes of a large table whose copy has begun, and has no rows yet. */
    public void prepareIndexes(TableId table, long estimatedRows) {
        TableRecord record = recordOf(table);
        if (record != null && schema.keepingIndexes().contains(table)) {
            if (record.current().indexesDeferred() && record.rows() == TableRecord.Rows.PARTIAL) {
                run(keeper -> new DeferredIndexes(keeper.runner(), keeper.steps()).restore(record));
            }
        } else if (record != null
                && estimatedRows >= DeferredIndexes.LARGE_TABLE_ROWS
                && DeferredIndexes.isFilling(record)) {
            run(keeper -> new DeferredIndexes(keeper.runner(), keeper.steps()).drop(record));
        }
    }

    /** Has the table's next copy start from an empty table with all its indexes. */
    void keepIndexes(TableId table) {
        schema.keepingIndexes().add(table);
        TableRecord record = known.require(table);
        run(keeper ->
                keeper.runner().save(record.staging() != null ? record : record.withRows(TableRecord.Rows.PARTIAL)));
    }

    void noteIndexed(TableId table) {
        TableRecord record = known.require(table);
        run(keeper -> keeper.runner().save(record.withCurrent(record.current().withIndexesDeferred(false))));
    }

    @Nullable
    TableRecord recordOf(TableId table) {
        return known.of(table);
    }

    IndexBuild.Context indexContext(PausePoints pausePoints) {
        return new IndexBuild.Context(session.progress().capture(), database, plans.ddl(), pausePoints);
    }

    /** Begins many copies at once where that is simple. Returns their tables, and the others need {@link #beginCopy}. */
    public Set<TableId> beginCopies(List<TableDefinition> tables) {
        return tables.size() < 2
                ? Set.of()
                : with(keeper -> new TableBatches(keeper.runner(), keeper.plans()).beginCopies(tables, keeper.rows()));
    }

    /** Completes many copies at once where that is simple, which leaves nothing to do for their {@link #endCopy}. */
    public void endCopies(List<TableId> tables) {
        try (TargetConnection connection = database.connect()) {
            new TableBatches(session.keeperOn(connection).runner(), plans).endCopies(tables);
        }
    }

    /** Whether the rows of a copy go to a staging table, so that {@link #endCopy} needs all changes so far. */
    public boolean isStaged(TableId table) {
        TableRecord record = known.of(table);
        return record != null && record.staging() != null;
    }

    /**
     * Completes a copy, and finishes any rebuild.
     *
     * @param outdated whether some copied rows are known to be stale, so that a pass of a rebuild follows
     */
    public void endCopy(TableId table, boolean outdated) {
        TableRecord record = known.of(table);
        if (record != null
                && (record.staging() != null
                        || record.rows() != TableRecord.Rows.COMPLETE
                        || record.table().indexesDeferred()
                        || !record.scope().equals(plans.scopeOf(table)))) {
            run(keeper -> keeper.endCopy(table, outdated));
        }
    }

    /** Whether a cascade finds the same values of a column equal as on the source. */
    public boolean comparesAlike(TableId table, String column) {
        StoredTable stored = currentOf(table);
        if (stored == null || !stored.model().sees(column)) {
            return false;
        }
        Column source = stored.model().stored(column);
        return !stored.traits().comparingOtherwise().contains(source.name())
                || (stored.isFolded(plans.ddl(), column) && schema.collationOf(source) != null);
    }

    public ColumnPresence presenceOf(TableId table, String column) {
        StoredTable stored = currentOf(table);
        if (stored == null || !stored.model().sees(column)) {
            return ColumnPresence.HIDDEN;
        }
        return stored.model().isMasked(column)
                ? ColumnPresence.MASKED
                : stored.traits()
                                .generated()
                                .contains(stored.model().stored(column).name())
                        ? ColumnPresence.COMPUTED
                        : ColumnPresence.WRITTEN;
    }

    /**
     * The tables that a statement renames, or whose columns it renames, and in which an unfit value was found corrected on the source.
     * That look-up ran ahead of the stream, when the name may have meant another table or column. The target may therefore hold a
     * placeholder that no change overwrites, and the table must be copied again.
     */
    private List<TableId> withDoubtfulCorrections(TargetConnection connection, SourceStatement statement) {
        return statement.moves().stream()
                .filter(move ->
                        !move.from().equals(move.to()) || !move.renamedColumns().isEmpty())
                .filter(move -> ledger.definitions().of(move.to()) != null)
                .filter(move -> schema.notes()
                        .sawCorrectionSince(
                                connection, move.from(), ledger.position().offset()))
                .map(move -> move.to())
                .toList();
    }

    private @Nullable StoredTable currentOf(TableId table) {
        TableRecord record = known.of(table);
        return record == null ? null : record.current();
    }

    private void noteIfUndefined(TableId table) {
        if (ledger.definitions().of(table) == null && known.of(table) != null) {
            undefined.add(table);
        }
    }

    private StatementFollower follower(TableKeeper keeper, SourceStatement statement) {
        return new StatementFollower(keeper, plans, ledger, statement);
    }

    private void run(Consumer<TableKeeper> work) {
        with(keeper -> {
            work.accept(keeper);
            return true;
        });
    }

    private <T> T with(Function<TableKeeper, T> work) {
        try (TargetConnection connection = database.connect()) {
            return work.apply(session.keeperOn(connection));
        } finally {
            database.noteChangeOfDefinition();
        }
    }
}
