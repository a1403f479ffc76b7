package io.github.camelcdc.mysql.internal.sync.tables;

import io.github.camelcdc.mysql.internal.event.TableView;
import io.github.camelcdc.mysql.internal.schema.Column;
import io.github.camelcdc.mysql.internal.source.Sql;
import io.github.camelcdc.mysql.internal.sync.connection.TargetConnection;
import io.github.camelcdc.mysql.internal.sync.layout.ExistingTable;
import io.github.camelcdc.mysql.internal.sync.layout.TableChange;
import io.github.camelcdc.mysql.internal.sync.layout.TableLayout;
import io.github.camelcdc.mysql.internal.sync.layout.TableModel;
import io.github.camelcdc.mysql.internal.sync.product.DdlDialect;
import io.github.camelcdc.mysql.internal.sync.product.TargetColumn;
import io.github.camelcdc.mysql.internal.sync.product.TargetTable;
import io.github.camelcdc.mysql.internal.sync.records.StoredTable;
import io.github.camelcdc.mysql.internal.sync.records.TableRecord;
import io.github.camelcdc.mysql.internal.sync.records.TableRecords;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Gives a verification the capture's tables on the target, from the capture's records. It may run in another process than the capture.
 * Thread-safe.
 */
public final class ComparedTables {
    /**
     * One table.
     *
     * @param table the real table, and never its staging table
     * @param complete whether it has once had all rows, and is not being repaired
     * @param shared whether rows outside the capture's filter may be someone else's
     * @param otherOptions the columns that the capture masks or leaves out otherwise than the caller's options say
     * @param lacking the names of the columns that the target's table lacks: all of them if there is no table
     */
    public record Found(
            TargetTable table, boolean complete, boolean shared, Set<String> otherOptions, List<String> lacking) {}

    private final TableRecords records;
    private final DdlDialect ddl;

    public ComparedTables(String capture, TableId checkpointTable, TargetConnection connection) {
        this.records = TableRecords.beside(checkpointTable, capture);
        this.ddl = connection.ddl();
    }

    /** The target's name for each source table that has been given a table there. */
    public Map<TableId, TableId> names(TargetConnection connection) {
        return records.entries(connection).stream()
                .collect(Collectors.toMap(
                        TableRecord::source, record -> record.table().name()));
    }

    /** The columns of a source table whose values the target compares otherwise than the source does. */
    public Set<String> comparingOtherwise(TargetConnection connection, TableId source) {
        TableRecord record = records.entry(connection, source);
        return record == null ? Set.of() : record.table().traits().comparingOtherwise();
    }

    /** By name, the other captures that copy a part of one of this capture's source tables into the same table, with those tables. */
    public Map<String, Set<TableId>> otherParts(TargetConnection connection) {
        Map<TableId, TableId> sources = new HashMap<>();
        records.entries(connection).stream()
                .filter(record -> record.scope().isFiltered())
                .forEach(record -> sources.put(record.table().name(), record.source()));
        Map<String, Set<TableId>> parts = new TreeMap<>();
        records.entriesFor(connection, List.copyOf(sources.keySet())).stream()
                .filter(other -> !other.getKey().equals(records.capture())
                        && other.getValue()
                                .source()
                                .equals(sources.get(other.getValue().table().name())))
                .forEach(other -> parts.computeIfAbsent(other.getKey(), unused -> new HashSet<>())
                        .add(other.getValue().source()));
        return parts;
    }

    /** Those of the source tables whose indexes are being built on the target at this moment. */
    public List<TableId> beingIndexed(TargetConnection connection, Collection<TableId> sources) {
        return records.entries(connection, sources).stream()
                .filter(record -> record.current().indexesDeferred()
                        && connection.run(
                                "look for index builds",
                                jdbc -> ddl.isLocked(
                                        jdbc, IndexBuild.lockOf(record.current().name()))))
                .map(TableRecord::source)
                .toList();
    }

    /** By source table, the target's table. A source table for which the capture has none is left out. */
    public Map<TableId, Found> find(
            TargetConnection connection, List<TableId> sources, Function<TableId, TableView.Rules> rules) {
        List<TableRecord> entries = records.entries(connection, sources);
        Map<TableId, ExistingTable> existing = entries.isEmpty()
                ? Map.of()
                : connection.run(
                        "read the tables' definitions",
                        jdbc -> ddl.inspect(
                                jdbc,
                                entries.stream()
                                        .map(record -> record.table().name())
                                        .toList()));
        return entries.stream()
                .collect(Collectors.toMap(
                        TableRecord::source,
                        record -> describe(
                                connection,
                                record,
                                existing.get(record.table().name()),
                                rules.apply(record.source()))));
    }

    private Found describe(
            TargetConnection connection, TableRecord record, @Nullable ExistingTable existing, TableView.Rules rules) {
        // The user may have given a column another type since the record was stored.
        StoredTable stored = existing == null || record.table().ours()
                ? record.table()
                : record.table().asFound(ddl, existing);
        TargetTable table = stored.forWriting(ddl);
        TableModel made = stored.model();
        TableModel asked = TableModel.of(made.source(), rules, made.fromMariaDb(), false);
        return new Found(
                table,
                record.rows() == TableRecord.Rows.COMPLETE && record.staging() == null,
                record.scope().isFiltered()
                        && (!stored.ours()
                                || !records.sharers(connection, stored.name()).isEmpty()),
                made.source().columns().stream()
                        .map(Column::name)
                        .filter(name -> made.sees(name) != asked.sees(name)
                                || !Objects.equals(
                                        made.masks().get(name), asked.masks().get(name)))
                        .collect(Collectors.toCollection(TreeSet::new)),
                table.columns().stream()
                        .map(TargetColumn::name)
                        .filter(name -> existing == null || existing.column(name) == null)
                        .toList());
    }

    /**
     * Puts back a table that the capture made and that is gone, or its columns, without their values. Returns false if the table is
     * someone else's, or if a column is in an index, which could not be built before the column has its values.
     */
    public boolean restore(TargetConnection connection, TableId source) {
        TableRecord record = records.entry(connection, source);
        if (record == null || !record.table().ours()) {
            return false;
        }
        StoredTable table = record.table();
        TableId name = table.name();
        TableLayout layout = table.layout(ddl);
        ExistingTable existing = inspect(connection, table);
        List<String> statements = new ArrayList<>();
        if (existing == null) {
            if (!connection.run("look for " + name.database(), jdbc -> ddl.hasDatabase(jdbc, name.database()))) {
                statements.add(ddl.createDatabase(
                        name.database(), table.model().source().collation()));
            }
            statements.addAll(ddl.create(name, layout));
        } else {
            TableLayout left = new TableLayout(
                    layout.tag(),
                    layout.columns().stream()
                            .filter(column -> existing.column(column.name()) != null)
                            .toList(),
                    layout.indexes(),
                    layout.options(),
                    layout.surrogateKey(),
                    layout.optional(),
                    layout.leftOut());
            if (layout.indexes().stream()
                    .flatMap(index -> index.columns().stream())
                    .anyMatch(column -> left.column(column) == null)) {
                return false;
            }
            statements.addAll(ddl.alter(name, TableChange.between(left, layout, Map.of(), false, ddl.sql::quote)));
        }
        connection.runWithoutTimeLimit("put back what " + name + " lacks", jdbc -> {
            for (String statement : statements) {
                Sql.execute(jdbc, statement);
            }
            return true;
        });
        connection.commit();
        return true;
    }

    private @Nullable ExistingTable inspect(TargetConnection connection, StoredTable table) {
        return new TableLookup(connection, ddl).definition(table.name());
    }
}
