package io.github.camelcdc.examples.kafka;

import io.github.camelcdc.examples.support.Application;
import io.github.camelcdc.examples.support.Shop;
import io.github.camelcdc.examples.support.ThrowawayServer;
import io.github.camelcdc.examples.support.Tour;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** Runs the route with the given {@code name=value} settings, or without any, on a throwaway server and broker. */
public final class Main {
    private Main() {}

    public static void main(String[] settings) throws Exception {
        if (settings.length > 0) {
            Application.run(new KafkaRoute(), settings);
        } else {
            tour();
        }
    }

    private static void tour() throws Exception {
        Tour.logOnlyWarnings();
        // A new broker and the clients of a new topic log many harmless warnings.
        System.setProperty("org.slf4j.simpleLogger.defaultLogLevel", "error");
        try (Tour tour = new Tour()) {
            System.out.println("Starting a throwaway server with a shop, and a Kafka broker");
            ThrowawayServer server = tour.server();
            Shop.load(server, 1000);
            ThrowawayBroker broker = tour.own(new ThrowawayBroker(tour.directory()));
            List<String> settings = server.asSource(
                    "tables=shop.*", "kafka.brokers=" + broker.address(), "checkpoint.directory=" + tour.directory());
            Application camel = tour.own(new Application(new KafkaRoute(), settings));
            camel.catchUp("kafka");
            Shop.change(server);
            camel.catchUp("kafka");
            for (String table : Shop.TABLES) {
                List<ConsumerRecord<String, String>> records = broker.read("shop." + table);
                System.out.printf(
                        "%nThe topic shop.%s has %d records. Those that are not READs:%n", table, records.size());
                records.stream()
                        .filter(record ->
                                record.value() != null && !record.value().contains("\"READ\""))
                        .forEach(record -> System.out.printf(
                                "  partition %d, key %s%n  %s%n", record.partition(), record.key(), record.value()));
            }
        }
    }
}
