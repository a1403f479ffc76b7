package io.github.camelcdc.examples.kafka;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.github.camelcdc.examples.support.ThrowawayServer;
import io.github.camelcdc.examples.support.Tour;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;

/** Starts a server with an empty database {@code shop} and a Kafka broker for a test class. */
abstract class BrokerTestBase {
    static final ObjectMapper JSON = new ObjectMapper();

    @AutoClose
    private static Tour tour;

    static ThrowawayServer server;
    static ThrowawayBroker broker;

    @TempDir
    Path directory;

    @BeforeAll
    static void startServerAndBroker() throws Exception {
        tour = new Tour();
        server = tour.server();
        broker = tour.own(new ThrowawayBroker(tour.directory()));
        server.execute("CREATE DATABASE shop");
    }
}
