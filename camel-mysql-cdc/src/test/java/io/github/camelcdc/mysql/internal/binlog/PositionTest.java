package io.github.camelcdc.mysql.internal.binlog;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.binlog.position.Offset;
import io.github.camelcdc.mysql.internal.binlog.position.Position;
import io.github.camelcdc.mysql.internal.source.Sql;
import io.github.camelcdc.mysql.testing.TestServer;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class PositionTest {
    private final TestServer server = TestServer.sharedWithGtids();
    private final boolean mariaDb = server.flavour().equals("mariadb");
    private final String database = server.newDatabase();
    private final Reader reader = new Reader(server);

    @BeforeEach
    void createTable() {
        server.executeIn(database, "CREATE TABLE t (id INT PRIMARY KEY AUTO_INCREMENT)");
    }

    @AfterEach
    void stop() {
        reader.close();
    }

    @Test
    void nowOnAnIdleServerIsTheEndWithTheServersOwnSet() {
        Position now = reader.binlog.now();

        assertEquals(reader.end(), now.offset());
        assertEquals(executed(), now.gtidSet());
        assertEquals(now, Position.fromFields(now.toFields()));
    }

    @Test
    void nowUnderLoadHasTheSetOfItsOffset() throws Exception {
        Position start = reader.binlog.now();
        AtomicBoolean writing = new AtomicBoolean(true);
        List<Position> taken = new ArrayList<>();
        ExecutorService threads = Executors.newFixedThreadPool(3);
        List<Future<Object>> writers = Stream.generate(() -> threads.submit(() -> {
                    try (Connection connection = server.connect(database)) {
                        while (writing.get()) {
                            Sql.execute(connection, "INSERT INTO t VALUES ()");
                        }
                    }
                    return null;
                }))
                .limit(3)
                .toList();
        try {
            for (int i = 0; i < 15; i++) {
                taken.add(reader.binlog.now());
            }
        } finally {
            writing.set(false);
            threads.shutdown();
        }
        for (Future<Object> writer : writers) {
            writer.get();
        }

        Map<Offset, Position> streamed = new HashMap<>(Map.of(start.offset(), start));
        reader.from(start)
                .transactions()
                .forEach(each -> streamed.put(each.end().offset(), each.end()));
        taken.forEach(now -> assertEquals(streamed.get(now.offset()).gtidSet(), now.gtidSet()));
        assertEquals(executed(), reader.position().gtidSet());
    }

    @Test
    void offsetIsRoundedDownToItsTransaction() throws Exception {
        reader.fromNow();
        server.executeIn(database, "INSERT INTO t VALUES (1)", "INSERT INTO t VALUES (2)");
        List<Reader.Seen> seen = reader.transactions();
        reader.stream().close();

        Position parsed =
                reader.binlog.parse(seen.get(1).entries().get(0).offset().toString());
        assertEquals(seen.get(1).start(), parsed.offset());
        assertEquals(seen.get(0).end().gtidSet(), parsed.gtidSet());
        assertEquals(reader.end(), reader.binlog.parse(reader.end().toString()).offset());
        assertEquals(List.of("INSERT t 2"), reader.from(parsed).rows());
    }

    @Test
    void topOfAFileHasTheSetOfTheFilesBefore() throws Exception {
        server.execute("FLUSH BINARY LOGS");
        String before = executed();
        server.executeIn(database, "INSERT INTO t VALUES (1)");

        Position parsed = reader.binlog.parse(reader.end().file() + ":4");
        assertEquals(before, parsed.gtidSet());
        assertEquals(List.of("INSERT t 1"), reader.from(parsed).rows());
    }

    @Test
    void gtidSetStartsAfterItsTransactions() throws Exception {
        server.executeIn(database, "INSERT INTO t VALUES (1)");
        String set = executed();
        Offset boundary = reader.end();
        server.executeIn(database, "INSERT INTO t VALUES (2)");

        Position parsed = reader.binlog.parse(set);
        assertEquals(boundary, parsed.offset());
        assertEquals(List.of("INSERT t 2"), reader.from(parsed).rows());
        reader.stream().close();
        assertEquals(reader.end(), reader.binlog.parse(executed()).offset());
    }

    @Test
    void startPositionsThatTheServerDoesNotHaveAreRefused() {
        for (String text : List.of(
                "yesterday",
                "binlog.999999:4",
                reader.end().file() + ":999999999",
                "3e11fa47-71ca-11e1-9e33-c80aa9429562:1-5",
                "7-7-7")) {
            CaptureException fault = assertThrows(CaptureException.class, () -> reader.binlog.parse(text));
            assertTrue(fault.getMessage().startsWith("startPosition"), fault.getMessage());
        }
    }

    @Test
    void taggedGtidsAreReadAndSent() throws Exception {
        assumeTrue(Set.of("8.4", "9").contains(server.flavour()));
        String uuid = server.value("SELECT @@server_uuid");
        reader.fromNow();
        server.executeIn(
                database,
                "SET gtid_next = '" + uuid + ":my_tag:123456789012'",
                "INSERT INTO t VALUES (1)",
                "SET gtid_next = AUTOMATIC",
                "FLUSH BINARY LOGS");

        Reader.Seen seen = reader.transactions().get(0);
        assertEquals(uuid + ":my_tag:123456789012", seen.gtid());
        assertTrue(Math.abs(seen.end().timestamp() - System.currentTimeMillis()) < 600_000);
        assertEquals(executed(), reader.position().gtidSet());
        reader.stream().close();
        assertEquals(reader.end(), reader.binlog.now().offset());
    }

    private String executed() {
        return server.value(mariaDb ? "SELECT @@gtid_binlog_pos" : "SELECT @@global.gtid_executed")
                .replace("\n", "");
    }
}
