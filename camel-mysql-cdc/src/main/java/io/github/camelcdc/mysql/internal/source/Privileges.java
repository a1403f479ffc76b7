package io.github.camelcdc.mysql.internal.source;

import static com.mysql.cj.exceptions.MysqlErrorNumbers.ER_BAD_DB_ERROR;
import static com.mysql.cj.exceptions.MysqlErrorNumbers.ER_COLUMNACCESS_DENIED_ERROR;
import static com.mysql.cj.exceptions.MysqlErrorNumbers.ER_DBACCESS_DENIED_ERROR;
import static com.mysql.cj.exceptions.MysqlErrorNumbers.ER_NO_SUCH_TABLE;
import static com.mysql.cj.exceptions.MysqlErrorNumbers.ER_TABLEACCESS_DENIED_ERROR;

import io.github.camelcdc.mysql.internal.Batches;
import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.table.Names;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;

/** Finds out what the source's account may read and lock, by trial statements, and words the GRANT that it lacks. */
public final class Privileges {

    private static final int TABLES_PER_QUERY = 50;
    private static final Set<Integer> DENIED =
            Set.of(ER_DBACCESS_DENIED_ERROR, ER_TABLEACCESS_DENIED_ERROR, ER_COLUMNACCESS_DENIED_ERROR);
    private static final Set<Integer> VANISHED = Set.of(ER_NO_SUCH_TABLE, ER_BAD_DB_ERROR);

    private Privileges() {}

    /**
     * Checks that the account may read all columns of these tables. It runs a trial query, so that roles and wildcard
     * grants count.
     */
    public static void requireReadable(Source source, Collection<TableId> tables) {
        refuseUnreadable(source, unreadable(source, tables));
    }

    /** Those of the tables of which the account may not read every column. */
    public static List<TableId> unreadable(Source source, Collection<TableId> tables) {
        List<TableId> all = tables.size() <= TABLES_PER_QUERY
                ? List.copyOf(tables)
                : source.query(connection -> withoutDatabaseGrant(connection, tables));
        return source.query(connection -> {
            List<TableId> found = new ArrayList<>();
            for (List<TableId> batch : Batches.of(all, TABLES_PER_QUERY)) {
                if (tryReading(connection, batch) != 0) {
                    for (TableId table : batch) {
                        if (DENIED.contains(tryReading(connection, List.of(table)))) {
                            found.add(table);
                        }
                    }
                }
            }
            return found;
        });
    }

    /** Throws if the list of unreadable tables is not empty. The error gives the GRANT statements that they need. */
    public static void refuseUnreadable(Source source, List<TableId> denied) {
        if (!denied.isEmpty()) {
            String grants = denied.stream()
                    .map(table -> denied.size() == 1 ? table.quoted() : Names.quote(table.database()) + ".*")
                    .distinct()
                    .map(on -> grant(source, "SELECT", on))
                    .collect(Collectors.joining("; "));
            throw new CaptureException("The account may not read every column of " + Names.some(denied) + " on "
                    + source.settings().address() + ". Use excludeTables, or run: " + grants);
        }
    }

    /** Whether the account has SELECT on a whole database, and so on the tables that it cannot see yet. */
    public static boolean mayReadAllOf(Source source, String database) {
        return source.query(connection -> withoutDatabaseGrant(connection, List.of(absentTable(database))))
                .isEmpty();
    }

    /** Whether the account has LOCK TABLES on the table's database. Nothing gets locked. */
    public static boolean mayLock(Source source, TableId table) {
        // The server checks that grant first, so asking for a table that does not exist gives the answer.
        TableId absent = absentTable(table.database());
        return source.query(connection -> refusal(connection, "LOCK TABLES " + absent.quoted() + " READ"))
                != ER_DBACCESS_DENIED_ERROR;
    }

    /** The statement that gives the connected account a privilege on {@code *.*} or a quoted name. */
    public static String grant(Source source, String privilege, String on) {
        return Diagnosis.grant(privilege, on, source.account());
    }

    /** The statement that lets the account lock the tables of this table's database. */
    public static String grantToLock(Source source, TableId table) {
        return grant(source, "LOCK TABLES", Names.quote(table.database()) + ".*");
    }

    /** Leaves out the tables of databases that the account may read as a whole, so that they need not be opened. The
     * server admits that a table does not exist only to an account that could read it.
     */
    private static List<TableId> withoutDatabaseGrant(Connection connection, Collection<TableId> tables)
            throws SQLException {
        List<String> databases =
                tables.stream().map(TableId::database).distinct().toList();
        Set<String> granted = new HashSet<>();
        for (List<String> batch : Batches.of(databases, TABLES_PER_QUERY)) {
            if (VANISHED.contains(tryReading(
                    connection, batch.stream().map(Privileges::absentTable).toList()))) {
                granted.addAll(batch);
            }
        }
        return tables.stream()
                .filter(table -> !granted.contains(table.database()))
                .toList();
    }

    private static TableId absentTable(String database) {
        return new TableId(database, "absent-" + UUID.randomUUID());
    }

    private static int tryReading(Connection connection, List<TableId> tables) throws SQLException {
        return refusal(
                connection,
                tables.stream()
                        .map(table -> "SELECT 1 FROM (SELECT * FROM " + table.quoted() + ") t WHERE FALSE")
                        .collect(Collectors.joining(" UNION ALL ")));
    }

    /** The error code if a table is denied or missing, or 0 if the statement ran. */
    private static int refusal(Connection connection, String sql) throws SQLException {
        try {
            Sql.execute(connection, sql);
            return 0;
        } catch (SQLException e) {
            if (DENIED.contains(e.getErrorCode()) || VANISHED.contains(e.getErrorCode())) {
                return e.getErrorCode();
            }
            throw e;
        }
    }
}
