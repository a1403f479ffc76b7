package io.github.camelcdc.mysql.internal.sync.layout;

import io.github.camelcdc.mysql.internal.event.HiddenColumns;
import io.github.camelcdc.mysql.internal.event.Mask;
import io.github.camelcdc.mysql.internal.event.TableView;
import io.github.camelcdc.mysql.internal.schema.Column;
import io.github.camelcdc.mysql.internal.schema.ColumnType;
import io.github.camelcdc.mysql.internal.schema.Index;
import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import io.github.camelcdc.mysql.model.InvalidDates;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What a target table is built from: a source definition, and the options that affect its rows.
 *
 * @param excluded the columns that the route does not see
 * @param masks the fingerprint of each masked column's mask, by which a changed {@code maskSecret} is noticed
 * @param nullDates whether a date that does not exist arrives as NULL, or once did
 * @param nullableDates whether all date columns outside the key take NULL for that reason. If not, each loses its NOT NULL when the
 *     first such date arrives
 * @param hashesLongNames whether a column's name that is too long for the target ends in a hash even if it could simply be cut
 * @param live null on PostgreSQL, for a table that a user made, and in a record that was stored without it
 */
public record TableModel(
        TableDefinition source,
        Set<String> excluded,
        Map<String, String> masks,
        boolean fromMariaDb,
        boolean nullDates,
        boolean nullableDates,
        boolean hashesLongNames,
        @Nullable LiveTable live,
        ColumnMapping mapping) {
    public static final Set<ColumnType> DATES = EnumSet.of(ColumnType.DATE, ColumnType.DATETIME, ColumnType.TIMESTAMP);

    public static TableModel of(
            TableDefinition source, TableView.Rules rules, boolean fromMariaDb, boolean adjustsDates) {
        Set<String> excluded = new HashSet<>();
        Map<String, String> masks = new HashMap<>();
        HiddenColumns hidden = new HiddenColumns(source, rules);
        for (Column column : source.columns()) {
            String name = column.name();
            Mask mask = hidden.maskOf(name);
            if (hidden.leavesOut(name)) {
                excluded.add(name);
            } else if (mask != null) {
                masks.put(name, mask.fingerprint());
            }
        }
        return new TableModel(
                source,
                Set.copyOf(excluded),
                Map.copyOf(masks),
                fromMariaDb,
                adjustsDates || rules.invalidDates() == InvalidDates.NULL,
                rules.invalidDates() == InvalidDates.NULL,
                false,
                null,
                ColumnMapping.NONE);
    }

    /** This model, for a table that was created for an earlier model. Dates that became NULL stay so, and columns keep their names. */
    public TableModel after(TableModel earlier) {
        return new TableModel(
                source,
                excluded,
                masks,
                fromMariaDb,
                nullDates || earlier.nullDates,
                nullableDates || earlier.nullableDates,
                earlier.hashesLongNames,
                earlier.live,
                mapping);
    }

    public TableModel withSource(TableDefinition other) {
        return new TableModel(
                other, excluded, masks, fromMariaDb, nullDates, nullableDates, hashesLongNames, live, mapping);
    }

    public TableModel withLive(@Nullable LiveTable other) {
        return new TableModel(
                source, excluded, masks, fromMariaDb, nullDates, nullableDates, hashesLongNames, other, mapping);
    }

    public TableModel withMapping(ColumnMapping other) {
        return new TableModel(
                source, excluded, masks, fromMariaDb, nullDates, nullableDates, hashesLongNames, live, other);
    }

    /** The columns as the route sees them. */
    public List<Column> columns() {
        return source.columns().stream()
                .filter(column -> !excluded.contains(column.name()))
                .map(column -> masks.containsKey(column.name()) ? Mask.masked(column) : column)
                .toList();
    }

    /** The source's column of a name in any letter case, which must exist. */
    public Column stored(String name) {
        return source.columns().get(source.indexOf(name));
    }

    public List<String> key() {
        return HiddenColumns.keyOf(source);
    }

    public boolean isKey(Index index) {
        return index.equals(source.key());
    }

    public boolean sees(String name) {
        return source.indexOf(name) >= 0 && !excluded.contains(stored(name).name());
    }

    public boolean isMasked(String name) {
        return masks.containsKey(stored(name).name());
    }

    public boolean takesNull(Column column) {
        return column.nullable() || (nullableDates && DATES.contains(column.type()) && !key().contains(column.name()));
    }

    /** The source's columns that an expression may read. In doubt, a column is included. */
    public List<Column> readBy(String expression) {
        return source.columns().stream()
                .filter(column -> Pattern.compile(
                                "(?iU)(?<!\\w)" + Pattern.quote(column.name().replace("`", "``")) + "(?!\\w)")
                        .matcher(expression)
                        .find())
                .toList();
    }

    /** Whether the target has the source's exact values in every column that an expression reads. */
    public boolean showsInputsOf(String expression) {
        return readBy(expression).stream()
                .allMatch(column -> sees(column.name())
                        && !isMasked(column.name())
                        && !(nullDates && DATES.contains(column.type())));
    }

    /** Whether the source treats two of the column's values as equal only if they are identical. */
    public boolean comparesExactly(String name) {
        return stored(name).comparesExactly();
    }
}
