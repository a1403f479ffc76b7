package io.github.camelcdc.mysql.internal.event;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Takes the same columns out of many rows of a table by their places, which spares a look-up of each name. Not thread-safe. */
public final class ColumnPicker {
    private final List<String> names;
    private final int rowSize;
    private @Nullable Projection columns;
    private int[] places = {};
    private boolean fits;

    /** @param rowSize how many columns a row has, those that are not picked included */
    public ColumnPicker(List<String> names, int rowSize) {
        this.names = names;
        this.rowSize = rowSize;
    }

    /** The values, which the caller must not change. Null unless the map is an event's whole row, as the capture made it. */
    @SuppressWarnings("ReferenceEquality") // All rows of a definition share one projection.
    public @Nullable Object @Nullable [] pick(Map<String, Object> row) {
        if (!(row instanceof RowMap map)) {
            return null;
        }
        if (map.columns() != columns) {
            columns = map.columns();
            places = names.stream().mapToInt(map.columns()::placeOf).toArray();
            fits = map.columns().size() == rowSize && Arrays.stream(places).allMatch(place -> place >= 0);
        }
        return fits ? map.unchangedValues(places) : null;
    }
}
