package io.github.camelcdc.mysql.stream;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelcdc.mysql.testing.CaptureTestBase;
import io.github.camelcdc.mysql.testing.Gate;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** While the route is busy, the binlog's reader decodes the rows ahead of it by the definition that it knows. */
@Tag("every-server")
class DecodedAheadTest extends CaptureTestBase {
    /** The ALTER keeps the layout of the row events, so that the outdated decoder reads them without failing. */
    @Test
    void rowsThatWereDecodedAheadYieldToDdlRollbacksAndSize() throws Exception {
        sql("CREATE TABLE t (id INT PRIMARY KEY, n INT, e ENUM('a', 'b'), s MEDIUMTEXT)");
        String other = server.newDatabase();
        sql("CREATE TABLE " + other + ".plain (n INT) ENGINE = MyISAM");
        Gate busy = hold(new Gate(event -> event.operation().equals("INSERT")));
        capture.start().catchUp();
        sql("INSERT INTO t VALUES (1, 1, 'a', '')");
        busy.awaitArrival();

        sql(
                "BEGIN",
                "INSERT INTO t VALUES (2, 2, 'b', '')",
                "SAVEPOINT p",
                "INSERT INTO t VALUES (3, 3, 'a', '')",
                // A table without transactions makes the server log the rows that it rolls back.
                "INSERT INTO " + other + ".plain VALUES (1)",
                "ROLLBACK TO p",
                "INSERT INTO t VALUES (4, 4, 'a', '')",
                "COMMIT",
                "ALTER TABLE t MODIFY n INT UNSIGNED, MODIFY e ENUM('b', 'a')",
                "INSERT INTO t VALUES (5, 4000000000, 'a', '')",
                "INSERT INTO t SELECT 10 * a.id + b.id, 0, 'b', REPEAT(a.id, 300000) FROM t a, t b",
                "UPDATE t SET n = n + 1 WHERE id = 5");
        busy.open();

        capture.catchUp();
        List<String> rows = capture.events("INSERT").stream()
                .map(event -> event.after().get("id") + " " + event.after().get("n") + " "
                        + event.after().get("e"))
                .toList();
        assertThat(rows)
                .hasSize(4 + 16)
                .doesNotHaveDuplicates()
                .startsWith("1 1 a", "2 2 b", "4 4 a", "5 4000000000 a");
        assertThat(rows.subList(4, 20)).allMatch(row -> row.endsWith(" 0 b"));
        assertThat(capture.events("UPDATE"))
                .singleElement()
                .satisfies(event -> assertThat(event.after()).containsEntry("n", 4000000001L));
    }
}
