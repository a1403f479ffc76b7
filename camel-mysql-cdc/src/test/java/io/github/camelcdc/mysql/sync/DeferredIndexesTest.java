package io.github.camelcdc.mysql.sync;

import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import io.github.camelcdc.mysql.MySqlCdcEndpoint;
import io.github.camelcdc.mysql.MySqlCdcInspector;
import io.github.camelcdc.mysql.internal.PausePoints;
import io.github.camelcdc.mysql.internal.source.Sql;
import io.github.camelcdc.mysql.model.CaptureStatus;
import io.github.camelcdc.mysql.model.Verification;
import io.github.camelcdc.mysql.testing.ChildCapture;
import io.github.camelcdc.mysql.testing.Pauses;
import io.github.camelcdc.mysql.testing.SteadyWriter;
import io.github.camelcdc.mysql.testing.TestCapture;
import io.github.camelcdc.mysql.testing.TestTarget;
import io.github.camelcdc.mysql.testing.VerifyTestBase;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.camel.CamelContext;
import org.apache.camel.impl.DefaultCamelContext;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** A table {@code big}, whose statistics on the source make it large, gets its indexes after its rows. */
class DeferredIndexesTest extends VerifyTestBase {
    private static final int ROWS = 1000;
    private static final String COLUMNS = "id INT PRIMARY KEY, code INT, n INT, parent INT";
    private static final String INDEXES = "UNIQUE by_code (code), KEY by_n (n, code), KEY by_parent (parent),"
            + " FOREIGN KEY (parent) REFERENCES small (id) ON DELETE CASCADE";

    @ParameterizedTest
    @EnumSource
    void tableIsNotCaughtUpBeforeItsIndexesAndChangesFlowMeanwhile(TestTarget.Kind kind) throws Exception {
        createTables(kind, COLUMNS + ", " + INDEXES);
        Pauses.Watch build = capture.pauses.hold(PausePoints.Point.INDEXES_MISSING);
        capture.with("includeMarkers=true").start();
        build.awaitArrival();

        assertThat(indexes("big")).containsExactly("by_parent");
        assertThat(indexes("small")).containsExactly("by_v");
        sql(
                "UPDATE small SET v = 7 WHERE id = 1",
                "UPDATE big SET code = -1 WHERE id = 5",
                "DELETE FROM small WHERE id = 2");
        TestCapture.await(() -> count("big") == ROWS - ROWS / 10);
        CaptureStatus status = capture.awaitStatus(now -> now.tables().get(0).indexesBuilt() == 1);
        assertThat(status.caughtUp()).isFalse();
        assertThat(status.tables().get(0).indexes()).isEqualTo(3);
        assertThat(status.tables().get(0).done()).isFalse();
        assertThat(capture.operations()).doesNotContain("SNAPSHOT_COMPLETED");
        build.release();

        assertComplete("by_code", "by_n", "by_parent");
        assertThat(capture.operations()).contains("SNAPSHOT_COMPLETED");
        assertThat(capture.events("READ")).hasSize(ROWS + 10);
        assertThat(capture.status().lastError()).isNull();
        assertThat(Long.parseLong(target.value(
                        target.isPostgres()
                                ? "SELECT reltuples::bigint FROM pg_class WHERE oid = '" + database + ".big'::regclass"
                                : "SELECT n_rows FROM mysql.innodb_table_stats WHERE table_name = 'big' AND database_name = '"
                                        + database + "'")))
                .isEqualTo(ROWS - ROWS / 10);
    }

    @ParameterizedTest
    @EnumSource
    @Tag("matrix")
    void buildGoesOnAfterAKillWhileTheServerRunsIt(TestTarget.Kind kind) throws Exception {
        createTables(kind, COLUMNS + ", " + INDEXES);
        stopBeforeTheBuild();
        ChildCapture child = closeLater(new ChildCapture(capture.uri(), directory));
        try (Connection unused = obstructBuilds()) {
            child.start();
            TestCapture.await(() -> runningBuilds() > 0);
            child.kill();
            Pauses.Watch again = capture.pauses.watch(PausePoints.Point.INDEXES_MISSING);
            capture.start();
            again.awaitArrival();
        }
        assertComplete("by_code", "by_n", "by_parent");
        assertThat(capture.events("READ")).hasSize(ROWS + 10);
    }

    @OnBothDialects
    @Tag("matrix")
    void stopEndsABuildOnTheServerAndVerifyWaitsForIt(TestTarget.Kind kind) throws Exception {
        createTables(kind, COLUMNS + ", " + INDEXES);
        stopBeforeTheBuild();
        assertThat(tableOf(askElsewhere("verify", Verification.class), "big").outcome())
                .isEqualTo(Verification.Outcome.COPYING);
        try (Connection unused = obstructBuilds()) {
            capture.start();
            TestCapture.await(() -> runningBuilds() > 0);
            capture.stop();
            TestCapture.await(() -> runningBuilds() == 0);
        }
        capture.start();
        assertComplete("by_code", "by_n", "by_parent");
    }

    @Test
    void plainBuildsOnPostgresGiveWayToAChangeAndAnInvalidIndexIsBuiltAgain() throws Exception {
        createTables(TestTarget.Kind.POSTGRESQL, COLUMNS + ", " + INDEXES);
        stopBeforeTheBuild();
        try (Connection unused = obstructBuilds()) {
            capture.start();
            TestCapture.await(() -> runningBuilds() == 2);
            sql("DELETE FROM big WHERE id = 1");
            TestCapture.await(() -> count("big") == ROWS - 1 && invalidIndexes() == 1);
            sql("DELETE FROM big WHERE id = 2");
            TestCapture.await(() -> count("big") == ROWS - 2);
            assertThat(capture.status().lastError()).isNull();
            capture.stop();
        }
        capture.start();
        assertComplete("by_code", "by_n", "by_parent");
        assertThat(invalidIndexes()).isZero();
    }

    @ParameterizedTest
    @CsvSource({"false", "true"})
    @Tag("matrix")
    void blockedBuildOnPostgresLogsTheSessionThatItWaitsFor(boolean concurrently) throws Exception {
        createTables(TestTarget.Kind.POSTGRESQL, COLUMNS + ", " + INDEXES);
        stopBeforeTheBuild();
        try (Connection blocker = obstructBuilds()) {
            int process = Sql.one(
                    blocker,
                    "SELECT pg_backend_pid(), set_config('application_name', 'report', false)",
                    row -> row.getInt(1));
            capture.start();
            if (concurrently) {
                TestCapture.await(() -> runningBuilds() == 2);
                sql("DELETE FROM big WHERE id = 1");
                TestCapture.await(() -> invalidIndexes() == 1);
            }
            String warning = "the index build on the target's table " + database + ".big waits for process " + process
                    + " (user " + target.superuser() + ", application report, in a transaction since ";
            int earlier = logs.text().length();
            TestCapture.await(() -> logs.text().indexOf(warning, concurrently ? earlier : 0) >= 0);
        }
        assertComplete("by_code", "by_n", "by_parent");
    }

    static Stream<Object[]> statements() {
        return Stream.of(TestTarget.Kind.MYSQL, TestTarget.Kind.POSTGRESQL)
                .flatMap(kind -> Stream.of(
                        new Object[] {
                            kind,
                            "ALTER TABLE big DROP KEY by_n, CHANGE code code2 BIGINT, ADD KEY by_x (n)",
                            "big",
                            "by_code by_parent by_x"
                        },
                        new Object[] {kind, "TRUNCATE big", "big", "by_code by_n by_parent"},
                        new Object[] {kind, "RENAME TABLE big TO other", "other", "by_code by_n by_parent"},
                        new Object[] {kind, "DROP TABLE big", "big", ""}));
    }

    @ParameterizedTest
    @MethodSource("statements")
    @Tag("matrix")
    void statementDuringABuildIsFollowed(TestTarget.Kind kind, String statement, String table, String indexes)
            throws Exception {
        createTables(kind, COLUMNS + ", " + INDEXES);
        stopBeforeTheBuild();
        try (Connection unused = obstructBuilds()) {
            capture.start();
            TestCapture.await(() -> runningBuilds() > 0);
            sql(statement);
            TestCapture.await(() -> runningBuilds() == 0);
        }
        assertTargetEqualsSource();
        assertThat(indexes(table).stream().sorted().collect(Collectors.joining(" ")))
                .isEqualTo(indexes);
    }

    @ParameterizedTest
    @EnumSource
    @Tag("matrix")
    void duplicateThatTheBuildFindsFailsItsOwnExchangeInANewCopy(TestTarget.Kind kind) throws Exception {
        createTables(kind, COLUMNS + ", " + INDEXES);
        AtomicBoolean faulty = new AtomicBoolean(true);
        capture.start(route -> route.from(capture.uri())
                .process(exchange -> TestCapture.eventsOf(exchange.getIn()).stream()
                        .filter(event -> "big".equals(event.table())
                                && event.after().get("id").equals(5))
                        .forEach(event -> event.after().put("code", faulty.get() ? 6 : 5)))
                .to(TestCapture.APPLY));

        assertThat(awaitError("holds that unique value")).contains("big");
        assertThat(logs.text()).contains("is copied again with its indexes in place");
        assertThat(indexes("big")).containsExactlyInAnyOrder("by_code", "by_n", "by_parent");
        faulty.set(false);
        assertComplete("by_code", "by_n", "by_parent");
    }

    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "MARIADB"})
    @Tag("matrix")
    void fulltextAndSpatialIndexesAreBuiltUnderWrites(TestTarget.Kind kind) throws Exception {
        createTables(
                kind, "id INT PRIMARY KEY, code INT, n INT AUTO_INCREMENT, parent INT, a TEXT, b TEXT, KEY by_n (n)");
        sql(
                "ALTER TABLE big ADD p POINT",
                "UPDATE big SET p = POINT(id, 1), a = 'some words'",
                "ALTER TABLE big MODIFY p POINT NOT NULL, ADD SPATIAL by_p (p), ADD KEY by_code (code)",
                "ALTER TABLE big ADD FULLTEXT by_a (a)",
                "ALTER TABLE big ADD FULLTEXT by_b (b)");
        server.overstateRows(database, "big");
        Pauses.Watch build = capture.pauses.hold(PausePoints.Point.INDEXES_MISSING);
        try (SteadyWriter unused = new SteadyWriter(
                server, database, 5, count -> "UPDATE big SET code = code + 1 WHERE id = " + count % ROWS)) {
            capture.start();
            build.awaitArrival();
            assertThat(indexes("big")).containsExactly("by_n");
            build.release();
            capture.awaitStatus(status -> status.phase() == CaptureStatus.Phase.STREAMING);
        }
        assertComplete("by_n", "by_p", "by_code", "by_a", "by_b");
        assertThat(count("big WHERE MATCH (a) AGAINST ('words' IN BOOLEAN MODE) AND NOT MATCH (b) AGAINST ('words')"))
                .isEqualTo(ROWS);
        assertThat(capture.status().lastError()).isNull();
    }

    @OnBothDialects
    @Tag("matrix")
    void tableWithoutAKeyKeepsOneIndexAndAStagingTableGetsItsIndexesLast(TestTarget.Kind kind) throws Exception {
        createTables(kind, "id INT, code INT, n INT, parent INT, KEY by_code (code), KEY by_n (n)");
        stopBeforeTheBuild();
        assertThat(indexes("big")).containsExactly("by_code");
        capture.with("onUnloggedChange=resnapshot").start();
        assertComplete("by_code", "by_n");
        assertThat(capture.events("READ")).hasSize(ROWS + 10);

        capture.stop();
        sql("ALTER TABLE big ADD k INT AUTO_INCREMENT PRIMARY KEY");
        server.overstateRows(database, "big");
        Pauses.Watch build = capture.pauses.hold(PausePoints.Point.INDEXES_MISSING);
        capture.start();
        build.awaitArrival();
        assertThat(indexes("big")).containsExactlyInAnyOrder("by_code", "by_n");
        build.release();
        assertComplete("by_code", "by_n");
    }

    @OnBothDialects
    @Tag("matrix")
    void usersTableKeepsItsIndexesAndCheckSaysWhatTheyCost(TestTarget.Kind kind) throws Exception {
        createTables(kind, COLUMNS + ", " + INDEXES);
        damage(
                "CREATE SCHEMA IF NOT EXISTS " + database,
                "CREATE TABLE $.big (" + COLUMNS + ")",
                "CREATE INDEX by_n ON $.big (n)",
                "CREATE INDEX by_parent ON $.big (parent)");
        try (CamelContext context = new DefaultCamelContext()) {
            context.start();
            assertThat(new MySqlCdcInspector(context.getEndpoint(capture.uri(), MySqlCdcEndpoint.class)).check())
                    .anyMatch(finding -> finding.message().contains("one by one, to its indexes by_n."));
        }
        Pauses.Watch build = capture.pauses.watch(PausePoints.Point.INDEXES_MISSING);
        capture.start();
        assertComplete("by_n", "by_parent");
        assertThat(build.hasArrived()).isFalse();
    }

    @Test
    @Tag("matrix")
    void lockedWindowEndsWithItsRowsSoThatChangesFlowDuringTheBuild() throws Exception {
        createTables(TestTarget.Kind.POSTGRESQL, COLUMNS + ", " + INDEXES);
        Pauses.Watch build = capture.pauses.hold(PausePoints.Point.INDEXES_BUILT);
        capture.with("snapshotLocking=tables").start();
        build.awaitArrival();
        sql("DELETE FROM big WHERE id = 1");
        TestCapture.await(() -> count("big") == ROWS - 1);
        build.release();
        assertComplete("by_code", "by_n", "by_parent");
        assertThat(capture.events("READ")).hasSize(ROWS + 10);
    }

    @ParameterizedTest
    @CsvSource({"MYSQL,false", "POSTGRESQL,false", "MYSQL,true", "POSTGRESQL,true"})
    @Tag("matrix")
    void uniqueIndexWaitsForThePassThatRemovesAStaleDuplicate(TestTarget.Kind kind, boolean staged) throws Exception {
        createTables(kind, COLUMNS + ", UNIQUE by_code (code), KEY by_n (n), KEY by_parent (parent)");
        sql(
                "CREATE TABLE middle (id INT PRIMARY KEY, FOREIGN KEY (id) REFERENCES small (id) ON DELETE CASCADE)",
                "INSERT INTO middle SELECT id FROM small",
                "ALTER TABLE big ADD FOREIGN KEY (parent) REFERENCES middle (id) ON DELETE CASCADE");
        server.overstateRows(database, "big");
        Pauses.Watch build = capture.pauses.hold(PausePoints.Point.INDEXES_MISSING);
        capture.with("excludeTables", database + ".middle").start();
        build.awaitArrival();
        sql("DELETE FROM small WHERE id = 2", "INSERT INTO big VALUES (5000, 2, 0, 1)");
        TestCapture.await(() -> count("big") == ROWS + 1);
        Pauses.Watch pass = capture.pauses.hold(PausePoints.Point.PAGE_OPENED);
        build.release();
        pass.awaitArrival();
        if (staged) {
            sql("ALTER TABLE big DROP PRIMARY KEY, ADD k INT AUTO_INCREMENT PRIMARY KEY");
        }
        pass.release();

        capture.catchUp();
        target.assertEquals(server, database, "big");
        assertThat(indexes("big")).containsExactly("by_code", "by_n", "by_parent");
        assertThat(target.isPostgres() ? invalidIndexes() : 0).isZero();
        assertThat(logs.text()).doesNotContain("with its indexes in place");
    }

    @ParameterizedTest
    @CsvSource({"MYSQL,true", "MARIADB,true", "POSTGRESQL,true", "MYSQL,false"})
    @Tag("matrix")
    void documentedGrantsSufficeAndTheIndexForCascadesIsNotBuiltTwice(TestTarget.Kind kind, boolean mayAlter)
            throws Exception {
        createTables(kind, COLUMNS + ", " + INDEXES);
        if (kind == TestTarget.Kind.MYSQL) {
            // INNODB_INDEXES can fail on the fulltext indexes of other tests.
            into(closeLater(new TestTarget(kind)));
        }
        String account = "etl_" + database;
        target.execute("CREATE USER " + account);
        if (target.isPostgres()) {
            target.execute("GRANT CREATE ON DATABASE postgres TO " + account);
        } else {
            String rows = "GRANT SELECT, INSERT, UPDATE, DELETE, CREATE";
            target.execute(
                    rows + (mayAlter ? ", ALTER, DROP, INDEX, REFERENCES, TRIGGER" : "") + " ON " + database + ".* TO "
                            + account,
                    rows + " ON cdc_" + database + ".* TO " + account);
        }
        Pauses.Watch build = capture.pauses.hold(PausePoints.Point.INDEXES_MISSING);
        capture.with("targetUsername", account).start();
        build.awaitArrival();
        assertThat(indexes("big")).hasSize(mayAlter ? 1 : 3);
        String system = "information_schema.INNODB_" + (kind == TestTarget.Kind.MARIADB ? "SYS_" : "");
        String identity = target.isPostgres()
                ? "SELECT oid FROM pg_class WHERE relname LIKE 'by_parent%' AND relnamespace = '" + database
                        + "'::regnamespace"
                : "SELECT INDEX_ID FROM " + system + "INDEXES i JOIN " + system
                        + "TABLES t USING (TABLE_ID) WHERE i.NAME = 'by_parent' AND t.NAME = '" + database + "/big'";
        String before = target.value(identity);
        build.release();

        assertComplete("by_code", "by_n", "by_parent");
        assertThat(target.value(identity)).isEqualTo(before);
        assertThat(capture.status().lastError()).isNull();
    }

    @Test
    @Tag("matrix")
    void oldestMySqlBuildsIndexesToo() throws Exception {
        createTables(TestTarget.Kind.MYSQL, COLUMNS + ", " + INDEXES);
        into(closeLater(TestTarget.of("5.7")));
        capture.start();
        assertComplete("by_code", "by_n", "by_parent");
        assertThat(logs.text()).contains("built by_code").doesNotContain("tried again");
    }

    @OnBothDialects
    @Tag("matrix")
    void sharedTableKeepsItsUniqueIndexAndGetsTheOthers(TestTarget.Kind kind) throws Exception {
        createTables(kind, COLUMNS + ", UNIQUE by_code (code), KEY by_n (n, code)");
        Pauses.Watch build = capture.pauses.hold(PausePoints.Point.INDEXES_MISSING);
        capture.with("tables=" + database + ".big&rowFilters=*.big WHERE id < 500")
                .start();
        build.awaitArrival();
        assertThat(indexes("big")).containsExactly("by_code");

        TestCapture other = closeLater(new TestCapture(server, database, directory))
                .named("b")
                .into(target);
        other.with("tables=" + database + ".big&rowFilters=*.big WHERE id >= 500")
                .start()
                .catchUp();
        sql("ALTER TABLE big ADD extra INT", "UPDATE big SET n = id");
        build.release();

        other.catchUp();

        capture.catchUp();
        target.assertEquals(server, database, "big");
        assertThat(indexes("big")).containsExactly("by_code", "by_n");
    }

    @OnBothDialects
    @Tag("matrix")
    void smallPoolCarriesChangesBesideABuildAndGetsItsSettingsBack(TestTarget.Kind kind) throws Exception {
        createTables(kind, COLUMNS + ", " + INDEXES);
        HikariDataSource pool = closeLater(new HikariDataSource());
        pool.setJdbcUrl(target.url(target.port()));
        pool.setUsername(target.superuser());
        pool.setMaximumPoolSize(2);
        Pauses.Watch build = capture.pauses.hold(PausePoints.Point.INDEXES_MISSING);
        capture.with("targetUrl", null)
                .with("targetUsername", null)
                .with("targetDataSource=#pool")
                .bean("pool", pool)
                .start();
        build.awaitArrival();

        sql("ALTER TABLE small ADD w INT", "DELETE FROM big WHERE id = 1");
        TestCapture.await(() -> count("big") == ROWS - 1);
        build.release();

        assertComplete("by_code", "by_n", "by_parent");
        capture.stop();
        String setting = target.isPostgres() ? "SHOW maintenance_work_mem" : "SELECT @@lock_wait_timeout";
        try (Connection one = pool.getConnection();
                Connection other = pool.getConnection()) {
            for (Connection connection : List.of(one, other)) {
                assertThat(Sql.<String>one(connection, setting, row -> row.getString(1)))
                        .isEqualTo(target.value(setting));
            }
        }
    }

    private void createTables(TestTarget.Kind kind, String definition) {
        into(kind);
        sql(
                "CREATE TABLE small (id INT PRIMARY KEY, v INT, KEY by_v (v))",
                "CREATE TABLE big (" + definition + ")",
                "INSERT INTO small (id) VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), (9)",
                "INSERT INTO big (id, code, parent) SELECT i, i, i % 10 FROM (SELECT a.id * 100 + b.id * 10 + c.id AS i FROM small a, small b, small c) t");
        server.overstateRows(database, "big");
    }

    private void stopBeforeTheBuild() throws Exception {
        Pauses.Watch build = capture.pauses.hold(PausePoints.Point.INDEXES_MISSING);
        capture.start();
        build.awaitArrival();
        capture.awaitStatus(status -> status.tables().get(1).done());
        capture.stop();
        build.release();
    }

    /** Opens a transaction on the target for which every build has to wait. */
    private Connection obstructBuilds() throws SQLException {
        Connection connection = target.connect();
        connection.setAutoCommit(false);
        Sql.execute(connection, "DELETE FROM " + database + ".big WHERE id = -1");
        return connection;
    }

    private int runningBuilds() {
        return Integer.parseInt(target.value(
                target.isPostgres()
                        ? "SELECT COUNT(*) FROM pg_stat_activity WHERE state = 'active' AND query LIKE 'CREATE%INDEX%"
                                + database + "%'"
                        : "SELECT COUNT(*) FROM information_schema.PROCESSLIST WHERE info LIKE 'ALTER%" + database
                                + "%LOCK=NONE'"));
    }

    private int invalidIndexes() {
        return Integer.parseInt(target.value(
                "SELECT COUNT(*) FROM pg_index WHERE NOT indisvalid AND indrelid = '" + database + ".big'::regclass"));
    }

    private int count(String table) {
        return Integer.parseInt(target.value("SELECT COUNT(*) FROM " + database + '.' + table));
    }

    /** The secondary indexes, on MySQL and MariaDB in their order. */
    private List<String> indexes(String table) {
        if (target.isPostgres()) {
            return target.values(
                    "SELECT regexp_replace(indexname, '_[0-9a-f]{10}$', '') FROM pg_indexes"
                            + " WHERE schemaname = ? AND tablename = ? AND indexname LIKE 'by%' ORDER BY 1",
                    database, table);
        } else if (!target.tables(database).contains(table)) {
            return List.of();
        }
        try (Connection connection = target.connect()) {
            return Sql.list(connection, "SHOW INDEX FROM " + database + '.' + table, row -> row.getString("Key_name"))
                    .stream()
                    .filter(name -> name.startsWith("by"))
                    .distinct()
                    .toList();
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    private void assertComplete(String... indexes) {
        assertTargetEqualsSource();
        assertThat(indexes("big")).containsExactly(indexes);
    }
}
