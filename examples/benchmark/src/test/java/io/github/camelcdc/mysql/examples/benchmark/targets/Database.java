package io.github.camelcdc.mysql.examples.benchmark.targets;

import io.github.camelcdc.mysql.internal.source.Sql;
import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;

/** A throwaway server on loopback: a source or a target. */
sealed interface Database extends AutoCloseable permits MySqlServer, PostgresServer {

    /** Without an account. */
    String url();

    String superuser();

    ProcessHandle process();

    /** Its version and the settings that bear on durability, as it gives them itself. */
    String describe();

    /** Removes all that a contender has written. */
    void clear() throws SQLException;

    /**
     * A query for the number of rows in a database's orders table and the sum of a hash of each. Every kind of server
     * gives the same answer for the same rows.
     */
    String digestQuery(String database);

    @Override
    void close() throws IOException;

    default Connection connect() throws SQLException {
        return DriverManager.getConnection(url(), superuser(), "");
    }

    default void execute(String... statements) throws SQLException {
        try (Connection connection = connect()) {
            for (String statement : statements) {
                Sql.execute(connection, statement);
            }
        }
    }

    /** The first column of each row. */
    default List<String> values(String query) {
        return values(query, 1);
    }

    default List<String> values(String query, int column) {
        try (Connection connection = connect()) {
            return Sql.list(connection, query, row -> row.getString(column));
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    default String value(String query) {
        return values(query).get(0);
    }
}
