package io.github.camelcdc.examples.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.github.camelcdc.examples.support.ThrowawayServer;
import io.github.camelcdc.examples.support.Tour;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The shipped manifests on a real API server, with JVMs as the pods. */
@Tag("matrix")
class KubernetesTest {
    private static final int PARTS = 6;
    private static final Duration PATIENCE = Duration.ofMinutes(5);

    private final Tour tour = new Tour();
    private final List<LocalPod> pods = new ArrayList<>();
    private final long started = System.nanoTime();
    private ThrowawayServer source;
    private LocalCluster cluster;

    @AfterEach
    void showThePodsLogsAndCleanUp() throws Exception {
        try (tour) {
            for (LocalPod pod : pods) {
                pod.jvm()
                        .output()
                        .lines()
                        .filter(line -> !Stock.isEvent(line))
                        .forEach(line -> System.out.println(pod.name() + ' ' + line));
            }
        }
    }

    @Test
    @Timeout(value = 20, unit = TimeUnit.MINUTES)
    void partsEvenOutAndLoseNothingWhenPodsDieFreezeAndJoinAndTheApiServerRestarts() throws Exception {
        ApiServer api = tour.own(new ApiServer());
        source = tour.server();
        Stock stock = tour.own(new Stock(source));
        cluster = new LocalCluster(tour, api, source, PARTS);
        assertPodsHaveOnlyTheRolesRights();
        stock.startWriting();

        LocalPod killed = addPod();
        LocalPod frozen = addPod();
        LocalPod steady = addPod();
        awaitCapturing("three pods", killed, frozen, steady);
        int firstStreamed = stock.nextVersion();

        killed.kill();
        Map<String, List<String>> before = awaitCapturing("one is killed", frozen, steady);

        signal(frozen, "STOP");
        awaitCapturing("another is frozen", steady);
        assertStaleOwnerStoresNothing(frozen, steady, before.get(frozen.name()));

        LocalPod added = addPod();
        awaitCapturing("it is awake and a fourth has joined", frozen, steady, added);

        api.kill();
        until(() -> binlogReaders() == 0);
        api.start();
        api.awaitReady();
        awaitCapturing("the API server is back", frozen, steady, added);

        stock.stopWriting();
        await().atMost(PATIENCE)
                .pollInterval(Duration.ofSeconds(1))
                .untilAsserted(() -> stock.assertReplays(pods, firstStreamed));
    }

    private void assertPodsHaveOnlyTheRolesRights() {
        try (KubernetesClient asPod = cluster.connectAsPod()) {
            await().atMost(PATIENCE).ignoreExceptions().until(() -> asPod.pods().list() != null);
            assertThatThrownBy(() -> asPod.secrets().list()).hasMessageContaining("forbidden");
            assertThatThrownBy(() -> asPod.leases().list()).hasMessageContaining("forbidden");
        }
    }

    /**
     * The successor is frozen in turn while the stale owner wakes, so a checkpoint could change only by the stale owner's
     * doing. Neither is probed meanwhile, which leaves the leases where they are.
     */
    private void assertStaleOwnerStoresNothing(LocalPod stale, LocalPod successor, List<String> parts)
            throws Exception {
        stale.setProbed(false);
        successor.setProbed(false);
        signal(successor, "STOP");
        // A statement that the successor had sent is over once none of the server's connections is busy with one.
        until(() -> source.value("SELECT COUNT(*) FROM information_schema.processlist WHERE db = 'cdc'"
                        + " AND command <> 'Sleep'")
                .equals("0"));
        List<String> stored = checkpointsOf(parts);
        int seen = stale.jvm().output().length();
        signal(stale, "CONT");
        for (String part : parts) {
            until(() -> stale.jvm()
                    .output()
                    .substring(seen)
                    .lines()
                    .anyMatch(line -> line.matches(".*" + part + " is in the phase (STANDBY|FAILED)")));
        }
        assertThat(checkpointsOf(parts)).isEqualTo(stored);
        signal(successor, "CONT");
        stale.setProbed(true);
        successor.setProbed(true);
    }

    private List<String> checkpointsOf(List<String> parts) throws Exception {
        List<String> rows = new ArrayList<>();
        for (String part : parts) {
            rows.add(source.value("SELECT CONCAT_WS(' ', owner, revision, checkpoint) FROM cdc.mysql_cdc_checkpoint"
                    + " WHERE capture = '" + part + "'"));
        }
        return rows;
    }

    /** Waits until the leases are even among these pods, and each part's holder streams and delivers new events of it. */
    private Map<String, List<String>> awaitCapturing(String step, LocalPod... among) throws Exception {
        Map<LocalPod, Integer> seen = new HashMap<>();
        Map<String, List<String>> parts = await(step)
                .pollInterval(Duration.ofSeconds(1))
                .atMost(PATIENCE)
                .until(() -> cluster.awaitEven(among), even -> delivers(even, List.of(among), seen));
        System.out.printf("%d s, %s: %s%n", TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - started), step, parts);
        return parts;
    }

    private static boolean delivers(
            Map<String, List<String>> parts, List<LocalPod> among, Map<LocalPod, Integer> seen) {
        boolean all = true;
        for (LocalPod pod : among) {
            String output = Stock.outputOf(pod);
            String news = output.substring(seen.computeIfAbsent(pod, first -> output.length()));
            all &= parts.get(pod.name()).stream().allMatch(part -> news.contains(part + " UPDATE "));
            all &= parts.get(pod.name()).stream().allMatch(part -> isLoggedAsStreaming(part, output));
        }
        return all;
    }

    /** The watchdog logs only the changes that it sees, so it would not log the end of a capture that it never saw run. */
    private static boolean isLoggedAsStreaming(String part, String output) {
        String phase = part + " is in the phase ";
        return output.startsWith(phase + "STREAMING", output.lastIndexOf(phase));
    }

    private int binlogReaders() throws Exception {
        return Integer.parseInt(
                source.value("SELECT COUNT(*) FROM information_schema.processlist WHERE command LIKE 'Binlog Dump%'"));
    }

    private LocalPod addPod() throws Exception {
        pods.add(cluster.addPod());
        return pods.get(pods.size() - 1);
    }

    private static void until(Callable<Boolean> condition) {
        await().atMost(PATIENCE).pollInterval(Duration.ofMillis(500)).until(condition);
    }

    private static void signal(LocalPod pod, String name) throws Exception {
        String command = "kill -" + name + ' ' + pod.jvm().process().pid();
        assertThat(new ProcessBuilder("sh", "-c", command).start().waitFor()).isZero();
    }
}
