package io.github.camelcdc.mysql.internal.sync.tables;

import io.github.camelcdc.mysql.internal.read.SourceTables;
import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import io.github.camelcdc.mysql.internal.sync.connection.TargetConnection;
import io.github.camelcdc.mysql.internal.sync.layout.ColumnMapping;
import io.github.camelcdc.mysql.internal.sync.layout.RowScope;
import io.github.camelcdc.mysql.internal.sync.layout.TableModel;
import io.github.camelcdc.mysql.internal.sync.product.DdlDialect;
import io.github.camelcdc.mysql.internal.sync.product.TargetSettings;
import io.github.camelcdc.mysql.internal.sync.records.TableRecord;
import io.github.camelcdc.mysql.internal.sync.records.TableRecords;
import io.github.camelcdc.mysql.internal.table.TableId;
import io.github.camelcdc.mysql.internal.table.TargetNames;
import io.github.camelcdc.mysql.model.OnUnfitValue;
import io.github.camelcdc.mysql.model.TargetCase;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Works out from the options each source table's name on the target, its model and its row filter. Only {@code proven} ever changes. */
record TablePlans(
        SourceTables source,
        TargetSettings settings,
        TargetNames names,
        Mappings mappings,
        DdlDialect ddl,
        ProvenFacts proven) {
    static TablePlans of(SourceTables source, TargetSettings settings, DdlDialect ddl) {
        return new TablePlans(
                source, settings, settings.parsedNames(), new Mappings(source, settings, ddl), ddl, new ProvenFacts());
    }

    /**
     * The names of tables on the target. If a name is not there, a user's table that has it in another letter case is taken.
     *
     * @param known gives a table's record, or null
     */
    Map<TableId, TableId> namesOf(
            TargetConnection connection,
            TableRecords records,
            List<TableId> tables,
            Function<TableId, @Nullable TableRecord> known) {
        Map<TableId, TableId> found = new LinkedHashMap<>();
        tables.forEach(table -> found.put(table, nameOf(table, known.apply(table))));
        List<TableId> unknown =
                tables.stream().filter(table -> known.apply(table) == null).toList();
        Map<TableId, TableId> similar = unknown.isEmpty()
                ? Map.of()
                : connection.run(
                        "list the tables",
                        jdbc -> ddl.namesInOtherCase(
                                jdbc, unknown.stream().map(found::get).toList()));
        if (similar.isEmpty()) {
            return found;
        }
        Set<TableId> taken = source.captured().stream()
                .map(table -> nameOf(table.id()))
                .collect(Collectors.toCollection(HashSet::new));
        if (new TableLookup(connection, ddl).exists(records.name())) {
            records.entriesFor(connection, List.copyOf(similar.values())).stream()
                    .map(Map.Entry::getValue)
                    .filter(record -> record.table().ours() || !found.containsKey(record.source()))
                    .forEach(record -> taken.add(record.table().name()));
        }
        for (TableId table : unknown) {
            TableId other = similar.get(found.get(table));
            if (other != null && !taken.contains(other)) {
                found.put(table, other);
            }
        }
        return found;
    }

    /** The name that the options ask for, before the target's limits. */
    private TableId wantedName(TableId table) {
        TableId name = names.nameOf(table, ignoresCase());
        return settings.letterCase() == TargetCase.LOWER
                ? new TableId(ColumnMapping.toLowerCase(name.database()), ColumnMapping.toLowerCase(name.table()))
                : name;
    }
    /** The name of a table that has no record. A name that is too long is cut, unless another table's would then be the same. */
    TableId nameOf(TableId table) {
        TableId wanted = wantedName(table);
        TableId cut = ddl.tableName(wanted);
        TableId distinct = ddl.distinctTableName(wanted);
        boolean clashes = !cut.equals(distinct)
                && source.captured().stream()
                        .anyMatch(other -> !other.id().equals(table)
                                && ddl.tableName(wantedName(other.id())).equals(cut));
        return clashes ? distinct : cut;
    }

    /** The name of a table that may have a record. A long name stays cut or hashed as in the record, even if other tables come or go. */
    TableId nameOf(TableId table, @Nullable TableRecord record) {
        TableId wanted = wantedName(table);
        boolean usersSpelling = record != null
                && !record.table().ours()
                && ddl.mapsColumns()
                && record.table()
                        .name()
                        .quoted()
                        .equalsIgnoreCase(ddl.tableName(wanted).quoted());
        return record != null
                        && (usersSpelling
                                || List.of(ddl.tableName(wanted), ddl.distinctTableName(wanted))
                                        .contains(record.table().name()))
                ? record.table().name()
                : nameOf(table);
    }

    /** A table that a user made stays under its name, except on the way back, where the old server must end like the new one. */
    boolean mayDropOrRename(TableRecord record) {
        return record.table().ours() || settings.reverse();
    }

    boolean ignoresCase() {
        return source.source().server().lowerCaseTableNames() != 0;
    }

    TableModel modelOf(TableDefinition table, @Nullable TableRecord record) {
        TableModel model = TableModel.of(
                table,
                source.rulesFor(table.id()),
                source.source().server().dialect().mariaDb(),
                settings.onUnfitValue() == OnUnfitValue.ADJUST && !ddl.hasInvalidDates());
        TableModel carried =
                record == null ? model : model.after(record.current().model());
        return carried.withMapping(
                mappings.of(carried, wantedName(table.id()), record == null ? null : record.current()));
    }

    /**
     * Like {@link #modelOf}, but asks the source again for what its definition lacks, such as comments and partitions.
     *
     * @param copying whether a copy of the table is about to begin
     */
    TableModel liveModelOf(TableDefinition table, @Nullable TableRecord record, boolean copying) {
        return liveModelOf(table, record, copying, null);
    }

    /** @param text what {@link DdlDialect#readTexts} has given for the table, if anything */
    TableModel liveModelOf(
            TableDefinition table, @Nullable TableRecord record, boolean copying, @Nullable String text) {
        TableModel model = modelOf(table, record);
        TableInspector.requireNoRefusal(mappings.refusalsOf(model));
        // Only a table that is made anew can change to other rules of layout.
        if (record != null && (!record.table().ours() || (model.live() == null && !copying))) {
            return model;
        }
        return model.withLive(ddl.readLive(
                source.source(),
                model,
                record == null ? null : record.current().model(),
                scopeOf(table.id()).isFiltered(),
                copying,
                text));
    }

    RowScope scopeOf(TableId table) {
        return RowScope.of(source.options().rows().conditionOf(table));
    }

    TableNeeds needs() {
        return new TableNeeds(settings.onExistingRows(), source.copiesAutomatically());
    }
}
