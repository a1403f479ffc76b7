package io.github.camelcdc.mysql.internal.value;

import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.sql.SQLException;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class JsonTest {
    private static final String DOCUMENT =
            "JSON_OBJECT('pad', REPEAT('p', 900), 'a', JSON_ARRAY('first', 1.50, JSON_ARRAY(1, 2),"
                    + " JSON_OBJECT('a', 'inner text')), 'é', JSON_OBJECT('a', JSON_ARRAY(), 'q\"k', x'00FF'), 'b c', 1e0)";

    @BeforeAll
    static void needsBinaryJson() {
        Bench.assumeServer("5.7", "8.0", "8.4", "9");
    }

    @Test
    void randomDocumentsPrintAsOnTheServer() throws SQLException {
        RandomValues values = new RandomValues(5);
        try (Bench bench = new Bench()) {
            bench.run("CREATE TABLE t (id INT PRIMARY KEY, doc JSON)");
            for (int id = 0; id < 400; id++) {
                String padding = id % 50 == 0 ? "REPEAT('p', 70000), " : "";
                String doubles = Stream.generate(values::anyDouble).limit(20).collect(joining(", "));
                bench.run("INSERT INTO t VALUES (" + id + ", JSON_ARRAY(" + padding + values.scalar() + ", "
                        + values.json(3) + ", " + doubles + "))");
            }
            bench.run("INSERT INTO t VALUES (-1, '" + "[".repeat(99) + "]".repeat(99) + "')");
            bench.assertAgree("t");
        }
    }

    @Test
    void valuesOfOtherColumnTypesPrintAsOnTheServer() throws SQLException {
        try (Bench bench = new Bench()) {
            bench.run(
                    "SET sql_mode = 'ALLOW_INVALID_DATES'",
                    "CREATE TABLE s (y YEAR, b BIT(9), v VARBINARY(4), f BINARY(2), l BLOB, ts TIMESTAMP(2) NULL, d DATE)",
                    "INSERT INTO s VALUES (2001, 300, 'v', 'f', 'l', '2020-01-02 03:04:05.06', '2019-02-31')",
                    "CREATE TABLE t (doc JSON)",
                    "INSERT INTO t SELECT JSON_ARRAY(y, b, v, f, l, ts, d, CONCAT(v, v), UNHEX('41'), 0.00, -0.5) FROM s");
            bench.assertAgree("t");
        }
    }

    @Test
    void randomPartialUpdatesLeadToTheServersDocuments() throws SQLException {
        Bench.assumeServer("8.0", "8.4", "9");
        try (Bench bench = new Bench()) {
            updatePartially(bench, 6, 400);
            assertTrue(bench.events("t").stream().anyMatch(event -> event.kind() == RowEvent.Kind.PARTIAL_UPDATE));
            bench.assertAgree("t");
        }
    }

    static void updatePartially(Bench bench, long seed, int rows) throws SQLException {
        RandomValues values = new RandomValues(seed);
        Supplier<String> path = () -> "'$" + values.pick(".a", ".a", ".\"é\"", ".\"b c\"", ".zz", ".\"\"")
                + values.pick("", "[0]", "[2]", "[3]", "[9]", "[last]", "[last-1]", "[last-7]", ".a", ".\"q\\\\\"k\"")
                + values.pick("", "", "", "[0]", "[1]", "[last]", ".a") + "'";
        bench.run(
                "SET binlog_row_value_options = 'PARTIAL_JSON'",
                "CREATE TABLE t (id INT PRIMARY KEY, one JSON, n INT, two JSON)");
        for (int id = 0; id < rows; id++) {
            bench.run("INSERT INTO t VALUES (" + id + ", " + DOCUMENT + ", 0, " + DOCUMENT + ")");
            for (int round = 0; round < 3; round++) {
                String column = values.pick("one", "two");
                String changed = "JSON_" + values.pick("SET", "SET", "REPLACE") + "(" + column + ", " + path.get()
                        + ", " + values.json(1) + ", " + path.get() + ", " + values.scalar() + ")";
                bench.run("UPDATE t SET n = n + 1, " + column + " = "
                        + values.pick(changed, "JSON_REMOVE(" + changed + ", " + path.get() + ")") + " WHERE id = "
                        + id);
            }
        }
    }
}
