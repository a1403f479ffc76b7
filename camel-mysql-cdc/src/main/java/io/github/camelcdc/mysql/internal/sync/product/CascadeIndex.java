package io.github.camelcdc.mysql.internal.sync.product;

import io.github.camelcdc.mysql.internal.checkpoint.Digests;
import io.github.camelcdc.mysql.internal.read.CascadeGraph;
import io.github.camelcdc.mysql.internal.schema.ForeignKey;
import io.github.camelcdc.mysql.internal.schema.Index;
import io.github.camelcdc.mysql.internal.sync.layout.ExistingTable;
import io.github.camelcdc.mysql.internal.sync.layout.IndexSpec;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * An index by which cascades find a table's rows.
 *
 * <p>Where the target compares a text column otherwise than the source, the index holds its <i>folded</i> values. A
 * text of printable ASCII characters is folded to its first {@link #FOLDED_LENGTH} characters in lower case, without
 * trailing spaces. Every other text is folded to {@link #NOT_PLAIN}. Such an index only narrows the search, and the
 * source's collation then decides which rows are hit.
 *
 * @param folded those of the columns that it holds folded
 */
public record CascadeIndex(List<TargetColumn> columns, List<TargetColumn> folded) {
    public static final int FOLDED_LENGTH = 100;
    public static final String NOT_PLAIN = "OTHER";

    /** How the name of a folded column, or of an index on one, begins. */
    public static final String FOLDED_PREFIX = "mysql_cdc_folded_";

    /** The indexes that the cascades into a table need. */
    public static List<CascadeIndex> neededBy(TargetTable table) {
        Set<CascadeIndex> needed = new LinkedHashSet<>();
        for (ForeignKey key : table.foreignKeys()) {
            List<TargetColumn> columns = table.columns(key.columns());
            if (CascadeGraph.acts(key) && columns != null) {
                needed.add(new CascadeIndex(columns, List.of()));
                needed.add(new CascadeIndex(
                        columns,
                        columns.stream().filter(table.folded()::contains).toList()));
            }
        }
        return List.copyOf(needed);
    }

    /** How its name begins. The name changes with the columns' names. */
    public String name() {
        return (folded.isEmpty() ? "mysql_cdc_cascade_" : FOLDED_PREFIX)
                + Digests.sha256(namesOf(columns) + "/" + namesOf(folded), 6);
    }

    /** Whether one of the table's indexes does its job. */
    public boolean existsIn(ExistingTable table) {
        return table.indexes().stream()
                .anyMatch(index -> index.name().startsWith(name())
                        || (index.expression().isEmpty()
                                && leads(index.parts().stream().map(Index.Part::column), UnaryOperator.identity())));
    }

    /** Whether an index of a layout does its job. */
    public boolean isServedBy(IndexSpec index, TargetDialect dialect) {
        return !index.method().matches("FULLTEXT|SPATIAL|VECTOR")
                && leads(index.partsWithoutOrder().stream(), dialect::quote);
    }

    private boolean leads(Stream<String> parts, UnaryOperator<String> quote) {
        List<String> first = parts.limit(columns.size()).toList();
        return folded.isEmpty()
                && namesOf(columns).stream()
                        .map(quote)
                        .allMatch(name -> first.stream().anyMatch(name::equalsIgnoreCase));
    }

    private static List<String> namesOf(List<TargetColumn> columns) {
        return columns.stream().map(TargetColumn::name).toList();
    }
}
