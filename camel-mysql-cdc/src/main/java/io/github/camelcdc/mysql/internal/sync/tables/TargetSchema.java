package io.github.camelcdc.mysql.internal.sync.tables;

import static java.util.Objects.requireNonNull;

import io.github.camelcdc.mysql.internal.UnavailableException;
import io.github.camelcdc.mysql.internal.binlog.Binlog;
import io.github.camelcdc.mysql.internal.capture.ledger.LedgerView;
import io.github.camelcdc.mysql.internal.key.Collation;
import io.github.camelcdc.mysql.internal.read.SourceTables;
import io.github.camelcdc.mysql.internal.schema.Column;
import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import io.github.camelcdc.mysql.internal.source.Source;
import io.github.camelcdc.mysql.internal.sync.connection.TargetConnection;
import io.github.camelcdc.mysql.internal.sync.connection.TargetDatabase;
import io.github.camelcdc.mysql.internal.sync.layout.ExistingTable;
import io.github.camelcdc.mysql.internal.sync.layout.TableModel;
import io.github.camelcdc.mysql.internal.sync.product.DdlDialect;
import io.github.camelcdc.mysql.internal.sync.product.TargetColumn;
import io.github.camelcdc.mysql.internal.sync.product.TargetTable;
import io.github.camelcdc.mysql.internal.sync.records.CaptureNotes;
import io.github.camelcdc.mysql.internal.sync.records.ProgressTable;
import io.github.camelcdc.mysql.internal.sync.records.RecordUpdate;
import io.github.camelcdc.mysql.internal.sync.records.TableRecord;
import io.github.camelcdc.mysql.internal.sync.records.TableRecords;
import io.github.camelcdc.mysql.internal.sync.write.Corrections;
import io.github.camelcdc.mysql.internal.sync.write.Sharing;
import io.github.camelcdc.mysql.internal.sync.write.TargetTables;
import io.github.camelcdc.mysql.internal.table.TableId;
import io.github.camelcdc.mysql.internal.table.TargetNames;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One capture's tables on its target, as writers look them up. Thread-safe. Each session {@linkplain #open opens} it, and then changes the
 * tables through {@link SchemaChanges}.
 */
public final class TargetSchema implements TargetTables {
    private static final Logger LOG = LoggerFactory.getLogger(TargetSchema.class);

    private final TableRecords records;
    private final TargetDatabase database;
    private final ProgressTable progress;
    private final Map<String, String> rowOptions;
    private final TargetNames names;
    private final Set<TableId> keepingIndexes = ConcurrentHashMap.newKeySet();

    private volatile @Nullable SchemaSession session;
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
        SchemaSession now = session();
        return now.known().forWriting(source, record -> {
            TableDefinition definition = now.ledger().definitions().of(source);
            boolean stale = definition != null
                    && now.ledger().hasUnplannedCopy(source)
                    && !now.plans()
                            .modelOf(definition, record)
                            .equals(record.current().model());
            boolean foreign = record.rows() == TableRecord.Rows.FOREIGN;
            return stale || foreign || !now.plans().source().isCaptured(source)
                    ? null
                    : record.current().forWriting(now.plans().ddl());
        });
    }

    @Override
    public @Nullable Sharing sharingOf(TableId source) {
        SchemaSession now = session();
        return now.known().sharing(source, record -> TableSharing.of(record, records, progress, database, now.plans()));
    }

    /**
     * Whether some rows were written before {@link CaptureNotes} were kept, so that it is unknown whether the route
     * changed them.
     */
    public boolean hasRowsOfUnknownRoute() {
        return hasRowsOfUnknownRoute;
    }

    public Corrections corrections() {
        SchemaSession now = session();
        Source source = now.plans().source().source();
        Corrections ofSource = new SourceCorrections(
                source,
                database.dialect(),
                table -> now.known().require(table).current().model());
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
        SchemaSession now = session();
        TableRecord record = now.known().of(source);
        if (record != null && !record.current().ours()) {
            DdlDialect ddl = now.plans().ddl();
            ExistingTable found =
                    new TableLookup(connection, ddl).definition(record.current().name());
            if (found != null) {
                now.known()
                        .apply(RecordUpdate.of(
                                record.withCurrent(record.current().asFound(ddl, found))));
            }
        }
    }

    @Override
    public boolean isOutOfDate(TableId source) {
        return session().ledger().hasUnplannedCopy(source) || session().ledger().isBehind(source);
    }

    @Override
    public @Nullable TargetTable replacedTableOf(TableId source) {
        SchemaSession now = session();
        TableRecord record = now.known().of(source);
        if (record == null || record.staging() == null || record.scope().isFiltered()) {
            return null;
        }
        TableModel old = record.table().model();
        boolean findsRows = old.key().stream()
                .allMatch(column -> Objects.equals(
                        old.masks().get(column),
                        record.current().model().masks().get(column)));
        return findsRows ? record.table().forWriting(now.plans().ddl()) : null;
    }

    /** Passes on some columns of each row that a rebuild of the table may delete. The receiver must not use the connection. */
    public void readOwnRows(
            TargetConnection connection,
            TableId source,
            List<TargetColumn> columns,
            Consumer<@Nullable Object[]> receiver) {
        session().keeperOn(connection).steps().readOwnRows(session().known().require(source), columns, receiver);
    }

    /**
     * Whether a rebuild may compare a range of keys on the target with the same range on the source. All rows must be this capture's, and
     * no step of the route may have changed any.
     */
    public boolean holdsPlainCopy(TargetConnection connection, TableId source) {
        return !session().known().require(source).scope().isFiltered()
                && !hasRowsOfUnknownRoute
                && !notes().hasChangingStep(connection);
    }

    @Override
    public List<TargetTable> childrenOf(TableId source) {
        return session().ledger().definitions().schema().childrenOf(source).stream()
                .flatMap(child -> Stream.ofNullable(tableOf(child)))
                .toList();
    }

    @Override
    public void truncate(TargetConnection connection, TableId source) {
        SchemaSession now = session();
        TableRecord record = now.known().of(source);
        if (record != null
                && (record.rows() != TableRecord.Rows.FOREIGN
                        || !now.plans().needs().refusesForeignRows())) {
            progress.requireOwner(connection);
            session().keeperOn(connection).steps().truncate(record);
        }
    }

    /** The tables that have all their rows, and wait for a copy that will be a rebuild. Any thread may ask. */
    public List<TableId> tablesAwaitingRebuild() {
        SchemaSession now = session;
        return now == null
                ? List.of()
                : now.ledger().copyProgress().stream()
                        .flatMap(copy -> Stream.ofNullable(now.known().of(copy.table())))
                        .filter(record -> record.staging() != null
                                || (record.rows() == TableRecord.Rows.COMPLETE
                                        && now.ledger().hasUnplannedCopy(record.source())))
                        .map(TableRecord::source)
                        .toList();
    }

    /** Starts a session: it loads the capture's records, and completes any DDL that a crash has interrupted. */
    public SchemaChanges open(SourceTables source, LedgerView ledger, boolean firstStart) {
        try (TargetConnection connection = database.connect()) {
            DdlDialect ddl = connection.ddl();
            KnownTables known = new KnownTables();
            if (firstStart) {
                TableInspector.requireNoRefusal(connection.run("read the settings", ddl::faultOfDatabase).stream()
                        .toList());
            }
            new DdlRunner(connection, ddl, records, known, progress::requireOwner).recover();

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
            SchemaSession opened = new SchemaSession(database, progress, plans, ledger, known);
            session = opened;
            boolean ahead =
                    !firstStart && records.lastStatement(connection).equals(TableRecords.textOf(ledger.position()));
            return new SchemaChanges(this, opened, firstStart, ahead);
        } catch (UnavailableException e) {
            // Otherwise each idle connection that an outage has broken would cost an attempt of its own.
            database.closeIdle();
            throw e;
        }
    }

    @Override
    public @Nullable Collation collationOf(Column column) {
        Collation collation = Collation.named(session().plans().source().source(), requireNonNull(column.collation()));
        return collation.isOrdered() ? collation : null;
    }

    /** Writers take turns, so that two do not insert the same note. */
    private synchronized void noteCorrection(Source source, TableId table) {
        try (TargetConnection connection = database.connect()) {
            notes().noteCorrection(connection, table, Binlog.end(source));
            connection.commit();
        }
    }

    /** The tables whose rows did not suit a deferred index. They keep their indexes in later sessions too. */
    Set<TableId> keepingIndexes() {
        return keepingIndexes;
    }

    CaptureNotes notes() {
        return new CaptureNotes(progress.capture(), progress.location());
    }

    void noteOptions(DdlRunner runner, boolean firstStart) {
        hasRowsOfUnknownRoute = notes().begin(runner.connection(), rowOptions, firstStart);
        progress.requireOwner(runner.connection());
        runner.connection().commit();
    }

    private SchemaSession session() {
        return requireNonNull(session);
    }
}
