package io.github.camelcdc.mysql.internal.key;

import static java.util.Objects.requireNonNull;

import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.schema.Column;
import io.github.camelcdc.mysql.internal.schema.ColumnType;
import io.github.camelcdc.mysql.internal.schema.Index;
import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import io.github.camelcdc.mysql.internal.source.Source;
import io.github.camelcdc.mysql.internal.table.Names;
import io.github.camelcdc.mysql.internal.value.RowCodec;
import java.math.BigInteger;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.DateTimeException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Builds the {@link Key}s of one table, and the SQL conditions that select its rows by key. Thread-safe. */
public final class KeyCodec implements KeyOrder {
    private final RowCodec rows;
    private final Index index;
    private final List<KeyPart> parts = new ArrayList<>(1);

    /** The key columns as in {@link #parts}, but with whole values where the index holds only a prefix. */
    private final List<KeyPart> wholeColumns = new ArrayList<>(1);

    private volatile boolean knownOrdered;

    /** The table must have a key. */
    public KeyCodec(RowCodec rows, Source source) {
        TableDefinition table = rows.table();
        this.rows = rows;
        this.index = requireNonNull(table.key(), "key");
        for (Index.Part part : index.parts()) {
            Column column = table.columns().get(table.indexOf(part.column()));
            KeyPart whole = KeyPart.of(table.id(), column, 0, source);
            wholeColumns.add(whole);
            parts.add(part.prefix() == 0 ? whole : KeyPart.of(table.id(), column, part.prefix(), source));
        }
    }

    @Override
    public List<Key> keysOf(List<@Nullable Object[]> batch) {
        List<List<String>> texts = new ArrayList<>(batch.size());
        for (@Nullable Object[] row : batch) {
            texts.add(texts(row, parts));
        }
        return parse(texts);
    }

    /** Returns a sentence that says why we cannot reproduce the order of this table's keys, or null if we can. */
    public @Nullable String whyUnordered() {
        for (int place = 0; place < parts.size(); place++) {
            String reason = column(place).type() == ColumnType.GEOMETRY
                    ? "is spatial, and the server cannot read a range of such values, so the table cannot be copied in"
                            + " parts unless it gets another key"
                    : parts.get(place).whyUnordered();
            if (reason != null) {
                return "The key column " + column(place).name() + " of "
                        + rows.table().id() + ' ' + reason;
            }
        }
        return null;
    }

    /** Returns the {@link Key#parts() parts} of a row's key. Unlike {@link #keysOf}, this never queries the server. */
    public List<String> partsOf(@Nullable Object[] row) {
        return texts(row, parts);
    }

    /** Builds one key from each list of {@link Key#parts() parts}. */
    public List<Key> parse(List<List<String>> texts) {
        requireOrdered();
        List<SortBytes> builders = new ArrayList<>(texts.size());
        for (List<String> each : texts) {
            if (each.size() != parts.size()) {
                throw new CaptureException("A stored key of " + rows.table().id() + " has " + each.size()
                        + " parts, but the table's has " + parts.size() + ". To copy again, remove the checkpoint");
            }
            builders.add(new SortBytes());
        }
        for (int i = 0; i < parts.size(); i++) {
            int place = i;
            builders.forEach(SortBytes::startPart);
            parts.get(i).order(texts.stream().map(each -> each.get(place)).toList(), builders);
            if (descends(i)) {
                builders.forEach(SortBytes::reversePart);
            }
        }
        List<Key> keys = new ArrayList<>(texts.size());
        for (int i = 0; i < texts.size(); i++) {
            keys.add(new Key(List.copyOf(texts.get(i)), builders.get(i).toArray()));
        }
        return keys;
    }

    public Key parseOne(List<String> texts) {
        return parse(List.of(texts)).get(0);
    }

    /**
     * Builds a key from the value of a single key column. It compares with other values of that column in index order.
     */
    public Key parsePart(int place, String text) {
        requireOrdered();
        SortBytes builder = new SortBytes();
        parts.get(place).order(List.of(text), List.of(builder));
        if (descends(place)) {
            builder.reversePart();
        }
        return new Key(List.of(text), builder.toArray());
    }

    /** Returns the text form that a TIME value has in a key. */
    public static String textOf(Duration time) {
        return TimePart.format(time);
    }

    public Index index() {
        return index;
    }

    /**
     * Whether the key is a single ascending integer column, so that chunk bounds can be calculated and need not be
     * queried.
     */
    public boolean isOneInteger() {
        ColumnType type = column(0).type();
        return parts.size() == 1
                && !descends(0)
                && parts.get(0) instanceof IntegerPart
                && type != ColumnType.YEAR
                && type != ColumnType.BIT;
    }

    /**
     * Whether the index may have another order than we compute. That is possible for a MariaDB UUID column, which keeps
     * the order of the server version that created it.
     */
    public boolean isOrderInDoubt() {
        return parts.stream().anyMatch(UuidPart.class::isInstance);
    }

    /**
     * Returns a condition that is true for every row, but makes the server read the index as a range. The first key
     * column must be text or binary.
     */
    public Fragment fromStart() {
        KeyPart first = parts.get(0);
        return first instanceof TextPart text ? text.from("") : first.compare(Relation.AT_LEAST, "");
    }

    /** Returns the select list for a query whose rows {@link #selected} reads. */
    public String select() {
        return parts.stream().map(KeyPart::select).collect(Collectors.joining(", "));
    }

    /** Reads a key's parts from the current row of a query that selects {@link #select}. */
    public List<String> selected(ResultSet row) throws SQLException {
        List<String> texts = new ArrayList<>();
        for (KeyPart part : parts) {
            texts.add(part.selected(row.getString(texts.size() + 1)));
        }
        return texts;
    }

    /** Returns the ORDER BY clause for the first {@code count} key columns. */
    public String orderBy(int count) {
        return orderBy(count, false);
    }

    /** Returns the ORDER BY clause that reads the index backwards. */
    public String orderByReversed() {
        return orderBy(parts.size(), true);
    }

    private String orderBy(int count, boolean reversed) {
        return count == 0
                ? ""
                : IntStream.range(0, count)
                        .mapToObj(i -> parts.get(i).indexed() + (descends(i) != reversed ? " DESC" : ""))
                        .collect(Collectors.joining(", ", " ORDER BY ", ""));
    }

    /** Returns the condition for the rows that come after a key in the index. */
    public Fragment after(List<String> key) {
        return after(key, false);
    }

    /** Returns the condition for the rows up to and including a key. */
    public Fragment upTo(List<String> key) {
        return before(key, true);
    }

    /** Returns the condition for the rows between a range's bounds. The partition is not considered. */
    public Fragment within(KeyRange range) {
        Key after = range.after();
        Key upTo = range.upTo();
        return (after == null ? Fragment.TRUE : after(after.parts()))
                .and(upTo == null ? Fragment.TRUE : upTo(upTo.parts()));
    }

    /** Returns the condition for the rows that come after all keys which start with {@code leadingParts}. If
     * {@code inclusive}, the rows with those keys match too.
     */
    public Fragment after(List<String> leadingParts, boolean inclusive) {
        return beyond(leadingParts, 0, true, inclusive);
    }

    /**
     * Returns the condition for the rows that come before all keys which start with {@code leadingParts}. If
     * {@code inclusive}, the rows with those keys match too.
     */
    public Fragment before(List<String> leadingParts, boolean inclusive) {
        return beyond(leadingParts, 0, false, inclusive);
    }

    /** Returns the condition for the rows that match any pattern, or that the server considers equal to those. */
    public Fragment matchingAny(List<KeyPattern> patterns) {
        List<Fragment> each = new ArrayList<>();
        for (KeyPattern pattern : patterns) {
            each.add(pattern.parts().entrySet().stream()
                    .map(part -> parts.get(part.getKey()).compare(Relation.EQUAL, part.getValue()))
                    .reduce(Fragment.TRUE, Fragment::and));
        }
        return Fragment.join(" OR ", each).between("(", ")");
    }

    /**
     * Returns the key's part for a column's value, or null if that value alone does not give it, as for an ENUM's
     * label.
     */
    public @Nullable String partOf(int place, Object value) {
        return rows.hasStoredForm(place) || column(place).type() == ColumnType.BIT
                ? null
                : parts.get(place).text(value);
    }

    /** Returns the condition that selects the row with the same key as the given row. */
    public Fragment matching(@Nullable Object[] row) {
        List<String> texts = texts(row, wholeColumns);
        Fragment condition = Fragment.TRUE;
        for (int i = 0; i < texts.size(); i++) {
            condition = condition.and(wholeColumns.get(i).compare(Relation.EQUAL, texts.get(i)));
        }
        return condition;
    }

    /**
     * Returns the condition for the row whose key columns have these values, given in the Java types that a route sees.
     * The values need not come from the source: one that no row can have, such as null or NaN, matches nothing. The
     * condition may also match a row whose key the server considers equal, such as 'A' for 'a'.
     */
    public Fragment matchingValues(@Nullable Object[] values) {
        Fragment condition = Fragment.TRUE;
        for (int place = 0; place < values.length; place++) {
            Object value = values[place];
            condition = condition.and(
                    value == null || (value instanceof Number number && !Double.isFinite(number.doubleValue()))
                            ? Fragment.FALSE
                            : matchingValue(place, value));
        }
        return condition;
    }

    /** Like {@link #matchingValues}, but for a single key column. */
    public Fragment matchingValue(int place, Object value) {
        Column column = column(place);
        KeyPart part = wholeColumns.get(place);
        if (column.type() == ColumnType.ENUM
                && column.members().contains(value)
                && !value.toString().matches("(?s)|.*\\?.*")) {
            return Fragment.of(part.name() + " = ?", column.members().indexOf(value) + 1L);
        } else if (column.type() == ColumnType.ENUM || column.type() == ColumnType.SET) {
            // Compare the labels as text. A lookup by member number would miss the empty error value, and any label
            // that information_schema cannot show correctly.
            return Fragment.of(
                    "CAST(CONVERT(" + part.name()
                            + " USING utf8mb4) AS BINARY) = CAST(CONVERT(? USING utf8mb4) AS BINARY)",
                    value);
        } else if (column.charset() != null) {
            return Fragment.of(
                    part.name() + " = CONVERT(? USING " + Names.quote(column.charset()) + ") COLLATE "
                            + Names.quote(requireNonNull(column.collation())),
                    value);
        }
        Object stored = column.type() != ColumnType.BIT
                ? value
                : value instanceof byte[] bits ? new BigInteger(1, bits) : value.equals(true) ? 1 : 0;
        try {
            return part.compare(Relation.EQUAL, part.text(stored));
        } catch (NumberFormatException | DateTimeException e) {
            return Fragment.FALSE;
        }
    }

    /**
     * Builds the condition for the rows after or before a key. It is written out column by column, because the server
     * does not use the index for {@code (a, b) > (?, ?)}.
     */
    private Fragment beyond(List<String> key, int place, boolean later, boolean inclusive) {
        KeyPart part = parts.get(place);
        String text = key.get(place);
        boolean higher = later != descends(place);
        Relation strictly = higher ? Relation.ABOVE : Relation.BELOW;
        if (place == key.size() - 1) {
            return part.compare(!inclusive ? strictly : higher ? Relation.AT_LEAST : Relation.AT_MOST, text);
        }
        return part.compare(strictly, text)
                .or(part.compare(Relation.EQUAL, text).and(beyond(key, place + 1, later, inclusive)));
    }

    private void requireOrdered() {
        if (!knownOrdered) {
            String reason = whyUnordered();
            if (reason != null) {
                throw new CaptureException(reason);
            }
            knownOrdered = true;
        }
    }

    private Column column(int place) {
        TableDefinition table = rows.table();
        return table.columns().get(table.indexOf(index.parts().get(place).column()));
    }

    private boolean descends(int place) {
        return index.parts().get(place).descending();
    }

    private List<String> texts(@Nullable Object[] row, List<KeyPart> of) {
        String[] texts = new String[of.size()];
        for (int i = 0; i < texts.length; i++) {
            texts[i] = of.get(i).text(rows.keyValue(row, i));
        }
        return List.of(texts);
    }
}
