package io.github.camelcdc.examples.mirror;

import io.github.camelcdc.examples.support.Application;
import io.github.camelcdc.examples.support.Shop;
import io.github.camelcdc.examples.support.ThrowawayServer;
import io.github.camelcdc.examples.support.Tour;
import java.sql.SQLException;
import java.util.List;

/** Runs the mirror with the given {@code name=value} settings, or without any, between two throwaway servers. */
public final class Main {
    private Main() {}

    public static void main(String[] settings) throws Exception {
        if (settings.length > 0) {
            Application.run(new MirrorRoute(), settings);
        } else {
            tour();
        }
    }

    private static void tour() throws Exception {
        Tour.logOnlyWarnings();
        try (Tour tour = new Tour()) {
            System.out.println("Starting two throwaway servers, with a shop on the first");
            List<ThrowawayServer> servers = tour.servers(2);
            ThrowawayServer source = servers.get(0);
            ThrowawayServer target = servers.get(1);
            Shop.load(source, 20_000);
            List<String> settings = source.asSource(
                    "target.host=127.0.0.1", "target.port=" + target.port(), "target.username=root", "tables=shop.*");
            Application camel = tour.own(new Application(new MirrorRoute(), settings));
            camel.catchUp("mirror");
            compare(source, target);
            Shop.change(source);
            camel.catchUp("mirror");
            compare(source, target);
        }
    }

    private static void compare(ThrowawayServer source, ThrowawayServer target) throws SQLException {
        for (String table : Shop.TABLES) {
            System.out.printf(
                    "  %-9s %5s rows on the second server; the checksums %s%n",
                    table,
                    target.value("SELECT COUNT(*) FROM shop." + table),
                    source.checksum("shop." + table) == target.checksum("shop." + table) ? "are equal" : "DIFFER");
        }
    }
}
