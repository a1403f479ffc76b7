package io.github.camelcdc.examples.kubernetes;

import io.fabric8.kubernetes.api.model.coordination.v1.Lease;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.github.camelcdc.examples.support.ThrowawayServer;
import io.github.camelcdc.examples.support.Tour;
import io.github.camelcdc.mysql.MySqlCdcEndpoint;
import io.github.camelcdc.mysql.MySqlCdcSplitter;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeoutException;
import org.apache.camel.CamelContext;
import org.apache.camel.impl.DefaultCamelContext;

/** The manifests on a throwaway API server, with JVMs as their pods. The tour owns all that it starts. */
final class LocalCluster {
    static final String NAMESPACE = "shop";

    /** Short, so that parts move soon. A machine that is too busy to renew such leases needs {@code -Dlease.seconds}. */
    private static final int LEASE_SECONDS = Integer.getInteger("lease.seconds", 8);

    private static final Duration PATIENCE = Duration.ofMinutes(5);

    private final Tour tour;
    private final Path directory;
    private final ApiServer.Access access;
    private final KubernetesClient client;
    private final List<String> filters;
    private int pods;

    /** Splits the source's database {@code shop}, and keeps the checkpoints in a new one, {@code cdc}. */
    LocalCluster(Tour tour, ApiServer api, ThrowawayServer source, int parts) throws Exception {
        this.tour = tour;
        this.directory = tour.directory();
        this.filters = split(source, parts);
        this.access = api.awaitReady();
        this.client = tour.own(access.connect(NAMESPACE));
        source.execute("CREATE DATABASE cdc");
        Manifests.create(
                client,
                Map.of(
                        "SOURCE_HOST",
                        "127.0.0.1",
                        "SOURCE_PORT",
                        String.valueOf(source.port()),
                        "SOURCE_USERNAME",
                        "root",
                        "SOURCE_PASSWORD",
                        "",
                        "TABLES",
                        "shop.*",
                        "PARTS",
                        String.join("\n", filters),
                        "LEASE_SECONDS",
                        String.valueOf(LEASE_SECONDS),
                        "CHECKPOINT_URL",
                        source.jdbcUrl("cdc")));
    }

    List<String> filters() {
        return filters;
    }

    /** A client with the rights that the pods have. */
    KubernetesClient connectAsPod() {
        return access.withToken(LocalPod.tokenOf(client, Manifests.NAME)).connect(NAMESPACE);
    }

    LocalPod addPod() throws IOException {
        return tour.own(new LocalPod("pod-" + ++pods, client, access, directory));
    }

    /** The names of the parts whose leases each pod holds. */
    Map<String, List<String>> partsByPod() {
        Map<String, List<String>> parts = new TreeMap<>();
        for (Lease lease : client.leases().list().getItems()) {
            String holder = lease.getSpec().getHolderIdentity();
            if (holder != null) {
                parts.computeIfAbsent(holder, first -> new ArrayList<>())
                        .add(lease.getMetadata().getName().replaceFirst("^leaders-", ""));
            }
        }
        return parts;
    }

    /** Waits until these pods hold all leases, and none has two more than another. */
    Map<String, List<String>> awaitEven(LocalPod... among) throws InterruptedException, TimeoutException {
        Instant deadline = Instant.now().plus(PATIENCE);
        while (true) {
            Map<String, List<String>> parts = partsByPod();
            List<Integer> shares = List.of(among).stream()
                    .map(pod -> parts.getOrDefault(pod.name(), List.of()).size())
                    .toList();
            if (shares.stream().mapToInt(share -> share).sum() == filters.size()
                    && Collections.max(shares) - Collections.min(shares) <= 1) {
                return parts;
            }
            if (Instant.now().isAfter(deadline)) {
                throw new TimeoutException("The parts do not even out: " + parts);
            }
            Thread.sleep(1000);
        }
    }

    private static List<String> split(ThrowawayServer source, int parts) throws Exception {
        try (CamelContext context = new DefaultCamelContext()) {
            context.start();
            String uri = "mysql-cdc:shop?host=127.0.0.1&port=" + source.port() + "&username=root&tables=shop.*";
            return new MySqlCdcSplitter(context.getEndpoint(uri, MySqlCdcEndpoint.class)).split(parts);
        }
    }
}
