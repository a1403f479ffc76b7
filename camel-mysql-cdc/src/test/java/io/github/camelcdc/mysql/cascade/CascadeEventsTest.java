package io.github.camelcdc.mysql.cascade;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.github.camelcdc.mysql.internal.PausePoints;
import io.github.camelcdc.mysql.model.CaptureStatus;
import io.github.camelcdc.mysql.model.ChangeEvent;
import io.github.camelcdc.mysql.testing.CaptureTestBase;
import io.github.camelcdc.mysql.testing.CascadingSink;
import io.github.camelcdc.mysql.testing.Pauses;
import io.github.camelcdc.mysql.testing.Proxy;
import io.github.camelcdc.mysql.testing.SteadyWriter;
import io.github.camelcdc.mysql.testing.TestCapture;
import io.github.camelcdc.mysql.testing.TestServer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Under default settings, a sink that follows the documented rule ends equal to the source. */
@Tag("every-server")
class CascadeEventsTest extends CaptureTestBase {
    private static final String[] CHILDREN = {"orders", "line", "note", "tree", "log"};

    private final CascadingSink sink = new CascadingSink();

    @BeforeEach
    void createShop() {
        String both = " ON DELETE CASCADE ON UPDATE CASCADE)";
        // Where MySQL 9.6 carries out foreign keys itself, it refuses the update that would pass through both levels.
        String toOrders = serverLogsCascades()
                ? "(order_id) REFERENCES orders (id)"
                : "(customer, order_id) REFERENCES orders (customer, id)";
        sql(
                "CREATE TABLE customer (id INT PRIMARY KEY)",
                "CREATE TABLE orders (id INT PRIMARY KEY, customer INT NOT NULL, n INT, UNIQUE (customer, id), FOREIGN KEY (customer) REFERENCES customer (id)"
                        + both,
                "CREATE TABLE line (id INT PRIMARY KEY, customer INT, order_id INT, FOREIGN KEY " + toOrders + both,
                "CREATE TABLE note (id INT PRIMARY KEY, line INT, FOREIGN KEY (line) REFERENCES line (id) ON DELETE SET NULL ON UPDATE SET NULL)",
                "CREATE TABLE tree (id INT PRIMARY KEY, parent INT, FOREIGN KEY (parent) REFERENCES tree (id) ON DELETE CASCADE)",
                "CREATE TABLE log (customer INT, FOREIGN KEY (customer) REFERENCES customer (id)" + both,
                fill("customer", 40, i -> "" + i),
                fill("orders", 120, i -> i + ", " + i % 40 + ", 0"),
                fill("line", 240, i -> i + ", " + i % 40 + ", " + i % 120),
                fill("note", 120, i -> i + ", " + 2 * i),
                fill("tree", 120, i -> (200 - i) + ", " + (i < 4 ? "NULL" : 200 - i / 4)),
                fill("log", 80, i -> "" + i % 40));
        capture.onEvent(sink::apply);
    }

    private static String fill(String table, int rows, IntFunction<String> values) {
        return IntStream.range(0, rows)
                .mapToObj(values)
                .collect(Collectors.joining("), (", "INSERT INTO " + table + " VALUES (", ")"));
    }

    private boolean serverLogsCascades() {
        return server.flavour().equals("9");
    }

    private void assertSinkEqualsSource() {
        capture.catchUp();
        sink.assertEquals(server, database, CHILDREN);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "streamWorkers=4", "batchBy=transaction&batchSize=50", "excludeTables=*.customer"})
    void everyActionIsFollowedThroughEveryLevel(String options) throws Exception {
        capture.with(options).start().catchUp();
        sql(
                "DELETE FROM customer WHERE id < 3",
                "UPDATE customer SET id = id + 1 WHERE id > 30 ORDER BY id DESC",
                "UPDATE line SET id = 1000 WHERE id = 10",
                "DELETE FROM orders WHERE id = 5",
                "DELETE FROM tree WHERE id = 198",
                "UPDATE orders SET n = 1");
        assertSinkEqualsSource();
        assertThat(capture.events("TRUNCATE")).isEmpty();
        assertThat(capture.events("CASCADE").isEmpty()).isEqualTo(serverLogsCascades());
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "streamWorkers=3&batchSize=5", "snapshotLocking=tables"})
    void cascadesInTheMiddleOfACopyLeaveNoGhost(String options) throws Exception {
        capture.with("pageSize=5&maxRowsPerSecond=1500").with(options).start();
        Random random = new Random(options.length());
        for (int i = 0; i < 30; i++) {
            int rows = 15 * i;
            TestCapture.await(() -> capture.count() >= rows || capture.status().caughtUp());
            sql(
                    switch (i % 4) {
                        case 0 -> "DELETE FROM customer WHERE id = " + random.nextInt(40);
                        case 1 -> "UPDATE customer SET id = id + 100 WHERE id = " + random.nextInt(40);
                        case 2 -> "DELETE FROM tree WHERE id = " + (195 - random.nextInt(20));
                        default -> "DELETE FROM orders WHERE id = " + random.nextInt(120);
                    });
        }
        assertSinkEqualsSource();
    }

    @Test
    void pageIsReadAgainOnlyIfTheCascadeMayHaveChangedIt() throws Exception {
        Pauses.Watch read = capture.pauses.hold(PausePoints.Point.PAGE_READ);
        capture.with("tables=" + database + ".orders&chunksPerTable=1&pageSize=10")
                .start();
        read.awaitArrival();
        sql("DELETE FROM customer WHERE id IN (3, 30)");
        capture.awaitStatus(status -> status.lagMillis() == 0);
        read.release();
        capture.catchUp();
        sink.assertEquals(server, database, "orders");
    }

    @Test
    void eventNamesTheReferencingColumnsInItsParentsTransactionUnlessChecksAreOff() throws Exception {
        assumeFalse(serverLogsCascades());
        capture.with("tables=" + database + ".line, " + database
                        + ".note&snapshotMode=noData&maskColumns=*.note.line&maskSecret=k")
                .start()
                .catchUp();
        int copied = capture.count();
        sql("SET foreign_key_checks = 0", "DELETE FROM orders WHERE id = 1");
        sql("UPDATE orders SET customer = 9 WHERE id = 2", "DELETE FROM line WHERE id = 4");
        capture.catchUp();
        List<ChangeEvent> events = capture.events().subList(copied, capture.count());
        assertThat(events)
                .extracting(event -> event.operation() + ' ' + event.table())
                .containsExactly("CASCADE line", "DELETE line", "CASCADE note");
        assertThat(events.get(0).before()).isEqualTo(Map.of("customer", 2, "order_id", 2));
        assertThat(events.get(0).after()).isEqualTo(Map.of("customer", 9, "order_id", 2));
        assertThat((String) events.get(2).before().get("line")).hasSize(64);
        assertThat(events.get(2).after()).containsOnlyKeys("line").containsEntry("line", null);
        assertThat(events.get(2).transactionId()).isEqualTo(events.get(1).transactionId());
    }

    @Test
    void keyAddedLaterToAParentInAnotherDatabaseIsFollowedAlsoAfterItsRename() throws Exception {
        String other = server.newDatabase();
        server.executeIn(other, "CREATE TABLE kind (id INT PRIMARY KEY)", "INSERT INTO kind VALUES (0), (1)");
        capture.start().catchUp();
        sql(
                "UPDATE orders SET n = id % 2",
                "ALTER TABLE orders ADD FOREIGN KEY (n) REFERENCES " + other + ".kind (id) ON DELETE SET NULL");
        server.executeIn(other, "DELETE FROM kind WHERE id = 0");
        assertSinkEqualsSource();
        server.executeIn(other, "RENAME TABLE kind TO sort", "DELETE FROM sort");
        assertSinkEqualsSource();
    }

    @Test
    void cascadeThatNoEventCanExpressCopiesTheTableAgain() throws Exception {
        capture.with("tables=" + database + ".orders&rowFilters=RAW(*.orders WHERE customer >= 100)")
                .start()
                .catchUp();
        sql("UPDATE customer SET id = 100 WHERE id = 7");
        capture.catchUp();
        assertThat(sink.rows("orders")).hasSize(3);
    }

    @Test
    void withoutTheOptionTheWarningNamesItAlsoForAKeyAddedLater() throws Exception {
        assumeFalse(serverLogsCascades());
        capture.with("includeCascades=false").start().catchUp();
        assertThat(logs.text())
                .contains("of " + database + ".note has ON DELETE SET NULL ON UPDATE SET NULL", "includeCascades=true");
        sql(
                "CREATE TABLE late (id INT PRIMARY KEY, CONSTRAINT late_key FOREIGN KEY (id) REFERENCES customer (id) ON DELETE CASCADE)");
        TestCapture.await(() -> logs.text().contains("late_key"));
    }

    @Test
    void sinkIsToldOfForeignKeysThatComeGoOrGetANewParent() throws Exception {
        sql(
                "CREATE TABLE late (id INT PRIMARY KEY, line INT)",
                "INSERT INTO late SELECT id, id FROM line",
                "ALTER TABLE note DROP FOREIGN KEY note_ibfk_1");
        capture.start().catchUp();
        sql(
                "ALTER TABLE late ADD CONSTRAINT late_key FOREIGN KEY (line) REFERENCES line (id) ON DELETE CASCADE",
                "DELETE FROM customer WHERE id = 1");
        capture.catchUp();
        sink.assertEquals(server, database, "late");
        sql("ALTER TABLE late DROP FOREIGN KEY late_key", "DELETE FROM customer WHERE id = 2");
        capture.catchUp();
        sink.assertEquals(server, database, "late");
    }

    @Test
    void copiesEndWhileParentsAreDeletedWithoutPause() throws Exception {
        sql(
                "CREATE TABLE staff (id INT PRIMARY KEY, customer INT, boss INT, FOREIGN KEY (customer) REFERENCES customer (id) ON DELETE CASCADE, FOREIGN KEY (boss) REFERENCES staff (id) ON DELETE SET NULL)",
                "INSERT INTO staff SELECT id, customer, IF(id > 0, id DIV 2, NULL) FROM orders ORDER BY id",
                fill("customer", 30_000, i -> "" + (1000 + i)));

        try (SteadyWriter unused = new SteadyWriter(
                server,
                database,
                500,
                count -> "DELETE FROM customer WHERE id = "
                        + (count % 50 == 0 && count < 1000 ? count / 50 : 1000 + count))) {
            capture.with("pageSize=40&excludeTables=*.customer").start();
            capture.awaitStatus(status -> status.phase() == CaptureStatus.Phase.STREAMING);
        }
        assertSinkEqualsSource();
        sink.assertEquals(server, database, "staff");
        assertThat(capture.events("TRUNCATE")).isEmpty();
    }

    @Test
    void optionsForCapturedTablesDoNotConcernAnUncapturedParent() throws Exception {
        capture.with("tables=" + database + ".orders&rowFilters=RAW(*.* WHERE customer = 7)")
                .start()
                .catchUp();
        sql("DELETE FROM customer WHERE id = 7");
        capture.catchUp();
        assertThat(sink.rows("orders")).isEmpty();
    }

    @Test
    void filterCostsANewCopyOnlyIfItsOwnColumnOrOneBehindItChanges() throws Exception {
        assumeFalse(serverLogsCascades());
        sql("ALTER TABLE note ADD orphan INT AS (line IS NULL) VIRTUAL");
        capture.with("rowFilters=RAW(*.line WHERE customer < 20; *.note WHERE orphan = 0)")
                .start()
                .catchUp();

        sql("UPDATE orders SET id = 500 WHERE id = 30");
        capture.catchUp();
        assertThat(capture.events("TRUNCATE")).isEmpty();
        sql("DELETE FROM line WHERE id = 2");
        capture.catchUp();
        assertThat(sink.rows("note")).hasSize(119);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "excludeTables=*.orders",
                "excludeTables=*.orders,*.customer",
                "rowFilters=RAW(*.orders WHERE n = 1)"
            })
    void cascadeThroughRowsThatTheSinkLacksCopiesTheTablesBelowAgain(String options) throws Exception {
        capture.with(options).start().catchUp();
        assertThat(capture.events("TRUNCATE")).isEmpty();
        sql("DELETE FROM customer WHERE id = 3");
        capture.catchUp();
        sink.assertEquals(server, database, "line", "note");
    }

    @Test
    void filterThatTheForeignKeysCarryNeedsNoCopyAndHidesTheCascadesOfOtherRows() throws Exception {
        assumeFalse(serverLogsCascades());
        capture.with("tables=" + database + ".orders, " + database + ".line&rowFilters=RAW(*.* WHERE customer = 7)")
                .start()
                .catchUp();
        sql("DELETE FROM customer WHERE id IN (6, 7)");
        capture.catchUp();
        assertThat(sink.rows("line")).isEmpty();
        assertThat(capture.events("TRUNCATE")).isEmpty();
        assertThat(capture.events("CASCADE")).map(ChangeEvent::before).containsExactly(Map.of("customer", 7));
    }

    @Test
    void generatedColumnThatACascadeChangesIsCopiedAgain() throws Exception {
        assumeFalse(serverLogsCascades());
        sql("ALTER TABLE note ADD orphan INT AS (line IS NULL) VIRTUAL");
        capture.start().catchUp();
        assertThat(logs.text()).contains("it can change the generated column orphan");
        sql("DELETE FROM line WHERE id = 2");
        assertSinkEqualsSource();
    }

    @Test
    void maskedColumnThatIgnoresCaseLeavesNoRowBehind() throws Exception {
        sql(
                "CREATE TABLE mail (address VARCHAR(9) PRIMARY KEY)",
                "CREATE TABLE letter (id INT PRIMARY KEY, address VARCHAR(9), FOREIGN KEY (address) REFERENCES mail (address) ON DELETE CASCADE)",
                "INSERT INTO mail VALUES ('a'), ('b')",
                "INSERT INTO letter VALUES (1, 'a'), (2, 'A'), (3, 'b')");
        capture.with("tables=" + database + ".letter&maskColumns=*.letter.address&maskSecret=k")
                .start()
                .catchUp();
        sql("DELETE FROM mail WHERE address = 'a'");
        capture.catchUp();
        assertThat(sink.rows("letter")).singleElement().asString().startsWith("id=Integer:3");
    }

    @Test
    void parentThatTheAccountMayNotReadIsRefusedWithEachWayOut() throws Exception {
        assumeFalse(serverLogsCascades());
        String other = server.newDatabase();
        server.executeIn(other, "CREATE TABLE kind (id INT PRIMARY KEY)", "INSERT INTO kind VALUES (0)");
        sql("ALTER TABLE orders ADD FOREIGN KEY (n) REFERENCES " + other + ".kind (id) ON DELETE CASCADE");
        useAccount(server);
        capture.with("sslMode=PREFERRED&tables=" + database + ".line");
        assertThatThrownBy(capture::start)
                .hasStackTraceContaining("Foreign keys cascade from " + other + ".kind into " + database + ".orders")
                .hasStackTraceContaining("includeCascades=false")
                .hasStackTraceContaining("GRANT SELECT ON `" + other + "`.`kind`");
        capture.with("includeCascades=false").restart();
        capture.catchUp();
        sink.assertEquals(server, database, "line");
    }

    @Test
    void parentThatCannotBeDecodedIsRefusedWithEachWayOut() {
        assumeTrue(server.flavour().equals("mariadb"));
        sql("ALTER TABLE customer ADD SYSTEM VERSIONING");
        assertThatThrownBy(capture.with("excludeTables=*.customer")::start)
                .hasStackTraceContaining("system-versioned")
                .hasStackTraceContaining("includeCascades=false");
    }

    @Tag("matrix")
    @Test
    void treeThatNeverStandsStillAndMayNotBeLockedNamesEachWayOut() throws Exception {
        sql("INSERT INTO tree SELECT 1000 + 240 * a.id + b.id, NULL FROM orders a, line b");
        assumeFalse(serverLogsCascades());
        Proxy slow = closeLater(new Proxy(server.port()));
        slow.delay(Duration.ofMillis(10));
        try (SteadyWriter unused =
                new SteadyWriter(server, database, 500, count -> "DELETE FROM tree WHERE id = " + (1000 + count))) {
            capture.with("tables=" + database + ".tree&snapshotLocking=none&port=" + slow.port())
                    .start();
            assertThat(capture.awaitFailure())
                    .contains("cascades among its own rows", "includeCascades=false", "GRANT LOCK TABLES");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"debezium", "debeziumWithSchema"})
    void debeziumsFormatsHaveCascadesOnlyOnRequest(String format) throws Exception {
        assumeFalse(serverLogsCascades());
        capture.onEvent(event -> {}).with("snapshotMode=noData&outputFormat=" + format);
        for (int asked = 0; asked < 2; asked++) {
            capture.start(route -> route.from(capture.uri()).to("log:events?level=OFF"));
            sql("DELETE FROM line WHERE id = " + asked);
            capture.catchUp();
            assertThat(capture.status().counts()).containsEntry("CASCADE", (long) asked);
            capture.with("includeCascades=true").stop();
        }
    }

    @Test
    void maskedParentColumnIsNotShownThroughItsChild() {
        assumeFalse(serverLogsCascades());
        assertThatThrownBy(capture.with("maskColumns=*.orders.customer&maskSecret=k")::start)
                .hasStackTraceContaining(".line.customer to maskColumns");
    }

    @Test
    void excludedReferencingColumnIsRefused() {
        assumeFalse(serverLogsCascades());
        assertThatThrownBy(capture.with("excludeColumns=*.note.line")::start)
                .hasStackTraceContaining(
                        "Deliver or mask that column, or leave the table out of the capture. Without a target");
    }

    @Test
    void serverThatLeavesForeignKeysToInnoDbGetsEventsToo() throws Exception {
        assumeTrue(serverLogsCascades());
        use(closeLater(TestServer.start("--innodb-native-foreign-keys=ON")));
        createShop();
        capture.start().catchUp();
        sql("DELETE FROM customer WHERE id < 3");
        assertSinkEqualsSource();
        assertThat(capture.events("CASCADE")).isNotEmpty();
    }
}
