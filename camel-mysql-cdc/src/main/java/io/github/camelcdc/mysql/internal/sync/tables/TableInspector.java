package io.github.camelcdc.mysql.internal.sync.tables;

import static java.util.Objects.requireNonNull;

import io.github.camelcdc.mysql.internal.Batches;
import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import io.github.camelcdc.mysql.internal.source.Sql;
import io.github.camelcdc.mysql.internal.sync.connection.TargetConnection;
import io.github.camelcdc.mysql.internal.sync.connection.TargetDatabase;
import io.github.camelcdc.mysql.internal.sync.layout.ExistingTable;
import io.github.camelcdc.mysql.internal.sync.layout.RowScope;
import io.github.camelcdc.mysql.internal.sync.layout.TableFit;
import io.github.camelcdc.mysql.internal.sync.product.DdlDialect;
import io.github.camelcdc.mysql.internal.sync.product.SqlBuilder;
import io.github.camelcdc.mysql.internal.sync.product.TargetColumn;
import io.github.camelcdc.mysql.internal.sync.records.ProgressTable;
import io.github.camelcdc.mysql.internal.sync.records.SourceRecords;
import io.github.camelcdc.mysql.internal.sync.records.StoredTable;
import io.github.camelcdc.mysql.internal.sync.records.TableRecord;
import io.github.camelcdc.mysql.internal.sync.records.TableRecords;
import io.github.camelcdc.mysql.internal.table.TableFilter;
import io.github.camelcdc.mysql.internal.table.TableId;
import io.github.camelcdc.mysql.model.OnExistingRows;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds out whether the target can take source tables under their names. It changes nothing. */
record TableInspector(
        TargetConnection connection,
        TablePlans plans,
        TableRows rows,
        TableRecords records,
        Owners owners,
        SourceRecords onSource) {
    /**
     * What the target has for one source table.
     *
     * @param found the table under its name, as it would be used, or null if there is none
     * @param refusals each a sentence or two, with the fix
     * @param abandoned other captures' records for the table, which must be deleted before this capture takes it
     */
    record Finding(
            TableDefinition source,
            TableId name,
            @Nullable StoredTable found,
            List<String> refusals,
            List<Owners.Claim> abandoned) {}

    private static final int MOST_REFUSALS_SHOWN = 20;

    static TableInspector on(
            TargetConnection connection, TargetDatabase database, ProgressTable progress, TablePlans plans) {
        TableRows rows = new TableRows(connection, database, plans.ddl(), plans.source());
        return new TableInspector(
                connection,
                plans,
                rows,
                TableRecords.beside(progress.location(), progress.capture()),
                new Owners(connection, database, progress, rows, plans.source()),
                new SourceRecords(plans.source().source()));
    }

    static void requireNoRefusal(List<String> found) {
        List<String> refusals = found.stream().distinct().toList();
        if (!refusals.isEmpty()) {
            throw new CaptureException(
                    refusals.stream().limit(MOST_REFUSALS_SHOWN).collect(Collectors.joining(".\n"))
                            + (refusals.size() > MOST_REFUSALS_SHOWN
                                    ? ".\nThere are " + (refusals.size() - MOST_REFUSALS_SHOWN) + " more"
                                    : ""));
        }
    }

    /**
     * Checks each table's name, its owner, its definition and its rows.
     *
     * @param recordOf gives a source table's record, or null
     * @param others the target names of the other captured tables
     * @param isNew whether, despite its record, a table's rows on the target are not known to be this capture's
     */
    List<Finding> inspect(
            List<TableDefinition> tables,
            Function<TableId, @Nullable TableRecord> recordOf,
            Map<TableId, TableId> others,
            Predicate<TableRecord> isNew) {
        Map<TableId, TableId> names = plans.namesOf(
                connection, records, tables.stream().map(TableDefinition::id).toList(), recordOf);
        Function<TableId, @Nullable TableRecord> inPlace = source -> Optional.ofNullable(recordOf.apply(source))
                .filter(record -> record.table().name().equals(names.get(source)))
                .orElse(null);
        Predicate<TableId> joins = source ->
                Optional.ofNullable(inPlace.apply(source)).map(isNew::test).orElse(true);
        Set<TableId> existing = lookup().existing(names.values());
        List<TableId> foreign = names.keySet().stream()
                .filter(source -> Optional.ofNullable(inPlace.apply(source))
                        .filter(record -> record.table().ours())
                        .isEmpty())
                .map(names::get)
                .filter(existing::contains)
                .toList();
        Map<TableId, ExistingTable> definitions = lookup().definitions(foreign);
        Map<TableId, String> logic = logicOf(existing, definitions);
        String relation =
                names.values().stream().anyMatch(plans.source().options().tables()::matches)
                        ? relationToSource()
                        : null;
        Map<TableId, List<Owners.Claim>> claims = owners.claimsOn(names.keySet().stream()
                .filter(source -> isNewClaim(source, inPlace.apply(source), isNew))
                .map(names::get)
                .toList());

        Map<TableId, Owners.Verdict> verdicts = new LinkedHashMap<>();
        names.forEach((source, name) -> verdicts.put(
                source,
                owners.judge(
                        claims.getOrDefault(name, List.of()),
                        existing.contains(name),
                        source,
                        plans.scopeOf(source),
                        joins.test(source))));
        Map<TableId, String> owned = owners.explain(verdicts.values().stream()
                .flatMap(verdict -> Stream.ofNullable(verdict.refusal()))
                .toList());
        owned.putAll(owners.unseenWriters(names.keySet().stream()
                .filter(source -> inPlace.apply(source) == null)
                .map(names::get)
                .filter(name -> existing.contains(name) && !claims.containsKey(name))
                .toList()));
        Set<TableId> empty = rows.emptyAmong(names.keySet().stream()
                .filter(joins)
                .map(names::get)
                .filter(name -> existing.contains(name) && !owned.containsKey(name))
                .toList());
        Map<TableId, TableId> taken = new HashMap<>(others);
        List<Finding> findings = new ArrayList<>();
        for (TableDefinition table : tables) {
            TableId name = requireNonNull(names.get(table.id()));
            List<String> refusals =
                    new ArrayList<>(refusalsOfName(table.id(), name, taken.putIfAbsent(name, table.id()), relation));
            Optional.ofNullable(owned.get(name)).ifPresent(refusals::add);
            TableRecord record = inPlace.apply(table.id());
            StoredTable found = null;
            if (refusals.isEmpty() && existing.contains(name)) {
                found = judge(
                        table,
                        name,
                        record,
                        definitions.get(name),
                        joins.test(table.id()) && !empty.contains(name),
                        refusals);
            }
            // The triggers and foreign keys of another owner's table are not this capture's to have dropped.
            if (!owned.containsKey(name)) {
                Optional.ofNullable(logic.get(name)).ifPresent(refusals::add);
            }
            findings.add(new Finding(
                    table,
                    name,
                    found,
                    refusals,
                    requireNonNull(verdicts.get(table.id())).abandoned()));
        }
        return findings;
    }

    /** By table, why the target's own logic rules it out. Only the tables that a user has made are probed for unseen triggers. */
    private Map<TableId, String> logicOf(Set<TableId> existing, Map<TableId, ExistingTable> madeByUser) {
        return existing.isEmpty()
                ? Map.of()
                : connection.run("list the triggers", jdbc -> {
                    Map<TableId, String> logic = new HashMap<>(
                            madeByUser.isEmpty()
                                    ? Map.of()
                                    : connection.dialect().grants(jdbc).unseenTriggers(madeByUser));
                    logic.putAll(connection.dialect().suspendLogic(jdbc, List.copyOf(existing), false));
                    return logic;
                });
    }

    /** Whether the capture would write rows of a table that its record does not yet cover. */
    private boolean isNewClaim(TableId source, @Nullable TableRecord record, Predicate<TableRecord> isNew) {
        return record == null || isNew.test(record) || !record.scope().equals(plans.scopeOf(source));
    }

    /** The error for a table that already has rows. It says what each possible fix would do to those rows. */
    String hasRows(TableId source, StoredTable table, RowScope filter) {
        String count = rows.describeCount(table, filter);
        String writer = onSource.writerOf(source);
        if (writer != null) {
            return "The target's table " + table.name()
                    + " already has rows, and the source's is a copy that the capture " + writer
                    + " has made, so source and target may be swapped. Give them in that capture's order and, to go back after its cut-over,"
                    + " add reverse. If this is another migration, empty the target's table, or give it another name with targetNames";
        }
        return "The target's table " + table.name() + " already has rows"
                + (!filter.isFiltered() ? "" : " that meet the row filter")
                + ": " + count
                + ". No capture is known to have written there, so the data may be an application's. To keep it, give the table another"
                + " name with targetNames. onExistingRows=replace deletes "
                + (count.equals("1 row") ? "that row" : "those " + count)
                + ", and onExistingRows=repair deletes or overwrites each row that differs from the source";
    }

    /** Proves, by statements that touch no row, that the account may read and write tables. */
    void requireGrants(List<StoredTable> tables) {
        for (List<StoredTable> batch : Batches.of(tables, TableRows.TABLES_PER_QUERY)) {
            SqlBuilder all = new SqlBuilder();
            batch.forEach(table -> probesOf(table).forEach(probe -> all.then(SqlBuilder.of(probe))));
            boolean proven = connection.tryAndRollBack(() -> {
                connection.prepareWrites(batch.stream().map(StoredTable::name).toList());
                return connection.run(
                        "read and write tables", jdbc -> connection.dialect().sendTogether(jdbc, all));
            });
            if (!proven) {
                batch.forEach(this::requireGrants);
            }
        }
    }

    void requireGrants(StoredTable table) {
        connection.prepareWrites(List.of(table.name()));
        connection.run("read and write " + table.name(), jdbc -> {
            for (String probe : probesOf(table)) {
                Sql.execute(jdbc, probe);
            }
            return true;
        });
        connection.rollback();
    }

    private List<String> probesOf(StoredTable table) {
        DdlDialect ddl = plans.ddl();
        String name = ddl.sql.quote(table.name());
        List<TargetColumn> written = table.forWriting(ddl).columns().stream()
                .filter(column -> !column.generated())
                .toList();
        String columns = ddl.sql.quote(written);
        String first = ddl.sql.quote(written.subList(0, Math.min(1, written.size())));
        return List.of(
                ddl.sql.insertInto(table.name(), written) + "SELECT " + columns + " FROM " + name + " WHERE FALSE",
                "UPDATE " + name + " SET " + first + " = " + (ddl.mapsColumns() ? "DEFAULT" : first) + " WHERE FALSE",
                "DELETE FROM " + name + " WHERE FALSE");
    }

    private List<String> refusalsOfName(
            TableId source, TableId name, @Nullable TableId rival, @Nullable String relation) {
        TableFilter captured = plans.source().options().tables();
        if (relation != null && captured.matches(name)) {
            return List.of("The target is " + relation + ", and the target's table for " + source + ", " + name
                    + ", is itself among the captured tables. Check the target's address, or give the table another name, as in targetNames="
                    + source.database() + ".* AS " + source.database() + "_copy.*, that tables does not match");
        } else if (name.equals(owners.own().location()) || name.equals(records.name())) {
            return List.of(source + " would be written to " + name
                    + ", where the capture keeps its own records. Change targetNames or checkpointTable");
        }
        return rival == null
                ? List.of()
                : List.of("Both " + rival + " and " + source + " would be written to " + name
                        + ". Give one another name with targetNames");
    }

    private StoredTable judge(
            TableDefinition table,
            TableId name,
            @Nullable TableRecord record,
            @Nullable ExistingTable definition,
            boolean mayHaveForeignRows,
            List<String> refusals) {
        DdlDialect ddl = plans.ddl();
        RowScope filter = plans.scopeOf(table.id());
        StoredTable wanted = StoredTable.ours(
                ddl,
                name,
                plans.modelOf(table, record),
                record != null ? record.table().tag() : tagOf(name, filter),
                Set.of());
        StoredTable found = record != null ? record.table() : wanted;
        List<String> misfits = List.of();
        if (definition != null) {
            found = found.asFound(ddl, definition);
            // A table that fits its recorded model is altered from there. A table that is being rebuilt is replaced
            // anyway.
            boolean settled = record != null
                    && (record.staging() != null || misfitsOf(found, definition).isEmpty());
            wanted = wanted.asFound(ddl, definition);
            misfits = settled ? List.of() : misfitsOf(wanted, definition);
        }
        refusals.addAll(plans.mappings().refusalsOf(wanted.model()));
        if (!misfits.isEmpty()) {
            refusals.add("The target's table " + name + " does not fit " + table.id() + ": "
                    + String.join("; ", misfits) + fixForMisfit(name, definition));
        }
        RowScope scope = found.ours() ? RowScope.ALL : filter;
        String obstacle = scope.obstacleIn(wanted.model());
        if (obstacle != null) {
            refusals.add("The target's table " + name + " may hold rows of others, and " + obstacle);
        } else if (mayHaveForeignRows && (!scope.isFiltered() || misfits.isEmpty())) {
            if (plans.needs().refusesForeignRows() && rows.hasAny(found, scope)) {
                refusals.add(hasRows(table.id(), found, scope));
            } else if (plans.settings().onExistingRows() != OnExistingRows.FAIL && rows.hasAny(found, scope)) {
                Optional.ofNullable(owners.refusalToDeleteRows()).ifPresent(refusals::add);
            }
            // Release the table's locks, since PostgreSQL has no room for those of many tables.
            connection.rollback();
        }
        return found;
    }

    /** The way back copies nothing, so a table that it created would stay empty. */
    private String fixForMisfit(TableId name, @Nullable ExistingTable definition) {
        if (!plans.settings().reverse()) {
            return ". Alter it, or drop it to have it created, or give another name with targetNames";
        }
        return definition != null && definition.faults().stream().anyMatch(fault -> fault.contains("InnoDB"))
                ? ". Run: ALTER TABLE " + name.quoted() + " ENGINE = InnoDB"
                : ". Alter it on the old server";
    }

    private List<String> misfitsOf(StoredTable table, ExistingTable definition) {
        TableFit fit = table.fit(plans.ddl());
        return plans.settings().reverse() ? fit.misfitsOfOriginal(definition) : fit.misfitsOf(definition);
    }

    /** The suffix for a table's index names. Captures that share a table must use the same one. */
    private String tagOf(TableId name, RowScope filter) {
        boolean mayBeShared = filter.isFiltered() && lookup().exists(records.name());
        return (mayBeShared ? records.sharers(connection, name).values().stream() : Stream.<TableRecord>of())
                .map(other -> other.table().tag())
                .findFirst()
                .orElseGet(StoredTable::newTag);
    }

    /**
     * How the target is related to the source, if writes to one reach the other's tables; otherwise null. The text
     * completes "The target is".
     */
    @Nullable
    String relationToSource() {
        Optional<String> relation = plans.proven().apartFromSource
                ? Optional.empty()
                : connection.run(
                        "compare the target with the source",
                        jdbc -> connection
                                .dialect()
                                .relationTo(jdbc, plans.source().source()));
        plans.proven().apartFromSource = relation.isEmpty();
        return relation.orElse(null);
    }

    private TableLookup lookup() {
        return new TableLookup(connection, plans.ddl());
    }
}
