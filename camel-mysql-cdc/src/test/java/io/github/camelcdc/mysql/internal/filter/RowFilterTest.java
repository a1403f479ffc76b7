package io.github.camelcdc.mysql.internal.filter;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.github.camelcdc.mysql.internal.CaptureException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** The server's own WHERE is the oracle, both with and without an index. */
@Tag("every-server")
class RowFilterTest {
    private static final int CONDITIONS = Integer.getInteger("conditions", 100);
    private static final long SEED = Long.getLong("seed", 1);

    @AutoClose
    private static Database database;

    @BeforeAll
    static void open() throws SQLException {
        database = new Database();
    }

    @TestFactory
    Stream<DynamicTest> randomConditionsSelectWhatTheServerSelects() {
        return Sample.all(database.dialect).stream()
                .map(sample -> dynamicTest(sample.type(), () -> assertAgree(sample, sample)));
    }

    @TestFactory
    Stream<DynamicTest> columnsOfDifferentTypesCompareAsOnTheServer() {
        Map<String, Sample> samples =
                Sample.all(database.dialect).stream().collect(Collectors.toMap(Sample::type, each -> each));
        return Stream.of(
                        "BIGINT|BIGINT UNSIGNED",
                        "INT|DECIMAL(5,2)",
                        "FLOAT|DOUBLE",
                        "DATE|DATETIME(3)",
                        "TIMESTAMP(6)|DATETIME",
                        "TIME|TIME(2)",
                        "BINARY(2)|VARBINARY(2)",
                        "CHAR(4) COLLATE utf8mb4_general_ci|VARCHAR(3) COLLATE utf8mb4_general_ci")
                .map(pair -> dynamicTest(
                        pair,
                        () -> assertAgree(
                                samples.get(pair.split("\\|", -1)[0]), samples.get(pair.split("\\|", -1)[1]))));
    }

    @Test
    void isNullFindsZeroDatesInColumnThatCannotBeNull() throws SQLException {
        Database.Table table = database.create(
                "a DATETIME NOT NULL, b JSON, c TEXT", List.of("0, NULL, 'x'", "'2024-01-31', 'null', 'X '"));
        for (String condition :
                List.of("a IS NULL", "a IS NOT NULL", "a <=> NULL", "b IS NULL", "c = 'x'", "1 = 1", "FALSE OR NULL")) {
            assertEquals(
                    database.select(table.name(), condition),
                    matching(table, database.bind(table, condition)),
                    condition);
        }
    }

    @Test
    void whatCannotBeEvaluatedExactlyIsRefusedWithTableColumnAndCause() throws SQLException {
        Database.Table table = database.create(
                "id INT, name VARCHAR(9) CHARSET latin1, price FLOAT(7,2), at DATETIME NOT NULL, place POINT, size ENUM('s', 'm')",
                List.of("1, 'a', 1, 0, NULL, 's'"));
        Map<String, String> causes = Map.of(
                "nmae = 'a'", "Did you mean name?",
                "name = 7", "column name: it is compared with 7. Write a string in quotes",
                "name = 'я'", "character set latin1",
                "id = '7x'", "column id: it is compared with '7x'. Write a number",
                "id = name", "VARCHAR column name",
                "price > 1", "tolerance",
                "at > '2024-02-30'", "day of the calendar",
                "NOT at IS NULL", "zero dates",
                "place = 1", "only IS NULL",
                "size = '1'", "no label");
        causes.forEach((condition, cause) -> {
            String message = assertThrows(CaptureException.class, () -> database.bind(table, condition))
                    .getMessage();
            assertTrue(message.contains(cause) && message.contains(database.name + '.' + table.name()), message);
        });
    }

    private static void assertAgree(Sample first, Sample second) throws SQLException {
        Random random = new Random(SEED + first.type().hashCode());
        List<String> rows = IntStream.range(0, 60)
                .mapToObj(n -> first.pickOrNull(random) + ", " + second.pickOrNull(random))
                .toList();
        Database.Table table = database.create(
                "a " + first.type() + " NULL, b " + second.type() + " NULL, PRIMARY KEY (n), KEY (a), KEY (b)", rows);
        RandomConditions conditions = new RandomConditions(random, List.of(first, second));
        List<String> wrong = new ArrayList<>();
        int accepted = 0;
        for (int i = 0; i < CONDITIONS; i++) {
            String typed = conditions.next(i % 3);
            Condition condition = Condition.parse(typed);
            assertEquals(condition, Condition.parse(condition.text()));
            List<Integer> ours;
            try {
                ours = matching(table, condition.bind(table.codec(), database.source));
            } catch (CaptureException refusal) {
                continue;
            }
            accepted++;
            boolean scanAgrees = ours.equals(database.select(table.name() + " IGNORE INDEX (a, b)", typed));
            boolean indexAgrees = ours.equals(database.select(table.name() + " FORCE INDEX (a, b)", condition.text()));
            if (!scanAgrees || !indexAgrees) {
                wrong.add((scanAgrees ? "index: " : indexAgrees ? "scan: " : "both: ") + typed);
            }
        }
        wrong.sort(Comparator.comparingInt(String::length));
        assertTrue(
                wrong.isEmpty(),
                first.type() + ", " + wrong.size() + " wrong: "
                        + wrong.stream().limit(5).toList());
        assertTrue(accepted > CONDITIONS / 5, "only " + accepted + " conditions were accepted");
    }

    private static List<Integer> matching(Database.Table table, RowFilter filter) {
        return table.rows().stream()
                .filter(filter::matches)
                .map(row -> (Integer) row[0])
                .sorted()
                .toList();
    }
}
