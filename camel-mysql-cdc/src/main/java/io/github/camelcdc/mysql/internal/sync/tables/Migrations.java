package io.github.camelcdc.mysql.internal.sync.tables;

import io.github.camelcdc.mysql.internal.read.SourceTables;
import io.github.camelcdc.mysql.internal.schema.Column;
import io.github.camelcdc.mysql.internal.schema.StoredObjects;
import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import io.github.camelcdc.mysql.internal.sync.connection.TargetConnection;
import io.github.camelcdc.mysql.internal.sync.layout.ExistingTable;
import io.github.camelcdc.mysql.internal.sync.layout.TableModel;
import io.github.camelcdc.mysql.internal.sync.product.DdlDialect;
import io.github.camelcdc.mysql.internal.sync.product.Migration;
import io.github.camelcdc.mysql.internal.sync.product.SetAside;
import io.github.camelcdc.mysql.internal.sync.product.TargetSettings;
import io.github.camelcdc.mysql.internal.sync.records.CaptureNotes;
import io.github.camelcdc.mysql.internal.sync.records.ProgressTable;
import io.github.camelcdc.mysql.internal.sync.records.StoredTable;
import io.github.camelcdc.mysql.internal.sync.records.TableRecord;
import io.github.camelcdc.mysql.internal.sync.records.TableRecords;
import io.github.camelcdc.mysql.internal.sync.records.WayBackNotes;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/** Pairs each captured table with the table that it has, or would get, on the target. It changes nothing. */
public final class Migrations {

    private Migrations() {}

    /**
     * Reads both sides.
     *
     * @param source with the definitions that information_schema shows now, so that DDL outside the binlog counts too
     */
    public static Migration of(
            TargetConnection connection,
            TargetSettings settings,
            ProgressTable progress,
            SourceTables source,
            boolean mayTry) {
        DdlDialect ddl = connection.ddl();
        TablePlans plans = TablePlans.of(source, settings, ddl);
        TableRecords records = TableRecords.beside(progress.location(), progress.capture());
        boolean hasRecords = new TableLookup(connection, ddl).exists(records.name());
        Map<TableId, TableRecord> recorded = new HashMap<>();
        (hasRecords ? records.entries(connection) : List.<TableRecord>of())
                .forEach(record -> recorded.put(record.source(), record));

        List<TableDefinition> captured = source.captured().stream()
                .filter(table -> !progress.ownTables().contains(table.id()))
                .sorted(Comparator.comparing(TableDefinition::id, Migration.ORDER))
                .toList();
        Map<TableId, TableId> names = plans.namesOf(
                connection, records, captured.stream().map(TableDefinition::id).toList(), recorded::get);
        names.replaceAll((table, name) ->
                recorded.containsKey(table) ? recorded.get(table).table().name() : name);
        Map<TableId, ExistingTable> existing = new TableLookup(connection, ddl).definitions(names.values());
        // No capture has a table alone that several share, whichever of them made it.
        Set<TableId> shared = !hasRecords
                ? Set.of()
                : records.entriesFor(connection, List.copyOf(names.values())).stream()
                        .filter(other -> !other.getKey().equals(progress.capture()))
                        .map(other -> other.getValue().table().name())
                        .collect(Collectors.toSet());

        Map<TableId, TableModel> models = withLive(
                captured.stream()
                        .map(table -> plans.modelOf(table, recorded.get(table.id())))
                        .toList(),
                ddl,
                source);
        List<Migration.Table> tables = new ArrayList<>();
        for (TableDefinition table : captured) {
            TableRecord record = recorded.get(table.id());
            TableId name = Objects.requireNonNull(names.get(table.id()));
            TableModel model = Objects.requireNonNull(models.get(table.id()));
            ExistingTable found = existing.get(name);
            StoredTable stored = record != null
                            && hasColumnsOf(record.table().model().source(), table)
                    ? record.table()
                    : StoredTable.ours(
                            ddl, name, model, record != null ? record.table().tag() : StoredTable.newTag(), Set.of());
            boolean ours = found == null
                    || shared.contains(name)
                    || (record != null && (record.table().ours() || isChangedOnWayBack(record, settings)));
            StoredTable present = found == null || ours ? stored : stored.asFound(ddl, found);
            if (found == null) {
                TableInspector.requireNoRefusal(plans.mappings().refusalsOf(model));
            }
            tables.add(new Migration.Table(
                    model.withMapping(present.model().mapping()),
                    name,
                    present.layout(ddl),
                    ours,
                    found,
                    stored.refused()));
        }
        return new Migration(
                source.source(),
                tables,
                source.source()
                        .query(jdbc -> StoredObjects.databases(
                                jdbc, names.keySet(), source.options().tables()::matches)),
                table -> names.getOrDefault(table, plans.nameOf(table)),
                hasRecords ? new CaptureNotes(progress.capture(), progress.location()).adjusted(connection) : Map.of(),
                hasRecords && settings.reverse() ? new WayBackNotes(progress, connection).setAside() : SetAside.NONE,
                mayTry);
    }

    /** The old server's table is left as it is, unless the new server has altered it. It then gets all that the source has. */
    private static boolean isChangedOnWayBack(TableRecord record, TargetSettings settings) {
        return settings.reverse() && !record.notes().changedAt().isEmpty();
    }

    private static Map<TableId, TableModel> withLive(List<TableModel> models, DdlDialect ddl, SourceTables source) {
        Map<TableId, String> texts = ddl.readTexts(
                source.source(),
                models.stream().map(model -> model.source().id()).toList());
        return models.stream()
                .map(model -> model.withLive(ddl.readLive(
                        source.source(),
                        model,
                        null,
                        false,
                        false,
                        texts.get(model.source().id()))))
                .collect(Collectors.toMap(model -> model.source().id(), model -> model));
    }

    /** False if the capture has yet to follow a change of the table's columns. */
    private static boolean hasColumnsOf(TableDefinition recorded, TableDefinition now) {
        return recorded.columns().stream()
                .map(Column::name)
                .toList()
                .equals(now.columns().stream().map(Column::name).toList());
    }
}
