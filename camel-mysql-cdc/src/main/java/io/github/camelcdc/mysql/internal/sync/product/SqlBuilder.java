package io.github.camelcdc.mysql.internal.sync.product;

import io.github.camelcdc.mysql.internal.source.Sql;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** A statement and the values that are bound to it. Not thread-safe. */
public final class SqlBuilder {
    /** A value in text form whose type PostgreSQL takes from its place in the statement. */
    public record Untyped(String text) {}

    /** Takes the current row of a result. */
    public interface RowReader {
        void read(ResultSet row) throws SQLException;
    }

    /** Prepares a statement. */
    public interface Preparer {
        PreparedStatement prepare(String sql) throws SQLException;
    }

    private final StringBuilder text = new StringBuilder();
    private final List<@Nullable Object> values = new ArrayList<>();

    /** Starts a statement. The values are bound to the text's question marks. */
    public static SqlBuilder of(String text, @Nullable Object... values) {
        return new SqlBuilder().append(text, values);
    }

    public SqlBuilder append(String more) {
        text.append(more);
        return this;
    }

    public SqlBuilder append(String more, @Nullable Object... moreValues) {
        text.append(more);
        Collections.addAll(values, moreValues);
        return this;
    }

    /** Appends a further statement, for {@link TargetDialect#sendTogether}. */
    public SqlBuilder then(SqlBuilder next) {
        text.append(text.isEmpty() ? "" : ";").append(next.text);
        values.addAll(next.values);
        return this;
    }

    public int valueCount() {
        return values.size();
    }

    /** Appends a question mark and its value. */
    public SqlBuilder bind(@Nullable Object value) {
        text.append('?');
        values.add(value);
        return this;
    }

    /** Appends some values as the list of an IN. */
    public SqlBuilder bindList(List<?> list) {
        return append("(?" + ", ?".repeat(list.size() - 1) + ')', list.toArray());
    }

    /** Returns the number of rows that it found or changed. */
    public long update(Connection connection) throws SQLException {
        return updateBy(connection::prepareStatement);
    }

    /** As {@link #update}, with a statement that is prepared in another way. */
    public long updateBy(Preparer preparer) throws SQLException {
        try (PreparedStatement statement = prepareBy(preparer)) {
            return statement.execute() ? 0 : statement.getLargeUpdateCount();
        }
    }

    public OptionalLong trySendOn(TargetDialect.Sender channel) throws SQLException {
        return channel.trySend(text.toString(), values);
    }

    public <T> List<T> list(Connection connection, Sql.RowMapper<T> mapper) throws SQLException {
        try (PreparedStatement statement = prepare(connection);
                ResultSet rows = statement.executeQuery()) {
            List<T> result = new ArrayList<>();
            while (rows.next()) {
                result.add(mapper.map(rows));
            }
            return result;
        }
    }

    /** Passes on each row as it arrives. The fetch size is in the driver's own terms. */
    public void stream(Connection connection, int fetchSize, RowReader each) throws SQLException {
        try (PreparedStatement statement = prepare(connection)) {
            statement.setFetchSize(fetchSize);
            try (ResultSet rows = statement.executeQuery()) {
                while (rows.next()) {
                    each.read(rows);
                }
            }
        }
    }

    /** Runs a text of several queries, and passes the rows of each to its own reader. */
    public void readEach(Preparer preparer, List<RowReader> readers) throws SQLException {
        try (PreparedStatement statement = prepareBy(preparer)) {
            statement.execute();
            for (RowReader reader : readers) {
                ResultSet rows = statement.getResultSet();
                while (rows.next()) {
                    reader.read(rows);
                }
                statement.getMoreResults();
            }
        }
    }

    private PreparedStatement prepare(Connection connection) throws SQLException {
        return prepareBy(connection::prepareStatement);
    }

    private PreparedStatement prepareBy(Preparer preparer) throws SQLException {
        PreparedStatement statement = preparer.prepare(text.toString());
        int place = 1;
        for (Object value : values) {
            set(statement, place++, value);
        }
        return statement;
    }

    /** Binds a value. The common types use their own setters, which are much faster than setObject. */
    private static void set(PreparedStatement statement, int place, @Nullable Object value) throws SQLException {
        if (value instanceof String string) {
            statement.setString(place, string);
        } else if (value instanceof Long number) {
            statement.setLong(place, number);
        } else if (value instanceof Untyped untyped) {
            statement.setObject(place, untyped.text(), Types.OTHER);
        } else if (value == null) {
            statement.setNull(place, Types.NULL);
        } else {
            statement.setObject(place, value);
        }
    }
}
