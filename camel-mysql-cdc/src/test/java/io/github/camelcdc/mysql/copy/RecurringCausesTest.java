package io.github.camelcdc.mysql.copy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import io.github.camelcdc.mysql.model.CaptureStatus;
import io.github.camelcdc.mysql.model.ChangeEvent;
import io.github.camelcdc.mysql.testing.CascadingSink;
import io.github.camelcdc.mysql.testing.Gate;
import io.github.camelcdc.mysql.testing.Shape;
import io.github.camelcdc.mysql.testing.SteadyWriter;
import io.github.camelcdc.mysql.testing.TargetTestBase;
import io.github.camelcdc.mysql.testing.TestCapture;
import io.github.camelcdc.mysql.testing.TestTarget;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A copy ends, and the sink is exact, although changes that the binlog does not show in full keep coming. */
@Tag("every-server")
class RecurringCausesTest extends TargetTestBase {

    private static final String MINIMAL = "SET binlog_row_image = MINIMAL";
    private static final String CASCADES = " ON DELETE CASCADE ON UPDATE CASCADE)";

    private final CascadingSink sink = new CascadingSink();

    @BeforeEach
    void createNumbers() {
        create(Shape.INTEGER, 600);
        sql(
                "CREATE TABLE numbers (id INT PRIMARY KEY) SELECT ROW_NO AS id FROM (SELECT @n := @n + 1 AS ROW_NO FROM by_integer, (SELECT @n := -1) start) counted",
                "DROP TABLE by_integer");
        capture.onEvent(sink::apply);
    }

    private void deliverTo(String destination) {
        if (destination.equals("route")) {
            capture.with("onUnloggedChange=resnapshot");
        } else {
            into(TestTarget.Kind.valueOf(destination));
        }
        capture.with("excludeTables=*.numbers");
    }

    private void assertExact(String... tables) {
        capture.catchUp();
        sql("DROP TABLE IF EXISTS numbers");
        if (target == null) {
            sink.assertEquals(server, database, tables);
        } else {
            assertTargetEqualsSource();
        }
    }

    @ParameterizedTest
    @CsvSource({"route, INT", "POSTGRESQL, INT", "MYSQL, VARCHAR(9) CHARSET latin1"})
    @Tag("matrix")
    void cascadesIntoAKeyCostOnlyTheRowsThatTheyMove(String destination, String type) throws Exception {
        assumeFalse(server.flavour().equals("9"));
        sql(
                "CREATE TABLE shop (id " + type + " PRIMARY KEY)",
                "CREATE TABLE shelf (shop " + type
                        + ", no INT, PRIMARY KEY (shop, no), FOREIGN KEY (shop) REFERENCES shop (id)" + CASCADES,
                "CREATE TABLE item (id INT, shop " + type
                        + ", no INT, PRIMARY KEY (id, shop), FOREIGN KEY (shop) REFERENCES shop (id)" + CASCADES,
                "INSERT INTO shop SELECT 200 + id FROM numbers WHERE id < 200",
                "INSERT INTO shelf SELECT 200 + id DIV 3, id FROM numbers",
                "INSERT INTO item SELECT no, shop, 0 FROM shelf");
        deliverTo(destination);
        capture.with("pageSize=20&maxRowsPerSecond=800");
        long moves;
        try (SteadyWriter writer = new SteadyWriter(server, database, 10, count -> {
            long shop = 200 + count / 2 * 37 % 200;
            long moved = count / 2 % 2 == 0 ? shop + 200 : shop - 200;
            return count % 2 == 0
                    ? "UPDATE shop SET id = '" + moved + "' WHERE id = '" + shop + "'"
                    : "DELETE FROM shelf WHERE shop = '" + moved + "' LIMIT 1";
        })) {
            capture.start().awaitStatus(status -> status.phase() == CaptureStatus.Phase.STREAMING);
            moves = writer.commits() / 2 + 1;
        }
        assertExact("shop", "shelf", "item");
        assertThat(capture.events("TRUNCATE")).isEmpty();
        assertThat(capture.events("READ")).hasSizeLessThanOrEqualTo((int) (1400 + 6 * moves));
    }

    @Test
    void cascadeIntoAGrandchildsKeyCostsOnlyTheRowsThatItMoves() throws Exception {
        assumeFalse(server.flavour().equals("9"));
        sql(
                "CREATE TABLE shop (id INT PRIMARY KEY) SELECT id FROM numbers WHERE id < 100",
                "CREATE TABLE shelf (shop INT PRIMARY KEY, FOREIGN KEY (shop) REFERENCES shop (id)" + CASCADES,
                "CREATE TABLE item (shelf INT, id INT, PRIMARY KEY (shelf, id), FOREIGN KEY (shelf) REFERENCES shelf (shop)"
                        + CASCADES,
                "INSERT INTO shelf SELECT id FROM shop",
                "INSERT INTO item SELECT id DIV 6, id FROM numbers");
        deliverTo("route");
        Gate gate = hold(Gate.atRead(100));
        capture.onEvent(event -> {
            gate.accept(event);
            sink.apply(event);
        });
        capture.with("pageSize=20&chunksPerTable=1").start();
        gate.awaitArrival();
        sql(
                "UPDATE shop SET id = -1 WHERE id = 90",
                "UPDATE shop SET id = 900 WHERE id = 1",
                "DELETE FROM item WHERE id = 7");
        gate.open();
        assertExact("item");
        assertThat(capture.events("TRUNCATE")).isEmpty();
        assertThat(capture.events("READ")).hasSizeLessThanOrEqualTo(812);
    }

    @Test
    @Tag("matrix")
    void copyEndsAndItsMarkerWaitsAlthoughOneParentWithManyRowsKeepsMoving() throws Exception {
        assumeFalse(server.flavour().equals("9"));
        sql(
                "CREATE TABLE shop (id INT PRIMARY KEY) SELECT 0 AS id",
                "CREATE TABLE shelf (shop INT, no INT, PRIMARY KEY (shop, no), FOREIGN KEY (shop) REFERENCES shop (id)"
                        + CASCADES,
                "INSERT INTO shelf SELECT 0, id FROM numbers");
        AtomicInteger rowsAtMarker = new AtomicInteger();
        capture.onEvent(event -> {
            sink.apply(event);
            if (event.operation().equals("TABLE_COPIED")) {
                rowsAtMarker.compareAndSet(0, sink.rows("shelf").size());
            }
        });
        try (SteadyWriter unused = new SteadyWriter(server, database, 5, count -> "UPDATE shop SET id = id - 1")) {
            capture.with("includeMarkers=true&pageSize=20&maxRowsPerSecond=400&tables=" + database + ".shelf")
                    .start();
            TestCapture.await(() -> !capture.events("SNAPSHOT_COMPLETED").isEmpty());
        }
        assertThat(rowsAtMarker).hasValue(600);
        assertExact("shelf");
    }

    private void createAccounts() {
        sql(
                "CREATE TABLE account (id INT PRIMARY KEY, n INT DEFAULT 7, mail VARCHAR(20) UNIQUE, tenant INT DEFAULT 0, notes TEXT, doc JSON)",
                "CREATE TABLE login (id INT PRIMARY KEY, account INT, FOREIGN KEY (account) REFERENCES account (id)"
                        + CASCADES,
                "CREATE TABLE tally (a INT, b INT) SELECT id AS a, 0 AS b FROM numbers WHERE id < 5",
                "INSERT INTO account SELECT id, 0, CONCAT('m', id), id % 2, 'notes', '{\"a\": \"a long text\", \"b\": 1}' FROM numbers",
                "INSERT INTO login SELECT id, id FROM numbers WHERE id < 20");
    }

    @ParameterizedTest
    @CsvSource({"route, MINIMAL", "route, NOBLOB", "MYSQL, MINIMAL", "POSTGRESQL, MINIMAL"})
    void partialImagesCostOnlyTheirOwnRows(String destination, String image) throws Exception {
        createAccounts();
        deliverTo(destination);
        capture.start().catchUp();
        int copied = capture.events("READ").size();
        capture.stop();
        sql(
                "SET binlog_row_image = " + image,
                List.of("5.7", "mariadb").contains(server.flavour())
                        ? "DO 0"
                        : "SET binlog_row_value_options = PARTIAL_JSON",
                "UPDATE account SET n = 1 WHERE id = 1",
                "UPDATE account SET doc = JSON_SET(doc, '$.a', 'short'), n = 2 WHERE id = 2",
                "UPDATE account SET mail = NULL WHERE id = 3",
                "UPDATE account SET id = 1004 WHERE id = 4",
                "DELETE FROM account WHERE id IN (5, 6)",
                "INSERT INTO account (id) VALUES (1000)",
                "UPDATE login SET account = 8 WHERE id = 7",
                "UPDATE tally SET b = 1 WHERE a = 1",
                "DELETE FROM tally WHERE a = 2");
        sql(
                "UPDATE account SET mail = 'm3' WHERE id = 9",
                "INSERT INTO account (id, n) VALUES (5, NULL)",
                "DELETE FROM account WHERE id = 7");
        capture.start();
        assertExact("account", "login", "tally");
        assertThat(capture.events("TRUNCATE")).isEmpty();
        assertThat(capture.events("READ").size() - copied).isLessThanOrEqualTo(10);
    }

    @ParameterizedTest
    @ValueSource(strings = {"route", "POSTGRESQL"})
    @Tag("matrix")
    void copyEndsWhileASessionLogsPartialImages(String destination) throws Exception {
        createAccounts();
        deliverTo(destination);
        capture.with("pageSize=20&maxRowsPerSecond=600");
        try (SteadyWriter unused = new SteadyWriter(
                server,
                database,
                100,
                count -> count == 0
                        ? MINIMAL
                        : "UPDATE account SET " + (count % 3 == 0 ? "mail = 'x" + count + "'" : "n = " + count)
                                + " WHERE id = " + count * 97 % 600)) {
            capture.start();
            TestCapture.await(() -> capture.count() > 200);
            capture.restart();
            capture.awaitStatus(status -> status.phase() == CaptureStatus.Phase.STREAMING);
        }
        assertExact("account", "login");
        assertThat(capture.events("TRUNCATE")).isEmpty();
    }

    @Test
    void rowThatIsReadAgainIsNoCopyInTheStatus() throws Exception {
        createAccounts();
        deliverTo("route");
        Gate gate = hold(Gate.atRead(1));
        capture.onEvent(event -> {
            if (!capture.events("INSERT").isEmpty()) {
                gate.accept(event);
            }
        });
        capture.start().catchUp();
        List<CaptureStatus.TableProgress> copied = capture.status().tables();
        sql("INSERT INTO tally VALUES (9, 9)");
        capture.catchUp();
        sql(MINIMAL, "UPDATE account SET n = 1 WHERE id = 1");

        gate.awaitArrival();
        assertThat(capture.status().tables()).hasSize(3).isEqualTo(copied);
        gate.open();
        capture.catchUp();
        assertThat(capture.status().tables()).isEqualTo(copied);
    }

    @Test
    void partialImagesMoveRowsAcrossAFilterAndShowNoHiddenValue() throws Exception {
        createAccounts();
        deliverTo("route");
        capture.with("tables=" + database
                        + ".account&rowFilters=RAW(*.account WHERE tenant = 1)&maskColumns=*.account.mail&maskSecret=k")
                .start()
                .catchUp();
        int copied = capture.count();
        sql(
                MINIMAL,
                "UPDATE account SET tenant = 1 - tenant, mail = CONCAT('new', id) WHERE id IN (1, 2)",
                "UPDATE account SET n = 5 WHERE id = 4");
        capture.catchUp();
        List<ChangeEvent> events = capture.events().subList(copied, capture.count());
        assertThat(events)
                .filteredOn(event -> event.operation().equals("DELETE"))
                .map(ChangeEvent::before)
                .contains(Map.of("id", 1));
        assertThat(events)
                .filteredOn(event -> event.operation().equals("READ"))
                .singleElement()
                .satisfies(read -> {
                    assertThat(read.key()).isEqualTo(Map.of("id", 2));
                    assertThat((String) read.after().get("mail")).hasSize(64);
                });
        assertThat(sink.rows("account")).hasSize(300);
    }

    @ParameterizedTest
    @CsvSource({"route, statement", "route, cascade", "POSTGRESQL, statement"})
    @Tag("matrix")
    void causesThatKeepComingAreGatheredAndLetEveryCopyEnd(String destination, String cause) throws Exception {
        assumeFalse(cause.equals("cascade") && server.flavour().equals("9"));
        sql(
                "CREATE TABLE shop (id INT PRIMARY KEY) SELECT id FROM numbers",
                "CREATE TABLE shelf (id INT PRIMARY KEY, FOREIGN KEY (id) REFERENCES shop (id)" + CASCADES,
                "CREATE TABLE item (id INT PRIMARY KEY, n INT, FOREIGN KEY (id) REFERENCES shelf (id)" + CASCADES,
                "CREATE TABLE tag (id INT PRIMARY KEY, FOREIGN KEY (id) REFERENCES item (id)" + CASCADES,
                "INSERT INTO shelf SELECT id FROM shop",
                "INSERT INTO item SELECT id, 0 FROM shop",
                "INSERT INTO tag SELECT id FROM shop WHERE id > 550");
        deliverTo(destination);
        capture.with("pageSize=20&maxRowsPerSecond=800&tables=" + database + ".item, " + database + ".tag");
        try (SteadyWriter unused = new SteadyWriter(
                server,
                database,
                10,
                count -> cause.equals("cascade")
                        ? "DELETE FROM shop WHERE id = " + count % 500
                        : count == 0
                                ? "SET binlog_format = STATEMENT"
                                : "UPDATE item SET n = n + 1 WHERE id = " + count % 500)) {
            capture.start();
            TestCapture.await(() ->
                    sink.rows("tag").size() == 49 && sink.rows("item").stream().anyMatch(row -> row.contains("599")));
            CaptureStatus status = capture.awaitStatus(now -> now.needsRepair().contains(database + ".item"));
            assertThat(status.caughtUp()).isFalse();
            assertThat(status.toString())
                    .contains(cause.equals("cascade") ? "which is not captured" : "without full row events");
            capture.restart();
        }
        capture.catchUp();
        if (target == null) {
            sink.assertEquals(server, database, "item", "tag");
            assertThat(capture.events("TRUNCATE"))
                    .filteredOn(event -> "item".equals(event.table()))
                    .hasSizeLessThan(6);
        } else {
            sql("SET foreign_key_checks = 0", "DROP TABLE numbers, shelf, shop");
            assertTargetEqualsSource();
        }
        assertThat(capture.status().needsRepair()).isEmpty();
    }

    private void createTree() {
        sql(
                "CREATE TABLE tree (id INT PRIMARY KEY, parent INT, FOREIGN KEY (parent) REFERENCES tree (id) ON DELETE CASCADE)",
                "INSERT INTO tree SELECT 600 - id, IF(id < 4, NULL, 600 - id DIV 4) FROM numbers ORDER BY id");
    }

    @Test
    void treeIsCopiedInChunks() throws Exception {
        createTree();
        deliverTo("route");
        capture.with("chunksPerTable=4").start();
        assertExact("tree");
        assertThat(capture.events("READ").stream().map(ChangeEvent::chunk).distinct())
                .hasSize(4);
    }

    @ParameterizedTest
    @ValueSource(strings = {"route", "POSTGRESQL"})
    @Tag("matrix")
    void treeStartsAgainOnceIfCascadesPassThroughRowsThatAreNotCopiedYet(String destination) throws Exception {
        createTree();
        deliverTo(destination);
        capture.with("pageSize=20&maxRowsPerSecond=600").start();
        TestCapture.await(() -> capture.count() > 40);
        try (SteadyWriter unused =
                new SteadyWriter(server, database, 5, count -> "DELETE FROM tree WHERE id = " + (570 - count))) {
            capture.awaitStatus(status -> status.phase() == CaptureStatus.Phase.STREAMING);
        }
        assertExact("tree");
        assertThat(capture.events("TRUNCATE")).hasSizeLessThanOrEqualTo(1);
    }
}
