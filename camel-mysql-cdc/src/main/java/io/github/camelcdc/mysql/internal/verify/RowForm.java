package io.github.camelcdc.mysql.internal.verify;

import io.github.camelcdc.mysql.internal.event.Projection;
import io.github.camelcdc.mysql.internal.filter.RowFilter;
import io.github.camelcdc.mysql.internal.read.TableAccess;
import io.github.camelcdc.mysql.internal.schema.Column;
import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import io.github.camelcdc.mysql.internal.sync.product.Conversion;
import io.github.camelcdc.mysql.internal.sync.product.TargetColumn;
import io.github.camelcdc.mysql.internal.sync.product.TargetDialect;
import io.github.camelcdc.mysql.internal.sync.write.Digest;
import io.github.camelcdc.mysql.internal.sync.write.Values;
import io.github.camelcdc.mysql.model.OnUnfitValue;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Turns one definition's source rows into what the target should hold: after the filter, the column options, the masks and
 * {@code onUnfitValue}. A <i>source row</i> has all of the table's columns, and a <i>target row</i> those that the route sees.
 * Thread-safe.
 */
public final class RowForm {
    /**
     * The character sets in which different stored keys are always different text. With any other, a row cannot be
     * found by its key on the target.
     */
    private static final Pattern REVERSIBLE_CHARSET = Pattern.compile("utf.*|ucs2|latin1");

    private final TableAccess access;
    private final Projection body;
    private final List<TargetColumn> columns;
    private final int[] keySlots;
    private final int[] keyPlaces;
    private final boolean keyed;
    private final TargetDialect dialect;
    private final boolean adjusts;
    private final Values values;

    RowForm(TableAccess access, TargetDialect dialect, OnUnfitValue onUnfitValue, Map<String, Conversion> conversions) {
        TableDefinition table = access.definition();
        this.access = access;
        this.body = access.view().body();
        this.columns = IntStream.range(0, body.size())
                .mapToObj(body::column)
                .map(column -> new TargetColumn(column, column.name(), false, false, conversions.get(column.name())))
                .toList();
        this.keySlots = table.keyColumns();
        this.keyPlaces = IntStream.of(keySlots)
                .map(slot -> placeOf(table.columns().get(slot).name()))
                .toArray();
        this.keyed = access.hasKey()
                && IntStream.of(keySlots)
                        .mapToObj(slot -> table.columns().get(slot).charset())
                        .allMatch(charset -> charset == null
                                || REVERSIBLE_CHARSET.matcher(charset).matches())
                && access.keys().whyUnordered() == null;
        this.dialect = dialect;
        this.adjusts = onUnfitValue == OnUnfitValue.ADJUST;
        this.values = new Values(dialect.hidesNegativeZero());
    }

    /**
     * Whether two definitions have the same columns, key and foreign keys, so that their rows are decoded and compared
     * in the same way.
     */
    static boolean alike(TableDefinition one, TableDefinition other) {
        return withoutDetails(one.columns()).equals(withoutDetails(other.columns()))
                && Arrays.equals(one.keyColumns(), other.keyColumns())
                && one.foreignKeys().equals(other.foreignKeys());
    }

    static List<Column> withoutDetails(List<Column> columns) {
        return columns.stream().map(column -> column.withDetails(null)).toList();
    }

    TableAccess access() {
        return access;
    }

    OnUnfitValue onUnfitValue() {
        return adjusts ? OnUnfitValue.ADJUST : OnUnfitValue.FAIL;
    }

    public TableDefinition definition() {
        return access.definition();
    }

    /** Whether rows are matched by key. If not, the table is compared as a multiset of whole rows. */
    boolean isKeyed() {
        return keyed;
    }

    /** The columns of a target row. */
    List<Column> columns() {
        return columns.stream().map(TargetColumn::source).toList();
    }

    /** A column's place in a target row, or -1. */
    int placeOf(String column) {
        return IntStream.range(0, columns.size())
                .filter(place -> body.column(place).name().equalsIgnoreCase(column))
                .findFirst()
                .orElse(-1);
    }

    /** The place in a target row where a column has the source's own value, or -1 if it is masked or left out. */
    public int plainPlaceOf(String column) {
        int place = placeOf(column);
        return place >= 0
                        && body.column(place)
                                .equals(definition().columns().get(definition().indexOf(column)))
                ? place
                : -1;
    }

    /**
     * Converts a source row to the row that the target should hold. Returns null for null, and for a row that the row
     * filter excludes.
     */
    @Nullable
    Object @Nullable [] targetRowOf(@Nullable Object @Nullable [] sourceRow) {
        if (sourceRow == null || !access.passesFilter(sourceRow)) {
            return null;
        }
        @Nullable Object[] row = new Object[columns.size()];
        for (int place = 0; place < row.length; place++) {
            Object value = body.value(sourceRow, place);
            TargetDialect.Unfit unfit = adjusts && value != null ? dialect.check(columns.get(place), value) : null;
            row[place] = unfit != null && unfit.adjustable() ? unfit.adjusted() : value;
        }
        return row;
    }

    /** What tells a source row from the others: its {@link RowKey}, or else its {@link Digest}. Null if it has no key and is filtered out. */
    @Nullable
    Object identityOf(@Nullable Object[] sourceRow) {
        if (keyed) {
            return keyOfSourceRow(sourceRow);
        }
        @Nullable Object[] row = targetRowOf(sourceRow);
        return row == null ? null : digestOf(row);
    }

    /** The target rows for those source rows that pass the row filter, in the same order. */
    Map<RowKey, @Nullable Object[]> targetRowsByKey(List<@Nullable Object[]> sourceRows) {
        Map<RowKey, @Nullable Object[]> byKey = new LinkedHashMap<>(2 * sourceRows.size());
        for (@Nullable Object[] row : sourceRows) {
            @Nullable Object[] targetRow = targetRowOf(row);
            if (targetRow != null) {
                byKey.put(keyOfSourceRow(row), targetRow);
            }
        }
        return byKey;
    }

    RowKey keyOfSourceRow(@Nullable Object[] row) {
        return keyAt(row, keySlots);
    }

    RowKey keyOfTargetRow(@Nullable Object[] row) {
        return keyAt(row, keyPlaces);
    }

    /** The places of the key's columns in a target row. */
    List<Integer> keyPlaces() {
        return IntStream.of(keyPlaces).boxed().toList();
    }

    Digest digestOf(@Nullable Object[] targetRow) {
        @Nullable Object[] canonical = new Object[targetRow.length];
        for (int place = 0; place < canonical.length; place++) {
            canonical[place] = values.canonical(columns.get(place), targetRow[place]);
        }
        return Digest.of(canonical);
    }

    /** The names of the columns in which two target rows differ. */
    List<String> differences(@Nullable Object[] expected, @Nullable Object[] found) {
        List<String> names = List.of();
        for (int place = 0; place < expected.length; place++) {
            if (!values.same(columns.get(place), expected[place], found[place])) {
                names = Stream.concat(
                                names.stream(), Stream.of(body.column(place).name()))
                        .toList();
            }
        }
        return names;
    }

    /**
     * A target row in which long values are replaced by digests, to save memory. It can still be compared, and its key
     * is unchanged.
     */
    @Nullable
    Object[] shortened(@Nullable Object[] targetRow) {
        @Nullable Object[] row = new Object[targetRow.length];
        for (int place = 0; place < row.length; place++) {
            row[place] = values.shortened(columns.get(place), targetRow[place]);
        }
        IntStream.of(keyPlaces).forEach(place -> row[place] = targetRow[place]);
        return row;
    }

    /** Whether a row found on the target passes the filter. It does not if the filter reads a column that the target cannot show. */
    boolean passesFilter(@Nullable Object[] targetRow) {
        RowFilter filter = access.filter();
        if (filter == null) {
            return true;
        }
        @Nullable Object[] sourceRow = new Object[definition().columns().size()];
        for (String column : filter.condition().columns()) {
            int place = plainPlaceOf(column);
            if (place < 0) {
                return false;
            }
            sourceRow[definition().indexOf(column)] = targetRow[place];
        }
        return filter.matches(sourceRow);
    }

    private RowKey keyAt(@Nullable Object[] row, int[] places) {
        @Nullable Object[] parts = new Object[places.length];
        for (int part = 0; part < parts.length; part++) {
            parts[part] = values.canonical(columns.get(keyPlaces[part]), row[places[part]]);
        }
        return new RowKey(parts);
    }
}
