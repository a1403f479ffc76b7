package io.github.camelcdc.mysql.internal.verify;

import io.github.camelcdc.mysql.internal.filter.RowFilter;
import io.github.camelcdc.mysql.internal.key.Key;
import io.github.camelcdc.mysql.internal.key.KeyRange;
import io.github.camelcdc.mysql.internal.schema.Index;
import io.github.camelcdc.mysql.internal.snapshot.Rows;
import io.github.camelcdc.mysql.internal.sync.connection.TargetConnection;
import io.github.camelcdc.mysql.internal.sync.product.SqlBuilder;
import io.github.camelcdc.mysql.internal.sync.product.TargetColumn;
import io.github.camelcdc.mysql.internal.sync.product.TargetDialect;
import io.github.camelcdc.mysql.internal.sync.write.TargetQueries;
import io.github.camelcdc.mysql.internal.value.RowCodec;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The queries that read one table of the target. Rows are passed on as they arrive, so a query's memory is that of a few rows. */
final class TargetRows {
    private static final int KEYS_PER_QUERY = 512;
    private static final int KEYS_PER_QUERY_OF_TUPLES = 128;
    private static final long BYTES_PER_QUERY = 1 << 20;

    /** The fetch size: how many rows PostgreSQL's driver holds at a time. */
    private static final int ROWS_PER_FETCH = 2048;

    private static final int LARGE_ROWS_PER_FETCH = 16;

    private final TargetConnection connection;
    private final TargetDialect dialect;
    private final TablePair pair;
    private final List<TargetColumn> key;
    private int rowsPerFetch;

    TargetRows(TargetConnection connection, TablePair pair) {
        this.connection = connection;
        this.dialect = connection.dialect();
        this.pair = pair;
        this.key = pair.keyColumns();
        this.rowsPerFetch = ROWS_PER_FETCH;
        if (pair.target().columns().stream()
                .anyMatch(column -> column.source().type().hasUnboundedSize())) {
            rowsPerFetch = LARGE_ROWS_PER_FETCH;
        }
    }

    /** Sets the fetch size from a source page, which has fitted in memory and has about the same rows. */
    TargetRows expecting(Rows page) {
        rowsPerFetch = Math.max(
                LARGE_ROWS_PER_FETCH, Math.min(ROWS_PER_FETCH, page.rows().size() / 2));
        return this;
    }

    void all(Consumer<@Nullable Object[]> each) {
        read(pair.target().columns(), select(pair.target().columns()), rowsPerFetch, each);
    }

    /** The query for any rows up to a limit, whose result {@link #readerOfRows} reads. */
    SqlBuilder selectFirst(int limit) {
        return select(pair.target().columns()).append(" LIMIT " + limit);
    }

    SqlBuilder.RowReader readerOfRows(Consumer<@Nullable Object[]> each) {
        return readerOf(pair.target().columns(), each);
    }

    /** Every row's key. */
    void keys(Consumer<RowKey> each) {
        List<TargetColumn> all = pair.target().columns();
        RowFilter filter = pair.form().access().filter();
        List<TargetColumn> needed = all.stream()
                .filter(column -> key.contains(column)
                        || (pair.shared()
                                && filter != null
                                && filter.condition().columns().stream()
                                        .anyMatch(column.source().name()::equalsIgnoreCase)))
                .toList();
        int[] places = needed.stream().mapToInt(all::indexOf).toArray();
        read(needed, select(needed), ROWS_PER_FETCH, values -> {
            @Nullable Object[] row = new Object[all.size()];
            for (int i = 0; i < places.length; i++) {
                row[places[i]] = values[i];
            }
            if (pair.owns(row)) {
                each.accept(pair.form().keyOfTargetRow(row));
            }
        });
    }

    /** The rows in a range of a table that {@linkplain TablePair#hasIntegerKey has an integer key}. */
    void inRange(KeyRange range, Consumer<@Nullable Object[]> each) {
        SqlBuilder sql = select(pair.target().columns()).append(" WHERE TRUE");
        Key after = range.after();
        Key upTo = range.upTo();
        if (after != null) {
            appendBound(sql.append(" AND "), after.parts(), ">");
        }
        if (upTo != null) {
            appendBound(sql.append(" AND "), upTo.parts(), "<=");
        }
        read(pair.target().columns(), sql, rowsPerFetch, each);
    }

    /** The rows with these keys, as the target compares them. So it may also give rows whose keys are only similar. */
    void withKeys(Collection<RowKey> keys, Consumer<@Nullable Object[]> each) {
        matching(
                key,
                Collections.nCopies(key.size(), 0),
                keys.stream().map(RowKey::parts).toList(),
                each);
    }

    /** The rows that have one of these values in one column of their key. */
    void withKeyPart(int keyPart, List<Object> values, Consumer<@Nullable Object[]> each) {
        matching(
                List.of(key.get(keyPart)),
                List.of(0),
                values.stream()
                        .<@Nullable Object[]>map(value -> new Object[] {value})
                        .toList(),
                each);
    }

    /** The rows that have one of these tuples of values at some places. */
    void withValues(List<Integer> places, List<@Nullable Object[]> tuples, Consumer<@Nullable Object[]> each) {
        matching(
                places.stream().map(pair.target().columns()::get).toList(),
                Collections.nCopies(places.size(), 0),
                tuples,
                each);
    }

    /** How many of this capture's rows have exactly this key. */
    long countWithKey(RowKey wanted) {
        AtomicLong count = new AtomicLong();
        withKeys(List.of(wanted), row -> {
            if (pair.form().keyOfTargetRow(row).equals(wanted) && pair.owns(row)) {
                count.incrementAndGet();
            }
        });
        return count.get();
    }

    /** The rows that hold a value which one of these target rows needs in a unique index of the source. */
    void holdingUniqueValuesOf(List<@Nullable Object[]> rows, Consumer<@Nullable Object[]> each) {
        for (Index index : pair.form().definition().indexes()) {
            List<Integer> places = index.parts().stream()
                    .map(part -> pair.form().placeOf(part.column()))
                    .toList();
            if (index.unique()
                    && !places.isEmpty()
                    && !places.contains(-1)
                    && !places.equals(pair.form().keyPlaces())) {
                matching(
                        places.stream().map(pair.target().columns()::get).toList(),
                        index.parts().stream().map(Index.Part::prefix).toList(),
                        rows.stream()
                                .map(row ->
                                        places.stream().map(place -> row[place]).toArray())
                                .toList(),
                        each);
            }
        }
    }

    /** Reads the rows whose columns match one of the tuples. A prefix of 0 compares the whole value. */
    private void matching(
            List<TargetColumn> columns,
            List<Integer> prefixes,
            List<@Nullable Object[]> tuples,
            Consumer<@Nullable Object[]> each) {
        List<@Nullable Object[]> storable =
                tuples.stream().filter(tuple -> isStorable(columns, tuple)).toList();
        boolean single = columns.size() == 1 && prefixes.get(0) == 0 && dialect.findsByList(columns.get(0));
        for (int from = 0; from < storable.size(); ) {
            int count = 0;
            for (long bytes = 0;
                    from + count < storable.size()
                            && count < (single ? KEYS_PER_QUERY : KEYS_PER_QUERY_OF_TUPLES)
                            && bytes < BYTES_PER_QUERY;
                    count++) {
                bytes += RowCodec.sizeOf(storable.get(from + count));
            }
            // Each query has a power of two of keys, so that a few prepared statements serve all queries.
            List<@Nullable Object[]> piece = storable.subList(from, from + Integer.highestOneBit(count));
            SqlBuilder sql = select(pair.target().columns())
                    .append(single ? " WHERE " + dialect.quote(columns) + " IN (" : " WHERE (");
            for (int row = 0; row < piece.size(); row++) {
                sql.append(row == 0 ? "" : single ? "," : ") OR (");
                for (int i = 0; i < columns.size(); i++) {
                    if (single) {
                        dialect.appendValue(sql, columns.get(i), piece.get(row)[i]);
                    } else {
                        dialect.appendSameInIndex(
                                sql.append(i == 0 ? "" : " AND "), columns.get(i), prefixes.get(i), piece.get(row)[i]);
                    }
                }
            }
            read(pair.target().columns(), sql.append(")"), rowsPerFetch, each);
            from += piece.size();
        }
    }

    private boolean isStorable(List<TargetColumn> columns, @Nullable Object[] tuple) {
        for (int i = 0; i < tuple.length; i++) {
            Object value = tuple[i];
            if (value == null || columns.get(i).misfit(value) != null || dialect.check(columns.get(i), value) != null) {
                return false;
            }
        }
        return true;
    }

    private void appendBound(SqlBuilder sql, List<String> parts, String operator) {
        Object[] values = parts.stream()
                .map(BigInteger::new)
                .map(number -> number.bitLength() < Long.SIZE ? (Object) number.longValue() : new BigDecimal(number))
                .toArray();
        dialect.appendKeyBound(sql, key, operator, values);
    }

    private SqlBuilder select(List<TargetColumn> columns) {
        return TargetQueries.select(dialect, pair.target(), columns);
    }

    private void read(List<TargetColumn> columns, SqlBuilder sql, int fetched, Consumer<@Nullable Object[]> each) {
        connection.stream("read " + pair.target().name(), sql, fetched, readerOf(columns, each));
    }

    private SqlBuilder.RowReader readerOf(List<TargetColumn> columns, Consumer<@Nullable Object[]> each) {
        return found -> each.accept(TargetQueries.read(dialect, found, columns));
    }
}
