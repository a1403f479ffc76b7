package io.github.camelcdc.mysql.internal.sync.product;

import io.github.camelcdc.mysql.internal.schema.ForeignKey;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A table on the target, with what is needed to write and read its rows. Immutable.
 *
 * @param source the source's table
 * @param name where its rows are written now; on PostgreSQL the database is a schema
 * @param columns the columns that the route sees, in the source's order
 * @param key the columns that identify a row, or none
 * @param uniqueColumns the source names of the columns on which the target's other unique indexes depend
 * @param foreignKeys the source's foreign keys, with the source's names
 * @param upserts whether an INSERT can overwrite the row that has its key
 * @param folded the text columns that the target compares otherwise than the source, and that cascades search
 *     {@linkplain CascadeIndex folded}
 */
public record TargetTable(
        TableId source,
        TableId name,
        List<TargetColumn> columns,
        List<TargetColumn> key,
        Set<String> uniqueColumns,
        List<ForeignKey> foreignKeys,
        boolean upserts,
        List<TargetColumn> folded) {
    /** How the name of a staging table, or of a table that will be dropped, begins. */
    public static final String SPARE_PREFIX = "_mysql_cdc_";

    public boolean isStaging() {
        return name.table().startsWith(SPARE_PREFIX);
    }

    /** The columns of some source names, or null if the route does not see one of them. */
    public @Nullable List<TargetColumn> columns(Collection<String> sourceNames) {
        List<TargetColumn> found = sourceNames.stream()
                .flatMap(each -> Stream.ofNullable(column(each)))
                .toList();
        return found.size() == sourceNames.size() ? found : null;
    }

    /** The column of a source name, in any letter case, or null if the route does not see it. */
    public @Nullable TargetColumn column(String sourceName) {
        return columns.stream()
                .filter(column -> column.source().name().equalsIgnoreCase(sourceName))
                .findFirst()
                .orElse(null);
    }
}
