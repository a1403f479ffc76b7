package io.github.camelcdc.mysql.internal.schema;

import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A table at one position.
 *
 * @param columns in order, the invisible and generated ones included
 * @param collation the default of new text columns
 * @param engine in lower case
 * @param partitioning null in a definition that was stored without it, or derived from such a one
 */
public record TableDefinition(
        TableId id,
        List<Column> columns,
        List<Index> indexes,
        String collation,
        String engine,
        @Nullable Partitioning partitioning) {

    /** A definition whose partitioning is not known. */
    public TableDefinition(TableId id, List<Column> columns, List<Index> indexes, String collation, String engine) {
        this(id, columns, indexes, collation, engine, null);
    }

    /** The same definition under another name. */
    public TableDefinition withId(TableId newId) {
        return new TableDefinition(newId, columns, indexes, collation, engine, partitioning);
    }

    /** Whether the partitioning and every column's details are known. A checkpoint of format 1 has neither. */
    public boolean isComplete() {
        return partitioning != null && columns.stream().allMatch(column -> column.details() != null);
    }

    /** The primary key, else a unique key over NOT NULL columns, else null. */
    public @Nullable Index key() {
        return indexes.stream()
                .filter(index -> index.unique() && !index.hashed())
                .filter(index -> index.parts().stream()
                        .noneMatch(part -> columns.get(indexOf(part.column())).nullable()))
                .min(Comparator.comparing((Index index) -> !index.name().equals(Index.PRIMARY))
                        .thenComparing(Index::name))
                .orElse(null);
    }

    /** The places of the key's columns in a row, in the key's order; empty without a key. */
    public int[] keyColumns() {
        Index key = key();
        return key == null
                ? new int[0]
                : key.parts().stream().mapToInt(part -> indexOf(part.column())).toArray();
    }

    /** The place of a column in a row, or -1. Column names ignore case. */
    public int indexOf(String column) {
        for (int i = 0; i < columns.size(); i++) {
            if (columns.get(i).name().equalsIgnoreCase(column)) {
                return i;
            }
        }
        return -1;
    }

    /** Whether the table has read views and row locks. */
    public boolean transactional() {
        return engine.equals("innodb");
    }
}
