package io.github.camelcdc.mysql.internal.sync.postgres.handover;

import io.github.camelcdc.mysql.internal.schema.Index;
import io.github.camelcdc.mysql.internal.sync.layout.ExistingTable;
import io.github.camelcdc.mysql.internal.sync.layout.Features;
import io.github.camelcdc.mysql.internal.sync.layout.IndexSpec;
import io.github.camelcdc.mysql.internal.sync.layout.TableModel;
import io.github.camelcdc.mysql.internal.sync.layout.UniqueKeys;
import io.github.camelcdc.mysql.internal.sync.postgres.ddl.PostgresIndexes;
import io.github.camelcdc.mysql.internal.sync.postgres.ddl.PostgresNames;
import io.github.camelcdc.mysql.internal.sync.postgres.ddl.TableSql;
import io.github.camelcdc.mysql.internal.sync.postgres.expression.Quoting;
import io.github.camelcdc.mysql.internal.sync.product.HandoverPlan;
import io.github.camelcdc.mysql.internal.sync.product.LossKind;
import io.github.camelcdc.mysql.internal.sync.product.Migration;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Plans the indexes that a table on PostgreSQL lacks of its layout, and reports those that cannot be what they are on the source. */
record IndexHandover(Migration.Table table, HandoverPlan plan) {

    /** Returns the source's unique indexes whose rule the table will still not keep. */
    List<Index> planAll() {
        TableModel model = table.model();
        PostgresIndexes indexes = new PostgresIndexes(model, table.layout().tag());
        List<Index> lacking = new ArrayList<>(UniqueKeys.lacking(model.source(), table.layout(), table.existing()));
        for (Index index : model.source().indexes()) {
            List<IndexSpec> specs = index.functional() != null && lacking.contains(index)
                    ? Stream.ofNullable(indexes.forUniqueExpressions(index, table.layout()))
                            .toList()
                    : indexes.in(table.layout(), index);
            List<IndexSpec> missing =
                    specs.stream().filter(spec -> !exists(spec)).toList();
            boolean refused = table.layout().leftOut().contains(Features.uniquenessOf(index));
            if (table.ours()) {
                missing.forEach(spec -> add(index, spec));
            }
            if (refused || (!table.ours() && missing.stream().anyMatch(PostgresIndexes::isForUniquenessOnly))) {
                lacking.add(index);
            } else if (specs.stream().anyMatch(spec -> spec.unique() && (table.ours() || exists(spec)))) {
                lacking.remove(index);
                if (indexes.ignoresCase(index)) {
                    note(
                            "unique index",
                            index,
                            "It refuses duplicates that differ in letter case and, where the source does, in trailing spaces"
                                    + " or common accents. It takes rarer ones, such as ß and ss. Normalize such values in the application if that matters");
                }
            }
            if (specs.isEmpty() && !UniqueKeys.isUnique(index)) {
                note("index", index, adviceOnLeftOut(index));
            } else if (!specs.isEmpty()
                    && table.ours()
                    && index.functional() == null
                    && indexes.servesOnlyPrefix(index)) {
                note(
                        "index",
                        index,
                        "Its first column can be too long for an index, which therefore holds substr(column, 1, 255)."
                                + " Compare that too in queries that need the index");
            }
        }
        return lacking;
    }

    private void add(Index index, IndexSpec spec) {
        plan.rewrites(table.id());
        // An index of that name may be there, but not be unique.
        List<String> statements = List.of(
                "DROP INDEX IF EXISTS " + Quoting.table(new TableId(table.name().database(), spec.name())),
                TableSql.addIndex(table.name(), spec, spec.name()));
        plan.add(new HandoverPlan.Step(
                HandoverPlan.Stage.TABLES,
                spec.unique() ? "unique index" : "index",
                table.nameOf(index.name()),
                spec.unique() ? LossKind.UNIQUE_KEYS : null,
                statements));
    }

    /** An index on plain columns counts under any name. One on expressions is known only by the name that we give it. */
    private boolean exists(IndexSpec spec) {
        ExistingTable existing = table.existing();
        Set<String> parts = Set.copyOf(spec.partsWithoutOrder());
        return existing == null
                || existing.indexes().stream()
                        .filter(found -> found.unique() || !spec.unique())
                        .anyMatch(found -> table.layout().isSameIndex(spec.name(), found.name(), existing)
                                || found.name().equals(PostgresNames.spare(spec.name()))
                                || (found.expression().isEmpty()
                                        && (found.arbiter() || !spec.unique())
                                        && found.parts().stream()
                                                .map(part -> Quoting.name(part.column()))
                                                .collect(Collectors.toSet())
                                                .equals(parts)));
    }

    private static String adviceOnLeftOut(Index index) {
        return switch (index.kind()) {
            case FULLTEXT -> "PostgreSQL has no FULLTEXT index and no MATCH. Use to_tsvector with a GIN index";
            case SPATIAL -> "PostgreSQL has no SPATIAL index, and the column holds bytes. Use PostGIS";
            case VECTOR -> "PostgreSQL has no VECTOR index. Use pgvector";
            case BTREE, HASH ->
                "It is left out, so queries that use it may be slow. Create one on the target, with any expression as your queries write it";
        };
    }

    private void note(String kind, Index index, String advice) {
        plan.add(new HandoverPlan.Difference(kind, table.nameOf(index.name()), advice));
    }
}
