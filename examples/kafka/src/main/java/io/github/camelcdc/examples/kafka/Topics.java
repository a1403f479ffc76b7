package io.github.camelcdc.examples.kafka;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import org.apache.camel.support.service.ServiceSupport;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.admin.NewTopic;

/** Names the tables' topics, and creates those that are missing. Thread-safe. */
final class Topics extends ServiceSupport {
    private final Admin admin;
    private final int partitions;
    private final Map<String, Integer> known = new HashMap<>();

    Topics(String brokers, int partitions) {
        this.admin = Admin.create(Map.of(AdminClientConfig.BOOTSTRAP_SERVERS_CONFIG, brokers));
        this.partitions = partitions;
    }

    /** Kafka allows few characters, so a name with others gets a hash, which keeps it apart from similar ones. */
    static String nameFor(String database, String table) {
        return legal(database) + '.' + legal(table);
    }

    private static String legal(String name) {
        String legal = name.replaceAll("[^A-Za-z0-9_-]", "_");
        return legal.equals(name) ? name : legal + '-' + Integer.toHexString(name.hashCode());
    }

    synchronized int partitionsOf(String topic) throws InterruptedException, ExecutionException {
        if (!known.containsKey(topic)) {
            known.put(topic, admin.listTopics().names().get().contains(topic) ? describe(topic) : create(topic));
        }
        return known.get(topic);
    }

    private int describe(String topic) throws InterruptedException, ExecutionException {
        return admin.describeTopics(List.of(topic))
                .allTopicNames()
                .get()
                .get(topic)
                .partitions()
                .size();
    }

    private int create(String topic) throws InterruptedException, ExecutionException {
        admin.createTopics(List.of(new NewTopic(topic, Optional.of(partitions), Optional.empty())))
                .all()
                .get();
        return partitions;
    }

    @Override
    protected void doStop() {
        admin.close();
    }
}
