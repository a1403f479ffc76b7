package io.github.camelcdc.mysql.internal.event;

import io.github.camelcdc.mysql.internal.mapping.RowColumns;
import io.github.camelcdc.mysql.internal.schema.Column;
import io.github.camelcdc.mysql.internal.schema.ColumnType;
import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import io.github.camelcdc.mysql.model.InvalidDates;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Some of a table's columns as the route sees them, by place and by name. All rows of the table share it. */
public final class Projection {
    private static final Set<ColumnType> DATES = EnumSet.of(ColumnType.DATE, ColumnType.DATETIME, ColumnType.TIMESTAMP);

    private final int[] slots;
    private final Column[] stored;
    private final Column[] shown;
    private final byte[][] jsonNames;
    private final boolean[] textIsNull;
    private final @Nullable Mask[] masks;
    private final Map<String, Integer> places = new HashMap<>();
    private final RowColumns shared;
    private final DebeziumSchemaFormat.Heads schemaHeads = new DebeziumSchemaFormat.Heads();

    Projection(TableDefinition table, int[] slots, InvalidDates invalidDates, Function<String, @Nullable Mask> maskOf) {
        this.slots = slots;
        this.stored = new Column[slots.length];
        this.shown = new Column[slots.length];
        this.jsonNames = new byte[slots.length][];
        this.textIsNull = new boolean[slots.length];
        this.masks = new Mask[slots.length];
        for (int i = 0; i < slots.length; i++) {
            stored[i] = table.columns().get(slots[i]);
            masks[i] = maskOf.apply(stored[i].name());
            shown[i] = masks[i] == null ? stored[i] : Mask.masked(stored[i]);
            textIsNull[i] = invalidDates == InvalidDates.NULL && DATES.contains(stored[i].type());
            jsonNames[i] = new JsonBuilder(0)
                    .raw(i == 0 ? "" : ",")
                    .string(stored[i].name())
                    .raw(':')
                    .toBytes();
            places.put(stored[i].name(), i);
        }
        this.shared = new RowColumns(
                "a row of " + table.id(), Stream.of(stored).map(Column::name).toList());
    }

    public int size() {
        return slots.length;
    }

    public Column column(int place) {
        return shown[place];
    }

    public @Nullable Object value(@Nullable Object[] row, int place) {
        Object value = row[slots[place]];
        if (value == null || (textIsNull[place] && value instanceof String)) {
            return null;
        }
        Mask mask = masks[place];
        return mask == null ? value : mask.apply(stored[place], value);
    }

    RowColumns sharedColumns() {
        return shared;
    }

    boolean isMasked(int place) {
        return masks[place] != null;
    }

    /** Whether a value can be null, also because {@code invalidDates=null} replaces it. */
    boolean canBeNull(int place) {
        return shown[place].nullable() || textIsNull[place];
    }

    DebeziumSchemaFormat.Heads schemaHeads() {
        return schemaHeads;
    }

    /** What comes before the column's value in a JSON object: a comma unless it is the first, its name and a colon. */
    byte[] jsonName(int place) {
        return jsonNames[place];
    }

    /** The place of the column with this name, or -1. */
    int placeOf(@Nullable Object name) {
        Integer place = places.get(name);
        return place == null ? -1 : place;
    }
}
