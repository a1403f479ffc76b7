package io.github.camelcdc.mysql.internal.schema;

import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A table's columns, indexes, foreign keys and partitions, as they are at one position in the binlog.
 *
 * @param columns in order, the invisible and generated ones included
 * @param collation the default of new text columns
 * @param engine in lower case
 * @param partitioning null if the definition comes from a checkpoint that lacks it
 * @param relativeForeignKeys as {@link #foreignKeys}, but a parent in the table's own database has an empty database name, so that the tables of different tenants are equal in all but their ids
 * @param certain whether the foreign keys, the indexes and the columns' extras are known to be the server's. Otherwise they are missing or a best guess
 */
public record TableDefinition(
        TableId id,
        List<Column> columns,
        List<Index> indexes,
        String collation,
        String engine,
        @Nullable Partitioning partitioning,
        List<ForeignKey> relativeForeignKeys,
        boolean certain) {

    /** A definition whose foreign keys are not known. */
    public TableDefinition(
            TableId id,
            List<Column> columns,
            List<Index> indexes,
            String collation,
            String engine,
            @Nullable Partitioning partitioning) {
        this(id, columns, indexes, collation, engine, partitioning, List.of(), false);
    }

    /** A definition whose partitioning is not known. */
    public TableDefinition(TableId id, List<Column> columns, List<Index> indexes, String collation, String engine) {
        this(id, columns, indexes, collation, engine, null);
    }

    /** The same definition under another name. A parent in the table's own database is then in the new one. */
    public TableDefinition withId(TableId newId) {
        return new TableDefinition(
                newId, columns, indexes, collation, engine, partitioning, relativeForeignKeys, certain);
    }

    /** The table after a rename. Its parents stay, and the generated names of its foreign keys follow its own. */
    public TableDefinition renamedTo(TableId newId) {
        String generated = id.table() + ForeignKey.GENERATED_INFIX;
        return withId(newId)
                .withForeignKeys(foreignKeys().stream()
                        .map(key -> key.name().startsWith(generated)
                                ? key.withName(newId.table()
                                        + key.name().substring(id.table().length()))
                                : key)
                        .toList());
    }

    /** The foreign keys in the order of their names; empty where they are not known. Each call builds the list. */
    public List<ForeignKey> foreignKeys() {
        return relativeForeignKeys.stream()
                .map(key -> withParentDatabase(key, "", id.database()))
                .toList();
    }

    public TableDefinition withForeignKeys(List<ForeignKey> keys) {
        List<ForeignKey> relative = keys.stream()
                .map(key -> withParentDatabase(key, id.database(), ""))
                .sorted(Comparator.comparing(ForeignKey::name))
                .toList();
        return new TableDefinition(id, columns, indexes, collation, engine, partitioning, relative, certain);
    }

    /** This definition with the foreign keys of another. It also takes the other's indexes, which those foreign keys may need, unless that would change the table's key. */
    public TableDefinition withForeignKeysOf(TableDefinition other) {
        List<Index> serving = Objects.equals(key(), other.key()) ? other.indexes : indexes;
        return new TableDefinition(
                id, columns, serving, collation, engine, partitioning, other.relativeForeignKeys, certain);
    }

    public TableDefinition withColumns(List<Column> newColumns) {
        return new TableDefinition(
                id, newColumns, indexes, collation, engine, partitioning, relativeForeignKeys, certain);
    }

    private static ForeignKey withParentDatabase(ForeignKey key, String from, String to) {
        return key.parent().database().equals(from)
                ? key.withParent(new TableId(to, key.parent().table()), key.parentColumns())
                : key;
    }

    /** The same definition, marked as incomplete unless the condition holds. */
    public TableDefinition certainOnlyIf(boolean condition) {
        return new TableDefinition(
                id, columns, indexes, collation, engine, partitioning, relativeForeignKeys, certain && condition);
    }

    /**
     * Whether everything is known. An older checkpoint lacks some parts, and a few statements leave a foreign key, a
     * plain index or a default in doubt. Everything needed to decode rows is always known.
     */
    public boolean isComplete() {
        return certain && partitioning != null && columns.stream().allMatch(column -> column.details() != null);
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
