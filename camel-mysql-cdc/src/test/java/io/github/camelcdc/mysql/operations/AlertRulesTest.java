package io.github.camelcdc.mysql.operations;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelcdc.mysql.testing.CaptureTestBase;
import io.github.camelcdc.mysql.testing.Prometheus;
import io.github.camelcdc.mysql.testing.TestServer;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.nio.file.Files;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class AlertRulesTest extends CaptureTestBase {
    @Test
    void everyMetricOfTheRulesIsInAScrapeOfTheMeters() throws Exception {
        PrometheusMeterRegistry meters = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
        sql("CREATE TABLE t (id INT PRIMARY KEY)");
        capture.bean("meters", meters).start().catchUp();
        List<String> metrics = Pattern.compile("camel_\\w+")
                .matcher(Files.readString(TestServer.ROOT.resolve("docs/alerts.yml")))
                .results()
                .map(MatchResult::group)
                .toList();

        String scrape = meters.scrape();
        assertThat(metrics)
                .hasSize(5)
                .allSatisfy(metric -> assertThat(scrape).containsPattern("(?m)^" + metric + "\\{.*capture=\"test\""));
    }

    @Test
    @Tag("matrix")
    void prometheusFiresEachRuleWhenItShouldAndOnlyThen() throws Exception {
        String cases = TestServer.ROOT
                .resolve("camel-mysql-cdc/src/test/resources/alerts-test.yml")
                .toString();
        Process promtool = new ProcessBuilder(Prometheus.program("promtool"), "test", "rules", cases)
                .redirectErrorStream(true)
                .start();
        String output = new String(promtool.getInputStream().readAllBytes(), UTF_8);

        assertThat(promtool.waitFor()).as(output).isZero();
        assertThat(output).contains("SUCCESS");
    }
}
