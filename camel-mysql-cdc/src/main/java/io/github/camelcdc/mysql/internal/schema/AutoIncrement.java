package io.github.camelcdc.mysql.internal.schema;

import io.github.camelcdc.mysql.internal.Batches;
import io.github.camelcdc.mysql.internal.source.Dialect;
import io.github.camelcdc.mysql.internal.source.Sql;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.math.BigInteger;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads a table's AUTO_INCREMENT counter, which can be higher than any id in the table, because deleted and rolled-back rows have used ids too. */
public final class AutoIncrement {
    private static final int DATABASES_PER_QUERY = 100;
    private static final String COUNTERS =
            "SELECT TABLE_SCHEMA, TABLE_NAME, AUTO_INCREMENT FROM information_schema.TABLES WHERE TABLE_SCHEMA = ? AND AUTO_INCREMENT > 0";
    /** The server leaves the clause out while the counter is 1. */
    private static final Pattern CLAUSE = Pattern.compile("^\\)[^'\\n]*? AUTO_INCREMENT=(\\d+)", Pattern.MULTILINE);

    private AutoIncrement() {}

    /** The counters of many tables, in one query for each database. */
    public static Map<TableId, BigInteger> of(Connection connection, Collection<TableId> tables) throws SQLException {
        boolean cached =
                Dialect.of(connection.getMetaData().getDatabaseProductVersion()).cachesStatistics();
        Map<TableId, BigInteger> listed = new HashMap<>();
        if (cached && !tables.isEmpty()) {
            Sql.execute(connection, "SET SESSION information_schema_stats_expiry = 0");
        }
        List<String> databases =
                tables.stream().map(TableId::database).distinct().toList();
        for (List<String> some : Batches.of(databases, DATABASES_PER_QUERY)) {
            Sql.list(
                            connection,
                            String.join(" UNION ALL ", Collections.nCopies(some.size(), COUNTERS)),
                            row -> Map.entry(
                                    new TableId(row.getString(1), row.getString(2)), new BigInteger(row.getString(3))),
                            some.toArray())
                    .forEach(counter -> listed.put(counter.getKey(), counter.getValue()));
        }
        if (cached && !tables.isEmpty()) {
            Sql.execute(connection, "SET SESSION information_schema_stats_expiry = DEFAULT");
        }
        Map<TableId, BigInteger> counters = new HashMap<>();
        for (TableId table : tables) {
            BigInteger known = listed.get(table);
            counters.put(table, known != null ? known : of(connection, table));
        }
        return counters;
    }

    /** The table's counter. It comes from SHOW CREATE TABLE, because information_schema may give a cached value. */
    public static BigInteger of(Connection connection, TableId table) throws SQLException {
        Matcher counter = CLAUSE.matcher(ShowCreate.table(connection, table));
        return counter.find() ? new BigInteger(counter.group(1)) : BigInteger.ONE;
    }
}
