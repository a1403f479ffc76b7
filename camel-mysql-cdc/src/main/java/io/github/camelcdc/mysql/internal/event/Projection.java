package io.github.camelcdc.mysql.internal.event;

import io.github.camelcdc.mysql.internal.schema.Column;
import io.github.camelcdc.mysql.internal.schema.ColumnType;
import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import io.github.camelcdc.mysql.model.InvalidDates;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Some of a table's columns, by place and by name. All rows of the table share it. */
public final class Projection {
    private static final Set<ColumnType> DATES = EnumSet.of(ColumnType.DATE, ColumnType.DATETIME, ColumnType.TIMESTAMP);

    private final Column[] columns;
    private final int[] slots;
    private final boolean[] textIsNull;
    private final Map<String, Integer> places = new HashMap<>();

    Projection(TableDefinition table, int[] slots, InvalidDates invalidDates) {
        this.slots = slots;
        this.columns = new Column[slots.length];
        this.textIsNull = new boolean[slots.length];
        for (int i = 0; i < slots.length; i++) {
            columns[i] = table.columns().get(slots[i]);
            textIsNull[i] = invalidDates == InvalidDates.NULL && DATES.contains(columns[i].type());
            places.put(columns[i].name(), i);
        }
    }

    public int size() {
        return slots.length;
    }

    public Column column(int place) {
        return columns[place];
    }

    public @Nullable Object value(@Nullable Object[] row, int place) {
        Object value = row[slots[place]];
        return textIsNull[place] && value instanceof String ? null : value;
    }

    /** The place of the column with this name, or -1. */
    int placeOf(@Nullable Object name) {
        Integer place = places.get(name);
        return place == null ? -1 : place;
    }
}
