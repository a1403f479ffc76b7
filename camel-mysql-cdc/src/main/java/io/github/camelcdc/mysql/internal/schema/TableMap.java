package io.github.camelcdc.mysql.internal.schema;

import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.AbstractMap;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The definitions of a {@link Schema} by name, with an index from each parent to its children. It is immutable. */
final class TableMap extends AbstractMap<TableId, TableDefinition> {
    private static final Comparator<TableId> ORDER = Schema::compare;
    private static final PersistentMap<TableId, Boolean> NO_CHILDREN = new PersistentMap<>(TableId.class, ORDER);

    static final TableMap EMPTY =
            new TableMap(new PersistentMap<>(TableId.class, ORDER), new PersistentMap<>(TableId.class, ORDER));

    private final PersistentMap<TableId, TableDefinition> definitions;
    private final PersistentMap<TableId, PersistentMap<TableId, Boolean>> children;

    private TableMap(
            PersistentMap<TableId, TableDefinition> definitions,
            PersistentMap<TableId, PersistentMap<TableId, Boolean>> children) {
        this.definitions = definitions;
        this.children = children;
    }

    TableMap with(TableDefinition table) {
        PersistentMap<TableId, PersistentMap<TableId, Boolean>> index = indexWithout(table.id());
        for (ForeignKey key : table.foreignKeys()) {
            index = index.with(
                    key.parent(), index.getOrDefault(key.parent(), NO_CHILDREN).with(table.id(), true));
        }
        return new TableMap(definitions.with(table.id(), table), index);
    }

    TableMap without(TableId name) {
        return new TableMap(definitions.without(name), indexWithout(name));
    }

    Set<TableId> childrenOf(TableId parent) {
        return children.getOrDefault(parent, NO_CHILDREN).keySet();
    }

    PersistentMap<TableId, TableDefinition> definitions() {
        return definitions;
    }

    private PersistentMap<TableId, PersistentMap<TableId, Boolean>> indexWithout(TableId child) {
        TableDefinition table = definitions.get(child);
        PersistentMap<TableId, PersistentMap<TableId, Boolean>> index = children;
        for (ForeignKey key : table == null ? List.<ForeignKey>of() : table.foreignKeys()) {
            PersistentMap<TableId, Boolean> others =
                    index.getOrDefault(key.parent(), NO_CHILDREN).without(child);
            index = others.isEmpty() ? index.without(key.parent()) : index.with(key.parent(), others);
        }
        return index;
    }

    @Override
    public @Nullable TableDefinition get(@Nullable Object name) {
        return definitions.get(name);
    }

    @Override
    public boolean containsKey(@Nullable Object name) {
        return definitions.containsKey(name);
    }

    @Override
    public Set<Entry<TableId, TableDefinition>> entrySet() {
        return definitions.entrySet();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return definitions.equals(other instanceof TableMap map ? map.definitions : other);
    }

    @Override
    public int hashCode() {
        return definitions.hashCode();
    }
}
