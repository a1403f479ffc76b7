package io.github.camelcdc.examples.springboot;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.camelcdc.mysql.testing.Proxy;
import io.github.camelcdc.mysql.testing.TestServer;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.SpringApplication;
import org.springframework.context.ConfigurableApplicationContext;

class ShopApplicationTest {
    private static final String EVENTS = "metrics/camel.mysql.cdc.events?tag=operation:";

    private final HttpClient http = HttpClient.newHttpClient();
    private String actuator;

    @Test
    void actuatorShowsTheCopyAChangeAndALostSource(@TempDir Path directory) throws Exception {
        TestServer server = TestServer.shared();
        server.execute(
                "CREATE DATABASE shop",
                "CREATE TABLE shop.orders (id INT PRIMARY KEY)",
                "INSERT INTO shop.orders VALUES (1), (2)",
                "CREATE USER cdc IDENTIFIED BY 'a+b&c%41'",
                "GRANT SELECT, REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO cdc");
        try (Proxy proxy = new Proxy(server.port());
                ConfigurableApplicationContext application = SpringApplication.run(
                        ShopApplication.class,
                        "--server.port=0",
                        "--MYSQL_PASSWORD=a+b&c%41",
                        "--camel.component.mysql-cdc.port=" + proxy.port(),
                        "--camel.component.mysql-cdc.checkpoint-directory=" + directory)) {
            actuator =
                    "http://127.0.0.1:" + application.getEnvironment().getProperty("local.server.port") + "/actuator/";
            awaitPage(EVENTS + "READ", 200, "\"value\":2.0");
            server.execute("INSERT INTO shop.orders VALUES (3)");
            awaitPage(EVENTS + "INSERT", 200, "\"value\":1.0");
            awaitPage("health/readiness", 200, "consumer:shop");

            proxy.freeze();
            proxy.cut();
            awaitPage("health/readiness", 503, "DOWN");
            awaitPage("health", 503, "127.0.0.1:" + proxy.port());
            awaitPage("health/liveness", 200, "UP");

            proxy.thaw();
            awaitPage("health/readiness", 200, "UP");
        }
    }

    private void awaitPage(String path, int status, String text) {
        await().atMost(Duration.ofSeconds(60)).untilAsserted(() -> {
            HttpResponse<String> response = http.send(
                    HttpRequest.newBuilder(URI.create(actuator + path)).build(), HttpResponse.BodyHandlers.ofString());
            assertThat(response.body()).contains(text);
            assertThat(response.statusCode()).isEqualTo(status);
        });
    }
}
