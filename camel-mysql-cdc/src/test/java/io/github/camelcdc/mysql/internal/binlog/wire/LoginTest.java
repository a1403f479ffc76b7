package io.github.camelcdc.mysql.internal.binlog.wire;

import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.github.camelcdc.mysql.internal.source.SourceSettings;
import io.github.camelcdc.mysql.model.SslMode;
import io.github.camelcdc.mysql.testing.Certificates;
import io.github.camelcdc.mysql.testing.TestServer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Without TLS, the binlog's login takes the server's public key only from where the options allow. */
@Tag("every-server")
class LoginTest {
    private final TestServer server = TestServer.shared();
    private final String user = "login_" + server.newDatabase();

    @ParameterizedTest
    @ValueSource(strings = {"caching_sha2_password", "sha256_password"})
    void pinnedKeyIsUsedAndNoOtherIsFetched(String plugin, @TempDir Path directory) throws Exception {
        assumeTrue(server.flavour().matches("8.*|9"), "Only these builds have RSA keys");
        server.execute("CREATE USER " + user + " IDENTIFIED WITH " + plugin + " BY 'secret'");
        Path wrong = Certificates.unrelatedPublicKey(directory);
        Path right = server.dataDirectory().resolve("public_key.pem");

        assertThatThrownBy(() -> logIn(Map.of("serverRSAPublicKeyFile", wrong.toString())))
                .hasMessageContaining("Access denied");
        assertThatThrownBy(() -> logIn(Map.of(
                        "serverRSAPublicKeyFile",
                        directory.resolve("missing.pem").toString())))
                .hasMessageContaining("missing.pem cannot be read");
        assertThatThrownBy(() -> logIn(Map.of("allowPublicKeyRetrieval", "false")))
                .hasMessageContaining("needs the server's public key");
        logIn(Map.of("serverRSAPublicKeyFile", right.toString(), "allowPublicKeyRetrieval", "false"));
    }

    private void logIn(Map<String, String> properties) throws IOException {
        Logins.logIn(new SourceSettings(
                "127.0.0.1", server.port(), user, () -> "secret", SslMode.DISABLED, null, null, properties, 1));
    }
}
