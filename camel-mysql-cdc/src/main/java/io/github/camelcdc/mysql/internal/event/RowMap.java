package io.github.camelcdc.mysql.internal.event;

import com.fasterxml.jackson.annotation.JsonValue;
import io.github.camelcdc.mysql.internal.binlog.Entry;
import io.github.camelcdc.mysql.internal.mapping.PlainRow;
import io.github.camelcdc.mysql.internal.mapping.PositionalRow;
import io.github.camelcdc.mysql.internal.mapping.RowColumns;
import io.github.camelcdc.mysql.internal.schema.Column;
import java.io.Serializable;
import java.util.AbstractCollection;
import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.Collection;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A row as a map in column order. It reads straight from the row's array, and never changes that array: the map copies
 * itself on the first write. Array values are handed out as copies too, because the capture's progress and a retry of
 * the event both depend on the row.
 */
public final class RowMap extends AbstractMap<String, Object> implements PositionalRow, Serializable {
    private static final long serialVersionUID = 1L;

    private final transient Projection columns;
    private final transient @Nullable Object[] row;
    private transient @Nullable Map<String, Object> copy;

    /** By place, the copies of arrays that have been handed out. */
    private transient @Nullable Object @Nullable [] arrays;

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
        return place < 0 ? null : valueAt(place);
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
            action.accept(columns.column(place).name(), valueAt(place));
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

    @Override
    public Collection<Object> values() {
        return new AbstractCollection<>() {
            @Override
            public int size() {
                return RowMap.this.size();
            }

            @Override
            public Iterator<Object> iterator() {
                return copy != null ? copy.values().iterator() : new Values();
            }
        };
    }

    @Override
    public @Nullable RowColumns sharedColumns() {
        return copy == null ? columns.sharedColumns() : null;
    }

    /** The column that has this name and value in the captured row. Null if a step has put the value in. */
    @Nullable
    Column columnOf(Object name, Object value) {
        int place = columns.placeOf(name);
        return place >= 0 && (copy == null || value.equals(valueAt(place))) ? columns.column(place) : null;
    }

    @JsonValue
    Map<String, Object> forJackson() {
        return PlainRow.withTimesAsText(this);
    }

    @Override
    public @Nullable Object valueAt(int place) {
        Object value = columns.value(row, place);
        if (!(value instanceof byte[] || value instanceof float[])) {
            return value;
        }
        if (arrays == null) {
            arrays = new Object[columns.size()];
        }
        if (arrays[place] == null) {
            arrays[place] = value instanceof byte[] bytes ? bytes.clone() : ((float[]) value).clone();
        }
        return arrays[place];
    }

    private Map<String, Object> changeable() {
        if (copy == null) {
            copy = new LinkedHashMap<>(this);
        }
        return copy;
    }

    /**
     * The values of some columns, for a caller that will not change them. Returns null if the map has been changed, or has
     * handed out an array that may have been.
     */
    @Nullable
    Object @Nullable [] unchangedValues(int[] places) {
        if (copy != null || arrays != null) {
            return null;
        }
        @Nullable Object[] values = new Object[places.length];
        for (int i = 0; i < places.length; i++) {
            values[i] = columns.value(row, places[i]);
        }
        return values;
    }

    Projection columns() {
        return columns;
    }

    /** Serialises the visible columns alone. */
    private Object writeReplace() {
        return new LinkedHashMap<>(this);
    }

    /** Walks the columns of a map that was unchanged when the walk began. */
    private abstract class Walk<T> implements Iterator<T> {
        private int next;
        private boolean removable;

        @Override
        public boolean hasNext() {
            return next < columns.size();
        }

        /** Moves to the next column, and returns its value. */
        @Nullable
        Object advance() {
            if (!hasNext()) {
                throw new NoSuchElementException();
            }
            removable = true;
            next++;
            return copy != null ? copy.get(name()) : valueAt(next - 1);
        }

        String name() {
            return columns.column(next - 1).name();
        }

        @Override
        public void remove() {
            if (!removable) {
                throw new IllegalStateException();
            }
            removable = false;
            RowMap.this.remove(name());
        }
    }

    private final class Values extends Walk<Object> {
        @Override
        public @Nullable Object next() {
            return advance();
        }
    }

    private final class Entries extends Walk<Entry<String, Object>> {
        @Override
        public Entry<String, Object> next() {
            Object value = advance();
            return new SimpleEntry<>(name(), value) {
                @Override
                public Object setValue(Object changed) {
                    put(getKey(), changed);
                    return super.setValue(changed);
                }
            };
        }
    }
}
