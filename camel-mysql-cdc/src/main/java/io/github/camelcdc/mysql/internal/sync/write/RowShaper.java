package io.github.camelcdc.mysql.internal.sync.write;

import io.github.camelcdc.mysql.internal.event.ColumnPicker;
import io.github.camelcdc.mysql.internal.schema.Column;
import io.github.camelcdc.mysql.internal.schema.ColumnType;
import io.github.camelcdc.mysql.internal.sync.product.TargetColumn;
import io.github.camelcdc.mysql.internal.sync.product.TargetTable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Turns the maps of one table's events into rows for the target. A step may have added columns to a map, or removed some. */
final class RowShaper {
    private final TargetTable table;
    private final UnfitValues unfit;
    private final List<TargetColumn> written;
    private final List<String> generated;
    private final Map<Set<String>, List<TargetColumn>> reshaped = new HashMap<>();

    private final ColumnPicker picker;

    RowShaper(TargetTable table, UnfitValues unfit) {
        this.table = table;
        this.unfit = unfit;
        this.written =
                table.columns().stream().filter(column -> !column.generated()).toList();
        this.picker = new ColumnPicker(
                written.stream().map(column -> column.source().name()).toList(),
                table.columns().size());
        this.generated = table.columns().stream()
                .filter(TargetColumn::generated)
                .map(column -> column.source().name())
                .toList();
    }

    Row toWrite(Map<String, Object> image) {
        Row row = shape(image);
        unfit.fit(table, row, image);
        return row;
    }

    /** Like {@link #toWrite}, for a table with a key. Empty if the row must wait for the source's correction, which brings all of it. */
    Optional<Row> toWriteOrSkip(Map<String, Object> image) {
        Row row = toWrite(image);
        return unfit.waitsForCorrection(table, image) ? Optional.empty() : Optional.of(row);
    }

    /** The row as the target holds it, if it was written. */
    Row toFind(Map<String, Object> image) {
        Row row = shape(image);
        unfit.fitToFind(table, row.columns(), row.values());
        return row;
    }

    /** Some columns' values as the target holds them. */
    @Nullable
    Object[] toFind(List<TargetColumn> columns, Map<String, Object> image) {
        @Nullable Object[] values = valuesOf(columns, image);
        unfit.fitToFind(table, columns, values);
        return values;
    }

    private Row shape(Map<String, Object> image) {
        @Nullable Object[] untouched = picker.pick(image);
        if (untouched != null) {
            return new Row(written, untouched);
        }
        @Nullable Object[] values = valuesOf(written, image);
        if (hasUsualColumns(image, values)) {
            return new Row(written, values);
        }
        List<TargetColumn> columns = reshaped.computeIfAbsent(new LinkedHashSet<>(image.keySet()), this::columnsNamed);
        return new Row(columns, valuesOf(columns, image));
    }

    private boolean hasUsualColumns(Map<String, Object> image, @Nullable Object[] values) {
        for (int i = 0; i < values.length; i++) {
            if (values[i] == null && !image.containsKey(written.get(i).source().name())) {
                return false;
            }
        }
        return image.size() == table.columns().size() && image.keySet().containsAll(generated);
    }

    /**
     * The columns with these names. A name that the source lacks is assumed to be a column that the user has added to
     * the target's table.
     */
    private List<TargetColumn> columnsNamed(Set<String> names) {
        List<TargetColumn> columns = new ArrayList<>(written);
        columns.removeIf(column -> !names.contains(column.source().name()));
        for (String name : names) {
            if (table.columns().stream()
                    .noneMatch(column -> column.source().name().equals(name))) {
                columns.add(new TargetColumn(
                        new Column(name, ColumnType.TEXT, 0, 0, false, true, null, null, List.of()),
                        name,
                        false,
                        false,
                        null));
            }
        }
        return columns;
    }

    private static @Nullable Object[] valuesOf(List<TargetColumn> columns, Map<String, Object> image) {
        @Nullable Object[] values = new Object[columns.size()];
        for (int i = 0; i < values.length; i++) {
            values[i] = image.get(columns.get(i).source().name());
        }
        return values;
    }
}
