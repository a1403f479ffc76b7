package io.github.camelcdc.examples.camelk;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.mysql.cj.jdbc.MysqlDataSource;
import io.github.camelcdc.mysql.testing.TestServer;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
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
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;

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
    void kameletPassesOnTheOptionsOfTheCatalogue() throws IOException {
        Map<String, Object> kamelet = parse(resource("/kamelets/mysql-cdc-source.kamelet.yaml"));
        Map<String, Object> catalogue = parse(resource("/META-INF/io/github/camelcdc/mysql/mysql-cdc.json"));
        Map<String, Object> declared = new HashMap<>(at(kamelet, "spec", "definition", "properties"));
        Map<String, Object> passed = at(kamelet, "spec", "template", "from", "parameters");
        Map<String, Object> options = new HashMap<>(at(catalogue, "properties"));
        declared.keySet().removeAll(List.of("name", "scheme"));
        options.keySet().removeIf(name -> !at(options, name).containsKey("configurationField"));
        options.keySet().removeAll(List.of("action", "jdbcProperties", "passwordSupplier", "sslContextParameters"));
        // A target needs the step action=apply, which a source Kamelet does not have.
        options.keySet()
                .removeIf(name -> name.matches("target.*|datetimeZone|onExistingRows|onUnfitValue|acceptLosses|reverse"));

        assertThat(declared).containsOnlyKeys(options.keySet());
        assertThat(passed).containsOnlyKeys(options.keySet());
        for (String name : options.keySet()) {
            assertThat(passed.get(name)).asString().containsPattern("\\{\\{\\??" + name + "}}");
            assertThat(at(declared, name).get("enum"))
                    .isEqualTo(at(options, name).get("enum"));
        }
        assertThat(at(kamelet, "spec").get("dependencies"))
                .asString()
                .contains("mvn:io.github.camelcdc:camel-mysql-cdc:"
                        + at(catalogue, "component").get("version"));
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
        String trait =
                (String) at(parse(pipe), "metadata", "annotations").get("trait.camel.apache.org/camel.properties");
        Map<String, String> properties = new HashMap<>();
        for (Object line : (List<?>) load(trait)) {
            String[] property = line.toString().split("=", 2);
            properties.put(property[0], property[1]);
        }
        start(pipe, properties);
    }

    /** The manifest, with this test's server and directory. */
    private String manifest(String file) throws IOException {
        String text = Files.readString(Path.of(file));
        assertThat(text).contains("host: mysql\n", "port: 3306\n", "/checkpoints");
        return text.replace("host: mysql", "host: 127.0.0.1")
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
                .dumpToString(at(parse(integration), "spec").get("flows"));
    }

    private static String resource(String name) throws IOException {
        try (InputStream in = ManifestsTest.class.getResourceAsStream(name)) {
            return new String(in.readAllBytes(), UTF_8);
        }
    }

    private static Map<String, Object> parse(String yaml) {
        return at(load(yaml));
    }

    private static Object load(String yaml) {
        return new Load(LoadSettings.builder().build()).loadFromString(yaml);
    }

    @SuppressWarnings("unchecked")
    private static Map<String, Object> at(Object document, String... path) {
        Map<String, Object> map = (Map<String, Object>) document;
        for (String key : path) {
            map = (Map<String, Object>) map.get(key);
        }
        return map;
    }
}
