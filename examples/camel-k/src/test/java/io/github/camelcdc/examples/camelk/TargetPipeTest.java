package io.github.camelcdc.examples.camelk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.camelcdc.mysql.MySqlCdcEndpoint;
import io.github.camelcdc.mysql.testing.TestServer;
import io.github.camelcdc.mysql.testing.TestTarget;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.apache.camel.main.Main;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs target-pipe.yaml on camel-main, into a PostgreSQL that asks for the password. */
@Tag("matrix")
class TargetPipeTest {
    private static final TestServer SOURCE = TestServer.shared();

    @AutoClose
    private static TestTarget target;

    private final String database = SOURCE.newDatabase();
    private Main main;

    @TempDir
    Path directory;

    @BeforeAll
    static void createAccounts() throws IOException {
        SOURCE.execute("CREATE USER piped", "GRANT SELECT, REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO piped");
        target = new TestTarget(TestTarget.Kind.POSTGRESQL);
        Path rules = Path.of(target.value("SHOW hba_file"));
        Files.writeString(rules, "host all sync all scram-sha-256\n" + Files.readString(rules));
        target.execute(
                "CREATE USER sync",
                "GRANT CREATE ON DATABASE postgres TO sync",
                "GRANT CREATE ON SCHEMA public TO sync",
                "SELECT pg_reload_conf()");
    }

    @AfterEach
    void stop() {
        if (main != null) {
            main.stop();
        }
    }

    @Test
    void pipeKeepsPostgresEqualThroughDdlAndARestart() throws Exception {
        sql(
                "CREATE TABLE orders (id INT PRIMARY KEY, item TEXT)",
                "CREATE TABLE line (id INT PRIMARY KEY, o INT, FOREIGN KEY (o) REFERENCES orders (id) ON DELETE CASCADE)",
                "INSERT INTO orders VALUES (1, 'kettle'), (2, 'cup')",
                "INSERT INTO line VALUES (1, 1), (2, 2)");
        Map<String, String> more = Map.of(
                "targetTypes", "INT AS numeric(12, 0)", "jdbcProperties", "connectTimeout=7000; tcpKeepAlive=true");
        start("secret", more);
        sql("ALTER TABLE orders ADD colour TEXT", "INSERT INTO orders VALUES (3, 'teapot', 'blue')");
        awaitRows("orders", 3);

        main.stop();
        sql("DELETE FROM orders WHERE id = 1");
        start("secret", more);
        awaitRows("line", 1);

        assertThat(target.values("SELECT concat_ws(' ', id, item, colour) FROM " + database + ".orders ORDER BY id"))
                .containsExactly("2 cup", "3 teapot blue");
        assertThat(target.value("SELECT pg_typeof(o) FROM " + database + ".line"))
                .isEqualTo("numeric");
        assertThat(main.getCamelContext().getEndpoints())
                .filteredOn(MySqlCdcEndpoint.class::isInstance)
                .map(endpoint ->
                        ((MySqlCdcEndpoint) endpoint).getConfiguration().getJdbcProperties())
                .contains(Map.of("connectTimeout", "7000", "tcpKeepAlive", "true"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "a+b&c%41 d%",
                "#x?y=z/,;:@",
                "a)b(c)",
                "a)&b",
                "a}&b",
                "a)&b}&c",
                "${x}$\"{y}",
                "RAW(x)",
                " x ",
                "007"
            })
    void anyPasswordReachesBothServers(String password) throws Exception {
        sql("CREATE TABLE t (id INT PRIMARY KEY)", "INSERT INTO t VALUES (1)");
        start(password, Map.of());
        awaitRows("t", 1);
        target.assertEquals(SOURCE, database);
    }

    private void start(String password, Map<String, String> more) throws IOException {
        SOURCE.execute("ALTER USER piped IDENTIFIED BY '" + password + "'");
        target.execute("ALTER USER sync PASSWORD $q$" + password + "$q$");
        // A system property stands in for the Secrets.
        System.setProperty("pipe.password", password);
        String pipe = Files.readString(Path.of("target-pipe.yaml"))
                .replaceAll("env:\\w+", "sys:pipe.password")
                .replace("jdbc:postgresql://postgres:5432/postgres", target.url(target.port()))
                .replace("host: mysql", "host: 127.0.0.1")
                .replace("port: 3306", "port: " + SOURCE.port())
                .replace("username: cdc", "username: piped")
                .replace(": shop", ": " + database);
        main = new Main();
        main.configure().withRoutesIncludePattern("file:" + Files.writeString(directory.resolve("pipe.yaml"), pipe));
        Yaml.propertiesOf(pipe).forEach(main::addProperty);
        more.forEach((name, value) -> main.addProperty("camel.kamelet.mysql-cdc-source." + name, value));
        main.start();
    }

    private void awaitRows(String table, int count) {
        await().atMost(Duration.ofSeconds(60))
                .ignoreExceptions()
                .until(() -> target.values("SELECT id FROM " + database + "." + table)
                                .size()
                        == count);
    }

    private void sql(String... statements) {
        SOURCE.executeIn(database, statements);
    }
}
