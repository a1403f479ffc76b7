package io.github.camelcdc.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelcdc.mysql.testing.TestServer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TailTest {
    private final TestServer server = TestServer.shared();
    private final String database = server.newDatabase();
    private final List<String> tail =
            List.of("tail", "--source", "mysql://root@127.0.0.1:" + server.port(), "--tables", database + ".*");

    @TempDir
    Path directory;

    @BeforeEach
    void createTable() {
        server.executeIn(
                database,
                "CREATE TABLE t (id INT PRIMARY KEY, a TEXT, b TEXT)",
                "INSERT INTO t VALUES (1, 'old', 'kept')");
    }

    @Test
    void pipeGetsEachChangeFromNowOnAsJsonAndNothingIsStored() throws Exception {
        try (Run run = Run.piped(directory, Run.join(tail))) {
            run.awaitText("Following");
            server.executeIn(database, "INSERT INTO t VALUES (2, 'é😀', NULL)");
            run.awaitText("INSERT");
            server.executeIn(database, "DELETE FROM t WHERE id = 1");
            run.awaitText("DELETE");
            run.interrupt();

            assertThat(run.endsWith(0).out().lines())
                    .hasSize(2)
                    .allMatch(line -> line.startsWith("{\"operation\":") && line.endsWith("}"))
                    .first()
                    .asString()
                    .contains("\"after\":{\"id\":2,\"a\":\"é😀\",\"b\":null}");
            assertThat(run.err()).hasLineCount(1);
            assertThat(directory).isEmptyDirectory();
        }
    }

    @Test
    @Tag("matrix")
    void endsQuietlyWhenThePipeClosesOnAnIdleSource() throws Exception {
        assertEndsQuietlyBehindHead();
    }

    @Test
    @Tag("matrix")
    void endsQuietlyWhenThePipeClosesInTheMiddleOfACopy() throws Exception {
        for (int rows = 1; rows < 50_000; rows *= 2) {
            server.executeIn(database, "INSERT INTO t SELECT id + " + rows + ", a, b FROM t");
        }
        assertEndsQuietlyBehindHead();
    }

    private void assertEndsQuietlyBehindHead() throws Exception {
        String line = Run.inShell(Run.join(tail, "--copy")) + " | head -n 1";
        try (Run run = new Run(directory, Map.of(), List.of("bash", "-o", "pipefail", "-c", line))) {
            assertThat(run.endsWith(0).out()).hasLineCount(1).contains("\"READ\"");
            assertThat(run.err()).hasLineCount(1).contains("Z Copying and following");
        }
    }

    @Test
    @Tag("matrix")
    void fullDiskIsAFailure() throws Exception {
        String line = Run.inShell(Run.join(tail, "--copy")) + " >/dev/full";
        try (Run run = new Run(directory, Map.of(), List.of("sh", "-c", line))) {
            assertThat(run.endsWith(2).err()).contains("Cannot write to standard output");
        }
    }

    @Test
    @Tag("matrix")
    void endsByItselfAfterACopyThatIsAllThatWasAskedFor() throws Exception {
        try (Run run =
                Run.piped(directory, Run.join(tail, "-o", "snapshotMode=initialOnly", "-o", "outputFormat=debezium"))) {
            assertThat(run.endsWith(0).out()).hasLineCount(1).contains("\"op\":\"r\"");
        }
    }

    @Test
    @Tag("matrix")
    void terminalShowsWhatAnUpdateChangedAndControlCharactersAsText() throws Exception {
        try (Run run = Run.onTerminal(directory, Map.of("SOURCE_PASSWORD", ""), Run.join(tail))) {
            run.awaitText("Following");
            server.executeIn(database, "UPDATE t SET a = CONCAT(CHAR(27), '[2J', CHAR(7), CHAR(10), 'new')");
            run.awaitText("new");
            run.type(Run.CTRL_C);

            assertThat(run.endsWith(0).out())
                    .contains(database + ".t  id=1  a: \"old\" -> \"\\u001b[2J\\u0007\\nnew\"")
                    .doesNotContain("kept", "\033[2J", "\007");
        }
    }
}
