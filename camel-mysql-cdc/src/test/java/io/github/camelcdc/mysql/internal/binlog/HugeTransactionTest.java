package io.github.camelcdc.mysql.internal.binlog;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.camelcdc.mysql.internal.binlog.position.Offset;
import io.github.camelcdc.mysql.internal.binlog.position.Position;
import io.github.camelcdc.mysql.testing.TestServer;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** Needs 10 GB of disk, so it runs only with {@code -Dhuge=true}. A heap of 128 MB is enough. */
@EnabledIfSystemProperty(named = "huge", matches = "true")
class HugeTransactionTest {
    private static final int ROWS = 4400;

    @Test
    @Timeout(900)
    void transactionOverFourGigabytesIsReadAndCanBeResumedFrom() throws Exception {
        try (TestServer server = TestServer.startWithGtids();
                Reader reader = new Reader(server)) {
            String database = server.newDatabase();
            if (server.flavour().equals("mariadb")) {
                server.execute("INSTALL SONAME 'ha_blackhole'");
            }
            server.executeIn(
                    database,
                    "CREATE TABLE numbers (id INT PRIMARY KEY)",
                    "INSERT INTO numbers VALUES "
                            + IntStream.range(0, ROWS)
                                    .mapToObj(id -> "(" + id + ")")
                                    .collect(Collectors.joining(",")),
                    "CREATE TABLE t (id INT, v LONGBLOB) ENGINE = BLACKHOLE");
            Position start = reader.binlog.now();
            server.executeIn(
                    database,
                    "INSERT INTO t SELECT id, REPEAT('x', 1000000) FROM numbers",
                    "INSERT INTO t VALUES (-1, '')");

            Transaction huge = reader.from(start).stream().poll(600_000);
            Offset last = huge.start();
            for (int row = 0; row < ROWS; row++) {
                Offset offset = huge.next().offset();
                assertTrue(last.isBefore(offset));
                last = offset;
            }
            assertNull(huge.next());
            assertTrue(last.offset() > 1L << 32);
            assertEquals(List.of("INSERT t -1"), reader.resuming(huge.end()).rows());
        }
    }
}
