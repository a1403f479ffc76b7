package io.github.camelcdc.examples.camelk;

import io.github.camelcdc.examples.support.Shop;
import io.github.camelcdc.examples.support.ThrowawayServer;
import io.github.camelcdc.examples.support.Tour;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.camel.main.Main;

/** Runs pipe.yaml on camel-main, against a throwaway server. It stands in for the operator, which needs a cluster. */
public final class PipeTour {
    private static final String PASSWORD = "throwaway";

    private PipeTour() {}

    public static void main(String[] arguments) throws Exception {
        Tour.logOnlyWarnings();
        // The Pipe's sink is the log named shop.
        System.setProperty("org.slf4j.simpleLogger.log.shop", "info");
        System.setProperty("org.slf4j.simpleLogger.logFile", "System.out");
        try (Tour tour = new Tour()) {
            System.out.println("Starting a throwaway server, and then the Pipe of examples/camel-k/pipe.yaml");
            ThrowawayServer server = tour.server();
            Shop.loadSmall(server);
            server.execute(
                    "CREATE USER cdc IDENTIFIED BY '" + PASSWORD + "'",
                    "GRANT SELECT, REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO cdc");
            Main camel = pipe(server, tour.directory());
            AutoCloseable unused = tour.own(camel::stop);
            camel.start();
            Shop.showChanges(server, camel.getCamelTemplate());
        }
    }

    /** The properties are those that the Pipe's annotations give to a pod. */
    private static Main pipe(ThrowawayServer server, Path directory) throws Exception {
        String pipe = Files.readString(Path.of(System.getProperty("project.root", "."), "examples/camel-k/pipe.yaml"))
                .replace("host: mysql", "host: 127.0.0.1")
                .replace("port: 3306", "port: " + server.port());
        Main camel = new Main();
        camel.configure().withRoutesIncludePattern("file:" + Files.writeString(directory.resolve("pipe.yaml"), pipe));
        camel.addProperty("camel.kamelet.mysql-cdc-source.checkpointDirectory", directory.toString());
        camel.addProperty("camel.kamelet.mysql-cdc-source.password", PASSWORD);
        return camel;
    }
}
