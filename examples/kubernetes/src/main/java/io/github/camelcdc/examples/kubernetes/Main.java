package io.github.camelcdc.examples.kubernetes;

import io.fabric8.kubernetes.client.Config;
import io.github.camelcdc.examples.support.Application;
import io.github.camelcdc.examples.support.Shop;
import io.github.camelcdc.examples.support.ThrowawayServer;
import io.github.camelcdc.examples.support.Tour;
import java.util.List;
import java.util.Map;

/** Runs one pod with the given {@code name=value} settings, or without any, two on throwaway servers. */
public final class Main {
    private static final int PARTS = 4;

    private Main() {}

    public static void main(String[] settings) throws Exception {
        if (!List.of(settings).contains("kubernetes.url=local")) {
            // Outside a cluster the client would mix the user's own kubeconfig into the given settings.
            System.setProperty(Config.KUBERNETES_DISABLE_AUTO_CONFIG_SYSTEM_PROPERTY, "true");
        }
        if (settings.length > 0) {
            Application.run(new PodRoutes(), settings);
        } else {
            tour();
        }
    }

    private static void tour() throws Exception {
        Tour.logOnlyWarnings();
        try (Tour tour = new Tour()) {
            System.out.println("Starting a throwaway MySQL with a shop, and a Kubernetes API server");
            ApiServer api = tour.own(new ApiServer());
            ThrowawayServer source = tour.server();
            Shop.load(source, 1000);
            LocalCluster cluster = new LocalCluster(tour, api, source, PARTS);
            System.out.println("The parts:");
            cluster.filters().forEach(filter -> System.out.println("  " + filter));

            System.out.println("Starting two JVMs as pods");
            LocalPod first = cluster.addPod();
            LocalPod second = cluster.addPod();
            show(cluster.awaitEven(first, second));

            System.out.println("Killing " + first.name() + ", and changing the first order and the last");
            first.kill();
            source.execute("UPDATE shop.orders SET customer = 424242 WHERE id IN (1, 1000)");
            show(cluster.awaitEven(second));
            for (String row : List.of("{id=1, customer=424242", "{id=1000, customer=424242")) {
                second.jvm().awaitOutput(row);
                second.jvm()
                        .output()
                        .lines()
                        .filter(line -> line.contains(row))
                        .forEach(line -> System.out.println("  " + second.name() + ' ' + line));
            }
        }
    }

    private static void show(Map<String, List<String>> partsByPod) {
        partsByPod.forEach((pod, parts) -> System.out.println("  " + pod + " holds " + String.join(", ", parts)));
    }
}
