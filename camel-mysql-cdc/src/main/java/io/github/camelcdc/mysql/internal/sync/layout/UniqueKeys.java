package io.github.camelcdc.mysql.internal.sync.layout;

import io.github.camelcdc.mysql.internal.schema.Index;
import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the source's unique indexes whose rule a target's table does not keep. */
public final class UniqueKeys {
    private UniqueKeys() {}

    /** Whether an index is unique, be it on plain columns or on expressions. */
    public static boolean isUnique(Index index) {
        return index.functional() != null ? index.functional().unique() : index.unique();
    }

    /** The source's unique indexes that a table lacks. The table is null if it has yet to be made from the layout. */
    public static List<Index> lacking(TableDefinition source, TableLayout layout, @Nullable ExistingTable table) {
        return source.indexes().stream()
                .filter(UniqueKeys::isUnique)
                .filter(index -> !isKept(index, layout, table))
                .toList();
    }

    /** A target prints an expression in its own way, so an index that has one is known only by the name that we give it. */
    private static boolean isKept(Index index, TableLayout layout, @Nullable ExistingTable table) {
        if (index.functional() != null) {
            return table == null
                    ? layout.indexes().stream()
                            .anyMatch(ours -> ours.unique() && ours.name().equals(index.name()))
                    : table.hasUniqueIndexNamed(index.name());
        }
        List<ColumnSpec> columns = index.parts().stream()
                .flatMap(part -> Stream.ofNullable(layout.column(part.column())))
                .toList();
        List<String> sourceNames =
                columns.stream().map(column -> column.source().name()).toList();
        return (table != null
                        && table.hasUniqueIndexWithin(
                                columns.stream().map(ColumnSpec::name).toList()))
                || layout.indexes().stream()
                        .anyMatch(ours -> ours.columns().equals(sourceNames)
                                && (table == null ? ours.unique() : table.hasUniqueIndexNamed(ours.name())));
    }
}
