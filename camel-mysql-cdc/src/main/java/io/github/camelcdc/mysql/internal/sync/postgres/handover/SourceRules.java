package io.github.camelcdc.mysql.internal.sync.postgres.handover;

import io.github.camelcdc.mysql.internal.schema.ShowCreate;
import io.github.camelcdc.mysql.internal.schema.ddl.SqlText;
import io.github.camelcdc.mysql.internal.source.Dialect;
import io.github.camelcdc.mysql.internal.source.Sql;
import io.github.camelcdc.mysql.internal.sync.postgres.expression.SourceBehavior;
import io.github.camelcdc.mysql.internal.sync.product.Migration;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * What a cut-over to PostgreSQL reads from the source besides the tables' definitions: checks, comments, and the settings that decide
 * what a write stores.
 *
 * @param strict whether the global sql_mode refuses a value that does not fit
 * @param nullMeansNow whether NULL for a TIMESTAMP NOT NULL stores the current time
 * @param numbersZero whether 0 for an AUTO_INCREMENT column stands for the next number
 * @param comments by table, and then by column. A table's own comment has an empty column name
 */
record SourceRules(
        SourceBehavior behavior,
        boolean strict,
        boolean nullMeansNow,
        boolean numbersZero,
        SourceLimits limits,
        Map<TableId, List<Check>> checks,
        Map<TableId, Map<String, String>> comments) {
    private static final int FIRST_WITH_CHECKS = 80016;
    private static final String NAME = "`((?:[^`]++|``)++)`";

    /** A line of SHOW CREATE TABLE. MariaDB names the check of a column after that column. */
    private static final Pattern CHECK_LINE = Pattern.compile("(?md)^  (?:CONSTRAINT )?" + NAME
            + "(?:'(?:[^'\\\\]++|\\\\.)*+'|`[^`]*+`|(?! CHECK \\()[^'`\\n])*+ CHECK \\((.*)\\),?$");

    record Check(String name, String expression) {}

    static SourceRules read(Migration migration) {
        Dialect dialect = migration.source().server().dialect();
        return migration.source().query(connection -> {
            Map<TableId, List<Check>> checks = dialect.mariaDb()
                    ? checksOfMariaDb(connection, migration)
                    : checksOfMySql(connection, migration, dialect);
            Map<TableId, Map<String, String>> comments = comments(connection, migration.databases());
            return Sql.one(
                    connection,
                    "SELECT @@GLOBAL.sql_mode, @@GLOBAL.div_precision_increment, @@GLOBAL.explicit_defaults_for_timestamp,"
                            + " CAST(2 / 3 AS DECIMAL(31, 30)) * 3 > 2",
                    row -> {
                        String mode = row.getString(1);
                        boolean strict = mode.contains("STRICT_");
                        boolean rounds = dialect.mariaDb()
                                ? mode.contains("TIME_ROUND_FRACTIONAL")
                                : !mode.contains("TIME_TRUNCATE_FRACTIONAL");
                        return new SourceRules(
                                new SourceBehavior(
                                        dialect.mariaDb(),
                                        strict && mode.contains("ERROR_FOR_DIVISION_BY_ZERO"),
                                        row.getInt(2),
                                        rounds,
                                        row.getBoolean(4)),
                                strict,
                                dialect.mariaDb() || !row.getBoolean(3),
                                !mode.contains("NO_AUTO_VALUE_ON_ZERO"),
                                new SourceLimits(migration.source()),
                                checks,
                                comments);
                    });
        });
    }

    private static Map<TableId, List<Check>> checksOfMySql(Connection connection, Migration migration, Dialect dialect)
            throws SQLException {
        Map<TableId, List<Check>> checks = new HashMap<>();
        if (dialect.version() >= FIRST_WITH_CHECKS) {
            // Two queries, because the server joins these views slowly.
            Map<List<String>, String> clauses = new HashMap<>();
            Object[] databases = migration.databases().toArray();
            Sql.list(
                            connection,
                            "SELECT CONSTRAINT_SCHEMA, CONSTRAINT_NAME, CHECK_CLAUSE FROM information_schema.CHECK_CONSTRAINTS WHERE CONSTRAINT_SCHEMA"
                                    + in(databases),
                            row -> Map.entry(List.of(row.getString(1), row.getString(2)), row.getString(3)),
                            databases)
                    .forEach(clause -> clauses.put(clause.getKey(), clause.getValue()));
            Sql.list(
                    connection,
                    "SELECT TABLE_SCHEMA, TABLE_NAME, CONSTRAINT_NAME FROM information_schema.TABLE_CONSTRAINTS"
                            + " WHERE CONSTRAINT_TYPE = 'CHECK' AND ENFORCED = 'YES' AND TABLE_SCHEMA" + in(databases)
                            + " ORDER BY 3",
                    row -> checks.computeIfAbsent(
                                    new TableId(row.getString(1), row.getString(2)), table -> new ArrayList<>())
                            .add(new Check(
                                    row.getString(3),
                                    SqlText.fromInformationSchema(
                                            clauses.getOrDefault(List.of(row.getString(1), row.getString(3)), ""),
                                            dialect))),
                    databases);
        }
        return checks;
    }

    /** MariaDB's information_schema hides checks from an account that has only SELECT. */
    private static Map<TableId, List<Check>> checksOfMariaDb(Connection connection, Migration migration)
            throws SQLException {
        Map<TableId, List<Check>> checks = new HashMap<>();
        Sql.execute(connection, "SET SESSION sql_quote_show_create = 1");
        for (Migration.Table table : migration.tables()) {
            String definition = ShowCreate.table(connection, table.id());
            checks.put(
                    table.id(),
                    CHECK_LINE
                            .matcher(definition)
                            .results()
                            .map(line -> new Check(line.group(1).replace("``", "`"), line.group(2)))
                            .toList());
        }
        return checks;
    }

    private static Map<TableId, Map<String, String>> comments(Connection connection, List<String> databases)
            throws SQLException {
        Map<TableId, Map<String, String>> comments = new HashMap<>();
        for (String query : List.of(
                "'', TABLE_COMMENT FROM information_schema.TABLES WHERE LENGTH(TABLE_COMMENT) > 0",
                "COLUMN_NAME, COLUMN_COMMENT FROM information_schema.COLUMNS WHERE LENGTH(COLUMN_COMMENT) > 0")) {
            Sql.list(
                    connection,
                    "SELECT TABLE_SCHEMA, TABLE_NAME, " + query + " AND TABLE_SCHEMA" + in(databases.toArray()),
                    row -> comments.computeIfAbsent(
                                            new TableId(row.getString(1), row.getString(2)), table -> new HashMap<>())
                                    .putIfAbsent(row.getString(3), row.getString(4))
                            == null,
                    databases.toArray());
        }
        return comments;
    }

    private static String in(Object[] values) {
        return " IN (" + Sql.marks(values.length) + ')';
    }
}
