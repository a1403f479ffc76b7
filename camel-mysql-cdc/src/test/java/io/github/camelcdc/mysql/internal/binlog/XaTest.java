package io.github.camelcdc.mysql.internal.binlog;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.camelcdc.mysql.internal.source.Sql;
import io.github.camelcdc.mysql.testing.TestServer;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("every-server")
class XaTest {
    private final TestServer server = TestServer.sharedWithGtids();
    private final String database = server.newDatabase();
    private final Reader reader = new Reader(server);
    private final Map<Integer, Connection> open = new HashMap<>();

    @BeforeEach
    void createTable() {
        server.executeIn(database, "CREATE TABLE t (id INT PRIMARY KEY, v LONGBLOB)");
    }

    @AfterEach
    void stop() throws SQLException {
        reader.close();
        for (int name : List.copyOf(open.keySet())) {
            finish(name, "ROLLBACK");
        }
    }

    @Test
    void rowsComeAtTheCommitAndNeverAfterARollback() throws Exception {
        reader.fromNow();
        prepare(1, 1, 0);
        prepare(2, 2, 0);
        server.executeIn(database, "INSERT INTO t VALUES (3, NULL)");
        assertEquals(List.of("INSERT t 3"), reader.rows());
        assertEquals(2, reader.position().prepared().size());

        finish(2, "ROLLBACK");
        finish(1, "COMMIT");
        Reader.Seen commit = reader.transactions().get(0);
        assertEquals(List.of("INSERT t 1"), Reader.describe(commit.entries()));
        assertTrue(commit.xa());
        assertTrue(commit.start().isBefore(commit.entries().get(0).offset()));
        assertEquals(Map.of(), reader.position().prepared());
    }

    @Test
    void onePhaseCommitIsDelivered() throws Exception {
        reader.fromNow();
        server.executeIn(
                database, "XA START 'x'", "INSERT INTO t VALUES (1, NULL)", "XA END 'x'", "XA COMMIT 'x' ONE PHASE");

        assertEquals(List.of("INSERT t 1"), reader.rows());
    }

    @Test
    void storedPositionLeadsBackToThePrepare() throws Exception {
        reader.fromNow();
        prepare(1, 1, 0);
        reader.transactions();
        finish(1, "COMMIT");
        server.executeIn(database, "INSERT INTO t VALUES (2, NULL)");

        assertEquals(
                List.of("INSERT t 1", "INSERT t 2"),
                reader.resuming(reader.position()).rows());
    }

    @Test
    void prepareFromBeforeTheStartIsFoundInAnEarlierFileDespiteAReusedXid() throws Exception {
        prepare(1, 1, 0);
        finish(1, "COMMIT");
        prepare(1, 2, 0);
        server.execute("FLUSH BINARY LOGS", "FLUSH BINARY LOGS");
        reader.fromNow();
        finish(1, "COMMIT");
        prepare(1, 3, 0);
        finish(1, "COMMIT");

        assertEquals(List.of("INSERT t 2", "INSERT t 3"), reader.rows());
    }

    @Test
    void openTransactionsBeyondTheBudgetAreReadAgain() throws Exception {
        reader.fromNow();
        for (int i = 1; i <= 6; i++) {
            prepare(i, i, 3_000_000);
        }
        for (int i = 1; i <= 6; i++) {
            finish(i, "COMMIT");
        }

        assertEquals(
                IntStream.rangeClosed(1, 6).mapToObj(id -> "INSERT t " + id).toList(), reader.rows());
    }

    private void prepare(int name, int id, int bytes) throws SQLException {
        Connection connection = server.connect(database);
        Sql.execute(connection, "XA START " + xid(name));
        Sql.execute(connection, "INSERT INTO t VALUES (" + id + ", REPEAT('x', " + bytes + "))");
        Sql.execute(connection, "XA END " + xid(name));
        Sql.execute(connection, "XA PREPARE " + xid(name));
        open.put(name, connection);
    }

    private void finish(int name, String verb) throws SQLException {
        try (Connection connection = open.remove(name)) {
            Sql.execute(connection, "XA " + verb + " " + xid(name));
        }
    }

    private String xid(int name) {
        return "'" + database + "', x'ff00a" + name + "', 77";
    }
}
