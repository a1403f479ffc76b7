package io.github.camelcdc.mysql.internal.cutover;

import static java.util.stream.Collectors.joining;

import io.github.camelcdc.mysql.internal.checkpoint.Digests;
import io.github.camelcdc.mysql.internal.read.CascadeGraph;
import io.github.camelcdc.mysql.internal.schema.ForeignKey;
import io.github.camelcdc.mysql.internal.schema.Index;
import io.github.camelcdc.mysql.internal.sync.layout.ColumnSpec;
import io.github.camelcdc.mysql.internal.sync.layout.ExistingTable;
import io.github.camelcdc.mysql.internal.sync.product.HandoverPlan;
import io.github.camelcdc.mysql.internal.sync.product.Loss;
import io.github.camelcdc.mysql.internal.sync.product.LossKind;
import io.github.camelcdc.mysql.internal.sync.product.Migration;
import io.github.camelcdc.mysql.internal.sync.product.TargetDialect;
import io.github.camelcdc.mysql.internal.sync.product.TargetForeignKeys;
import io.github.camelcdc.mysql.internal.sync.product.TargetGrants;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Plans the source's foreign keys on a target. They come only at the cut-over, because tables are copied in any order. */
final class ForeignKeys {
    private final TargetForeignKeys present;
    private final TargetDialect dialect;
    private final Migration migration;
    private final HandoverPlan plan;
    /** By the target's database, in lower case. */
    private final Map<String, Set<String>> plannedNames = new HashMap<>();

    ForeignKeys(Connection connection, TargetDialect dialect, Migration migration, HandoverPlan plan)
            throws SQLException {
        this.present = dialect.handover()
                .foreignKeys(
                        connection,
                        migration.tables().stream().map(Migration.Table::name).toList());
        this.dialect = dialect;
        this.migration = migration;
        this.plan = plan;
    }

    static String nameOf(Migration.Table child, ForeignKey key) {
        return child.id() + "." + key.name();
    }

    void plan(Migration.Table child, ForeignKey key, TargetGrants grants) throws SQLException {
        Migration.Table parent = migration.table(key.parent());
        TableId parentName = parent != null ? parent.name() : migration.names().apply(key.parent());
        List<String> columns = plainColumns(child, key.columns());
        // The target has the foreign key if it has one on the same columns, under any name.
        List<TargetForeignKeys.Key> same = present.between(child.name(), parentName).stream()
                .filter(found -> found.columns().equals(lowerCase(columns.stream())))
                .toList();
        if (!same.isEmpty()) {
            same.stream()
                    .filter(TargetForeignKeys.Key::awaitsValidation)
                    .forEach(found -> present.validate(child.name(), found.name(), nameOf(child, key))
                            .forEach(plan::add));
            return;
        }
        List<String> parentColumns = parent == null ? List.of() : plainColumns(parent, key.parentColumns());
        String shown = nameOf(child, key);
        String lacking = "The foreign key " + shown + " cannot be added, because ";
        if (parent == null) {
            lose(shown, lacking + "its parent " + key.parent() + " is not captured. List that in tables");
        } else if (columns.size() < key.columns().size()
                || parentColumns.size() < key.columns().size()) {
            lose(shown, lacking + "one of its columns, or of its parent's, is masked or left out");
        } else if (needsIndex(parent, parentColumns) && !mayAddIndex(parent, key)) {
            lose(shown, lacking + "the target needs a unique index on exactly " + parentColumns + " of " + parentName);
        } else {
            if (child.existing() != null && parent.existing() != null) {
                plan.needs(grants.missingForForeignKey(child.name(), parentName));
            }
            String definition = "FOREIGN KEY (" + quote(columns) + ") REFERENCES " + dialect.quote(parentName) + " ("
                    + quote(parentColumns) + ')' + clause("DELETE", key.onDelete()) + clause("UPDATE", key.onUpdate());
            List<HandoverPlan.Step> steps = new ArrayList<>(present.add(
                    child.name(),
                    freeName(child.name(), key.name()),
                    definition,
                    parentColumns.size() == 1
                            && isWholeKey(parent, key.parentColumns().get(0)),
                    shown));
            if (present.scansRowsOf(child.name())) {
                plan.rewrites(child.id());
            }
            if (needsIndex(parent, parentColumns)) {
                plan.rewrites(parent.id());
                steps.set(0, withIndex(steps.get(0), parent, parentColumns));
            }
            steps.forEach(plan::add);
        }
    }

    private boolean needsIndex(Migration.Table parent, List<String> columns) {
        return dialect.handover().needsUniqueParent() && !isUnique(parent, columns);
    }

    /** Whether the columns are unique on the source. The target then lacks a plain index only because they can be too wide for one. */
    private static boolean mayAddIndex(Migration.Table parent, ForeignKey key) {
        return parent.ours()
                && parent.model().source().indexes().stream()
                        .anyMatch(index -> index.unique()
                                && lowerCase(index.parts().stream().map(Index.Part::column))
                                        .equals(lowerCase(key.parentColumns().stream())));
    }

    /** The index is a part of the foreign key's own step, because each step is tried alone. */
    private HandoverPlan.Step withIndex(HandoverPlan.Step step, Migration.Table parent, List<String> columns) {
        String name = "referenced_" + Digests.sha256(columns.toString(), 4) + '_'
                + parent.layout().tag();
        String index = "CREATE UNIQUE INDEX IF NOT EXISTS " + dialect.quote(name) + " ON "
                + dialect.quote(parent.name()) + " (" + quote(columns) + ')';
        return new HandoverPlan.Step(
                step.stage(),
                step.kind(),
                step.name(),
                step.ifRefused(),
                Stream.concat(Stream.of(index), step.statements().stream()).toList());
    }

    private void lose(String name, String reason) {
        plan.add(new Loss(LossKind.FOREIGN_KEYS, name, reason));
    }

    private static boolean isWholeKey(Migration.Table table, String column) {
        return table.ours() && table.model().key().equals(List.of(column));
    }

    private boolean isUnique(Migration.Table table, List<String> columns) {
        Set<String> wanted = lowerCase(columns.stream());
        ExistingTable existing = table.existing();
        return existing != null
                ? existing.indexes().stream()
                        .anyMatch(index -> index.unique()
                                && index.expression().isEmpty()
                                && lowerCase(index.parts().stream().map(Index.Part::column))
                                        .equals(wanted))
                : table.layout().indexes().stream()
                        .anyMatch(index -> index.unique()
                                && lowerCase(index.parts().stream().map(part -> part.replaceFirst(" DESC$", "")))
                                        .equals(lowerCase(columns.stream().map(dialect::quote))));
    }

    private String freeName(TableId table, String wanted) {
        Set<String> planned = plannedNames.computeIfAbsent(table.database(), unused -> new HashSet<>());
        String name = wanted;
        for (int number = 2;
                present.isTaken(table, name.toLowerCase(Locale.ROOT)) || !planned.add(name.toLowerCase(Locale.ROOT));
                number++) {
            name = "fk" + number + '_' + wanted.substring(0, Math.min(wanted.length(), 56));
        }
        return name;
    }

    /** The target's names for those of the columns whose values it has as they are. */
    private static List<String> plainColumns(Migration.Table table, List<String> names) {
        return names.stream()
                .filter(name -> table.model().sees(name) && !table.model().isMasked(name))
                .flatMap(name -> Stream.ofNullable(table.layout().column(name)))
                .map(ColumnSpec::name)
                .toList();
    }

    private String quote(List<String> columns) {
        return columns.stream().map(dialect::quote).collect(joining(", "));
    }

    private static Set<String> lowerCase(Stream<String> names) {
        return names.map(name -> name.toLowerCase(Locale.ROOT)).collect(Collectors.toSet());
    }

    /** RESTRICT is the default and needs no clause. InnoDB treats SET DEFAULT as RESTRICT too. */
    private static String clause(String event, ForeignKey.Action action) {
        return CascadeGraph.acts(action) ? " ON " + event + ' ' + action.name().replace('_', ' ') : "";
    }
}
