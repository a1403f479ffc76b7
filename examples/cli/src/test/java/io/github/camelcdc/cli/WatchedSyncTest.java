package io.github.camelcdc.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.camelcdc.cli.http.ListenAddress;
import io.github.camelcdc.cli.http.StatusServer;
import io.github.camelcdc.cli.http.SyncDescription;
import io.github.camelcdc.mysql.model.CaptureStatus;
import io.github.camelcdc.mysql.model.CaptureStatus.TableProgress;
import io.github.camelcdc.mysql.testing.Prometheus;
import io.github.camelcdc.mysql.testing.Proxy;
import io.github.camelcdc.mysql.testing.TestServer;
import io.github.camelcdc.mysql.testing.TestTarget;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A real sync with {@code --http}, as Chromium and Prometheus see it. */
@Tag("matrix")
@Timeout(600)
class WatchedSyncTest {
    private static final String PASSWORD = "never-shown";
    private static final String ROW_VALUE = "private-note";

    private final TestServer source = TestServer.shared();
    private final TestTarget target = TestTarget.shared(TestTarget.Kind.POSTGRESQL);
    private final String database = source.newDatabase();

    @TempDir
    Path directory;

    @Test
    void pageFollowsASyncThroughItsLife() throws Exception {
        source.executeIn(
                database,
                "CREATE TABLE customers (id INT AUTO_INCREMENT PRIMARY KEY)",
                "INSERT INTO customers VALUES ()" + ", ()".repeat(3999),
                "CREATE TABLE orders (PRIMARY KEY (id)) SELECT a.id * 4 + b.id AS id FROM customers a, customers b WHERE b.id <= 4",
                "CREATE TABLE notes (id VARCHAR(40) PRIMARY KEY, note VARCHAR(40))",
                "ANALYZE TABLE customers, orders");
        try (Browser browser = new Browser(directory)) {
            String url;
            try (Run sync = run("sync", "--http=0", "-o", "maxRowsPerSecond=1500")) {
                url = Http.urlOf(sync);
                browser.open(url);
                browser.awaitText("#bars", database + ".orders", "%");
                patiently()
                        .until(() -> browser.evaluate(
                                        "document.querySelector('#rate-chart polyline').points.length > 4")
                                .equals(true));
                browser.photograph("copying");
                browser.awaitText("h1", "Up to date");
                browser.awaitText("#losses", "No loss found");
                assertThat(browser.text("#verification")).contains("Not verified yet");

                source.executeIn(
                        database, "CREATE TRIGGER `<i>stamp` BEFORE UPDATE ON notes FOR EACH ROW SET NEW.note = ''");
                run("verify").endsWith(0);
                browser.awaitText("#verification", "Equal", "20,000 rows compared in 3 tables");
                browser.awaitText("#losses", "<i>stamp", "cutover --accept triggers");
                browser.photograph("streaming");

                freesAStuckEvent(browser, url);
                assertThat(
                                browser.evaluate(
                                        "performance.getEntriesByType('resource').every(each => each.name.startsWith(location.href))"))
                        .isEqualTo(true);
            }
            browser.awaitText("h1", "Lost contact");
            browser.photograph("lost");
            try (Run again = run("sync", "--http=" + URI.create(url).getPort())) {
                Http.urlOf(again);
                patiently().until(() -> !browser.text("h1").contains("Lost contact"));
            }
        }
    }

    private void freesAStuckEvent(Browser browser, String url) throws Exception {
        refuseARow("<img src=x>");
        browser.awaitText("#todo", "id=<img src=x>", "check constraint");
        browser.photograph("stuck");
        assertThat(browser.evaluate("document.querySelectorAll('img, i').length"))
                .isEqualTo(0L);
        assertThat(Http.get(url + "health").statusCode()).isEqualTo(503);
        for (String path : List.of("", "status", "status?view=page", "metrics", "health")) {
            assertThat(Http.get(url + path).body()).doesNotContain(PASSWORD, ROW_VALUE);
        }

        String skip = browser.text("#todo code");
        assertThat(skip).startsWith("mysql-cdc skip ");
        String line = Run.inShell() + skip.substring("mysql-cdc".length());
        new Run(directory, Map.of(), List.of("sh", "-c", line)).endsWith(0);
        browser.awaitText("#todo", database + ".notes", "verify --repair");
        assertThat(browser.text("#verification")).contains("Was equal");
    }

    @Test
    void pageShowsTheBusyOnesOfTenThousandTablesWithAnIndexBarFirst() throws Exception {
        List<TableProgress> tables = IntStream.range(0, 10_000)
                .mapToObj(i ->
                        new TableProgress("shop", "t" + i, 5, 10, 0, 1, false, i == 9999 ? 1 : 0, i == 9999 ? 4 : 0))
                .toList();
        SyncDescription sync = new SyncDescription("shop", "db", "dw", "shop.*", words -> "", message -> message);
        try (StatusServer server = new StatusServer(ListenAddress.parse("0"), sync);
                Browser browser = new Browser(directory)) {
            server.show(Statuses.copying(tables));
            browser.open(server.url());

            browser.awaitText("#bars li", "shop.t9999", "building indexes, 1 of 4");
            assertThat(browser.evaluate("document.querySelector('progress').value"))
                    .isEqualTo(25L);
            assertThat(browser.text("#more-bars")).isEqualTo("And 9,940 more tables.");
            browser.photograph("indexing");
        }
    }

    @Test
    void prometheusFindsDataForEveryRuleAndPanelAndSeesAStuckEvent() throws Exception {
        source.executeIn(database, "CREATE TABLE notes (id VARCHAR(40) PRIMARY KEY, note VARCHAR(40))");
        try (Proxy proxy = new Proxy(target.port())) {
            proxy.freeze();
            try (Run sync = runInto(proxy.port(), "sync", "--http=0", "-o", "waitForSource=true")) {
                String url = Http.urlOf(sync);
                assertThat(Http.get(url + "health").statusCode()).isEqualTo(503);
                assertThat(CaptureStatus.fromJson(Http.get(url + "status").body())
                                .ready())
                        .isFalse();
                proxy.thaw();
                sync.awaitText("Caught up");
                assertThat(Http.get(url + "health").statusCode()).isEqualTo(200);
                try (Run prometheus = prometheusFor(url)) {
                    prometheus.awaitText("Server is ready");
                    queries("http://" + prometheus.err().replaceFirst("(?s).*\"Listening on\".*?address=(\\S+).*", "$1")
                            + "/api/v1/");
                }
            }
        }
    }

    private void queries(String api) throws Exception {
        // Without its threshold, a rule's expression has a series for each capture.
        List<String> rules = matches("alerts.yml", "expr: (.*\\)) [<>=]");
        List<String> panels = matches("grafana-dashboard.json", "\"expr\": \"(.*?)\", \"legendFormat");
        assertThat(rules).hasSize(5);
        assertThat(panels).hasSize(15);
        panels.forEach(query -> awaitSeries(
                api,
                query.replace("\\\"", "\"").replaceAll("\\$(job|capture)", ".*").replace("$__rate_interval", "1m")));
        rules.forEach(query -> awaitSeries(api, query));
        assertThat(Http.get(api + "rules").body()).contains(matches("alerts.yml", "alert: (\\w+)"));
        assertThat(Http.get(api + "alerts").body()).doesNotContain("MySqlCdcEventStuck");

        refuseARow("a");

        awaitSeries(api, "ALERTS{alertname='MySqlCdcEventStuck'}");
        awaitSeries(api, "ALERTS{alertname='MySqlCdcNotReady'}");
    }

    private Run prometheusFor(String url) throws Exception {
        Files.writeString(directory.resolve("prometheus.yml"), """
                global: {scrape_interval: 1s, evaluation_interval: 1s}
                rule_files: ['%s']
                scrape_configs: [{job_name: mysql-cdc, static_configs: [{targets: ['%s']}]}]
                """.formatted(
                        TestServer.ROOT.resolve("docs/alerts.yml").toAbsolutePath(),
                        URI.create(url).getAuthority()));
        return new Run(
                directory,
                Map.of(),
                List.of(
                        Prometheus.program("prometheus"),
                        "--config.file=prometheus.yml",
                        "--storage.tsdb.path=data",
                        "--web.listen-address=127.0.0.1:0"));
    }

    private void awaitSeries(String api, String query) {
        patiently()
                .untilAsserted(() -> assertThat(Http.get(api + "query?query=" + URLEncoder.encode(query, UTF_8))
                                .body())
                        .as(query)
                        .contains("\"capture\":\"" + database + '"'));
    }

    private static List<String> matches(String document, String pattern) throws Exception {
        return Pattern.compile(pattern)
                .matcher(Files.readString(TestServer.ROOT.resolve("docs/" + document)))
                .results()
                .map(match -> match.group(1))
                .toList();
    }

    private static ConditionFactory patiently() {
        return await().atMost(Duration.ofMinutes(2)).pollDelay(Duration.ZERO).pollInterval(Duration.ofMillis(300));
    }

    private void refuseARow(String key) {
        target.execute("ALTER TABLE " + database + ".notes ADD CONSTRAINT short_note CHECK (length(note) < 5)");
        source.executeIn(database, "INSERT INTO notes VALUES ('" + key + "', '" + ROW_VALUE + "')");
    }

    private Run run(String command, String... more) throws Exception {
        return runInto(target.port(), command, more);
    }

    private Run runInto(int port, String command, String... more) throws Exception {
        return Run.piped(
                directory,
                Run.join(
                        List.of(
                                command,
                                "--source=mysql://root@127.0.0.1:" + source.port(),
                                "--tables=" + database + ".*",
                                "--target=postgresql://" + target.superuser() + ':' + PASSWORD + "@127.0.0.1:" + port
                                        + "/postgres",
                                "--name=" + database),
                        more));
    }
}
