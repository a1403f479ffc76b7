package io.github.camelcdc.examples.failover;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelcdc.examples.support.Application;
import io.github.camelcdc.examples.support.ChildJvm;
import io.github.camelcdc.examples.support.ThrowawayServer;
import io.github.camelcdc.examples.support.Tour;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("matrix")
class FailoverTest {
    private static final String CHECKPOINT =
            "SELECT CONCAT_WS(' ', owner, revision, checkpoint) FROM cdc.mysql_cdc_checkpoint";

    @AutoClose
    private static final Tour PARTS = new Tour();

    private static ThrowawayServer server;

    private int rows;

    @TempDir
    Path directory;

    @BeforeAll
    static void startServer() throws Exception {
        server = PARTS.server();
    }

    @BeforeEach
    void makeTables() throws SQLException {
        server.execute(
                "DROP DATABASE IF EXISTS shop",
                "DROP DATABASE IF EXISTS cdc",
                "CREATE DATABASE shop",
                "CREATE DATABASE cdc",
                "CREATE TABLE shop.t (id INT PRIMARY KEY)");
        insert(1);
    }

    @Test
    void standbyTakesOverFromAKilledLeaderAndNothingIsLost() throws Exception {
        try (ChildJvm leader = instance("cluster")) {
            leader.awaitOutput("the copy is complete");
            try (ChildJvm standby = instance("cluster")) {
                standby.awaitOutput("Phase STANDBY");
                // Long enough for the standby to have tried for the lock.
                for (int saves = 0; saves < 2; saves++) {
                    String before = server.value(CHECKPOINT);
                    Application.await("a checkpoint", () -> {
                        insert(5);
                        return !server.value(CHECKPOINT).equals(before);
                    });
                }
                assertThat(standby.output()).doesNotContain("Phase STREAMING", "INSERT");

                insert(20);
                leader.kill();
                insert(20);

                standby.awaitOutput("INSERT t {id=" + rows + "}");
                assertThat(leader.output() + standby.output())
                        .contains(IntStream.rangeClosed(1, rows)
                                .mapToObj(id -> " t {id=" + id + "}")
                                .toList());
                assertThat(standby.output()).doesNotContain("READ", "INSERT t {id=2}");
            }
        }
    }

    @Test
    void deposedLeaderStopsAndCannotOverwriteTheCheckpoint() throws Exception {
        try (ChildJvm deposed = instance("cluster")) {
            deposed.awaitOutput("the copy is complete");
            Application.await(
                    "a checkpoint", () -> server.value(Main.COPY_STORED).equals("1"));
            signal(deposed, "STOP");

            // A paused process keeps its file lock. A cluster of its own lets the other lead, as an expired lease
            // would.
            try (ChildJvm successor = instance("split")) {
                successor.awaitOutput("following the binlog");
                insert(1);
                successor.awaitOutput("INSERT t {id=2}");
                successor.process().destroy();
                successor.process().waitFor();
            }
            String checkpoint = server.value(CHECKPOINT);
            insert(1);

            signal(deposed, "CONT");
            deposed.awaitOutput("Another instance has taken over the checkpoint");
            deposed.awaitOutput("Phase FAILED");
            deposed.process().destroy();
            deposed.process().waitFor();

            assertThat(server.value(CHECKPOINT)).isEqualTo(checkpoint);
        }
    }

    @Test
    void tourShowsTheStandbyDeliveringWhatTheLeaderMissed() throws Exception {
        try (ChildJvm tour = new ChildJvm(Main.class, List.of(), directory)) {
            assertThat(tour.process().waitFor()).as(tour.output()).isZero();
            assertThat(tour.output())
                    .containsSubsequence("STANDBY", "Killing", "DELETE orders")
                    .doesNotContain("{id=");
        }
    }

    private ChildJvm instance(String cluster) throws Exception {
        List<String> settings = server.asSource(
                "tables=shop.*",
                "log.keys=true",
                "cluster.directory=" + directory.resolve(cluster),
                "checkpoint.url=" + server.jdbcUrl("cdc"));
        return new ChildJvm(Main.class, settings, directory);
    }

    private void insert(int count) throws SQLException {
        server.execute(IntStream.rangeClosed(rows + 1, rows + count)
                .mapToObj(id -> "INSERT INTO shop.t VALUES (" + id + ")")
                .toArray(String[]::new));
        rows += count;
    }

    private static void signal(ChildJvm jvm, String name) throws Exception {
        String command = "kill -" + name + " " + jvm.process().pid();
        assertThat(new ProcessBuilder("sh", "-c", command).start().waitFor()).isZero();
    }
}
