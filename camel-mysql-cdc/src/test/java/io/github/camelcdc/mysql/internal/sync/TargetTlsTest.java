package io.github.camelcdc.mysql.internal.sync;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.github.camelcdc.mysql.MySqlCdcEndpoint;
import io.github.camelcdc.mysql.MySqlCdcInspector;
import io.github.camelcdc.mysql.internal.sync.postgres.PostgresProduct;
import io.github.camelcdc.mysql.model.Finding;
import io.github.camelcdc.mysql.testing.Certificates;
import io.github.camelcdc.mysql.testing.Postgres;
import io.github.camelcdc.mysql.testing.TestServer;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.camel.CamelContext;
import org.apache.camel.impl.DefaultCamelContext;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A target that is asked for TLS gets it or fails, and {@code check} says what it got. */
@Tag("matrix")
class TargetTlsTest {
    @TempDir
    Path directory;

    @Test
    void postgresGetsTheTlsThatTheUrlOrTheEnvironmentAsksFor() throws Exception {
        String right = Certificates.selfSigned(directory, "right").toString();
        String wrong = Certificates.selfSigned(directory, "wrong").toString();
        try (Postgres server = new Postgres()) {
            String url = "jdbc:postgresql://127.0.0.1:" + server.port() + "/postgres?user=postgres";
            assertThat(check(url)).startsWith("The connections are not encrypted");
            assertThatThrownBy(() -> connect(url, Map.of("PGSSLMODE", "require")))
                    .hasMessageContaining("does not support SSL");
            connect(url + "&sslmode=disable", Map.of("PGSSLMODE", "require", "PGSSLROOTCERT", right));

            server.offerTls(Path.of(right), directory.resolve("right.key"));

            assertThat(check(url))
                    .contains("encrypted, but the server's certificate is not verified", "sslmode=verify-full");
            assertThat(check(url + "&sslmode=require&sslrootcert=" + right))
                    .contains("is verified, but not its host name");
            assertThat(check(url + "&sslmode=verify-full&sslrootcert=" + right))
                    .contains("certificate and host name are verified");
            assertThatThrownBy(() -> connect(url + "&sslmode=require&sslrootcert=" + wrong, Map.of()))
                    .hasMessageContaining("SSL error");
            for (String mode : List.of("require", "verify-full")) {
                connect(url, Map.of("PGSSLMODE", mode, "PGSSLROOTCERT", right));
                assertThatThrownBy(() -> connect(url, Map.of("PGSSLMODE", mode, "PGSSLROOTCERT", wrong)))
                        .hasMessageContaining("SSL error");
            }
        }
    }

    @Test
    void mySqlGetsTheTlsThatTheUrlAsksFor() throws Exception {
        try (TestServer plain = TestServer.startOfKind("mariadb")) {
            String url = "jdbc:mysql://127.0.0.1:" + plain.port() + "/?user=root";
            assertThat(check(url)).startsWith("The connections are not encrypted");
            assertThatThrownBy(() -> connect(url + "&useSSL=true", Map.of()))
                    .hasMessageContaining("SSL Connection required");
            String host = "host=127.0.0.1,port=" + plain.port();
            assertThatThrownBy(() -> connect(
                            "jdbc:mysql://(" + host + "),(" + host + ",sslMode=REQUIRED)/?user=root&retriesAllDown=1",
                            Map.of()))
                    .hasMessageContaining("SSL Connection required");
            assertThat(findings(TestServer.shared(), "&sslMode=DISABLED&targetUrl=RAW(" + url + "&sslMode=REQUIRED)"))
                    .anyMatch(says("does not offer the TLS that is asked for"));
        }
        Path certificate = Certificates.selfSigned(directory, "right");
        try (TestServer server = TestServer.startOfKind(
                "8.4", "--ssl-cert=" + certificate, "--ssl-key=" + directory.resolve("right.key"))) {
            String url = "jdbc:mysql://127.0.0.1:" + server.port() + "/?user=root";
            assertThat(check(url)).contains("encrypted, but the server's certificate is not verified");
            assertThat(check(url + "&useSSL=true")).contains("encrypted, but the server's certificate is not verified");
            assertThat(check(url + "&sslMode=DISABLED")).startsWith("The connections are not encrypted");
            assertThat(check(url + "&sslMode=VERIFY_IDENTITY&trustCertificateKeyStorePassword=" + Certificates.PASSWORD
                            + "&trustCertificateKeyStoreUrl="
                            + directory.resolve("right.p12").toUri()))
                    .contains("certificate and host name are verified");

            assertThat(findings(server, "")).anyMatch(says("the binlog's included, are encrypted, but"));
            assertThat(findings(server, "&sslMode=DISABLED"))
                    .anyMatch(says("the binlog's included, are not encrypted"));
            assertThat(findings(server, "&sslMode=VERIFY_IDENTITY&sslCaFile=" + certificate))
                    .anyMatch(
                            says(
                                    "the binlog's included, are encrypted, and the server's certificate and host name are verified"));
        }
    }

    @Test
    void pinnedKeyHoldsAlthoughTheKeyMayBeRetrieved() throws Exception {
        TestServer server = TestServer.shared();
        assumeTrue(server.flavour().matches("8.*|9"), "caching_sha2_password is MySQL 8's");
        String user = "pinned_" + server.newDatabase();
        server.execute("CREATE USER " + user + " IDENTIFIED BY 'secret'");
        Path wrong = Certificates.unrelatedPublicKey(directory);
        String url = "jdbc:mysql://127.0.0.1:" + server.port() + "/?sslMode=DISABLED&password=secret&user=" + user
                + "&serverRSAPublicKeyFile=";

        assertThatThrownBy(() -> connect(url + wrong, Map.of())).hasMessageContaining("Access denied");
        connect(url + server.dataDirectory().resolve("public_key.pem"), Map.of());
    }

    private static void connect(String url, Map<String, String> environment) throws SQLException {
        (environment.isEmpty() ? Products.driverFor(url) : new PostgresProduct(environment).driverFor(url))
                .connect(null, null)
                .close();
    }

    private static String check(String url) throws Exception {
        List<Finding> findings = findings(TestServer.shared(), "&sslMode=DISABLED&targetUrl=RAW(" + url + ')');
        return findings.stream()
                .filter(finding -> finding.side() == Finding.Side.TARGET)
                .filter(says("encrypted"))
                .findFirst()
                .orElseThrow(() -> new AssertionError(findings))
                .message();
    }

    private static List<Finding> findings(TestServer source, String options) throws Exception {
        try (CamelContext context = new DefaultCamelContext()) {
            context.start();
            String uri = "mysql-cdc:tls?host=127.0.0.1&username=root&tables=none.*&port=" + source.port() + options;
            return new MySqlCdcInspector(context.getEndpoint(uri, MySqlCdcEndpoint.class)).check();
        }
    }

    private static Predicate<Finding> says(String text) {
        return finding -> finding.message().contains(text);
    }
}
