package io.github.camelcdc.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.camelcdc.mysql.testing.Proxy;
import io.github.camelcdc.mysql.testing.TestServer;
import io.github.camelcdc.mysql.testing.TestTarget;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;

/** A sync as the Deployment runs it: with the ConfigMap's file, passwords in files, and no terminal. */
@Tag("matrix")
class ServiceTest {
    private static final String EVENT = "\\d{4}-\\d\\d-\\d\\dT\\d\\d:\\d\\d:\\d\\d\\.\\d{3}Z \\S.*";

    private final TestServer source = TestServer.shared();
    private final TestTarget target = TestTarget.shared(TestTarget.Kind.MYSQL);
    private final String name = source.newDatabase();
    private final Proxy toSource = new Proxy(source.port());
    private final Proxy toTarget = new Proxy(target.port());

    @TempDir
    Path directory;

    @BeforeEach
    void prepare() throws IOException {
        source.executeIn(
                name,
                "CREATE TABLE `a\nb` (id INT PRIMARY KEY)",
                "CREATE TABLE t (id INT PRIMARY KEY, secret VARCHAR(9))",
                "INSERT INTO t VALUES (1, 'x')",
                "CREATE USER " + name,
                "GRANT SELECT, REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO " + name);
        target.execute("CREATE USER " + name, "GRANT ALL ON *.* TO " + name);
        changePasswords("first ");
        String manifests = Files.readString(TestServer.ROOT.resolve("examples/cli/deploy/kubernetes.yaml"));
        Map<?, ?> configMap = (Map<?, ?>) new Load(LoadSettings.builder().build())
                .loadAllFromString(manifests)
                .iterator()
                .next();
        Files.writeString(
                directory.resolve("sync.yaml"), (String) ((Map<?, ?>) configMap.get("data")).get("sync.yaml"));
    }

    @AfterEach
    void closeProxies() {
        toSource.close();
        toTarget.close();
    }

    @Test
    void syncWaitsForTheTargetKeepsItsStoredOptionsAndOutlivesItsPasswords() throws Exception {
        run("sync", "--until-caught-up", "-o", "excludeColumns=*.t.secret").endsWith(0);
        toTarget.refuse(1053, "Server shutdown in progress");
        try (Run sync = run("sync")) {
            sync.awaitText("Connecting again");
            assertThat(probe(sync, "/health")).isEqualTo(503);
            assertThat(probe(sync, "/")).isEqualTo(200);
            assertThat(Http.get(Http.urlOf(sync) + "status").body()).contains("Server shutdown in progress");
            toTarget.admit();
            sync.awaitText("Caught up");
            await().atMost(Duration.ofMinutes(2)).until(() -> probe(sync, "/health") == 200);

            Files.delete(directory.resolve("source"));
            Files.delete(directory.resolve("target"));
            toSource.cut();
            toTarget.cut();
            source.executeIn(name, "INSERT INTO t VALUES (2, 'y')");
            sync.awaitText("does not exist");
            assertThat(probe(sync, "/")).isEqualTo(200);
            // The files and the servers disagree for a while.
            Files.writeString(directory.resolve("target"), "tfirst ");
            Files.writeString(directory.resolve("source"), "seconds");
            sync.awaitText("answered: Access denied");
            Files.writeString(directory.resolve("target"), "tsecond");
            Files.writeString(directory.resolve("source"), "first s");
            toTarget.cut();
            sync.awaitText("(Access denied");

            changePasswords("second");
            await().atMost(Duration.ofMinutes(2))
                    .until(() -> target.values("SELECT id FROM " + name + ".t").size() == 2);
            assertThat(run("verify", "-o", "batchSize=5").endsWith(0).err()).contains("Only the sync uses batchSize");
            sync.terminate();

            assertThat(sync.endsWith(0).err())
                    .contains("Keeping excludeColumns")
                    .doesNotContain("Supplier", "second");
            assertThat(sync.err().lines()).allMatch(line -> line.matches(EVENT));
            assertThat(sync.out()).isEmpty();
        }
    }

    @Test
    void onlyASignalOrAWrongPasswordEndsTheWait() throws Exception {
        toTarget.refuse(1053, "Server shutdown in progress");
        try (Run sync = run("sync")) {
            sync.awaitText("Connecting again");
            sync.interrupt();
            sync.endsWith(0);
        }
        toTarget.admit();

        Files.writeString(directory.resolve("target"), "wrong");
        assertThat(run("sync").endsWith(2).err()).contains("the password in TARGET_PASSWORD_FILE");
        Files.delete(directory.resolve("target"));
        assertThat(run("sync").endsWith(2).err())
                .endsWith("TARGET_PASSWORD_FILE: target does not exist\n")
                .hasLineCount(1);
    }

    @Test
    void steadyCauseOfRebuildsIsLoggedOnce() throws Exception {
        try (Run sync = run("sync")) {
            sync.awaitText("Caught up");
            for (int pass = 0; pass < 3; pass++) {
                String value = String.valueOf(pass);
                source.executeIn(name, "SET SESSION binlog_format = STATEMENT", "UPDATE t SET secret = " + value);
                await().atMost(Duration.ofMinutes(2))
                        .until(() -> target.values("SELECT secret FROM " + name + ".t")
                                .contains(value));
            }
            sync.terminate();

            assertThat(sync.endsWith(0).err()).containsOnlyOnce("Warning: Rows of " + name + ".t changed");
        }
    }

    private static int probe(Run sync, String path) throws Exception {
        String page = Pattern.compile("http://127\\.0\\.0\\.1:\\d+")
                .matcher(sync.err())
                .results()
                .findFirst()
                .orElseThrow()
                .group();
        return HttpClient.newHttpClient()
                .send(HttpRequest.newBuilder(URI.create(page + path)).build(), BodyHandlers.discarding())
                .statusCode();
    }

    private void changePasswords(String password) throws IOException {
        source.execute("ALTER USER " + name + " IDENTIFIED BY '" + password + "s'");
        target.execute("ALTER USER " + name + " IDENTIFIED BY 't" + password + "'");
        Files.writeString(directory.resolve("source"), password + "s\r\n");
        Files.writeString(directory.resolve("target"), 't' + password + '\n');
    }

    /** The arguments replace the file's servers and its port with the test's own. */
    private Run run(String command, String... more) throws IOException {
        List<String> arguments = new ArrayList<>(List.of(
                command,
                "--config=sync.yaml",
                "--source=mysql://" + name + "@127.0.0.1:" + toSource.port(),
                "--target=mysql://" + name + "@127.0.0.1:" + toTarget.port(),
                "--tables=" + name + ".*",
                "--name=" + name));
        if (command.equals("sync")) {
            arguments.add("--http=127.0.0.1:0");
        }
        return new Run(
                directory,
                Map.of("SOURCE_PASSWORD_FILE", "source", "TARGET_PASSWORD_FILE", "target", "SOURCE_PASSWORD", "loses"),
                Run.command(Run.join(arguments, more)));
    }
}
