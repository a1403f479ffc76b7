package io.github.camelcdc.mysql.internal.filter;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.key.Key;
import io.github.camelcdc.mysql.internal.key.KeyRange;
import io.github.camelcdc.mysql.internal.snapshot.Splitter;
import io.github.camelcdc.mysql.internal.source.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

@Tag("every-server")
class KeyRangeTest {

    @AutoClose
    private static Database database;

    @BeforeAll
    static void open() throws SQLException {
        database = new Database();
    }

    /** The ranges are found while two thirds of the rows are missing, so those stand for rows inserted later. */
    @TestFactory
    Stream<DynamicTest> noMatchingKeyLiesOutsideTheRange() {
        List<Sample> samples = Sample.all(database.dialect).stream()
                .filter(sample -> !sample.type().startsWith("CHAR(4) COLLATE utf8mb4_nopad"))
                .toList();
        return samples.stream()
                .map(first -> dynamicTest(first.type(), () -> {
                    Random random = new Random(first.type().hashCode());
                    Sample second = samples.get(random.nextInt(samples.size()));
                    String key = List.of("a", "a DESC", "a, b", "a, b DESC", "a DESC, b, n")
                            .get(random.nextInt(5));
                    Database.Table table = database.create(
                            "a " + first.type() + " NOT NULL, b " + second.type() + " NOT NULL, PRIMARY KEY (" + key
                                    + ")",
                            IntStream.range(0, 90)
                                    .mapToObj(n -> first.pick(random) + ", " + second.pick(random))
                                    .toList());
                    Sql.execute(database.connection, "DELETE FROM " + table.name() + " WHERE n % 3 > 0");
                    List<Key> keys = table.reader().keys().keysOf(table.rows());
                    RandomConditions conditions = new RandomConditions(random, List.of(first, second));
                    for (int i = 0; i < 100; i++) {
                        String condition = conditions.next(i % 4);
                        RowFilter filter;
                        try {
                            filter = database.bind(table, condition);
                        } catch (CaptureException refusal) {
                            continue;
                        }
                        KeyRange range = filter.keyRange(database.connection, table.reader(), null);
                        List<Object> read =
                                read(table, range).stream().map(row -> row[0]).toList();
                        for (int place = 0; place < keys.size(); place++) {
                            Object[] row = table.rows().get(place);
                            if (filter.matches(row)) {
                                String fault = first.type() + ": " + condition + " matches " + keys.get(place) + " in "
                                        + range;
                                assertTrue(range.contains(keys.get(place)), fault);
                                assertTrue((Integer) row[0] % 3 > 0 || read.contains(row[0]), fault);
                            }
                        }
                    }
                }));
    }

    @TestFactory
    Stream<DynamicTest> conditionOnTheKeyReadsAtMostOneRowTooMany() {
        List<String> conditions = List.of(
                "a = %2$s",
                "a IN (%1$s, %2$s)",
                "a BETWEEN %1$s AND %2$s",
                "a < %2$s",
                "NOT a < %2$s",
                "a = %2$s AND b > 10 AND b <= 20",
                "a < %2$s OR (a = %2$s AND b < 7)",
                "(a > %1$s OR (a = %1$s AND b >= 30)) AND (a < %2$s OR (a = %2$s AND b < 7))",
                "(a > %1$s OR (a = %1$s AND b >= 7)) AND NOT (a > %1$s OR (a = %1$s AND b >= 30))");
        return Stream.of(
                        Sample.of("BIGINT", "-5|'7'|8|900"),
                        Sample.of("DECIMAL(5,2)", "-1|0.5|0.75|3"),
                        Sample.of("DATETIME(3)", "'2020-01-01'|'2021-01-01 10:00:00.5'|'2022-01-01'|'2023-01-01'"),
                        Sample.of("VARBINARY(4)", "x'00'|'a'|x'80'|x'FF'"),
                        Sample.of("ENUM('z', 'y', 'x', 'w')", "1|2|3|4"),
                        Sample.of("VARCHAR(4) COLLATE utf8mb4_unicode_ci", "'a'|'É'|'f'|'Z'"),
                        Sample.of("VARCHAR(4) CHARSET latin1", "'a'|'É'|'f'|'Z'"))
                .flatMap(sample -> Stream.of("a, b", "a DESC, b DESC")
                        .map(key -> dynamicTest(sample.type() + key, () -> {
                            List<String> values = sample.literals();
                            Database.Table table = database.create(
                                    "a " + sample.type() + ", b INT, PRIMARY KEY (" + key + ")",
                                    IntStream.range(0, 200)
                                            .mapToObj(n -> values.get(n % 4) + ", " + n / 4)
                                            .toList());
                            for (String form : conditions) {
                                String condition = form.formatted(values.get(1), values.get(2));
                                RowFilter filter = database.bind(table, condition);
                                List<Object[]> read =
                                        read(table, filter.keyRange(database.connection, table.reader(), null));
                                int expected =
                                        database.select(table.name(), condition).size();
                                assertEquals(
                                        expected,
                                        read.stream().filter(filter::matches).count(),
                                        condition);
                                assertTrue(read.size() <= expected + 1, condition + " read " + read.size());
                            }
                        })));
    }

    @Test
    void conditionThatDoesNotBoundTheKeyNeedsNoQuery() throws SQLException {
        Database.Table table = database.create("a INT, b INT, PRIMARY KEY (a, b)", List.of("1, 1"));
        Connection closed = database.source.connect();
        closed.close();
        for (String condition : List.of("b = 1", "a = 1 OR n = 1", "a <> 1")) {
            assertEquals(
                    new KeyRange("p", null, null),
                    database.bind(table, condition).keyRange(closed, table.reader(), "p"));
        }
    }

    @TestFactory
    Stream<DynamicTest> rangeIsSplitOnlyWithinItsBounds() {
        return Stream.of("n", "n DESC", "a, n")
                .map(key -> dynamicTest(key, () -> {
                    Database.Table table = database.create(
                            "a CHAR(4) NOT NULL, PRIMARY KEY (" + key + ")",
                            IntStream.range(0, 8000)
                                    .mapToObj(n -> "'" + (1000 + n) + "'")
                                    .toList());
                    KeyRange range = database.bind(table, "n >= 3000 AND n < 5000 AND a >= '4000' AND a < '6000'")
                            .keyRange(database.connection, table.reader(), null);
                    Splitter splitter = Splitter.plan(database.connection, table.reader(), range, 8000, 4, 4);
                    assertEquals(2000, (double) splitter.rows(), 1500);
                    Key after = range.after();
                    for (int chunk = 0; chunk < 4; chunk++) {
                        Key bound = splitter.next(database.connection);
                        assertEquals(chunk == 3, bound == null);
                        assertEquals(
                                500,
                                read(table, new KeyRange(null, after, bound == null ? range.upTo() : bound))
                                        .size(),
                                200);
                        after = bound;
                    }
                }));
    }

    private static List<Object[]> read(Database.Table table, KeyRange range) throws SQLException {
        return table.reader()
                .page(database.connection, range, 10_000, Long.MAX_VALUE, false, peak -> {})
                .rows();
    }
}
