package io.github.camelcdc.mysql.internal.snapshot;

import io.github.camelcdc.mysql.internal.key.KeyRange;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;

/**
 * Keys at short distances from each other through a whole range.
 *
 * @param rows in the range, right to within half the distance between two of the keys
 * @param keys the parts of each key, by the number of rows up to and including it
 */
public record KeySample(long rows, Map<Long, List<String>> keys) {
    /** Walks the range's index in short queries. It finds at least half as many keys as asked for, or else all of them. */
    public static KeySample take(Connection connection, TableReader reader, KeyRange range, int count)
            throws SQLException {
        KeyQueries queries = reader.queries();
        Survey survey = new Survey(queries, range, queries.estimateRows(connection, range), count);
        while (!survey.ended()) {
            survey.advance(connection);
        }
        return new KeySample(survey.rows(), survey.notedKeys());
    }
}
