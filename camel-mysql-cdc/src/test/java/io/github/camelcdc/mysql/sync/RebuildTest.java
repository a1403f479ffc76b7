package io.github.camelcdc.mysql.sync;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.github.camelcdc.mysql.internal.PausePoints;
import io.github.camelcdc.mysql.internal.source.Sql;
import io.github.camelcdc.mysql.model.CaptureStatus;
import io.github.camelcdc.mysql.model.ChangeEvent;
import io.github.camelcdc.mysql.model.Verification;
import io.github.camelcdc.mysql.testing.Gate;
import io.github.camelcdc.mysql.testing.SteadyWriter;
import io.github.camelcdc.mysql.testing.TestCapture;
import io.github.camelcdc.mysql.testing.TestTarget;
import io.github.camelcdc.mysql.testing.VerifyTestBase;
import java.sql.Connection;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Rebuilds of a table {@code leaf}, which cascades reach through a table that is not captured. */
class RebuildTest extends VerifyTestBase {

    private static final int ROWS = 1000;

    /** One key for each way of finding the rows that only the target has. */
    enum Keys {
        INTEGER("id INT PRIMARY KEY, code INT UNIQUE"),
        TEXT("id VARCHAR(9) PRIMARY KEY, code INT UNIQUE"),
        NONE("id INT, code INT");

        final String columns;

        Keys(String columns) {
            this.columns = columns;
        }
    }

    private final AtomicBoolean holding = new AtomicBoolean();
    private Gate gate;

    static Stream<Object[]> targetsAndKeys() {
        return Stream.of(TestTarget.Kind.MYSQL, TestTarget.Kind.POSTGRESQL)
                .flatMap(kind -> Stream.of(Keys.values()).map(keys -> new Object[] {kind, keys}));
    }

    @ParameterizedTest
    @MethodSource("targetsAndKeys")
    void changesFlowDuringAPassAndCausesAreGatheredAndOnlyDifferencesAreWritten(TestTarget.Kind kind, Keys keys)
            throws Exception {
        createTables(kind, keys.columns);
        capture.start().catchUp();
        long before = writeCounter();
        holdAPassFor("DELETE FROM root WHERE id = 1");

        sql("INSERT INTO leaf VALUES (9999, 9999, 50, 0)");
        TestCapture.await(() -> leafs("code = 9999") == 1);
        for (int root = 2; root < 10; root++) {
            sql("DELETE FROM root WHERE id = " + root);
        }
        CaptureStatus status = capture.status();
        assertThat(status.caughtUp()).isFalse();
        assertThat(status.needsRepair()).containsExactly(database + ".leaf");
        assertThat(status.behind().get(0).cause()).contains("middle, which is not captured");
        assertThat(status.lagMillis()).isPositive();
        assertThat(target.tables(database)).containsExactlyInAnyOrder("leaf", "root");

        gate.open();
        assertLeafEndsEqual();
        assertThat(capture.status().behind()).isEmpty();
        assertThat(capture.events("READ").size())
                .as("the copy and at most three passes")
                .isLessThan(4 * ROWS + 100);
        assertThat(rowsWrittenSince(before)).isLessThan(ROWS / 2);
    }

    @ParameterizedTest
    @MethodSource("targetsAndKeys")
    @Tag("matrix")
    void tableEndsEqualAfterAStopInAPassAndUnderWrites(TestTarget.Kind kind, Keys keys) throws Exception {
        createTables(kind, keys.columns);
        capture.start().catchUp();
        damage("UPDATE $.leaf SET v = 9 WHERE code % 7 = 0", "DELETE FROM $.leaf WHERE code % 11 = 0");
        try (SteadyWriter unused = new SteadyWriter(
                server, database, 30, count -> "UPDATE leaf SET v = v + 1 WHERE code = " + count * 11 % ROWS)) {
            holdAPassFor("DELETE FROM root WHERE id < 20");
            stopWhileHeld(gate);
            capture.start();
            capture.awaitStatus(status -> status.needsRepair().isEmpty());
        }
        assertLeafEndsEqual();
    }

    @ParameterizedTest
    @CsvSource({"POSTGRESQL,code", "MYSQL,(code + 1)"})
    void newRowTakesAUniqueValueFromAStaleRow(TestTarget.Kind kind, String unique) throws Exception {
        assumeTrue(unique.equals("code") || !server.value("SELECT VERSION()").matches("5.*|.*MariaDB.*"));
        createTables(kind, "id INT PRIMARY KEY, code INT, UNIQUE (" + unique + ")");
        capture.start().catchUp();
        holdAPassFor("DELETE FROM root WHERE id = 99");

        sql("INSERT INTO leaf VALUES (5000, 999, 50, 0)", "INSERT INTO leaf VALUES (5001, 5001, 50, 0)");
        TestCapture.await(() -> leafs("id = 5001") == 1);
        assertThat(leafs("id = 5000")).isEqualTo(unique.equals("code") ? 1 : 0);
        gate.open();
        assertLeafEndsEqual();
    }

    @ParameterizedTest
    @CsvSource({"POSTGRESQL,INTEGER", "MYSQL,TEXT"})
    void passGoesOnAfterDdlThatKeepsTheKey(TestTarget.Kind kind, Keys keys) throws Exception {
        createTables(kind, keys.columns);
        AtomicInteger reads = new AtomicInteger();
        capture.start(route -> route.from(capture.uri())
                .process(exchange -> {
                    for (ChangeEvent event : TestCapture.eventsOf(exchange.getIn())) {
                        if (holding.get()
                                && event.operation().equals("READ")
                                && reads.incrementAndGet() % 300 == 0
                                && reads.get() < 3 * ROWS) {
                            sql("ALTER TABLE leaf ADD c" + reads.get() + " INT FIRST");
                        }
                    }
                })
                .to(TestCapture.APPLY));
        capture.catchUp();
        holding.set(true);
        sql("DELETE FROM root WHERE id = 1");

        TestCapture.await(() -> reads.get() >= ROWS - 10);
        assertLeafEndsEqual();
        assertThat(reads.get()).isEqualTo(ROWS - 10);
    }

    @ParameterizedTest
    @CsvSource({"POSTGRESQL,INT", "MYSQL,VARCHAR(9)"})
    @Tag("matrix")
    void rebuildEndsWhileCascadesKeepChangingKeys(TestTarget.Kind kind, String type) throws Exception {
        createTables(kind, "id " + type + ", code INT, PRIMARY KEY (code, id)");
        sql(
                "CREATE TABLE codes (id INT PRIMARY KEY)",
                "INSERT INTO codes SELECT code FROM leaf",
                "ALTER TABLE leaf ADD FOREIGN KEY (code) REFERENCES codes (id) ON UPDATE CASCADE");
        AtomicInteger moves = new AtomicInteger();
        capture.start(route -> route.from(capture.uri())
                .process(exchange -> {
                    ChangeEvent first = TestCapture.eventsOf(exchange.getIn()).get(0);
                    if (holding.get() && first.operation().equals("READ")) {
                        // Each page of each pass meets a cascade.
                        sql("UPDATE codes SET id = -id WHERE id = " + (ROWS - moves.incrementAndGet()));
                    }
                })
                .to(TestCapture.APPLY));
        capture.catchUp();
        holding.set(true);
        sql("DELETE FROM root WHERE id IN (1, 95)");

        TestCapture.await(() -> moves.get() > 0);
        capture.awaitStatus(status -> status.needsRepair().isEmpty());
        holding.set(false);
        assertLeafEndsEqual();
    }

    @Test
    @Tag("matrix")
    void busyTableWithoutAKeyKeepsFlowingUntilItCanBeRebuiltWithoutALock() throws Exception {
        createTables(TestTarget.Kind.POSTGRESQL, Keys.NONE.columns);
        capture.with("snapshotLocking=none").start().catchUp();
        capture.pauses.onEach(PausePoints.Point.SCAN_BEGUN, () -> sql("UPDATE leaf SET v = v + 1 WHERE code = 7"));
        sql("DELETE FROM root WHERE id = 1");

        capture.awaitStatus(status ->
                status.behind().stream().anyMatch(table -> table.cause().contains("GRANT LOCK TABLES")));
        sql("INSERT INTO leaf VALUES (9999, 9999, 50, 0)");
        TestCapture.await(() -> leafs("code = 9999") == 1);
        capture.pauses.onEach(PausePoints.Point.SCAN_BEGUN, () -> {});

        assertLeafEndsEqual();
    }

    @Test
    void deleteOfAStaleRowSparesANewRowWhoseKeyDiffersOnlyInCase() throws Exception {
        createTables(TestTarget.Kind.MYSQL, "id VARCHAR(9) PRIMARY KEY, code INT");
        sql("INSERT INTO leaf VALUES ('0A', 2000, 1, 0)");
        Gate lastRow = hold(new Gate(event -> holding.get()
                && event.operation().equals("READ")
                && "999".equals(event.after().get("id"))));
        capture.with("checkpointInterval=600000").start().catchUp();
        holding.set(true);
        sql("DELETE FROM root WHERE id = 1");
        lastRow.awaitArrival();

        // The insert and then the pass's deletes queue for the position's lock, so the pass has seen the stale row.
        try (Connection lock = target.connect()) {
            lock.setAutoCommit(false);
            Sql.execute(lock, "SELECT 1 FROM cdc_" + database + ".progress FOR UPDATE");
            sql("INSERT INTO leaf VALUES ('0a', 2001, 50, 0)");
            awaitLockWaits(1);
            lastRow.open();
            awaitLockWaits(2);
            lock.rollback();
        }

        assertLeafEndsEqual();
    }

    @Test
    @Tag("matrix")
    void passLooksItsPagesUpByIndex() throws Exception {
        createTables(TestTarget.Kind.POSTGRESQL, Keys.TEXT.columns);
        capture.start().catchUp();
        damage("ANALYZE $.leaf");
        long before = leafsScanned();

        sql("DELETE FROM root WHERE id = 1");
        capture.catchUp();

        assertThat(leafsScanned() - before)
                .as("less than a scan for each of five pages")
                .isLessThan(4 * ROWS);
        assertLeafEndsEqual();
    }

    /** PostgreSQL counts a session's scans when it ends. */
    private long leafsScanned() throws Exception {
        capture.restart();
        capture.catchUp();
        return Long.parseLong(target.value(
                "SELECT seq_tup_read FROM pg_stat_user_tables WHERE schemaname = ? AND relname = 'leaf'", database));
    }

    @Test
    void verifyPassesDuringARebuildThatHasNothingToCorrectButRepairWaits() throws Exception {
        createTables(TestTarget.Kind.POSTGRESQL, Keys.INTEGER.columns);
        sql("INSERT INTO root VALUES (500)");
        capture.with("checkpointInterval=100").start().catchUp();
        holdAPassFor("DELETE FROM root WHERE id = 500");

        assertThat(verify().equal()).isTrue();
        assertThat(tableOf(repair(), "leaf").outcome()).isEqualTo(Verification.Outcome.COPYING);
    }

    @Test
    void rowsWhoseKeysAStepChangesAreNotTakenForExtraRows() throws Exception {
        createTables(TestTarget.Kind.POSTGRESQL, Keys.INTEGER.columns);
        capture.start(route -> route.from(capture.uri())
                .process(exchange -> TestCapture.eventsOf(exchange.getIn()).stream()
                        .filter(event -> "leaf".equals(event.table()) && event.after() != null)
                        .map(ChangeEvent::after)
                        .forEach(row -> row.put("id", -1 - ((Number) row.get("id")).intValue())))
                .to(TestCapture.APPLY));
        capture.catchUp();
        long before = writeCounter();

        sql("DELETE FROM root WHERE id = 1");
        capture.catchUp();

        assertThat(leafs("id = -1 - code")).isEqualTo(ROWS - 10).isEqualTo(leafs("TRUE"));
        assertThat(rowsWrittenSince(before)).isZero();
    }

    @OnBothDialects
    void changesReachReadersWhileTheDefinitionChanges(TestTarget.Kind kind) throws Exception {
        createTables(kind, "id INT PRIMARY KEY, code INT");
        capture.with("onUnloggedChange=resnapshot").start().catchUp();
        holdAPassFor("ALTER TABLE leaf DROP PRIMARY KEY, ADD n INT AUTO_INCREMENT PRIMARY KEY");

        sql("INSERT INTO leaf (id, code, middle, v) VALUES (5000, 5000, 50, 0)");
        TestCapture.await(() -> leafs("id = 5000") == 1);
        assertThat(leafs("TRUE")).isEqualTo(ROWS + 1);
        gate.open();
        assertLeafEndsEqual();

        long before = writeCounter();
        sql("UPDATE leaf SET v = 1 WHERE id = 7", "ALTER TABLE leaf DROP PRIMARY KEY, ADD PRIMARY KEY (n, id)");
        assertLeafEndsEqual();
        assertThat(rowsWrittenSince(before)).isLessThan(ROWS / 2);
    }

    @Test
    @Tag("matrix")
    void rebuildOfATableThatCascadesIntoItselfEndsWhileItsCascadesGoOn() throws Exception {
        createTables(TestTarget.Kind.POSTGRESQL, "id INT PRIMARY KEY, code INT");
        sql(
                "UPDATE leaf SET code = IF(id % 4 = 0, NULL, id - 1)",
                "ALTER TABLE leaf ADD FOREIGN KEY (code) REFERENCES leaf (id) ON DELETE CASCADE");
        capture.start().catchUp();
        try (SteadyWriter writer =
                new SteadyWriter(server, database, 5, count -> "DELETE FROM leaf WHERE id = " + count * 4)) {
            holdAPassFor("DELETE FROM root WHERE id = 70");
            long commits = writer.commits();
            TestCapture.await(() -> writer.commits() > commits + 2);
            gate.open();
            capture.awaitStatus(status -> status.needsRepair().isEmpty());
            assertThat(writer.commits()).isLessThan(ROWS / 4);
        }
        assertLeafEndsEqual();
    }

    @Test
    @Tag("matrix")
    void existingRowsAreRepairedInALockedWindow() throws Exception {
        into(TestTarget.Kind.POSTGRESQL);
        sql(
                "CREATE TABLE a (id INT PRIMARY KEY)",
                "CREATE TABLE b (id INT) ENGINE = MyISAM",
                "INSERT INTO a VALUES (1)",
                "INSERT INTO b VALUES (1), (1), (2)");
        damage("CREATE SCHEMA " + database, "CREATE TABLE $.b (id integer)", "INSERT INTO $.b VALUES (1), (3)");
        capture.with("snapshotLocking=tables&onExistingRows=repair").start();
        assertTargetEqualsSource();
    }

    /** Release 25e8a01 marked a staging table that lacked its unique indexes as relaxed. */
    @OnBothDialects
    @Tag("matrix")
    void storedStagingTableWithoutUniqueIndexesIsDroppedAndItsRebuildStartsAgain(TestTarget.Kind kind)
            throws Exception {
        createTables(kind, "id INT PRIMARY KEY, code INT UNIQUE");
        capture.start().catchUp();
        holdAPassFor("ALTER TABLE leaf DROP PRIMARY KEY, ADD n INT AUTO_INCREMENT PRIMARY KEY");
        stopWhileHeld(gate);
        List<String> before = target.tables(database);
        target.execute("UPDATE cdc_" + database
                + ".progress_tables SET content = REPLACE(content, '\"staging\":{', '\"staging\":{\"relaxed\":true,')");
        holding.set(false);

        capture.start();
        assertLeafEndsEqual();
        assertThat(before).hasSize(3);
        assertThat(target.tables(database)).containsExactlyInAnyOrder("leaf", "root");
    }

    private void createTables(TestTarget.Kind kind, String columns) {
        into(kind);
        sql(
                "CREATE TABLE root (id INT PRIMARY KEY)",
                "CREATE TABLE middle (id INT PRIMARY KEY, FOREIGN KEY (id) REFERENCES root (id) ON DELETE CASCADE)",
                "CREATE TABLE leaf (" + columns
                        + ", middle INT, v INT, FOREIGN KEY (middle) REFERENCES middle (id) ON DELETE CASCADE)",
                "INSERT INTO root VALUES "
                        + IntStream.range(0, 100).mapToObj(id -> "(" + id + ")").collect(Collectors.joining(",")),
                "INSERT INTO middle SELECT id FROM root",
                "INSERT INTO leaf SELECT 100 * a.id + b.id, 100 * a.id + b.id, b.id, 0 FROM root a, root b WHERE a.id < 10");
        capture.with("excludeTables=" + database + ".middle&pageSize=200&snapshotWorkers=1");
        gate = hold(new Gate(event -> holding.get()
                && event.operation().equals("READ")
                && event.after() != null
                && Objects.equals(event.after().get("middle"), 30)));
    }

    private void holdAPassFor(String cause) {
        holding.set(true);
        sql(cause);
        gate.awaitArrival();
    }

    private void awaitLockWaits(int count) {
        TestCapture.await(() -> Integer.parseInt(
                        target.value(
                                "SELECT VARIABLE_VALUE FROM performance_schema.global_status WHERE VARIABLE_NAME = 'Innodb_row_lock_current_waits'"))
                >= count);
    }

    private void assertLeafEndsEqual() {
        capture.catchUp();
        target.assertEquals(server, database, "leaf");
    }

    private int leafs(String condition) {
        return Integer.parseInt(target.value("SELECT COUNT(*) FROM " + database + ".leaf WHERE " + condition));
    }

    /** PostgreSQL's transaction number, or how many rows MySQL has written in all its tables. */
    private long writeCounter() {
        return Long.parseLong(
                target.value(
                        target.isPostgres()
                                ? "SELECT txid_current()"
                                : "SELECT CAST(SUM(VARIABLE_VALUE) AS SIGNED) FROM performance_schema.global_status WHERE VARIABLE_NAME IN ('Innodb_rows_inserted', 'Innodb_rows_updated', 'Innodb_rows_deleted')"));
    }

    private long rowsWrittenSince(long counter) {
        return target.isPostgres() ? leafs("xmin::text::bigint > " + counter) : writeCounter() - counter;
    }
}
