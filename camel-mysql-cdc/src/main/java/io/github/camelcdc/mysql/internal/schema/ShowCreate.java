package io.github.camelcdc.mysql.internal.schema;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.camelcdc.mysql.internal.source.Sql;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.sql.Connection;
import java.sql.SQLException;

/** Runs SHOW CREATE, which gives what information_schema leaves out, caches or garbles. */
public final class ShowCreate {
    /** Queries that read text with {@code getBytes}. */
    interface Work<T> {
        T run() throws SQLException;
    }

    private ShowCreate() {}

    /** The table's CREATE statement, with '?' in place of each emoji. */
    public static String table(Connection connection, TableId table) throws SQLException {
        return Sql.one(connection, "SHOW CREATE TABLE " + table.quoted(), row -> row.getString(2));
    }

    /** The table's CREATE statement with its emojis, which costs two more round trips. */
    static String tableAsStored(Connection connection, TableId table) throws SQLException {
        return withoutConversion(
                connection,
                () -> Sql.one(
                        connection, "SHOW CREATE TABLE " + table.quoted(), row -> new String(row.getBytes(2), UTF_8)));
    }

    /**
     * Runs queries whose results come as the bytes that the server has stored, and leaves the session as it was. SHOW
     * CREATE labels its text as utf8mb3, so a conversion to the session's character set would put '?' for each emoji.
     */
    static <T> T withoutConversion(Connection connection, Work<T> work) throws SQLException {
        Sql.execute(connection, "SET @mysql_cdc_results = @@character_set_results, character_set_results = binary");
        try {
            return work.run();
        } finally {
            Sql.execute(connection, "SET character_set_results = @mysql_cdc_results");
        }
    }
}
