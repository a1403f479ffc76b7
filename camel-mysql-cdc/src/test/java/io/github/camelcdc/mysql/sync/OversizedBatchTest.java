package io.github.camelcdc.mysql.sync;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelcdc.mysql.testing.TestTarget;
import io.github.camelcdc.mysql.testing.VerifyTestBase;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A batch that is too much for one transaction of the target shrinks, at the end of a source transaction. */
@Tag("matrix")
class OversizedBatchTest extends VerifyTestBase {
    private static final int TABLES = 120;

    @Test
    void moreTablesThanPostgresHasLocksForAreSyncedAndVerified() throws Exception {
        into(closeLater(new TestTarget(TestTarget.Kind.POSTGRESQL)));
        target.execute("ALTER SYSTEM SET max_connections = 25", "ALTER SYSTEM SET max_locks_per_transaction = 10");
        target.restart();
        String indexes =
                ", KEY (a), KEY (b), KEY (c), KEY (a, b), KEY (a, c), KEY (b, a), KEY (b, c), KEY (c, a), KEY (c, b), KEY (a, b, c), KEY (b, c, a)";
        sql(forEachTable("CREATE TABLE t%d (id INT PRIMARY KEY, a INT, b INT, c INT" + indexes + ')')
                .toArray(String[]::new));
        capture.with("batchTimeout=2000").start().catchUp();
        capture.stop();
        sql(forEachTable("INSERT INTO t%d (id) VALUES (1)").toArray(String[]::new));
        capture.start();

        assertTargetEqualsSource();
        assertThat(capture.status().reconnects()).isBetween(1L, 5L);
        assertFound(verify(), 0, 0, 0);

        // A new capture checks and takes over the tables that exist.
        capture.stop();
        target.execute("DROP SCHEMA cdc_" + database + " CASCADE");
        capture.with("onExistingRows=replace").start().catchUp();

        sql(Stream.of(Stream.of("BEGIN"), forEachTable("INSERT INTO t%d (id) VALUES (2)"), Stream.of("COMMIT"))
                .flatMap(each -> each)
                .toArray(String[]::new));
        assertThat(awaitError("One transaction of the source"))
                .contains("max_locks_per_transaction")
                .doesNotContain("out of space");
        target.execute("ALTER SYSTEM SET max_locks_per_transaction = 512");
        target.restart();
        assertTargetEqualsSource();

        target.execute("ALTER SYSTEM SET max_locks_per_transaction = 10");
        target.restart();
        capture.catchUp();
        assertThat(cutOver().losses()).isEmpty();
    }

    @Test
    void pagesAndChangesShrinkToTheBinlogCacheOfMySql() throws Exception {
        into(closeLater(new TestTarget(TestTarget.Kind.MYSQL)));
        target.execute("SET GLOBAL max_binlog_cache_size = 131072");
        sql("CREATE TABLE t (id INT PRIMARY KEY, text TEXT)");
        insertRows(0);
        capture.with("batchTimeout=2000").start();
        assertTargetEqualsSource();
        capture.stop();
        insertRows(100);
        capture.start();

        assertTargetEqualsSource();
        assertThat(capture.status().reconnects()).isBetween(1L, 5L);
    }

    private void insertRows(int first) {
        sql(IntStream.range(first, first + 100)
                .mapToObj(id -> "INSERT INTO t VALUES (" + id + ", REPEAT('x', 4000))")
                .toArray(String[]::new));
    }

    private static Stream<String> forEachTable(String statement) {
        return IntStream.range(0, TABLES).mapToObj(statement::formatted);
    }
}
