package io.github.camelcdc.cli.http;

import static io.github.camelcdc.cli.Statuses.copying;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.camelcdc.mysql.model.CaptureStatus;
import io.github.camelcdc.mysql.model.CaptureStatus.TableProgress;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class StatusServerTest {
    private static final SyncDescription SYNC =
            new SyncDescription("shop", "db", "dw", "shop.*", words -> String.join(" ", words), message -> message);

    private final AtomicLong nanos = new AtomicLong();
    private final StatusServer server = new StatusServer(ListenAddress.parse(" 0 "), SYNC, nanos::get);
    private final int port = URI.create(server.url()).getPort();

    StatusServerTest() throws Exception {}

    @AfterEach
    void close() {
        server.close();
    }

    @Test
    void healthAndMetricsFollowTheStatusFromBeforeTheStart() throws Exception {
        assertThat(ask("GET /health")).startsWith("HTTP/1.1 503");
        assertThat(ask("GET /metrics")).containsPattern("camel_mysql_cdc_ready\\{.*} 0");

        CaptureStatus status = copying(List.of());
        server.show(status);

        assertThat(ask("GET /health")).startsWith("HTTP/1.1 200");
        assertThat(ask("GET /metrics")).containsPattern("camel_mysql_cdc_ready\\{.*} 1");
        assertThat(ask("GET /status")).endsWith(status.toJson());
    }

    @Test
    void syncThatHangsIsNotReadyOnAnyPath() throws Exception {
        server.watch(() -> {
            throw new IOException("no target");
        });
        server.show(copying(List.of()));
        nanos.addAndGet(TimeUnit.MINUTES.toNanos(1));

        assertThat(ask("GET /health")).startsWith("HTTP/1.1 503");
        assertThat(ask("GET /metrics")).containsPattern("camel_mysql_cdc_ready\\{.*} 0");
        assertThat(ask("GET /status")).contains("\"ready\":false");
    }

    @Test
    void onlyReadsOfItsFourPathsUnderItsOwnNameAreAnswered() throws Exception {
        assertThat(ask("HEAD /"))
                .startsWith("HTTP/1.1 200")
                .contains("default-src 'none'")
                .endsWith("\r\n\r\n");
        assertThat(ask("POST /status")).startsWith("HTTP/1.1 405");
        assertThat(ask("GET /status/more")).startsWith("HTTP/1.1 404");
        for (String host : List.of("LocalHost", "127.0.0.1:9", "[::1]:80")) {
            assertThat(ask("GET /status", host)).startsWith("HTTP/1.1 200");
        }
        for (String host : List.of("example.com", "localhost.example.com:80", "127.0.0.1.example.com")) {
            assertThat(ask("GET /status", host)).startsWith("HTTP/1.1 403");
        }
        assertThat(ListenAddress.parse("0.0.0.0:80").answersTo("example.com")).isTrue();
    }

    @Test
    void unfinishedRequestsDelayNoProbe() throws Exception {
        List<Socket> slow = new ArrayList<>();
        for (int i = 0; i < 40; i++) {
            slow.add(connect());
            slow.get(i).getOutputStream().write("GET / HT".getBytes(UTF_8));
        }
        assertThat(ask("GET /health")).startsWith("HTTP/1.1 503");
        for (Socket socket : slow) {
            socket.close();
        }
    }

    @Test
    void badAddressIsRefusedWithItsFix() {
        for (String text : List.of("", "web", "70000", "-1", "::1:80", "host:")) {
            assertThatThrownBy(() -> ListenAddress.parse(text)).hasMessageContaining("as in 8080");
        }
        assertThatThrownBy(() -> new StatusServer(ListenAddress.parse(":" + port), SYNC))
                .hasMessageContaining("free port");
    }

    @Test
    void pageGetsLittleOfTenThousandTablesAndTheBusyOnesFirst() throws Exception {
        server.show(copying(IntStream.range(0, 10_000)
                .mapToObj(i -> new TableProgress("shop", "t" + i, i == 9999 ? 5 : 0, 10, 0, 1, false))
                .toList()));

        assertThat(ask("GET /status?view=page"))
                .contains("\"count\":10000,\"items\":[{\"name\":\"shop.t9999\"")
                .hasSizeLessThan(10_000);
    }

    @Test
    void historyKeepsAnHourWithItsPeaks() {
        History history = new History();
        for (long time = 0; time <= 7_200_000; time += 250) {
            history.add(time, time == 1_000_000 ? 99 : time == 5_001_000 ? 7 : 0, time / 10);
        }

        assertThat(history.points())
                .hasSizeBetween(200, 241)
                .allMatch(point -> point.rowsPerSecond() == 100)
                .extracting(History.Point::lagMillis)
                .containsOnly(0L, 7L);
    }

    private String ask(String request) throws IOException {
        return ask(request, "localhost");
    }

    private String ask(String request, String host) throws IOException {
        try (Socket socket = connect()) {
            socket.setSoTimeout(9000);
            socket.getOutputStream()
                    .write((request + " HTTP/1.1\r\nHost: " + host + "\r\nConnection: close\r\n\r\n").getBytes(UTF_8));
            return new String(socket.getInputStream().readAllBytes(), UTF_8);
        }
    }

    private Socket connect() throws IOException {
        return new Socket(InetAddress.getLoopbackAddress(), port);
    }
}
