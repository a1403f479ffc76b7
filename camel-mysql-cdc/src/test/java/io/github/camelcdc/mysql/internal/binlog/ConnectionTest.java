package io.github.camelcdc.mysql.internal.binlog;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertThrowsExactly;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.UnavailableException;
import io.github.camelcdc.mysql.internal.binlog.position.Position;
import io.github.camelcdc.mysql.internal.source.Privileges;
import io.github.camelcdc.mysql.internal.source.SourceSettings;
import io.github.camelcdc.mysql.model.SslMode;
import io.github.camelcdc.mysql.testing.Proxy;
import io.github.camelcdc.mysql.testing.TestServer;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ConnectionTest {
    private final TestServer server = TestServer.shared();
    private final String database = server.newDatabase();

    @BeforeEach
    void createTable() {
        server.executeIn(database, "CREATE TABLE t (id INT PRIMARY KEY, v LONGBLOB)");
    }

    @Test
    void cutAnywhereInATransactionShowsNoneOfIt() throws Exception {
        try (Proxy proxy = new Proxy(server.port());
                Reader reader = new Reader(Reader.through(proxy))) {
            Position start = reader.binlog.now();
            server.executeIn(
                    database,
                    "BEGIN",
                    "INSERT INTO t VALUES (1, '')",
                    "INSERT INTO t VALUES (2, REPEAT('x', 90000))",
                    "COMMIT");
            for (int bytes : new int[] {2_000, 50_000, 90_000}) {
                try (Reader cut = new Reader(Reader.through(proxy))) {
                    proxy.cutAfter(bytes);
                    assertThrows(
                            UnavailableException.class,
                            () -> cut.from(start).stream().poll(60_000));
                }
            }

            try (Reader next = new Reader(server)) {
                assertEquals(
                        List.of("INSERT t 1", "INSERT t 2"), next.from(start).rows());
            }
        }
    }

    @Test
    void silentConnectionIsGivenUpWhileAnIdleOneLives() throws Exception {
        try (Proxy proxy = new Proxy(server.port());
                Reader idle = new Reader(server).fromNow();
                Reader frozen = new Reader(Reader.through(proxy)).fromNow()) {
            proxy.freeze();
            assertTrue(frozen.failure(UnavailableException.class).getMessage().contains("heartbeats"));
            proxy.thaw();

            server.executeIn(database, "INSERT INTO t VALUES (1, '')");
            assertEquals(List.of("INSERT t 1"), idle.rows());
        }
    }

    @Test
    void closeEndsAWaitingPollAndTheServersThread() throws Exception {
        try (Reader reader = new Reader(server).fromNow()) {
            CompletableFuture<Void> closing = CompletableFuture.runAsync(
                    reader.stream()::close, CompletableFuture.delayedExecutor(100, TimeUnit.MILLISECONDS));
            reader.failure(UnavailableException.class);
            closing.get();
        }

        String dumps = "SELECT COUNT(*) FROM information_schema.processlist WHERE command LIKE 'Binlog Dump%'";
        for (int tries = 0; !server.value(dumps).equals("0"); tries++) {
            assertTrue(tries < 100, "the dump thread stays");
            Thread.sleep(100);
        }
    }

    @Test
    void readerWithTheSameIdIsNamed() throws Exception {
        SourceSettings settings = server.settings();
        try (Reader first = new Reader(settings).fromNow();
                Reader second = new Reader(settings)) {
            server.executeIn(database, "INSERT INTO t VALUES (1, '')");
            first.rows();
            second.fromNow();

            String message = first.failure(CaptureException.class).getMessage();
            assertTrue(message.contains("serverId " + settings.replicaId()), message);
        }
    }

    @Test
    void binlogConnectionThatReachesAnotherServerIsRefused() {
        try (Proxy proxy = new Proxy(server.port());
                Reader reader = new Reader(Reader.through(proxy))) {
            Position now = reader.binlog.now();
            proxy.retarget(TestServer.sharedWithGtids().port());

            String message = assertThrows(UnavailableException.class, () -> reader.from(now))
                    .getMessage();
            assertTrue(message.contains("one server at a time"), message);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"REPLICATION SLAVE", "REPLICATION CLIENT"})
    void missingGrantIsSpelledOut(String missing) {
        String user = "'" + database + "'@'%'";
        String granted = missing.endsWith("SLAVE") ? "REPLICATION CLIENT" : "REPLICATION SLAVE";
        server.execute("CREATE USER " + user, "GRANT SELECT, " + granted + " ON *.* TO " + user);
        try (Reader root = new Reader(server);
                Reader reader = new Reader(Reader.settings(server.port(), database, "", SslMode.DISABLED, null))) {
            Position now = root.binlog.now();

            for (Runnable call : List.<Runnable>of(
                    reader.binlog::now, () -> reader.binlog.resume(now), () -> reader.binlog.parse(now.toString()))) {
                String message = assertThrows(CaptureException.class, call::run).getMessage();
                assertTrue(message.contains(Privileges.grant(reader.source, missing, "*.*")), message);
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"mysql_native_password", "caching_sha2_password", "sha256_password"})
    void nonAsciiCredentialsLogIn(String plugin) {
        String flavour = server.flavour();
        assumeTrue(
                plugin.contains("native")
                        ? Set.of("5.7", "8.0", "mariadb").contains(flavour)
                        : Set.of("8.0", "8.4", "9").contains(flavour));
        String name = database + "ü";
        String password = "pässwörd-密码-longer-than-a-scramble";
        server.execute(
                "CREATE USER '" + name + "' IDENTIFIED " + (flavour.equals("mariadb") ? "" : "WITH " + plugin) + " BY '"
                        + password + "'",
                "GRANT REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO '" + name + "'");

        try (Reader reader = new Reader(Reader.settings(server.port(), name, password, SslMode.DISABLED, null))) {
            Position now = reader.binlog.now();
            server.execute("FLUSH PRIVILEGES"); // empties the server's cache, so that the full exchange is needed
            reader.from(now);
        }
    }

    @Test
    void lookAheadGivesOnlyStatementsAndLeavesTheMainStreamConnected() throws Exception {
        try (Reader reader = new Reader(server).fromNow()) {
            BinlogStream ahead = reader.binlog.lookAhead(reader.position());
            assertNull(ahead.poll(100));
            server.executeIn(database, "INSERT INTO t VALUES (1, '')", "ALTER TABLE t ADD c INT");
            Entry first = null;
            while (first == null) {
                first = ahead.poll(60_000).next();
            }
            assertEquals(
                    "ALTER TABLE t ADD c INT",
                    ((Entry.Statement) first).statement().sql());
            assertEquals(List.of("INSERT t 1"), reader.rows());

            reader.binlog.close();
            assertThrows(UnavailableException.class, () -> ahead.poll(0));
            assertThrows(UnavailableException.class, () -> reader.stream().poll(0));
        }
    }

    @ParameterizedTest
    @CsvSource({
        "2003, true",
        "9001, true",
        "1047, true",
        "1053, true",
        "1040, true",
        "1105, true",
        "1130, false",
        "1045, false"
    })
    void errorInPlaceOfAGreetingMayPassUnlessItNeedsAnOperator(int code, boolean passing) {
        Class<? extends CaptureException> expected = passing ? UnavailableException.class : CaptureException.class;
        try (Proxy proxy = new Proxy(server.port());
                Reader reader = new Reader(Reader.through(proxy))) {
            Position now = reader.binlog.now();
            for (String state : List.of("", "#HY000")) {
                proxy.refuse(code, state + "No server is left");
                for (Executable connect : List.<Executable>of(
                        () -> reader.binlog.lookAhead(now), () -> new Reader(Reader.through(proxy)))) {
                    String message = assertThrowsExactly(expected, connect).getMessage();
                    assertTrue(message.contains("No server is left"), message);
                }
            }
        }
    }
}
