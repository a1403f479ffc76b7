package io.github.camelcdc.mysql.internal.sync.tables;

import static java.util.Objects.requireNonNull;

import io.github.camelcdc.mysql.internal.PausePoints;
import io.github.camelcdc.mysql.internal.UnavailableException;
import io.github.camelcdc.mysql.internal.binlog.Binlog;
import io.github.camelcdc.mysql.internal.capture.ledger.LedgerView;
import io.github.camelcdc.mysql.internal.capture.stream.CascadeSink.ColumnPresence;
import io.github.camelcdc.mysql.internal.key.Collation;
import io.github.camelcdc.mysql.internal.read.SourceTables;
import io.github.camelcdc.mysql.internal.schema.Column;
import io.github.camelcdc.mysql.internal.schema.Effect;
import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import io.github.camelcdc.mysql.internal.source.Source;
import io.github.camelcdc.mysql.internal.sync.connection.TargetConnection;
import io.github.camelcdc.mysql.internal.sync.connection.TargetDatabase;
import io.github.camelcdc.mysql.internal.sync.layout.TableModel;
import io.github.camelcdc.mysql.internal.sync.product.DdlDialect;
import io.github.camelcdc.mysql.internal.sync.product.TargetColumn;
import io.github.camelcdc.mysql.internal.sync.product.TargetTable;
import io.github.camelcdc.mysql.internal.sync.records.CaptureNotes;
import io.github.camelcdc.mysql.internal.sync.records.ProgressTable;
import io.github.camelcdc.mysql.internal.sync.records.RecordUpdate;
import io.github.camelcdc.mysql.internal.sync.records.StoredTable;
import io.github.camelcdc.mysql.internal.sync.records.TableRecord;
import io.github.camelcdc.mysql.internal.sync.records.TableRecords;
import io.github.camelcdc.mysql.internal.sync.write.Corrections;
import io.github.camelcdc.mysql.internal.sync.write.Sharing;
import io.github.camelcdc.mysql.internal.sync.write.TargetTables;
import io.github.camelcdc.mysql.internal.table.TableId;
import io.github.camelcdc.mysql.internal.table.TargetNames;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One capture's tables on its target. The stream's thread changes them, and writers on any thread look them up through
 * {@link TargetTables}. A method that returns tables returns those whose rows must be copied again.
 *
 * <p>Before each call that may change a table, that table's rows are written and the checkpoint is stored. So after a
 * crash only the last call is made again. That does no harm, because each call compares a table's recorded model with
 * what the source and the options now ask for.
 */
public final class TargetSchema implements TargetTables {
    private static final Logger LOG = LoggerFactory.getLogger(TargetSchema.class);

    /**
     * What lasts for one session.
     *
     * @param undefined the tables that have lost their definitions, and may turn out to be gone
     */
    private record Session(
            TablePlans plans, LedgerView ledger, KnownTables entries, Set<TableId> undefined, boolean firstStart) {}

    private final TableRecords records;
    private final TargetDatabase database;
    private final ProgressTable progress;
    private final Map<String, String> rowOptions;
    private final TargetNames names;
    /** The tables whose rows did not suit a deferred index. */
    private final Set<TableId> keepingIndexes = ConcurrentHashMap.newKeySet();

    private volatile @Nullable Session session;
    private volatile boolean hasRowsOfUnknownRoute;

    /** @param rowOptions by name, the options that decide which values the rows hold */
    public TargetSchema(ProgressTable progress, TargetDatabase database, Map<String, String> rowOptions) {
        this.records = TableRecords.beside(progress.location(), progress.capture());
        this.database = database;
        this.progress = progress;
        this.rowOptions = rowOptions;
        this.names = database.settings().parsedNames();
    }

    @Override
    public @Nullable TargetTable tableOf(TableId source) {
        Session now = session();
        return now.entries().forWriting(source, entry -> {
            TableDefinition definition = now.ledger().definitions().of(source);
            boolean stale = definition != null
                    && now.ledger().hasUnplannedCopy(source)
                    && !now.plans()
                            .modelOf(definition, entry)
                            .equals(entry.current().model());
            boolean foreign = entry.rows() == TableRecord.Rows.FOREIGN;
            return stale || foreign || !now.plans().source().isCaptured(source)
                    ? null
                    : entry.current().forWriting(now.plans().ddl());
        });
    }

    @Override
    public @Nullable Sharing sharingOf(TableId source) {
        Session now = session();
        return now.entries().sharing(source, entry -> TableSharing.of(entry, records, progress, database, now.plans()));
    }

    /**
     * Whether some rows were written before {@link CaptureNotes} were kept, so that it is unknown whether the route
     * changed them.
     */
    public boolean hasRowsOfUnknownRoute() {
        return hasRowsOfUnknownRoute;
    }

    public Corrections corrections() {
        Session now = session();
        Source source = now.plans().source().source();
        Corrections ofSource = new SourceCorrections(
                source,
                database.dialect(),
                table -> now.entries().require(table).current().model());
        return (table, column, row) -> {
            boolean corrected = ofSource.isCorrected(table, column, row);
            if (corrected) {
                noteCorrection(source, table.source());
            }
            return corrected;
        };
    }

    @Override
    public void rereadTypes(TargetConnection connection, TableId source) {
        Session now = session();
        TableRecord entry = now.entries().of(source);
        if (entry != null && !entry.current().ours()) {
            DdlDialect ddl = now.plans().ddl();
            TableId name = entry.current().name();
            connection
                    .run("read the definition of " + name, jdbc -> ddl.inspect(jdbc, List.of(name)))
                    .values()
                    .forEach(found -> now.entries()
                            .apply(RecordUpdate.of(
                                    entry.withCurrent(entry.current().asFound(ddl, found)))));
        }
    }

    @Override
    public boolean isOutOfDate(TableId source) {
        return session().ledger().hasUnplannedCopy(source) || session().ledger().isBehind(source);
    }

    @Override
    public @Nullable TargetTable replacedTableOf(TableId source) {
        Session now = session();
        TableRecord entry = now.entries().of(source);
        if (entry == null || entry.staging() == null || entry.scope().isFiltered()) {
            return null;
        }
        TableModel old = entry.table().model();
        boolean findsRows = old.key().stream()
                .allMatch(column -> Objects.equals(
                        old.masks().get(column), entry.current().model().masks().get(column)));
        return findsRows ? entry.table().forWriting(now.plans().ddl()) : null;
    }

    /** Passes on some columns of each row that a rebuild of the table may delete. The receiver must not use the connection. */
    public void readOwnRows(
            TargetConnection connection,
            TableId source,
            List<TargetColumn> columns,
            Consumer<@Nullable Object[]> receiver) {
        keeperOn(connection).steps().readOwnRows(session().entries().require(source), columns, receiver);
    }

    /** Whether a pass may take the target's rows in a range of keys for those of the source's range: they are all ours, and no step has changed any. */
    public boolean holdsPlainCopy(TargetConnection connection, TableId source) {
        return !session().entries().require(source).scope().isFiltered()
                && !hasRowsOfUnknownRoute
                && !notes().hasChangingStep(connection);
    }

    /** Whether the capture has written to a table for the source's current definition, so that the table can be rebuilt as it is. */
    public boolean fitsDefinition(TableId source) {
        Session now = session();
        TableRecord entry = now.entries().of(source);
        TableDefinition definition = now.ledger().definitions().of(source);
        return entry != null
                && definition != null
                && entry.rows() != TableRecord.Rows.FOREIGN
                && now.plans().modelOf(definition, entry).equals(entry.current().model());
    }

    public boolean exists(TableId source) {
        TableId name = session().entries().require(source).current().name();
        try (TargetConnection connection = database.connect()) {
            return keeperOn(connection).runner().exists(name);
        }
    }

    @Override
    public List<TargetTable> childrenOf(TableId source) {
        return session().ledger().definitions().schema().childrenOf(source).stream()
                .flatMap(child -> Stream.ofNullable(tableOf(child)))
                .toList();
    }

    @Override
    public void truncate(TargetConnection connection, TableId source) {
        Session now = session();
        TableRecord entry = now.entries().of(source);
        if (entry != null
                && (entry.rows() != TableRecord.Rows.FOREIGN
                        || !now.plans().needs().refusesForeignRows())) {
            progress.requireOwner(connection);
            keeperOn(connection).steps().truncate(entry);
        }
    }

    /** The tables that have all their rows, and wait for a copy that will be a rebuild. Any thread may ask. */
    public List<TableId> tablesAwaitingRebuild() {
        Session now = session;
        return now == null
                ? List.of()
                : now.ledger().copyProgress().stream()
                        .flatMap(copy -> Stream.ofNullable(now.entries().of(copy.table())))
                        .filter(entry -> entry.staging() != null
                                || (entry.rows() == TableRecord.Rows.COMPLETE
                                        && now.ledger().hasUnplannedCopy(entry.source())))
                        .map(TableRecord::source)
                        .toList();
    }

    /**
     * Starts a session. Returns false if the target is ahead of the checkpoint by one statement, which the stream must
     * replay before it calls {@link #review} or starts a copy.
     */
    public boolean open(SourceTables source, LedgerView ledger, boolean firstStart) {
        try (TargetConnection connection = database.connect()) {
            DdlDialect ddl = connection.ddl();
            KnownTables entries = new KnownTables();
            if (firstStart) {
                TableInspector.requireNoRefusal(connection.run("read the settings", ddl::faultOfDatabase).stream()
                        .toList());
            }
            new DdlRunner(connection, ddl, records, entries, progress::requireOwner).recover();

            TablePlans plans = TablePlans.of(source, database.settings(), ddl);
            if (firstStart) {
                TableInspector.requireNoRefusal(plans.mappings().unmatchedRules());
            }
            if (session == null) {
                names.unused(source.captured().stream().map(TableDefinition::id).toList(), plans.ignoresCase())
                        .forEach(name -> LOG.warn(
                                "Capture {}: the entry for {} in targetNames matches no captured table",
                                records.capture(),
                                name));
                List<TableId> tables = source.captured().stream()
                        .map(table -> plans.nameOf(table.id()))
                        .toList();
                connection
                        .run(
                                "check the grants",
                                jdbc -> connection.dialect().grants(jdbc).checkSeesTriggers(tables))
                        .forEach(risk -> LOG.warn("Capture {}: {}", records.capture(), risk.text()));
            }
            database.noteChangeOfDefinition();
            session = new Session(plans, ledger, entries, new LinkedHashSet<>(), firstStart);
            return firstStart || !records.lastStatement(connection).equals(TableRecords.textOf(ledger.position()));
        } catch (UnavailableException e) {
            // Otherwise each idle connection that an outage has broken would cost an attempt of its own.
            database.closeIdle();
            throw e;
        }
    }

    /** Gives every captured table its table. It throws, before it has changed any, if one is refused. */
    public Set<TableId> review() {
        Session now = session();
        List<TableDefinition> tables = now.plans().source().captured();
        now.ledger().copyProgress().forEach(copy -> noteIfUndefined(copy.table()));
        return with(keeper -> {
            keeper.admission().admit(tables, now.firstStart());
            noteOptions(keeper.runner(), now.firstStart());
            return follow(keeper, tables);
        });
    }

    /** Follows definitions that have changed without a statement. */
    public Set<TableId> follow(Collection<TableId> tables) {
        Session now = session();
        tables.forEach(this::noteIfUndefined);
        tables.forEach(now.entries()::forget);
        List<TableDefinition> defined = tables.stream()
                .flatMap(table -> Stream.ofNullable(now.ledger().definitions().of(table)))
                .toList();
        return with(keeper -> {
            List<TableDefinition> unknown = defined.stream()
                    .filter(table -> now.entries().of(table.id()) == null)
                    .toList();
            if (!unknown.isEmpty()) {
                keeper.admission().admit(unknown, false);
            }
            return follow(keeper, defined);
        });
    }

    /**
     * Drops the tables that lost their definitions and turn out to be gone from the source. Call it only when no
     * look-up of a definition is pending.
     */
    public void dropVanished() {
        Session now = session();
        now.undefined().removeIf(table -> now.ledger().definitions().of(table) != null);
        for (TableId table : List.copyOf(now.undefined())) {
            if (!now.ledger().hasCopy(table)) {
                run(keeper -> keeper.remove(table));
                now.undefined().remove(table);
            }
        }
    }

    /**
     * Begins a statement, before the ledger has it. Returns the tables that need no new copy, because a rename on the
     * target is enough.
     */
    public Set<TableId> beginStatement(SourceStatement statement) {
        return with(keeper -> follower(keeper, statement).begin());
    }

    /** Ends a statement, once the ledger has it. */
    public Set<TableId> endStatement(SourceStatement statement, Set<TableId> renamed) {
        Set<TableId> needingCopy = with(keeper -> {
            Set<TableId> tables =
                    new LinkedHashSet<>(withDoubtfulCorrections(keeper.runner().connection(), statement));
            tables.addAll(follower(keeper, statement).end(renamed));
            return tables;
        });
        for (TableId table : statement.effects().keySet()) {
            session().entries().forget(table);
            if (session().ledger().hasCopy(table) || statement.did(table, Effect.Unknown.class)) {
                noteIfUndefined(table);
            }
        }
        return needingCopy;
    }

    /** Prepares for a copy that starts at the table's first row. Returns true if the table keeps its rows, and must be rebuilt instead. */
    public boolean beginCopy(TableDefinition table) {
        run(keeper -> keeper.beginCopy(table));
        session().entries().forget(table.id());
        return session().entries().require(table.id()).rows() == TableRecord.Rows.COMPLETE;
    }

    /** Defers the indexes of a large table whose copy has begun, and has no rows yet. */
    public void prepareIndexes(TableId table, long estimatedRows) {
        TableRecord record = recordOf(table);
        if (record != null && keepingIndexes.contains(table)) {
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
        keepingIndexes.add(table);
        TableRecord record = session().entries().require(table);
        run(keeper ->
                keeper.runner().save(record.staging() != null ? record : record.withRows(TableRecord.Rows.PARTIAL)));
    }

    void noteIndexed(TableId table) {
        TableRecord record = session().entries().require(table);
        run(keeper -> keeper.runner().save(record.withCurrent(record.current().withIndexesDeferred(false))));
    }

    @Nullable
    TableRecord recordOf(TableId table) {
        return session().entries().of(table);
    }

    IndexBuild.Context indexContext(PausePoints pausePoints) {
        return new IndexBuild.Context(
                records.capture(), database, session().plans().ddl(), pausePoints);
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
            new TableBatches(keeperOn(connection).runner(), session().plans()).endCopies(tables);
        }
    }

    /** Whether the rows of a copy go to a staging table, so that {@link #endCopy} needs all changes so far. */
    public boolean isStaged(TableId table) {
        TableRecord entry = session().entries().of(table);
        return entry != null && entry.staging() != null;
    }

    /**
     * Completes a copy, and finishes any rebuild.
     *
     * @param outdated whether some copied rows are known to be stale, so that a pass of a rebuild follows
     */
    public void endCopy(TableId table, boolean outdated) {
        TableRecord record = session().entries().of(table);
        if (record != null
                && (record.staging() != null
                        || record.rows() != TableRecord.Rows.COMPLETE
                        || record.table().indexesDeferred()
                        || !record.scope().equals(session().plans().scopeOf(table)))) {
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
                || (stored.isFolded(session().plans().ddl(), column) && collationOf(source) != null);
    }

    @Override
    public @Nullable Collation collationOf(Column column) {
        Collation collation = Collation.named(session().plans().source().source(), requireNonNull(column.collation()));
        return collation.isOrdered() ? collation : null;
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
     * The tables that a statement renames, or whose columns it renames, before the source showed a value of theirs as corrected. The
     * name may have meant another table or column by then, and so the target may hold a placeholder that no change overwrites.
     */
    private List<TableId> withDoubtfulCorrections(TargetConnection connection, SourceStatement statement) {
        Session now = session();
        return statement.moves().stream()
                .filter(move ->
                        !move.from().equals(move.to()) || !move.renamedColumns().isEmpty())
                .filter(move -> now.ledger().definitions().of(move.to()) != null)
                .filter(move -> notes().sawCorrectionSince(
                                connection, move.from(), now.ledger().position().offset()))
                .map(move -> move.to())
                .toList();
    }

    /** Writers take turns, so that two do not insert the same note. */
    private synchronized void noteCorrection(Source source, TableId table) {
        try (TargetConnection connection = database.connect()) {
            notes().noteCorrection(connection, table, Binlog.end(source));
            connection.commit();
        }
    }

    private CaptureNotes notes() {
        return new CaptureNotes(progress.capture(), progress.location());
    }

    private void noteOptions(DdlRunner runner, boolean firstStart) {
        hasRowsOfUnknownRoute = notes().begin(runner.connection(), rowOptions, firstStart);
        progress.requireOwner(runner.connection());
        runner.connection().commit();
    }

    private @Nullable StoredTable currentOf(TableId table) {
        TableRecord entry = session().entries().of(table);
        return entry == null ? null : entry.current();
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

    private void noteIfUndefined(TableId table) {
        Session now = session();
        if (now.ledger().definitions().of(table) == null && now.entries().of(table) != null) {
            now.undefined().add(table);
        }
    }

    private StatementFollower follower(TableKeeper keeper, SourceStatement statement) {
        return new StatementFollower(keeper, session().plans(), session().ledger(), statement);
    }

    private void run(Consumer<TableKeeper> work) {
        with(keeper -> {
            work.accept(keeper);
            return true;
        });
    }

    private <T> T with(Function<TableKeeper, T> work) {
        try (TargetConnection connection = database.connect()) {
            return work.apply(keeperOn(connection));
        } finally {
            database.noteChangeOfDefinition();
        }
    }

    private TableKeeper keeperOn(TargetConnection connection) {
        Session now = session();
        TablePlans plans = now.plans();
        TableRows rows = new TableRows(connection, database, plans.ddl(), plans.source());
        return TableKeeper.of(
                new DdlRunner(connection, plans.ddl(), records, now.entries(), progress::requireOwner),
                plans,
                now.ledger(),
                rows,
                new TableInspector(
                        connection,
                        plans,
                        rows,
                        records,
                        new Owners(connection, database, progress, rows, plans.source())));
    }

    private Session session() {
        return requireNonNull(session);
    }
}
