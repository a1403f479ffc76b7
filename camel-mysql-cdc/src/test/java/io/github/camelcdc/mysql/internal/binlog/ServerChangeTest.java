package io.github.camelcdc.mysql.internal.binlog;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.github.camelcdc.mysql.internal.UnavailableException;
import io.github.camelcdc.mysql.internal.binlog.position.BinlogGoneException;
import io.github.camelcdc.mysql.internal.binlog.position.Position;
import io.github.camelcdc.mysql.internal.source.Sql;
import io.github.camelcdc.mysql.testing.SqlCase;
import io.github.camelcdc.mysql.testing.TestServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What happens to a server as a whole, on a server of this class's own. */
class ServerChangeTest {

    @AutoClose
    private static TestServer server;

    private final boolean mariaDb = server.flavour().equals("mariadb");
    private final String database = server.newDatabase();
    private final Reader reader = new Reader(server);

    @BeforeAll
    static void startServer() {
        TestServer shared = TestServer.shared();
        String plugins = shared.flavour().equals("5.7") // that build does not know where its plugins are
                ? shared.value("SELECT CONCAT(@@basedir, '/lib/plugin')")
                : shared.value("SELECT @@plugin_dir");
        server = TestServer.startWithGtids("--max-allowed-packet=64M", "--plugin-dir=" + plugins);
    }

    @BeforeEach
    void createTable() {
        run("CREATE TABLE t (id INT PRIMARY KEY, v LONGBLOB)");
    }

    @AfterEach
    void stop() {
        reader.close();
    }

    @Test
    void checksumsMayChangeBetweenFiles() throws Exception {
        Position start = reader.binlog.now();
        run(insert(1), "SET GLOBAL binlog_checksum = NONE", insert(2));
        Position unchecked = reader.binlog.now();
        assertEquals(List.of("INSERT t 1", "INSERT t 2"), reader.from(start).rows());
        reader.stream().poll(1200); // long enough for a heartbeat without a checksum
        run(insert(3), "SET GLOBAL binlog_checksum = CRC32", insert(4));

        assertEquals(List.of("INSERT t 3", "INSERT t 4"), reader.rows());
        assertEquals(
                List.of("INSERT t 3", "INSERT t 4"), reader.resuming(unchecked).rows());
    }

    @Test
    void rowOverSixteenMegabytesArrivesWhole() throws Exception {
        reader.fromNow();
        run("INSERT INTO t VALUES (1, REPEAT('x', 17000000))", insert(2));

        List<Entry> entries = reader.entries();
        assertEquals(
                1 + 4 + 4 + 17_000_000, ((Entry.Rows) entries.get(0)).images().remaining());
        assertEquals(List.of("INSERT t 1", "INSERT t 2"), Reader.describe(entries));
    }

    @Test
    void compressedEventsOfMariaDbAreInflated() throws Exception {
        assumeTrue(mariaDb);
        reader.fromNow();
        run("SET GLOBAL log_bin_compress = ON, GLOBAL log_bin_compress_min_len = 10");
        run("INSERT INTO t VALUES (1, REPEAT('x', 999))", "UPDATE t SET v = 'y'", "ALTER TABLE t ADD c INT");
        run("SET GLOBAL log_bin_compress = OFF");

        List<Entry> entries = reader.entries();
        assertEquals(List.of("INSERT t 1", "UPDATE t 1"), Reader.describe(entries));
        assertEquals(
                "ALTER TABLE t ADD c INT",
                ((Entry.Statement) entries.get(2)).statement().sql());
    }

    @Test
    void firstVersionOfRowEventsIsRead() throws Exception {
        assumeTrue(Set.of("5.7", "8.0").contains(server.flavour()));
        reader.fromNow();
        run("SET GLOBAL log_bin_use_v1_row_events = ON");
        run(insert(1), "UPDATE t SET v = 'y'", "DELETE FROM t", "SET GLOBAL log_bin_use_v1_row_events = OFF");

        assertEquals(List.of("INSERT t 1", "UPDATE t 1", "DELETE t 1"), reader.rows());
    }

    @Test
    void streamGoesOnAfterAShutdownAndAfterACrash() throws Exception {
        reader.fromNow();
        server.stop();
        reader.failure(UnavailableException.class);
        server.launch();
        run(insert(1));
        long pid = Long.parseLong(
                Files.readString(Path.of(server.value("SELECT @@pid_file"))).strip());
        ProcessHandle.of(pid).orElseThrow().destroyForcibly();
        server.restart();
        run(insert(2));

        try (Reader next = new Reader(server)) {
            assertEquals(
                    List.of("INSERT t 1", "INSERT t 2"),
                    next.resuming(reader.position()).rows());
        }
    }

    @Test
    void purgedFileIsGoneOnlyIfItHeldSomethingUnseen() throws Exception {
        Position behind = reader.binlog.now();
        run(insert(1));
        Position caughtUp = reader.binlog.now();
        purge();
        run(insert(2));

        assertEquals(List.of("INSERT t 2"), reader.resuming(caughtUp).rows());
        String message = assertThrows(BinlogGoneException.class, () -> reader.resuming(behind))
                .getMessage();
        assertTrue(message.contains("snapshotMode=whenNeeded"), message);
        assertThrows(BinlogGoneException.class, () -> reader.from(behind).transactions());
    }

    @Test
    void commitWhosePrepareIsPurgedIsIncomplete() throws Exception {
        try (Connection connection = server.connect(database)) {
            SqlCase.run(connection, List.of("XA START 'x'", insert(1), "XA END 'x'", "XA PREPARE 'x'"));
            purge();
            reader.fromNow();
            Sql.execute(connection, "XA COMMIT 'x'");
        }
        run(insert(2));

        assertEquals(
                List.of(true, false),
                reader.transactions().stream().map(Reader.Seen::incomplete).toList());
    }

    @Test
    void logThatWasResetAndHasGrownAgainIsNotOurs() throws Exception {
        reset("");
        run(insert(1));
        Position old = reader.binlog.now();
        Thread.sleep(1100); // a file's time has whole seconds
        reset("");
        assertThrows(BinlogGoneException.class, () -> reader.resuming(old));
        run(insert(2), insert(3));

        assertThrows(BinlogGoneException.class, () -> reader.resuming(old));
        reader.from(old).failure(BinlogGoneException.class);
    }

    @Test
    void fileNumbersOutgrowSixDigits() throws Exception {
        assumeFalse(server.flavour().equals("5.7"));
        reset(" TO 999999");
        Position start = reader.binlog.now();
        run(insert(1), "FLUSH BINARY LOGS", insert(2));

        assertEquals(List.of("INSERT t 1", "INSERT t 2"), reader.resuming(start).rows());
        assertEquals("binlog.1000000", reader.position().offset().file());
        run(insert(3));
        assertEquals(List.of("INSERT t 3"), reader.resuming(reader.position()).rows());
    }

    @Test
    void nowDoesNotWaitForAStalledCommitAndItsSetIsExact() throws Exception {
        String prefix = Set.of("5.7", "mariadb").contains(server.flavour()) ? "master" : "source";
        String setting = "SET GLOBAL rpl_semi_sync_" + prefix;
        run(
                mariaDb
                        ? setting + "_wait_point = AFTER_SYNC"
                        : "INSTALL PLUGIN rpl_semi_sync_" + prefix + " SONAME 'semisync_" + prefix + ".so'");
        run(setting + "_timeout = 600000", setting + "_enabled = ON");
        Position before = reader.binlog.now();
        CompletableFuture<Void> commit = CompletableFuture.runAsync(() -> run(insert(1)));
        try {
            while (reader.end().equals(before.offset())) {
                Thread.sleep(10);
            }
            Position stalled = reader.binlog.now();

            assertEquals(List.of("INSERT t 1"), reader.from(before).rows());
            assertEquals((mariaDb ? reader.position() : before).offset(), stalled.offset());
            assertEquals((mariaDb ? reader.position() : before).gtidSet(), stalled.gtidSet());
            assertFalse(commit.isDone());
        } finally {
            run(setting + "_enabled = OFF");
            commit.get();
        }
    }

    private void reset(String suffix) {
        run((Set.of("8.4", "9").contains(server.flavour()) ? "RESET BINARY LOGS AND GTIDS" : "RESET MASTER") + suffix);
    }

    /** A file stays while a closed dump or MariaDB's recovery checkpoint still refers to it. */
    private void purge() throws InterruptedException {
        run("FLUSH BINARY LOGS");
        while (BinlogFiles.list(reader.source).ends().size() > 1) {
            run("PURGE BINARY LOGS TO '" + reader.end().file() + "'");
            Thread.sleep(50);
        }
    }

    private static String insert(int id) {
        return "INSERT INTO t VALUES (" + id + ", NULL)";
    }

    private void run(String... statements) {
        server.executeIn(database, statements);
    }
}
