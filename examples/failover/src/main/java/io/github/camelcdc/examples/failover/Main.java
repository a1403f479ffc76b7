package io.github.camelcdc.examples.failover;

import io.github.camelcdc.examples.support.Application;
import io.github.camelcdc.examples.support.ChildJvm;
import io.github.camelcdc.examples.support.Shop;
import io.github.camelcdc.examples.support.ThrowawayServer;
import io.github.camelcdc.examples.support.Tour;
import java.nio.file.Path;
import java.util.List;

/** Runs one instance with the given {@code name=value} settings, or without any, two on a throwaway server. */
public final class Main {
    static final String COPY_STORED =
            "SELECT checkpoint NOT LIKE '%\"snapshotOpen\":true%' FROM cdc.mysql_cdc_checkpoint";

    private Main() {}

    public static void main(String[] settings) throws Exception {
        if (settings.length > 0) {
            Application.run(new FailoverRoute(), settings);
        } else {
            tour();
        }
    }

    private static void tour() throws Exception {
        try (Tour tour = new Tour()) {
            System.out.println("Starting a throwaway server with a shop, and two JVMs");
            ThrowawayServer server = tour.server();
            Shop.load(server, 1000);
            server.execute("CREATE DATABASE cdc");
            Path directory = tour.directory();
            List<String> settings = server.asSource(
                    "tables=shop.*", "cluster.directory=" + directory, "checkpoint.url=" + server.jdbcUrl("cdc"));

            ChildJvm first = tour.own(new ChildJvm(Main.class, settings, directory));
            show("first", first, "the copy is complete");
            Application.await(
                    "a checkpoint after the copy",
                    () -> server.value(COPY_STORED).equals("1"));
            ChildJvm second = tour.own(new ChildJvm(Main.class, settings, directory));
            show("second", second, "Phase STANDBY");

            System.out.println("Killing the first JVM, and changing the shop while nobody captures it");
            first.kill();
            Shop.change(server);
            for (String expected :
                    List.of("following the binlog", "INSERT customers", "UPDATE products", "DELETE orders")) {
                show("second", second, expected);
            }
        }
    }

    private static void show(String name, ChildJvm jvm, String text) throws Exception {
        jvm.awaitOutput(text);
        jvm.output()
                .lines()
                .filter(line -> line.contains(text))
                .forEach(line -> System.out.printf("  %-6s %s%n", name, line));
    }
}
