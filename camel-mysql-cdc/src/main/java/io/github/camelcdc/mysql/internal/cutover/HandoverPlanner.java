package io.github.camelcdc.mysql.internal.cutover;

import io.github.camelcdc.mysql.internal.schema.Column;
import io.github.camelcdc.mysql.internal.schema.ForeignKey;
import io.github.camelcdc.mysql.internal.schema.Index;
import io.github.camelcdc.mysql.internal.schema.InformationSchema;
import io.github.camelcdc.mysql.internal.sync.connection.TargetConnection;
import io.github.camelcdc.mysql.internal.sync.layout.ColumnSpec;
import io.github.camelcdc.mysql.internal.sync.layout.ExistingTable;
import io.github.camelcdc.mysql.internal.sync.layout.TypeCapacity;
import io.github.camelcdc.mysql.internal.sync.product.DdlDialect;
import io.github.camelcdc.mysql.internal.sync.product.HandoverPlan;
import io.github.camelcdc.mysql.internal.sync.product.Loss;
import io.github.camelcdc.mysql.internal.sync.product.LossKind;
import io.github.camelcdc.mysql.internal.sync.product.Migration;
import io.github.camelcdc.mysql.internal.sync.product.TargetDialect;
import io.github.camelcdc.mysql.internal.sync.product.TargetGrants;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Finds all that a target lacks of its source. It plans what is the same for every product, and asks the product for the rest. */
public final class HandoverPlanner {
    private HandoverPlanner() {}

    /**
     * Compares both servers' definitions, and changes nothing.
     *
     * @param ownTables the tables of the capture's own records, which are no loss if the source has them
     */
    public static HandoverPlan plan(TargetConnection connection, Migration migration, List<TableId> ownTables) {
        return plan(connection, migration, ownTables, new HandoverPlan());
    }

    public static HandoverPlan plan(
            TargetConnection connection, Migration migration, List<TableId> ownTables, HandoverPlan plan) {
        planUncaptured(connection, migration, ownTables, plan);
        migration
                .adjusted()
                .forEach(
                        (column, count) -> plan.add(
                                new HandoverPlan.Difference(
                                        "adjusted values",
                                        column + " (" + count + ')',
                                        "onUnfitValue=adjust wrote NULL for so many dates that do not exist, or U+FFFD for NUL characters in so many texts")));
        TargetDialect dialect = connection.dialect();
        return connection.runWithoutTimeLimit("compare the definitions", jdbc -> {
            TargetGrants grants = dialect.grants(jdbc);
            ForeignKeys keys = new ForeignKeys(jdbc, dialect, migration, plan);
            for (Migration.Table table : migration.tables()) {
                planFoldedIndexes(table, dialect, plan);
                planHiddenColumns(table, plan);
                planUniqueKeys(table, dialect, plan);
                planCounter(table, grants, plan);
                for (ForeignKey key : table.model().source().foreignKeys()) {
                    keys.plan(table, key, grants);
                }
            }
            dialect.handover().plan(jdbc, migration, plan);
            return plan;
        });
    }

    /** Drops the indexes that the sync has added for cascades. On MySQL their extra columns would be in the way of the application's ALTERs. */
    private static void planFoldedIndexes(Migration.Table table, TargetDialect dialect, HandoverPlan plan) {
        ExistingTable existing = table.existing();
        List<String> drops = existing == null ? List.of() : dialect.dropFoldedIndexes(table.name(), existing);
        if (!drops.isEmpty()) {
            plan.add(new HandoverPlan.Step(
                            HandoverPlan.Stage.TABLES,
                            "removal of the sync's indexes",
                            table.id().toString(),
                            null,
                            drops)
                    .on(table.name()));
        }
    }

    /** The table's AUTO_INCREMENT column, or null if it has none. */
    static @Nullable ColumnSpec counterOf(Migration.Table table) {
        return table.layout().columns().stream()
                .filter(column -> column.source().autoIncrement() || isNumberedByTarget(table, column))
                .max(Comparator.comparing(column -> column.source().autoIncrement()))
                .orElse(null);
    }

    /** An uncaptured table is a loss, unless the target has a table of that name, which is then another capture's or the user's own. */
    private static void planUncaptured(
            TargetConnection connection, Migration migration, List<TableId> ownTables, HandoverPlan plan) {
        Set<TableId> captured =
                migration.tables().stream().map(Migration.Table::id).collect(Collectors.toSet());
        Set<String> databases = Set.copyOf(migration.databases());
        List<TableId> others =
                migration.source().query(jdbc -> InformationSchema.tables(jdbc, databases::contains)).stream()
                        .filter(table -> !captured.contains(table)
                                && ownTables.stream()
                                        .noneMatch(own -> own.table().equals(table.table())))
                        .toList();
        DdlDialect ddl = connection.ddl();
        Set<TableId> there = others.isEmpty()
                ? Set.of()
                : connection.run(
                        "look for tables",
                        jdbc -> ddl.existing(
                                jdbc, others.stream().map(migration.names()).toList()));
        for (TableId table : others) {
            if (!there.contains(migration.names().apply(table))) {
                plan.add(new Loss(
                        LossKind.TABLES,
                        table.toString(),
                        "The table " + table + " is not captured. Name it in tables, or drop it on the source"));
            }
        }
    }

    /** A user's table may number a column that the application numbers itself on the source. */
    private static boolean isNumberedByTarget(Migration.Table table, ColumnSpec column) {
        ExistingTable.Field found =
                table.existing() == null ? null : table.existing().column(column.name());
        return found != null && found.counter() && TypeCapacity.rangeOf(column.source()) != null;
    }

    private static void planHiddenColumns(Migration.Table table, HandoverPlan plan) {
        for (Column column : table.model().source().columns()) {
            String name = table.id() + "." + column.name();
            if (!table.model().sees(column.name())) {
                plan.add(new HandoverPlan.Difference(
                        "column", name, "The options leave it out, so statements that name it fail"));
            } else if (table.model().isMasked(column.name())) {
                plan.add(new HandoverPlan.Difference(
                        "column", name, "The options mask it, so the target lacks its real values"));
            }
        }
    }

    private static void planUniqueKeys(Migration.Table table, TargetDialect dialect, HandoverPlan plan) {
        for (Index index : dialect.handover().planIndexes(table, plan)) {
            String name = table.id() + "." + index.name();
            plan.lacks(
                    table,
                    new Loss(
                            LossKind.UNIQUE_KEYS,
                            name,
                            "The target lacks the unique index " + name + ", so it would take duplicates. Add one to "
                                    + table.name()));
        }
    }

    private static void planCounter(Migration.Table table, TargetGrants grants, HandoverPlan plan) throws SQLException {
        ColumnSpec counter = counterOf(table);
        if (counter == null) {
            return;
        }
        if (table.existing() != null && table.existing().column(counter.name()) != null) {
            plan.needs(grants.missingForCounter(table.name(), counter.name()));
        }
        String column = counter.source().name();
        // Only MyISAM and Aria allow such a column.
        if (counter.source().autoIncrement()
                && table.model().source().indexes().stream()
                        .noneMatch(index -> !index.parts().isEmpty()
                                && index.parts().get(0).column().equalsIgnoreCase(column))) {
            plan.add(new Loss(
                    LossKind.COUNTERS,
                    table.id() + "." + column,
                    table.id() + "." + column
                            + " counts from 1 for each value of the columns before it in its key, which the"
                            + " target cannot. Have the application number these rows"));
        }
    }
}
