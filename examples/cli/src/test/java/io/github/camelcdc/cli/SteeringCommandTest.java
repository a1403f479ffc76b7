package io.github.camelcdc.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelcdc.mysql.model.CaptureStatus;
import io.github.camelcdc.mysql.testing.TestCapture;
import io.github.camelcdc.mysql.testing.TestServer;
import io.github.camelcdc.mysql.testing.TestTarget;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SteeringCommandTest {
    private final TestServer source = TestServer.shared();
    private final String database = source.newDatabase();
    private final String table = database + ".t";
    private TestTarget target;

    @TempDir
    Path directory;

    @BeforeEach
    void createTable() {
        source.executeIn(
                database,
                "CREATE TABLE t (id INT PRIMARY KEY, note VARCHAR(20))",
                "INSERT INTO t VALUES (1, 'a'), (2, 'b')");
    }

    @AfterEach
    void makeSourceWritable() {
        source.execute("SET GLOBAL read_only = OFF");
    }

    @Tag("matrix")
    @Test
    void operatorFreesAStuckSyncWithThePrintedCommand() throws Exception {
        target = TestTarget.shared(TestTarget.Kind.POSTGRESQL);
        assertThat(steer("status").endsWith(1).out()).contains("not running", "No sync named " + database + " has run");

        try (Run sync = both("sync", "-o", "snapshotWorkers=1")) {
            sync.awaitText("Caught up");
            assertThat(CaptureStatus.fromJson(
                                    both("status", "--json").endsWith(0).out())
                            .caughtUp())
                    .isTrue();
            target.execute("ALTER TABLE " + table + " ADD CONSTRAINT wanted CHECK (id <> 3)");
            source.executeIn(database, "INSERT INTO t VALUES (3, 'private')");
            sync.awaitText("pass over the event with:");

            String stuck = steer("status").endsWith(1).out();
            assertThat(stuck)
                    .contains("not ready", "Stuck on the INSERT of " + table + " with the key id=3")
                    .doesNotContain("private", "route");
            String command = stuck.lines()
                    .filter(line -> line.contains(" skip "))
                    .findFirst()
                    .orElseThrow()
                    .strip();
            assertThat(sync.err()).contains(command);
            Run skip = new Run(
                    directory,
                    Map.of(),
                    List.of("sh", "-c", command.replaceFirst("^mysql-cdc", Matcher.quoteReplacement(Run.inShell()))));
            assertThat(skip.endsWith(0).out()).startsWith("Skipped the INSERT");

            assertThat(steer("refresh", table + " WHERE id =").endsWith(2).err())
                    .contains("the argument of refresh");
            assertThat(steer("refresh", table + " WHERE idd = 1").endsWith(2).err())
                    .contains("The condition for " + table + " names the column idd")
                    .doesNotContain("rowFilters");
            target.execute(
                    "ALTER TABLE " + table + " DROP CONSTRAINT wanted", "DELETE FROM " + table + " WHERE id = 1");
            assertThat(steer("snapshot", table).endsWith(0).out()).contains("copy " + table + " again");
            TestCapture.await(() -> target.values("SELECT id FROM " + table).size() == 3);
        }

        assertThat(steer("status").endsWith(1).out()).contains("not running", "last seen at", "It was killed");
        assertThat(steer("refresh", table).endsWith(2).err()).contains("No sync named", "Nothing was done");
    }

    @Tag("matrix")
    @Test
    void wayBackIsSteeredOnTheOldServerAndSwappedServersAreRecognized() throws Exception {
        target = TestTarget.shared(TestTarget.Kind.MYSQL);
        both("sync", "--until-caught-up").endsWith(0);
        source.execute("SET GLOBAL read_only = ON");
        both("cutover").endsWith(0);
        assertThat(steer("status").endsWith(1).out()).contains("last seen at", "has been cut over");

        Run swapped = Run.piped(
                directory,
                "sync",
                "--source",
                targetAddress(),
                "--tables",
                table,
                "--target",
                sourceAddress(),
                "--name",
                "swapped" + database);
        assertThat(swapped.endsWith(2).err())
                .contains("swapped", "add --reverse")
                .doesNotContain("onExistingRows");

        try (Run back = both("sync", "--reverse")) {
            back.awaitText("Caught up");
            assertThat(both("status", "--reverse").endsWith(0).out()).contains("ready");
            both("refresh", table, "--reverse").endsWith(0);
            target.execute("SET GLOBAL read_only = ON");
            try {
                both("cutover", "--reverse").endsWith(0);
            } finally {
                target.execute("SET GLOBAL read_only = OFF");
            }
        }
    }

    @Test
    void statusOfManyTablesFitsAScreen() {
        String tables = IntStream.range(0, 10_000)
                .mapToObj(i ->
                        "{\"database\":\"shop\",\"table\":\"t" + i + "\",\"rows\":" + i + ",\"estimatedRows\":20000}")
                .collect(Collectors.joining(","));
        CaptureStatus status = CaptureStatus.fromJson(
                "{\"name\":\"a\",\"phase\":\"SNAPSHOT\",\"ready\":true,\"tables\":[" + tables + "]}");

        assertThat(StatusLines.of(status, words -> ""))
                .hasSizeLessThan(24)
                .contains(
                        "Sync a: copying (SNAPSHOT), ready",
                        "  shop.t9999: 9,999 rows, 49%",
                        "  and 9,990 more tables, which --json lists");
    }

    @Test
    void statusSaysWhatToDoAboutATableThatNeedsRepair() {
        CaptureStatus status = CaptureStatus.fromJson("""
                {"name":"a","phase":"STREAMING","ready":true,"binlogHeadroomMillis":2591999729,
                 "behind":[{"table":"shop.t","cause":"An event was skipped","since":0}]}""");

        assertThat(String.join("\n", StatusLines.of(status, words -> "")))
                .contains("headroom  29 days 23 h", "shop.t needs repair: An event was skipped", "run verify --repair");
    }

    /** Runs a command that knows only the target. */
    private Run steer(String... words) throws Exception {
        return Run.piped(directory, Run.join(List.of(words), "--target", targetAddress(), "--name", database));
    }

    private Run both(String... words) throws Exception {
        return steer(Run.join(List.of(words), "--source", sourceAddress(), "--tables", database + ".*"));
    }

    private String sourceAddress() {
        return "mysql://root@127.0.0.1:" + source.port();
    }

    private String targetAddress() {
        String server = target.superuser() + "@127.0.0.1:" + target.port();
        return target.isPostgres() ? "postgres://" + server + "/postgres" : "mysql://" + server;
    }
}
