package io.github.camelcdc.mysql.internal.event;

import io.github.camelcdc.mysql.internal.binlog.Entry;
import java.io.Serializable;
import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A row as a map in column order. It reads straight from the row's array, which it never changes: the first change
 * makes it a copy of its own.
 */
final class RowMap extends AbstractMap<String, Object> implements Serializable {
    private static final long serialVersionUID = 1L;

    private final transient Projection columns;
    private final transient @Nullable Object[] row;
    private transient @Nullable Map<String, Object> copy;

    RowMap(Projection columns, @Nullable Object[] row) {
        this.columns = columns;
        this.row = row;
    }

    @Override
    public int size() {
        return copy != null ? copy.size() : columns.size();
    }

    @Override
    public boolean containsKey(@Nullable Object name) {
        return copy != null ? copy.containsKey(name) : columns.placeOf(name) >= 0;
    }

    @Override
    public @Nullable Object get(@Nullable Object name) {
        if (copy != null) {
            return copy.get(name);
        }
        int place = columns.placeOf(name);
        return place < 0 ? null : columns.value(row, place);
    }

    @Override
    public @Nullable Object put(String name, @Nullable Object value) {
        return changeable().put(name, value);
    }

    @Override
    public @Nullable Object remove(@Nullable Object name) {
        return changeable().remove(name);
    }

    @Override
    public void forEach(BiConsumer<? super String, ? super Object> action) {
        if (copy != null) {
            copy.forEach(action);
            return;
        }
        for (int place = 0; place < columns.size(); place++) {
            action.accept(columns.column(place).name(), columns.value(row, place));
        }
    }

    @Override
    public Set<Entry<String, Object>> entrySet() {
        return new AbstractSet<>() {
            @Override
            public int size() {
                return RowMap.this.size();
            }

            @Override
            public Iterator<Entry<String, Object>> iterator() {
                return copy != null ? copy.entrySet().iterator() : new Entries();
            }
        };
    }

    private Map<String, Object> changeable() {
        if (copy == null) {
            copy = new LinkedHashMap<>(this);
        }
        return copy;
    }

    /** Serialises the visible columns alone. */
    private Object writeReplace() {
        return new LinkedHashMap<>(this);
    }

    private final class Entries implements Iterator<Entry<String, Object>> {
        private int next;
        private boolean removable;

        @Override
        public boolean hasNext() {
            return next < columns.size();
        }

        @Override
        public Entry<String, Object> next() {
            if (!hasNext()) {
                throw new NoSuchElementException();
            }
            removable = true;
            String name = columns.column(next).name();
            Object value = copy != null ? copy.get(name) : columns.value(row, next);
            next++;
            return new SimpleEntry<>(name, value) {
                @Override
                public Object setValue(Object changed) {
                    put(name, changed);
                    return super.setValue(changed);
                }
            };
        }

        @Override
        public void remove() {
            if (!removable) {
                throw new IllegalStateException();
            }
            removable = false;
            RowMap.this.remove(columns.column(next - 1).name());
        }
    }
}
