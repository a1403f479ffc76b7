package io.github.camelcdc.mysql.cutover;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.github.camelcdc.mysql.MySqlCdcEndpoint;
import io.github.camelcdc.mysql.MySqlCdcInspector;
import io.github.camelcdc.mysql.internal.source.Sql;
import io.github.camelcdc.mysql.model.Cutover;
import io.github.camelcdc.mysql.model.CutoverRefusedException;
import io.github.camelcdc.mysql.model.Finding;
import io.github.camelcdc.mysql.testing.SqlCase;
import io.github.camelcdc.mysql.testing.TestServer;
import io.github.camelcdc.mysql.testing.TestTarget;
import io.github.camelcdc.mysql.testing.VerifyTestBase;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.camel.CamelContext;
import org.apache.camel.impl.DefaultCamelContext;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** An upgrade from MySQL 5.7 to 8.4. */
@Tag("matrix")
class MySqlUpgradeTest extends VerifyTestBase {

    @AutoClose
    private static TestServer old;

    @AutoClose
    private static TestTarget upgraded;

    @BeforeAll
    static void startServers() {
        old = TestServer.startOfKind("5.7", "--log-bin-trust-function-creators");
        upgraded = TestTarget.of("8.4");
    }

    @BeforeEach
    void useServers() {
        use(old);
        into(upgraded);
        capture.with("checkpointInterval=50");
        target.execute("SET GLOBAL log_bin_trust_function_creators = OFF");
    }

    @Test
    void grantsThatCheckPrintsAreEnoughForAWholeApplicationAndAWideTable() throws Exception {
        createStoreAndWideTable();
        target.execute("CREATE USER mover");
        capture.with("targetUsername=mover");
        for (int round = 0; round < 2; round++) {
            inspect(MySqlCdcInspector::check).stream()
                    .filter(finding -> finding.side() == Finding.Side.TARGET)
                    .flatMap(finding -> finding.statements().stream())
                    .forEach(target::execute);
        }
        capture.start().catchUp();

        assertThat(cutOver().losses()).isEmpty();

        target.assertEquals(server, database);
        assertThat(objects(target.server())).isEqualTo(objects(server));
    }

    @Test
    void schemaScriptRunsInTheMysqlClient() throws Exception {
        createStoreAndWideTable();
        Path script = Files.writeString(directory.resolve("schema.sql"), inspect(MySqlCdcInspector::schema));

        Process client = new ProcessBuilder(
                        "mysql", "--no-defaults", "--comments", "-h127.0.0.1", "-P" + target.port(), "-uroot")
                .redirectInput(script.toFile())
                .redirectErrorStream(true)
                .start();

        String output = new String(client.getInputStream().readAllBytes(), UTF_8);
        assertThat(client.waitFor()).as(output).isZero();
        assertThat(objects(target.server())).isEqualTo(objects(server));
    }

    @Test
    void logicThatUsesSomethingMissingIsALoss() throws Exception {
        String audit = server.newDatabase();
        sql(
                "CREATE TABLE sale (id INT PRIMARY KEY, n INT)",
                "CREATE TABLE " + audit + ".log (id INT)",
                "CREATE FUNCTION undeclared() RETURNS INT RETURN 1",
                "CREATE PROCEDURE tidy() DELETE FROM sale WHERE id = undeclared()",
                "CREATE EVENT nightly ON SCHEDULE EVERY 1 DAY STARTS '2037-01-01' DO CALL tidy",
                "CREATE TRIGGER logged AFTER INSERT ON sale FOR EACH ROW INSERT INTO " + audit + ".log VALUES (NEW.id)",
                "CREATE TRIGGER harmless BEFORE INSERT ON sale FOR EACH ROW SET NEW.n = (SELECT 1 AS undeclared)");
        capture.start().catchUp();

        assertThatThrownBy(this::cutOver)
                .isInstanceOfSatisfying(
                        CutoverRefusedException.class,
                        refusal -> assertThat(refusal.losses())
                                .map(Cutover.Omission::name)
                                .containsExactly(database + ".logged", database + ".nightly"));

        target.execute(
                "SET GLOBAL log_bin_trust_function_creators = ON",
                "CREATE DATABASE " + audit,
                "CREATE TABLE " + audit + ".log (id INT)");
        assertThat(cutOver().losses()).isEmpty();
        assertThat(objects(target.server())).isEqualTo(objects(server));
    }

    @Test
    void functionThatABuiltInOneWouldReplaceIsALoss() throws Exception {
        sql(
                "CREATE TABLE sale (id INT PRIMARY KEY)",
                "CREATE FUNCTION uuid_to_bin(id CHAR(36)) RETURNS BINARY(16) DETERMINISTIC RETURN REVERSE(UNHEX(REPLACE(id, '-', '')))",
                "CREATE FUNCTION pi () RETURNS INT DETERMINISTIC RETURN 3",
                "CREATE FUNCTION own() RETURNS INT DETERMINISTIC RETURN 1");
        capture.start().catchUp();

        assertThatThrownBy(this::cutOver)
                .isInstanceOfSatisfying(
                        CutoverRefusedException.class,
                        refusal -> assertThat(refusal.losses())
                                .extracting(Cutover.Omission::kind, Cutover.Omission::name)
                                .containsExactly(tuple("names", database + ".uuid_to_bin")));
    }

    @Test
    void callOfARemovedFunctionIsALossInATriggerAndADifferenceInARoutine() throws Exception {
        sql(
                "CREATE TABLE x (id INT PRIMARY KEY, place GEOMETRY)",
                "CREATE PROCEDURE places() SELECT AsText(place) FROM x",
                "CREATE PROCEDURE fill() INSERT INTO x (id) VALUES (1)",
                "CREATE TRIGGER placed BEFORE INSERT ON x FOR EACH ROW SET NEW.place = GeomFromText('POINT(0 0)')");
        capture.start().catchUp();

        assertThatThrownBy(this::cutOver).hasMessageContainingAll("It calls GeomFromText", "acceptLosses=triggers");
        assertThat(ask("cutover&acceptLosses=triggers", null, Cutover.class).differences())
                .filteredOn(difference -> !difference.kind().equals("setting"))
                .map(Cutover.Omission::name)
                .containsExactly(database + ".places");
    }

    @Test
    void databaseWithoutTablesIsCarriedOverIfAWildcardCoversIt() throws Exception {
        String reports = database + "_reports";
        sql(
                "CREATE TABLE sale (id INT PRIMARY KEY)",
                "INSERT INTO sale VALUES (7)",
                "CREATE DATABASE " + reports,
                "CREATE VIEW " + reports + ".total AS SELECT SUM(id) AS n FROM " + database + ".sale",
                "CREATE EVENT " + reports + ".nightly ON SCHEDULE EVERY 1 DAY STARTS '2037-01-01' DO DELETE FROM "
                        + database + ".sale");
        capture.with("tables=" + database + "*.*").start().catchUp();

        assertThat(cutOver().losses()).isEmpty();

        assertThat(target.values("SELECT event_name FROM information_schema.events WHERE event_schema = ?", reports))
                .containsExactly("nightly");
        assertThat(target.value("SELECT n FROM " + reports + ".total")).isEqualTo("7");
    }

    private void createStoreAndWideTable() throws SQLException {
        SqlCase store = SqlCase.in("migrations", "video-store", server).get(0);
        try (Connection connection = server.connect(database)) {
            SqlCase.run(connection, store.before());
            SqlCase.run(connection, store.after());
        }
        sql(
                "SET innodb_strict_mode = OFF",
                IntStream.range(0, 200)
                        .mapToObj(number -> "q" + number + " TEXT")
                        .collect(Collectors.joining(", ", "CREATE TABLE form (id INT PRIMARY KEY, ", ")")),
                "INSERT INTO form (id, q0) VALUES (1, 'a')");
    }

    private <T> T inspect(Function<MySqlCdcInspector, T> question) throws Exception {
        try (CamelContext context = new DefaultCamelContext()) {
            context.start();
            return question.apply(new MySqlCdcInspector(context.getEndpoint(capture.uri(), MySqlCdcEndpoint.class)));
        }
    }

    private List<String> objects(TestServer side) throws SQLException {
        List<String> found = new ArrayList<>();
        try (Connection connection = side.connect(database)) {
            for (String query : List.of(
                    "table_name, ' ', IFNULL(engine, 'view')) FROM information_schema.tables WHERE table",
                    "routine_name, ' ', definer, ' ', routine_definition) FROM information_schema.routines WHERE routine",
                    "trigger_name, ' ', definer, ' ', action_statement) FROM information_schema.triggers WHERE trigger",
                    "event_name, ' ', status) FROM information_schema.events WHERE event",
                    "constraint_name, ' ', update_rule = 'CASCADE') FROM information_schema.referential_constraints WHERE constraint")) {
                found.addAll(Sql.list(
                        connection, "SELECT CONCAT(" + query + "_schema = DATABASE()", row -> row.getString(1)));
            }
        }
        return found.stream().sorted().toList();
    }
}
