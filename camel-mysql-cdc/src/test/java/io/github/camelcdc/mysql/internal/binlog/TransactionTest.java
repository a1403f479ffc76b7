package io.github.camelcdc.mysql.internal.binlog;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.github.camelcdc.mysql.internal.binlog.position.Offset;
import io.github.camelcdc.mysql.internal.schema.LoggedStatement;
import io.github.camelcdc.mysql.internal.source.Sql;
import io.github.camelcdc.mysql.testing.SqlCase;
import io.github.camelcdc.mysql.testing.TestServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("every-server")
class TransactionTest {
    private final TestServer server = TestServer.shared();
    private final String flavour = server.flavour();
    private final String database = server.newDatabase();
    private final Reader reader = new Reader(server);

    @BeforeEach
    void start() {
        run(
                "CREATE TABLE t (id INT PRIMARY KEY, v LONGBLOB)",
                "CREATE TABLE plain (id INT PRIMARY KEY) ENGINE = MyISAM",
                "CREATE TABLE unwanted (id INT PRIMARY KEY)");
        reader.fromNow();
    }

    @AfterEach
    void stop() {
        reader.close();
    }

    @Test
    void transactionComesWholeWithItsPlaceAndTime() throws Exception {
        Offset start = reader.position().offset();
        long before = System.currentTimeMillis() - 1000;
        run("BEGIN", insert(1), "UPDATE t SET v = 'x'", "INSERT INTO unwanted VALUES (1)", "DELETE FROM t", "COMMIT");

        List<Reader.Seen> seen = reader.transactions();
        List<Entry> entries = seen.get(0).entries();
        assertEquals(List.of("INSERT t 1", "UPDATE t 1", "DELETE t 1"), Reader.describe(entries));
        assertEquals(start, seen.get(0).start());
        assertEquals(reader.end(), seen.get(0).end().offset());
        assertTrue(entries.get(0).offset().isBefore(entries.get(1).offset()));
        assertTrue(
                reader.position().timestamp() >= before && reader.position().timestamp() <= System.currentTimeMillis());
        assertSame(((Entry.Rows) entries.get(0)).layout(), ((Entry.Rows) entries.get(2)).layout());
        assertNull(reader.stream().poll(0));
    }

    @Test
    void positionReachesTheEndOverMyIsamOtherTablesAndRotations() throws Exception {
        run(
                "INSERT INTO plain VALUES (1)",
                "FLUSH BINARY LOGS",
                "INSERT INTO unwanted VALUES (1)",
                "FLUSH BINARY LOGS");

        assertEquals(List.of("INSERT plain 1"), reader.rows());
        assertEquals(reader.end().file(), reader.position().offset().file());
    }

    @Test
    void rollbacksRemoveExactlyTheUndoneRows() throws Exception {
        run(
                "BEGIN",
                insert(1),
                "INSERT INTO plain VALUES (1)",
                "SAVEPOINT `a``b c`",
                insert(2),
                "SAVEPOINT `Été`",
                insert(3),
                "INSERT INTO plain VALUES (2)",
                "SET sql_mode = 'ANSI_QUOTES'",
                "ROLLBACK TO ete",
                insert(4),
                "ROLLBACK TO \"A`B C\"",
                insert(5),
                "SAVEPOINT again",
                insert(6),
                "SET sql_quote_show_create = 0",
                "SAVEPOINT AGAIN",
                insert(7),
                "ROLLBACK TO again",
                "COMMIT",
                "BEGIN",
                insert(8),
                "INSERT INTO plain VALUES (3)",
                "CREATE TEMPORARY TABLE scratch (id INT)",
                "ROLLBACK",
                "BEGIN",
                "SAVEPOINT first",
                insert(9),
                "INSERT INTO plain VALUES (4)",
                "ROLLBACK TO first",
                insert(10),
                "COMMIT");

        assertInserted(List.of("plain 1", "plain 2", "plain 3", "plain 4", "t 1", "t 10", "t 5", "t 6"));
    }

    @Test
    void nonTransactionalRowsWrittenByTheSameStatementOutliveItsRollback() throws Exception {
        run(
                "CREATE TABLE front (id INT PRIMARY KEY) ENGINE = " + (flavour.equals("mariadb") ? "Aria" : "MyISAM"),
                "CREATE TRIGGER to_t AFTER INSERT ON front FOR EACH ROW INSERT INTO t VALUES (NEW.id, NULL)",
                "CREATE TRIGGER to_plain AFTER INSERT ON t FOR EACH ROW INSERT INTO plain VALUES (NEW.id)",
                "BEGIN",
                insert(1),
                "SAVEPOINT s",
                insert(2),
                "INSERT INTO front VALUES (3)",
                "ROLLBACK TO s",
                "COMMIT",
                "BEGIN",
                insert(4),
                "INSERT INTO front VALUES (5)",
                "ROLLBACK");

        assertInserted(List.of("front 3", "front 5", "plain 1", "plain 2", "plain 3", "plain 4", "plain 5", "t 1"));
    }

    @Test
    void transactionBeyondTheMemoryBudgetKeepsItsOrderAndRollbacks() throws Exception {
        run(
                "BEGIN",
                "INSERT INTO plain VALUES (1)",
                large(1, 3_000_000),
                "SAVEPOINT s",
                large(2, 500_000),
                large(3, 3_000_000),
                "ROLLBACK TO s",
                large(4, 3_000_000),
                insert(5),
                "COMMIT");

        assertEquals(List.of("INSERT plain 1", "INSERT t 1", "INSERT t 4", "INSERT t 5"), reader.rows());
    }

    @Test
    void createAsSelectGivesTheStatementAndThenTheRows() throws Exception {
        run("CREATE TABLE copy AS SELECT 1 AS id");

        List<Entry> entries = reader.entries();
        assertTrue(((Entry.Statement) entries.get(0)).statement().sql().startsWith("CREATE TABLE"));
        assertEquals(List.of("INSERT copy 1"), Reader.describe(entries));
    }

    @Test
    void statementIsDecodedInItsClientsCharsetAndCarriesItsSettings() throws Exception {
        // The driver goes on sending UTF-8, so the server reads the two bytes of this letter as two of latin1's.
        run(
                "SET NAMES latin1, sql_mode = 'ANSI_QUOTES', collation_server = 'ascii_bin'",
                "CREATE TABLE \"é\" (id INT)",
                "CREATE TABLE \"é2\" AS SELECT 1 AS id",
                "DROP TABLE \"é\"");

        List<LoggedStatement> statements = statements();
        assertEquals(3, statements.size());
        statements.forEach(each -> assertTrue(each.sql().matches("(?s).*[\"`]Ã©2?[\"`].*"), each.sql()));
        assertEquals(database, statements.get(0).database());
        assertEquals(4, statements.get(0).sqlMode());
        assertEquals(65, statements.get(0).serverCollation());
    }

    @Test
    void timestampDefaultsOfTheSessionAreCarried() throws Exception {
        run(
                "SET explicit_defaults_for_timestamp = 0",
                "CREATE TABLE old (at TIMESTAMP)",
                "SET explicit_defaults_for_timestamp = 1",
                "CREATE TABLE new (at TIMESTAMP)");

        assertEquals(
                List.of(false, true),
                statements().stream()
                        .map(LoggedStatement::explicitTimestampDefaults)
                        .toList());
    }

    @Test
    void statementFormatComesAsStatementsAndSurvivesARollbackThatCouldNotUndoIt() throws Exception {
        Path file = Path.of(server.value("SELECT @@secure_file_priv"), database + ".txt");
        Files.writeString(file, "7\n");
        run(
                "SET binlog_format = 'STATEMENT', @id = 3",
                "LOAD DATA INFILE '" + file + "' INTO TABLE plain",
                "BEGIN",
                "INSERT INTO t VALUES (@id, RAND())",
                "INSERT INTO plain VALUES (1)",
                "ROLLBACK");

        List<String> texts = statements().stream().map(LoggedStatement::sql).toList();
        assertTrue(texts.get(0).startsWith("LOAD DATA"), texts.get(0));
        assertTrue(texts.contains("INSERT INTO plain VALUES (1)"), texts.toString());
    }

    @Test
    void partialImageIsMarked() throws Exception {
        run(insert(1), "SET binlog_row_image = 'MINIMAL'", "UPDATE t SET v = 'x'");

        assertEquals(
                List.of(true, false),
                reader.entries().stream()
                        .map(each -> ((Entry.Rows) each).fullImage())
                        .toList());
    }

    @Test
    void rowsNameTheirPartitionsWhereTheServerLogsThem() throws Exception {
        run(
                "CREATE TABLE parts (id INT PRIMARY KEY) PARTITION BY HASH (id) PARTITIONS 4",
                "INSERT INTO parts VALUES (1)",
                "UPDATE parts SET id = 3");

        List<Entry> entries = reader.entries();
        Entry.Rows insert = (Entry.Rows) entries.get(1);
        Entry.Rows update = (Entry.Rows) entries.get(2);
        assertEquals(
                reader.source.server().dialect().logsPartitionOfRows() ? List.of(1, -1, 3, 1) : List.of(-1, -1, -1, -1),
                List.of(insert.partition(), insert.sourcePartition(), update.partition(), update.sourcePartition()));
    }

    @Test
    void partialJsonUpdateHasItsOwnKind() throws Exception {
        assumeMySql8();
        run(
                "CREATE TABLE docs (id INT PRIMARY KEY, doc JSON)",
                "INSERT INTO docs VALUES (1, JSON_OBJECT('a', 1, 'b', REPEAT('x', 200)))",
                "SET binlog_row_value_options = 'PARTIAL_JSON'",
                "UPDATE docs SET doc = JSON_SET(doc, '$.a', 2)");

        assertEquals(List.of("INSERT docs 1", "PARTIAL_UPDATE docs 1"), reader.rows());
    }

    @Test
    void compressedTransactionsAreUnpackedWhateverTheirSize() throws Exception {
        assumeMySql8();
        run("SET binlog_transaction_compression = ON", large(1, 5000));
        try (Connection connection = server.connect(database)) {
            Sql.execute(connection, "SET binlog_transaction_compression = ON");
            Sql.execute(connection, "BEGIN");
            byte[] noise = new byte[700_000];
            for (int id = 2; id <= 5; id++) {
                new Random(id).nextBytes(noise);
                Sql.execute(
                        connection,
                        "INSERT INTO t VALUES (" + id + ", x'" + HexFormat.of().formatHex(noise) + "')");
            }
            Sql.execute(connection, "COMMIT");
        }

        List<Entry> entries = reader.entries();
        assertEquals(
                IntStream.rangeClosed(1, 5).mapToObj(id -> "INSERT t " + id).toList(), Reader.describe(entries));
        assertEquals(entries.get(1).offset(), entries.get(4).offset());
    }

    @Test
    void twoPhaseAlterComesOnceAndOnlyIfItSucceeded() throws Exception {
        assumeTrue(flavour.equals("mariadb"));
        run("INSERT INTO t VALUES (1, 'x'), (2, 'x')", "SET binlog_alter_two_phase = 1", "ALTER TABLE t ADD c INT");
        assertThrows(
                IllegalStateException.class,
                () -> run("SET binlog_alter_two_phase = 1", "ALTER TABLE t ADD UNIQUE (v(1))"));

        assertEquals(
                List.of("ALTER TABLE t ADD c INT"),
                statements().stream().map(LoggedStatement::sql).toList());
    }

    @Test
    void everyTransactionCaseIsReadToItsEnd() throws Exception {
        for (SqlCase each : SqlCase.all("txn-", server)) {
            try (Connection connection = server.connect(server.newDatabase())) {
                SqlCase.run(connection, each.before());
                reader.transactions();
                SqlCase.run(connection, each.after());
            }
            assertFalse(reader.rows().isEmpty(), each.name());
        }
    }

    private void assumeMySql8() {
        assumeFalse(flavour.equals("5.7") || flavour.equals("mariadb"));
    }

    private void assertInserted(List<String> expected) throws InterruptedException {
        assertEquals(
                expected,
                reader.rows().stream()
                        .map(row -> row.replace("INSERT ", ""))
                        .sorted()
                        .toList());
    }

    private List<LoggedStatement> statements() throws InterruptedException {
        return reader.entries().stream()
                .filter(Entry.Statement.class::isInstance)
                .map(entry -> ((Entry.Statement) entry).statement())
                .toList();
    }

    private static String insert(int id) {
        return large(id, 0);
    }

    private static String large(int id, int bytes) {
        return "INSERT INTO t VALUES (" + id + ", REPEAT('x', " + bytes + "))";
    }

    private void run(String... statements) {
        server.executeIn(database, statements);
    }
}
