package io.github.camelcdc.mysql.internal.snapshot;

import com.mysql.cj.exceptions.MysqlErrorNumbers;
import io.github.camelcdc.mysql.internal.key.Fragment;
import io.github.camelcdc.mysql.internal.key.KeyCodec;
import io.github.camelcdc.mysql.internal.key.KeyRange;
import io.github.camelcdc.mysql.internal.source.Sql;
import java.math.BigInteger;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Integer keys that are spread so evenly that chunk bounds can be calculated and need not be searched for.
 *
 * @param density the number of rows for each integer in the span
 */
record EvenKeys(IntegerSpan span, double density) {

    private static final int PROBES = 16;
    private static final int ROWS_PER_PROBE = 64;
    private static final double GREATEST_SPREAD = 1.5;

    /**
     * Samples a range with two short queries. Returns null unless the key is a single ascending integer column and is
     * about equally dense at every sampled point.
     */
    static @Nullable EvenKeys probe(Connection connection, TableReader reader, KeyRange range) throws SQLException {
        KeyCodec keys = reader.keyCodec();
        if (!keys.isOneInteger()) {
            return null;
        }
        KeyQueries queries = reader.queries();
        Fragment column = Fragment.of(keys.select());

        List<BigInteger> ends = queries.run(connection, () -> {
            Fragment all = queries.range(column, range, range.afterParts(), false);
            return union(connection, List.of(all.between("", " LIMIT 1"), all.between("", " DESC LIMIT 1")));
        });
        if (ends.size() < 2) {
            return null;
        }
        IntegerSpan span = new IntegerSpan(ends.get(0), ends.get(1));
        List<BigInteger> starts = new ArrayList<>(span.bounds(PROBES));
        starts.add(0, span.min());
        List<BigInteger> reached = queries.run(
                connection,
                () -> union(
                        connection,
                        starts.stream()
                                .map(start -> queries.range(column, range, List.of(start.toString()), false)
                                        .between("", " LIMIT " + (ROWS_PER_PROBE - 1) + ", 1"))
                                .toList()));
        if (reached.size() < starts.size()) {
            return null;
        }
        double[] densities = IntStream.range(0, starts.size())
                .mapToDouble(i ->
                        ROWS_PER_PROBE / reached.get(i).subtract(starts.get(i)).doubleValue())
                .sorted()
                .toArray();
        return densities[densities.length - 1] <= densities[0] * GREATEST_SPREAD
                ? new EvenKeys(span, densities[densities.length / 2])
                : null;
    }

    long rows() {
        return Math.round(span.size().doubleValue() * density);
    }

    /** Returns the bounds that cut the span into the given number of chunks, each as the parts of a key. */
    List<List<String>> bounds(int chunks) {
        return span.bounds(chunks).stream()
                .map(bound -> List.of(bound.toString()))
                .toList();
    }

    /**
     * Runs queries that each find at most one number, as a single UNION where possible. Returns the numbers in
     * ascending order, which is also the order of the queries.
     */
    private static List<BigInteger> union(Connection connection, List<Fragment> queries) throws SQLException {
        Sql.RowMapper<BigInteger> number = row -> new BigInteger(row.getString(1));
        List<BigInteger> found = new ArrayList<>();
        try {
            found.addAll(
                    Fragment.join(") UNION ALL (", queries).between("(", ")").list(connection, number));
        } catch (SQLException e) {
            // Under LOCK TABLES a statement may name the table only once, so run the queries one by one.
            if (e.getErrorCode() != MysqlErrorNumbers.ER_TABLE_NOT_LOCKED) {
                throw e;
            }
            for (Fragment query : queries) {
                found.addAll(query.list(connection, number));
            }
        }
        return found.stream().sorted().toList();
    }
}
