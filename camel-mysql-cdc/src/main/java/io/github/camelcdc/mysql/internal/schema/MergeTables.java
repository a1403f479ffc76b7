package io.github.camelcdc.mysql.internal.schema;

import static com.mysql.cj.exceptions.MysqlErrorNumbers.ER_BAD_DB_ERROR;
import static com.mysql.cj.exceptions.MysqlErrorNumbers.ER_NO_SUCH_TABLE;
import static com.mysql.cj.exceptions.MysqlErrorNumbers.ER_TABLEACCESS_DENIED_ERROR;
import static com.mysql.cj.exceptions.MysqlErrorNumbers.ER_WRONG_MRG_TABLE;

import io.github.camelcdc.mysql.internal.source.Sql;
import io.github.camelcdc.mysql.internal.table.Names;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the MERGE tables through which MyISAM tables can be written. */
public final class MergeTables {
    private static final Pattern UNION = Pattern.compile("(?m)^\\).* UNION=\\((.*)\\)");

    /** The MERGE table has a missing or damaged member, has just been dropped, or may not be read by the account. */
    private static final Set<Integer> NOT_SHOWN =
            Set.of(ER_WRONG_MRG_TABLE, ER_NO_SUCH_TABLE, ER_BAD_DB_ERROR, ER_TABLEACCESS_DENIED_ERROR);

    private MergeTables() {}

    /** Maps each of the tables to a MERGE table that contains it, if the account can see one. */
    public static Map<TableId, TableId> containing(Connection connection, Collection<TableId> tables)
            throws SQLException {
        Map<TableId, TableId> found = new LinkedHashMap<>();
        String query = "SELECT TABLE_SCHEMA, TABLE_NAME FROM information_schema.TABLES WHERE ENGINE = 'MRG_MYISAM'";
        List<TableId> merges = tables.isEmpty()
                ? List.of()
                : Sql.list(connection, query, row -> new TableId(row.getString(1), row.getString(2)));
        for (TableId merge : merges) {
            String members = membersOf(connection, merge);
            for (TableId table : tables) {
                String listed = table.database().equals(merge.database()) ? Names.quote(table.table()) : table.quoted();
                if (members.contains(',' + listed + ',')) {
                    found.put(table, merge);
                }
            }
        }
        return found;
    }

    /** The quoted names of the members, each between commas. It is empty if the server will not show them. */
    private static String membersOf(Connection connection, TableId merge) throws SQLException {
        try {
            Matcher union = UNION.matcher(ShowCreate.table(connection, merge));
            return union.find() ? ',' + union.group(1) + ',' : "";
        } catch (SQLException e) {
            if (NOT_SHOWN.contains(e.getErrorCode())) {
                return "";
            }
            throw e;
        }
    }
}
