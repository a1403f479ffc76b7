package io.github.camelcdc.examples.camelk;

import static io.github.camelcdc.examples.camelk.Yaml.at;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.mysql.cj.jdbc.MysqlDataSource;
import io.github.camelcdc.mysql.testing.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.camel.Exchange;
import org.apache.camel.component.log.LogComponent;
import org.apache.camel.health.HealthCheck;
import org.apache.camel.health.HealthCheckHelper;
import org.apache.camel.main.Main;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.snakeyaml.engine.v2.api.Dump;
import org.snakeyaml.engine.v2.api.DumpSettings;

/** Runs the manifests on camel-main. Of the operator's traits, it stands in for the properties and the environment. */
class ManifestsTest {
    static {
        // The manifests' sink is the log named shop, which formats an exchange only at a level that is on.
        System.setProperty("org.slf4j.simpleLogger.log.shop", "info");
    }

    private static final TestServer SERVER = TestServer.shared();

    private interface Start {
        void run() throws IOException;
    }

    private final List<String> logged = new CopyOnWriteArrayList<>();
    private final MysqlDataSource state = new MysqlDataSource();
    private volatile Map<String, Object> headers = Map.of();
    private volatile boolean sinkFails;
    private volatile boolean sinkIsSlow;
    private Main main;

    @TempDir
    Path directory;

    @BeforeAll
    static void createAccount() {
        SERVER.execute(
                "CREATE USER cdc IDENTIFIED BY '" + System.getenv("MYSQL_PASSWORD") + "'",
                "GRANT SELECT, REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO cdc");
    }

    @BeforeEach
    void createShop() {
        SERVER.execute(
                "DROP DATABASE IF EXISTS shop",
                "CREATE DATABASE shop",
                "CREATE TABLE shop.orders (id INT PRIMARY KEY, item TEXT)",
                "INSERT INTO shop.orders VALUES (1, 'kettle')");
    }

    @AfterEach
    void stop() {
        if (main != null) {
            main.stop();
        }
    }

    @Test
    void pipeCopiesFollowsAndResumes() throws Exception {
        assertCopiesFollowsAndResumes(this::startPipe);
    }

    @Test
    void flowsOfTheIntegrationCopyFollowAndResume() throws Exception {
        String flows = flowsOf(manifest("integration.yaml"));
        assertCopiesFollowsAndResumes(() -> start(flows, Map.of()));
    }

    @Test
    void kameletKeepsTheCheckpointInADataSource() throws Exception {
        String flows = flowsOf(manifest("integration.yaml")
                .replaceFirst("checkpointDirectory: .*", "checkpointDataSource: '#bean:state'"));
        String database = SERVER.newDatabase();
        state.setUrl(SERVER.jdbcUrl(database));
        assertCopiesFollowsAndResumes(() -> start(flows, Map.of()));
        assertThat(SERVER.value("SELECT capture FROM " + database + ".mysql_cdc_checkpoint"))
                .isEqualTo("shop");
    }

    @Test
    void failingSinkHoldsTheEventAndTurnsReadinessDown() throws Exception {
        startPipe();
        eventually(() -> logged.size() == 1 && isReady());

        sinkFails = true;
        SERVER.execute("INSERT INTO shop.orders VALUES (2, 'teapot')");
        eventually(() -> !isReady());

        sinkFails = false;
        eventually(() -> logged.size() == 2 && isReady());
        assertThat(logged.get(1)).contains("teapot");
    }

    @Test
    void stopInTheMiddleOfACopyIsQuickAndRepeatsNothing() throws Exception {
        SERVER.execute(IntStream.rangeClosed(2, 5000)
                .mapToObj(id -> "(" + id + ", 'cup')")
                .collect(Collectors.joining(",", "INSERT INTO shop.orders VALUES ", "")));
        sinkIsSlow = true;
        startPipe();
        eventually(() -> !logged.isEmpty());
        long stopping = System.nanoTime();
        main.stop();
        assertThat(Duration.ofNanos(System.nanoTime() - stopping)).isLessThan(Duration.ofSeconds(20));
        assertThat(logged.size()).isLessThan(5000);

        sinkIsSlow = false;
        startPipe();
        SERVER.execute("INSERT INTO shop.orders VALUES (5001, 'teapot')");
        eventually(() -> logged.size() >= 5001 && logged.stream().anyMatch(event -> event.contains("teapot")));
        assertThat(logged.size()).isEqualTo(5001);
    }

    @Test
    void pipeCanAskForCloudEvents() throws Exception {
        String pipe = manifest("pipe.yaml")
                .replace(
                        "  steps:\n",
                        "    dataTypes: {out: {scheme: mysql-cdc, format: application-cloudevents}}\n  steps:\n")
                .replace(
                        "    uri: log:shop",
                        "    dataTypes: {in: {scheme: http, format: application-cloudevents}}\n    uri: log:shop");
        start(pipe, Yaml.propertiesOf(pipe));
        eventually(() -> logged.size() == 1);

        assertThat(logged.get(0)).contains("\"item\":\"kettle\"", "\"eventId\":\"" + headers.get("ce-id") + '"');
        assertThat(headers)
                .containsEntry("ce-specversion", "1.0")
                .containsEntry("ce-type", "io.github.camelcdc.mysql.read")
                .containsEntry("ce-source", "mysql-cdc:shop")
                .containsEntry("ce-subject", "shop.orders")
                .containsEntry("Content-Type", "application/json");
        assertThat(Instant.parse(headers.get("ce-time").toString()))
                .isBetween(Instant.now().minusSeconds(600), Instant.now());
    }

    private void assertCopiesFollowsAndResumes(Start start) throws Exception {
        start.run();
        eventually(() -> logged.size() == 1);
        SERVER.execute("INSERT INTO shop.orders VALUES (2, 'teapot')");
        eventually(() -> logged.size() == 2);
        main.stop();

        SERVER.execute("DELETE FROM shop.orders WHERE id = 1");
        start.run();
        eventually(() -> logged.size() >= 3);
        assertThat(logged)
                .satisfiesExactly(
                        event -> assertThat(event).contains("\"READ\"", "\"item\":\"kettle\""),
                        event -> assertThat(event).contains("\"INSERT\"", "\"item\":\"teapot\""),
                        event -> assertThat(event).contains("\"DELETE\"", "\"item\":\"kettle\""));
    }

    private void startPipe() throws IOException {
        String pipe = manifest("pipe.yaml");
        start(pipe, Yaml.propertiesOf(pipe));
    }

    /** The manifest, with this test's server and directory, and with the whole event in the log. */
    private String manifest(String file) throws IOException {
        String text = Files.readString(Path.of(file));
        assertThat(text).contains("host: mysql\n", "port: 3306\n", "/checkpoints");
        return text.replaceFirst("\\$\\{header.*EventId}", "\\${body}")
                .replace("host: mysql", "host: 127.0.0.1")
                .replace("port: 3306", "port: " + SERVER.port())
                .replace("/checkpoints", directory.toString());
    }

    private void start(String routes, Map<String, String> properties) throws IOException {
        LogComponent log = new LogComponent();
        log.setExchangeFormatter(this::record);
        main = new Main();
        main.bind("log", log);
        main.bind("state", state);
        main.configure()
                .withRoutesIncludePattern("file:" + Files.writeString(directory.resolve("routes.yaml"), routes));
        main.addProperty("camel.health.enabled", "true");
        properties.forEach(main::addProperty);
        main.start();
    }

    private String record(Exchange exchange) {
        if (sinkFails) {
            throw new IllegalStateException("the sink is full");
        }
        if (sinkIsSlow) {
            LockSupport.parkNanos(Duration.ofMillis(20).toNanos());
        }
        String body = exchange.getMessage().getBody(String.class);
        headers = new HashMap<>(exchange.getMessage().getHeaders());
        logged.add(body);
        return body;
    }

    private boolean isReady() {
        return HealthCheckHelper.invokeReadiness(main.getCamelContext()).stream()
                .allMatch(result -> result.getState() == HealthCheck.State.UP);
    }

    private static void eventually(Callable<Boolean> condition) {
        await().atMost(Duration.ofSeconds(60)).until(condition);
    }

    private static String flowsOf(String integration) {
        return new Dump(DumpSettings.builder().build())
                .dumpToString(at(Yaml.load(integration), "spec").get("flows"));
    }
}
