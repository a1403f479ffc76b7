package io.github.camelcdc.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.camelcdc.mysql.testing.TestServer;
import io.github.camelcdc.mysql.testing.TestTarget;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The commands that have a target: sync, verify and cutover. */
class MigrationTest {
    private static final Map<String, String> NO_PASSWORDS = Map.of("SOURCE_PASSWORD", "", "TARGET_PASSWORD", "");

    private final TestServer source = TestServer.shared();
    private final String database = source.newDatabase();
    private TestTarget target = TestTarget.shared(TestTarget.Kind.MYSQL);

    @TempDir
    Path directory;

    @BeforeEach
    void createTables() {
        source.executeIn(
                database,
                "CREATE TABLE people (id INT AUTO_INCREMENT PRIMARY KEY, name VARCHAR(20))",
                "CREATE TABLE pets (id INT PRIMARY KEY, owner INT, CONSTRAINT owned FOREIGN KEY (owner) REFERENCES people (id))",
                "CREATE VIEW names AS SELECT name FROM people",
                "INSERT INTO people VALUES (1, 'Ada'), (2, 'Bo')",
                "INSERT INTO pets VALUES (1, 1)");
    }

    @AfterEach
    void makeSourceWritable() {
        source.execute("SET GLOBAL read_only = OFF");
    }

    @Tag("matrix")
    @Test
    void copyIsVerifiedAndCutOver() throws Exception {
        Run sync = run("sync", "--until-caught-up").endsWith(0);

        assertThat(sync.out()).isEmpty();
        assertThat(sync.err())
                .contains("Copied " + database + ".people: 2 rows", "lag 0 s")
                .doesNotContain("\033", "\r");
        target.assertEquals(source, database);

        assertThat(run("verify").endsWith(0).out()).contains("Equal: 3 rows in 2 tables");
        assertThat(run("cutover").endsWith(1).err()).contains("read_only is OFF", "--accept writable");
        assertThat(run("cutover", "--accept", "writeable").endsWith(2).err()).contains("--accept names", "writable?");
        assertThat(run("cutover", "--accept", "writable").endsWith(0).out())
                .contains(database + ".pets.owned", "Accepted loss", "Cut over: ");
        assertThat(directory).isEmptyDirectory();
    }

    @ParameterizedTest
    @EnumSource
    @Tag("matrix")
    void wholeMigrationWorksBesideARunningSync(TestTarget.Kind kind) throws Exception {
        target = TestTarget.shared(kind);
        run("check").endsWith(0);
        try (Run sync = run("sync")) {
            sync.awaitText("Caught up");
            target.execute(
                    "UPDATE " + database + ".people SET name = 'ada' WHERE id = 1",
                    "DELETE FROM " + database + ".people WHERE id = 2",
                    "INSERT INTO " + database + ".pets VALUES (9, 1)");

            assertThat(run("verify").endsWith(1).out())
                    .containsPattern("people +2 +1 +0 +1 +different")
                    .containsPattern("people +different +id=1 +name")
                    .contains("Not equal: 1 missing, 1 extra, 1 different.");
            source.execute("SET GLOBAL read_only = ON");
            assertThat(run("cutover").endsWith(1).out())
                    .contains("Not equal", "deletes the 1 row that only the target has");
            assertThat(run("verify", "--repair").endsWith(0).out()).contains("after 3 repairs");

            source.executeIn(database, "INSERT INTO people (name) VALUES ('Cy')");

            assertThat(run("cutover").endsWith(0).out()).containsPattern("people +4\n");
            target.assertEquals(source, database);
        }
        assertThat(run("cutover").endsWith(0).out()).contains("Cut over before");
        assertThat(run("cutover", "--wait").endsWith(0).out())
                .contains("Cut over before")
                .doesNotContain("The pause");
        String refusal = run("sync").endsWith(2).err();
        assertThat(refusal).contains("cut over").doesNotContain("\tat ");
        assertThat(refusal.contains("add --reverse")).isEqualTo(!target.isPostgres());
    }

    @Test
    @Tag("matrix")
    void syncKeepsTheOptionsThatHideRowsAndValuesUntilTheyAreCleared() throws Exception {
        String names = "SELECT name FROM " + database + ".people";
        run(
                        "sync",
                        "--until-caught-up",
                        "-o",
                        "maskColumns=*.people.name",
                        "-o",
                        "maskSecret=k",
                        "-o",
                        "rowFilters=*.people WHERE id <> 2")
                .endsWith(0);
        source.executeIn(database, "INSERT INTO people VALUES (3, 'Cy')");
        assertThat(run("sync", "--until-caught-up").endsWith(2).err())
                .contains("masks *.people.name", "Set maskSecret");
        assertThat(run("sync", "--until-caught-up", "-o", "maskSecret=k")
                        .endsWith(0)
                        .err())
                .contains("Keeping rowFilters=");
        run("verify", "-o", "maskSecret=k", "-o", "rowFilters=*.people where id<>2;")
                .endsWith(0);
        assertThat(run("verify", "-o", "maskSecret=k", "-o", "rowFilters=")
                        .endsWith(2)
                        .err())
                .contains("written with rowFilters=*.people WHERE id <> 2", "Remove -o rowFilters");
        assertThat(target.values(names)).hasSize(2).allMatch(name -> name.matches("[0-9a-f]{64}"));
        run("sync", "--until-caught-up", "-o", "maskColumns=", "-o", "rowFilters=")
                .endsWith(0);
        assertThat(target.values(names)).containsExactlyInAnyOrder("Ada", "Bo", "Cy");
    }

    @Test
    @Tag("matrix")
    void cutoverSaysThatTheTargetIsBehindWhereNoSyncRuns() throws Exception {
        run("sync", "--until-caught-up").endsWith(0);
        source.executeIn(database, "INSERT INTO people (name) VALUES ('Cy')");

        source.execute("SET GLOBAL read_only = ON");

        assertThat(run("verify").endsWith(1).out()).contains("Not equal: the target is behind");
        assertThat(run("cutover").endsWith(1).err()).contains("behind", "No sync is running. Start one");

        run("sync", "--until-caught-up").endsWith(0);
        try (Run cutover = Run.onTerminal(directory, NO_PASSWORDS, arguments("cutover"))) {
            assertThat(cutover.endsWith(0).out()).contains("Comparing [", "Cut over: ");
        }
    }

    @Test
    @Tag("matrix")
    void terminalShowsABarAndAfterCtrlCTheSameCommandResumes() throws Exception {
        for (int rows = 2; rows < 8000; rows *= 2) {
            source.executeIn(database, "INSERT INTO people SELECT id + " + rows + ", name FROM people");
        }
        source.executeIn(database, "ANALYZE TABLE people");
        String[] slowly = arguments("sync", "-o", "maxRowsPerSecond=200", "-o", "pageSize=50");
        try (Run sync = Run.onTerminal(directory, NO_PASSWORDS, slowly)) {
            await().atMost(Duration.ofMinutes(1))
                    .untilAsserted(() -> assertThat(sync.out())
                            .containsPattern("people +\\[#+\\.+] +\\d+% [\\d,]+ rows/s, \\d[^,]* left"));
            sync.type(Run.CTRL_C);

            assertThat(sync.endsWith(0).out())
                    .contains("The same command resumes")
                    .doesNotContain("Warning");
        }
        // A copy that began again would overwrite this mark.
        target.execute("UPDATE " + database + ".people SET name = 'mark'");
        String marked = "SELECT COUNT(*) FROM " + database + ".people WHERE name = 'mark'";
        String copiedBefore = target.value(marked);

        try (Run sync = Run.onTerminal(directory, NO_PASSWORDS, arguments("sync"))) {
            sync.awaitText("Caught up: lag 0 s");
        }

        assertThat(target.value(marked)).isEqualTo(copiedBefore).isNotIn("0", "8192");
        assertThat(target.value("SELECT COUNT(*) FROM " + database + ".people")).isEqualTo("8192");
    }

    @Test
    @Tag("matrix")
    void untilCaughtUpEndsOnASourceThatNeverRests() throws Exception {
        AtomicBoolean writing = new AtomicBoolean(true);
        FutureTask<Void> writer = new FutureTask<>(() -> {
            try (Connection connection = source.connect(database);
                    Statement statement = connection.createStatement()) {
                for (int count = 0; writing.get(); count++) {
                    statement.execute("UPDATE people SET name = " + count + " WHERE id = 1");
                    Thread.sleep(1);
                }
            }
            return null;
        });
        new Thread(writer).start();
        try (Run sync = run("sync", "--until-caught-up", "-o", "batchTimeout=1s")) {
            sync.endsWith(0);
        } finally {
            writing.set(false);
        }
        writer.get();

        target.assertEquals(source, database, "pets");
    }

    @Test
    @Tag("matrix")
    void untilCaughtUpFailsOnAValueThatDoesNotFit() throws Exception {
        target = TestTarget.shared(TestTarget.Kind.POSTGRESQL);
        source.executeIn(database, "UPDATE people SET name = CHAR(0)");

        assertThat(run("sync", "--until-caught-up").endsWith(2).err())
                .contains("people", "name", "onUnfitValue=adjust")
                .doesNotContain("Exception", "route");
    }

    private Run run(String command, String... more) throws Exception {
        return Run.piped(directory, arguments(command, more));
    }

    private String[] arguments(String command, String... more) {
        String server = target.superuser() + "@127.0.0.1:" + target.port();
        return Run.join(
                List.of(
                        command,
                        "--source=mysql://root@127.0.0.1:" + source.port(),
                        "--tables=" + database + ".*",
                        "--target="
                                + (target.isPostgres() ? "postgres://" + server + "/postgres" : "mysql://" + server),
                        "--name=" + database),
                more);
    }
}
