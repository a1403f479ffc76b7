package io.github.camelcdc.mysql.internal.sync.tables;

import io.github.camelcdc.mysql.internal.checkpoint.Checkpoint;
import io.github.camelcdc.mysql.internal.read.SourceTables;
import io.github.camelcdc.mysql.internal.sync.connection.TargetConnection;
import io.github.camelcdc.mysql.internal.sync.connection.TargetDatabase;
import io.github.camelcdc.mysql.internal.sync.layout.TableModel;
import io.github.camelcdc.mysql.internal.sync.product.DdlDialect;
import io.github.camelcdc.mysql.internal.sync.product.Problem;
import io.github.camelcdc.mysql.internal.sync.product.TargetGrants;
import io.github.camelcdc.mysql.internal.sync.records.ProgressTable;
import io.github.camelcdc.mysql.internal.sync.records.RecordUpdate;
import io.github.camelcdc.mysql.internal.sync.records.StoredTable;
import io.github.camelcdc.mysql.internal.sync.records.TableRecord;
import io.github.camelcdc.mysql.internal.sync.records.TableRecords;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lists the problems and risks that a capture's tables would meet on the target, for {@code check} and for a start. It changes nothing. */
public final class TargetCheck {

    private final ProgressTable progress;
    private final TargetDatabase database;

    public TargetCheck(ProgressTable progress, TargetDatabase database) {
        this.progress = progress;
        this.database = database;
    }

    /**
     * Throws the error that a start from the stored checkpoint would give. In the middle of a schema change it checks only the grants,
     * because the tables and their records then disagree.
     */
    public void requireAccepted(SourceTables source) {
        try (TargetConnection connection = database.connect()) {
            TableRecords records = TableRecords.beside(progress.location(), progress.capture());
            Checkpoint stored = progress.read(connection);
            if (stored == null) {
                return;
            }
            if (progress.hasConnectedOwner(connection)) {
                // A change of targetNames renames tables, which takes the grants for their present names too.
                requireNoneRefused(grantsOf(
                        connection,
                        source,
                        records.entries(connection).stream()
                                .filter(record -> source.isCaptured(record.source()))
                                .map(record -> record.table().name())
                                .toList()));
            }
            if (records.intent(connection) != null
                    || records.lastStatement(connection).equals(TableRecords.textOf(stored.position()))) {
                return;
            }
        }
        requireNoneRefused(problemsOf(source, false, false));
    }

    /** What the account lacks for its records and for the source's tables. The source is null if it could not be reached. */
    public List<Problem> grantsOf(TargetConnection connection, @Nullable SourceTables source) {
        return grantsOf(connection, source, List.of());
    }

    /** A database that is named in the options counts too, since the source's account may not see its tables yet. */
    private Map<String, List<TableId>> namesByDatabase(
            TargetConnection connection, SourceTables source, List<TableId> further) {
        TablePlans plans = TablePlans.of(source, database.settings(), connection.ddl());
        List<TableId> captured =
                source.captured().stream().map(table -> table.id()).toList();
        Map<String, List<TableId>> byDatabase = Stream.concat(
                        plans
                                .namesOf(
                                        connection,
                                        TableRecords.beside(progress.location(), progress.capture()),
                                        captured,
                                        table -> null)
                                .values()
                                .stream(),
                        further.stream())
                .distinct()
                .collect(Collectors.groupingBy(TableId::database, TreeMap::new, Collectors.toList()));
        for (TableId named : source.options().tables().entriesWithNamedDatabase()) {
            if (captured.stream().noneMatch(table -> table.database().equalsIgnoreCase(named.database()))) {
                byDatabase.putIfAbsent(plans.nameOf(named).database(), List.of());
            }
        }
        return byDatabase;
    }

    private List<Problem> grantsOf(TargetConnection connection, @Nullable SourceTables source, List<TableId> further) {
        Map<String, List<TableId>> databases = source == null ? Map.of() : namesByDatabase(connection, source, further);
        TableId checkpointTable = progress.location();
        return connection.run("check the grants", jdbc -> {
            TargetGrants grants = connection.dialect().grants(jdbc);
            List<Problem> problems = new ArrayList<>(grants.checkWritable());
            problems.addAll(grants.check(checkpointTable.database(), List.of(checkpointTable), false));
            for (Map.Entry<String, List<TableId>> tables : databases.entrySet()) {
                problems.addAll(grants.check(tables.getKey(), tables.getValue(), true));
                problems.addAll(grants.checkSeesTriggers(tables.getValue()));
            }
            return problems;
        });
    }

    private static void requireNoneRefused(List<Problem> problems) {
        TableInspector.requireNoRefusal(
                problems.stream().filter(Problem::refused).map(Problem::text).toList());
    }

    /** The problems of all captured tables. It is the first start if the capture has no checkpoint. */
    public List<Problem> problemsOf(SourceTables source, boolean firstStart) {
        return problemsOf(source, firstStart, true);
    }

    /** What would refuse a first start. It reads no rows. */
    public List<Problem> problemsOfFirstStart(SourceTables source) {
        return problemsOf(source, true, false);
    }

    /** The last parameter says whether to look for what would stop the capture only after its start. */
    private List<Problem> problemsOf(SourceTables source, boolean firstStart, boolean thorough) {
        try (TargetConnection connection = database.connect()) {
            if (!firstStart && progress.isCutOver(connection)) {
                // The tables are the application's, so nothing about them is to be fixed.
                return List.of();
            }
            DdlDialect ddl = connection.ddl();
            TablePlans plans = TablePlans.of(source, database.settings(), ddl);
            TableRecords records = TableRecords.beside(progress.location(), progress.capture());
            KnownTables known = new KnownTables();
            if (new TableLookup(connection, ddl).exists(records.name())) {
                known.apply(new RecordUpdate(List.of(), records.entries(connection)));
            }
            TableInspector inspector = TableInspector.on(connection, database, progress, plans);
            List<Problem> problems = new ArrayList<>();
            connection
                    .run("read the settings", ddl::faultOfDatabase)
                    .ifPresent(fault -> problems.add(new Problem(firstStart, fault)));
            plans.mappings().unmatchedRules().forEach(text -> problems.add(new Problem(firstStart, text)));
            List<TableModel> models = new ArrayList<>();
            List<StoredTable> accepted = new ArrayList<>();
            Map<TableId, TableModel> toCreate = new LinkedHashMap<>();
            for (TableInspector.Finding finding : inspector.inspect(
                    source.captured().stream()
                            .filter(table -> !table.id().equals(records.name()))
                            .toList(),
                    known::of,
                    Map.of(),
                    record -> firstStart || record.rows() == TableRecord.Rows.FOREIGN)) {
                finding.refusals().forEach(text -> problems.add(new Problem(true, text)));
                TableModel model = plans.modelOf(finding.source(), null);
                models.add(model);
                StoredTable found = finding.found();
                if (finding.refusals().isEmpty()) {
                    accepted.add(
                            found != null && !found.ours()
                                    ? found
                                    : StoredTable.ours(ddl, finding.name(), model, "", Set.of()));
                }
                if (finding.found() == null && finding.refusals().isEmpty()) {
                    toCreate.put(finding.name(), model);
                }
            }
            if (thorough) {
                connection
                        .run("list the types", jdbc -> ddl.refusalsToCreate(jdbc, toCreate))
                        .forEach(text -> problems.add(new Problem(true, text)));
                connection.rollback();
                boolean beforeCopy = source.copiesAutomatically()
                        && (firstStart
                                || known.all().stream().anyMatch(record -> record.rows() != TableRecord.Rows.COMPLETE));
                problems.addAll(new DataCheck(plans, models).run(beforeCopy));
                new ConversionCheck(plans, connection)
                        .run(accepted)
                        .forEach(text -> problems.add(new Problem(beforeCopy, text)));
                new IndexCosts(plans, connection)
                        .of(accepted.stream()
                                .filter(table -> beforeCopy && !table.ours())
                                .filter(table -> Optional.ofNullable(
                                                known.of(table.model().source().id()))
                                        .filter(record -> record.rows() == TableRecord.Rows.COMPLETE)
                                        .isEmpty())
                                .toList())
                        .forEach(text -> problems.add(new Problem(false, text)));
            }
            return problems;
        }
    }
}
