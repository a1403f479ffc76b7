package io.github.camelcdc.examples.mirror;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.sql.DataSource;

/**
 * Creates target tables like the source's, but without the constraints between rows. Rows are written in parallel, so
 * for a moment a child may lack its parent, or two rows may hold one unique value. The source has enforced both.
 */
final class Definitions {
    private static final String NO_SUCH_TABLE = "42S02";
    private static final int NO_SUCH_DATABASE = 1049;
    private static final Pattern FOREIGN_KEY =
            Pattern.compile(",\n  CONSTRAINT `(?:[^`]|``)+` FOREIGN KEY .*?(?=,?\n)");
    private static final Pattern UNIQUE_KEY = Pattern.compile("\n  (PRIMARY|UNIQUE) KEY ");

    private Definitions() {}

    /** Returns false if neither server has the table. */
    static synchronized boolean createIfMissing(DataSource source, Connection target, String database, String name)
            throws SQLException {
        if (!show(target, name).isEmpty()) {
            return true;
        }
        String definition;
        try (Connection connection = source.getConnection()) {
            definition = show(connection, name);
        }
        if (definition.isEmpty()) {
            return false;
        }
        String create = "CREATE TABLE " + name + relax(definition.substring(definition.indexOf(" (\n")));
        try {
            Sql.execute(target, create);
        } catch (SQLException e) {
            if (e.getErrorCode() != NO_SUCH_DATABASE) {
                throw e;
            }
            // Only now, because CREATE DATABASE IF NOT EXISTS would wait for every transaction in the database.
            Sql.execute(target, "CREATE DATABASE " + Sql.quote(database));
            Sql.execute(target, create);
        }
        return true;
    }

    /** The server lists first the key that identifies a row. That one stays, and the others become plain indexes. */
    private static String relax(String definition) {
        String text = FOREIGN_KEY.matcher(definition).replaceAll("");
        Matcher first = UNIQUE_KEY.matcher(text);
        int rest = first.find() ? first.end() : text.length();
        return text.substring(0, rest)
                + UNIQUE_KEY.matcher(text.substring(rest)).replaceAll("\n  KEY ");
    }

    /** Empty if there is no such table. */
    private static String show(Connection connection, String name) throws SQLException {
        try {
            return Sql.query(connection, "SHOW CREATE TABLE " + name).get(0).get("Create Table");
        } catch (SQLException e) {
            if (NO_SUCH_TABLE.equals(e.getSQLState()) || e.getErrorCode() == NO_SUCH_DATABASE) {
                return "";
            }
            throw e;
        }
    }
}
