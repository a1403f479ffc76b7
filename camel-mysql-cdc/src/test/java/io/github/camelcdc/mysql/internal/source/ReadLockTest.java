package io.github.camelcdc.mysql.internal.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.github.camelcdc.mysql.internal.UnavailableException;
import io.github.camelcdc.mysql.internal.table.TableId;
import io.github.camelcdc.mysql.testing.TestServer;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ReadLockTest {
    private static final Duration AMPLE = Duration.ofSeconds(30);

    private final TestServer server = TestServer.shared();
    private final String db = server.newDatabase();
    private final List<TableId> tables = List.of(new TableId(db, "a"), new TableId(db, "b"));
    private final Source source =
            Accounts.connect(server, Accounts.create(server, "SELECT, LOCK TABLES ON " + db + ".*"));

    @BeforeEach
    void createTables() {
        server.executeIn(db, "CREATE TABLE a (id INT)", "CREATE TABLE b (id INT)");
    }

    @AfterEach
    void closeSource() {
        source.close();
    }

    @Test
    void writersWaitUntilTheLockIsClosed() throws Exception {
        CompletableFuture<Void> writer;
        try (ReadLock lock = ReadLock.acquire(source, tables, AMPLE)) {
            writer = CompletableFuture.runAsync(() -> server.executeIn(db, "INSERT INTO b VALUES (1)"));
            await().until(() -> waiting() == 1);
            long rows = Sql.one(lock.connection(), "SELECT COUNT(*) FROM " + db + ".b", row -> row.getLong(1));
            assertThat(rows).isZero();
        }
        writer.get(30, TimeUnit.SECONDS);
    }

    @Test
    void timeoutLeavesNoRequestForWritersToQueueBehind() throws SQLException {
        try (Connection writer = server.connect(db)) {
            writer.setAutoCommit(false);
            Sql.execute(writer, "INSERT INTO b VALUES (1)");

            assertThatThrownBy(() -> ReadLock.acquire(source, tables, Duration.ofMillis(200)))
                    .isInstanceOf(LockTimeoutException.class)
                    .hasMessageContainingAll("lockTimeout (200 ms)", db + ".b");

            server.executeIn(db, "SET lock_wait_timeout = 1", "INSERT INTO a VALUES (2)", "INSERT INTO b VALUES (2)");
        }
    }

    @Test
    void lockOutlivesItsTimeout() throws SQLException {
        try (ReadLock lock = ReadLock.acquire(source, tables, AMPLE)) {
            assertThat(lock.connection().getNetworkTimeout()).isZero();
        }
    }

    @Test
    void closeNoticesThatTheLockWasLost() throws SQLException {
        try (ReadLock lock = ReadLock.acquire(source, tables, AMPLE)) {
            long id = Sql.one(lock.connection(), "SELECT CONNECTION_ID()", row -> row.getLong(1));
            server.execute("KILL " + id);
            assertThatThrownBy(lock::close).isInstanceOf(UnavailableException.class);
        }
    }

    @Test
    void closeCutsAStreamingReadThatIsStillOpen() throws SQLException {
        server.executeIn(db, "INSERT INTO a VALUES (1), (2)");
        try (ReadLock lock = ReadLock.acquire(source, tables, AMPLE)) {
            Statement stream = lock.connection().createStatement();
            stream.setFetchSize(Integer.MIN_VALUE);
            assertThat(stream.executeQuery("SELECT * FROM " + db + ".a").next()).isTrue();
        }
        server.executeIn(db, "SET lock_wait_timeout = 30", "INSERT INTO a VALUES (3)");
    }

    private int waiting() {
        return Integer.parseInt(server.value(
                "SELECT COUNT(*) FROM information_schema.PROCESSLIST WHERE STATE LIKE 'Waiting for%' AND DB = '" + db
                        + "'"));
    }
}
