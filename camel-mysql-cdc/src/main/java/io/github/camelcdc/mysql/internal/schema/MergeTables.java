package io.github.camelcdc.mysql.internal.schema;

import io.github.camelcdc.mysql.internal.source.Sql;
import io.github.camelcdc.mysql.internal.table.Names;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the MERGE tables through which MyISAM tables can be written. */
public final class MergeTables {
    private static final Pattern UNION = Pattern.compile("(?m)^\\).* UNION=\\((.*)\\)");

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
            Matcher union = UNION.matcher(ShowCreate.table(connection, merge));
            String members = union.find() ? ',' + union.group(1) + ',' : "";
            for (TableId table : tables) {
                String listed = table.database().equals(merge.database()) ? Names.quote(table.table()) : table.quoted();
                if (members.contains(',' + listed + ',')) {
                    found.put(table, merge);
                }
            }
        }
        return found;
    }
}
