package io.github.camelcdc.examples.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelcdc.examples.support.ThrowawayServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.FutureTask;
import java.util.function.BinaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A table under steady writes, some of which move a row to another part. Each write gives its row a higher version, by
 * which the events of several pods can be put in order.
 */
final class Stock implements AutoCloseable {
    private static final int SHELVES = 600;
    private static final Pattern EVENT =
            Pattern.compile("(READ|INSERT|UPDATE|DELETE) stock \\{hall=\\((\\d)\\)&, shelf=(\\d+), version=(\\d+)}");

    private final ThrowawayServer source;
    private final FutureTask<Void> writer = new FutureTask<>(this::write);
    private final Set<Integer> written = new HashSet<>();
    private volatile boolean stopped;

    private record Event(String key, int version, boolean deletes) {}

    Stock(ThrowawayServer source) throws SQLException {
        this.source = source;
        source.execute(
                "CREATE DATABASE shop",
                "CREATE TABLE shop.stock (hall VARCHAR(9), shelf INT, version INT, PRIMARY KEY (hall, shelf))",
                IntStream.range(0, SHELVES)
                        .mapToObj(shelf -> "(" + hall(shelf % 4) + ", " + shelf + ", 0)")
                        .collect(Collectors.joining(", ", "INSERT INTO shop.stock VALUES ", "")));
    }

    static boolean isEvent(String line) {
        return EVENT.matcher(line).find();
    }

    static String outputOf(LocalPod pod) {
        try {
            return pod.jvm().output();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    void startWriting() {
        new Thread(writer, "stock-writer").start();
    }

    void stopWriting() throws Exception {
        stopped = true;
        writer.get();
    }

    /** The newest event of each key gives the table, and no write from this version on is missing. */
    void assertReplays(List<LocalPod> pods, int fromVersion) throws SQLException {
        List<Event> events = pods.stream()
                .flatMap(pod -> EVENT.matcher(outputOf(pod)).results())
                .map(found -> new Event(
                        found.group(2) + '/' + found.group(3),
                        Integer.parseInt(found.group(4)),
                        found.group(1).equals("DELETE")))
                .toList();
        Map<String, Integer> replayed = events.stream()
                .collect(Collectors.toMap(
                        Event::key,
                        event -> event,
                        BinaryOperator.maxBy(
                                Comparator.comparing(Event::version).thenComparing(Event::deletes))))
                .values()
                .stream()
                .filter(event -> !event.deletes())
                .collect(Collectors.toMap(Event::key, Event::version));
        assertThat(replayed).isEqualTo(rows());

        Set<Integer> missing = new HashSet<>(written);
        missing.removeIf(version -> version < fromVersion);
        events.forEach(event -> missing.remove(event.version()));
        assertThat(missing).isEmpty();
    }

    int nextVersion() throws SQLException {
        return Integer.parseInt(source.value("SELECT MAX(version) + 2 FROM shop.stock"));
    }

    @Override
    public void close() {
        stopped = true;
    }

    private Map<String, Integer> rows() throws SQLException {
        Map<String, Integer> rows = new HashMap<>();
        try (Connection connection = DriverManager.getConnection(source.jdbcUrl("shop"));
                Statement statement = connection.createStatement();
                ResultSet row =
                        statement.executeQuery("SELECT CONCAT(MID(hall, 2, 1), '/', shelf), version FROM stock")) {
            while (row.next()) {
                rows.put(row.getString(1), row.getInt(2));
            }
        }
        return rows;
    }

    private Void write() throws Exception {
        Random random = new Random(1);
        try (Connection connection = DriverManager.getConnection(source.jdbcUrl("shop"));
                Statement statement = connection.createStatement()) {
            for (int version = 1; !stopped; version++) {
                int shelf = random.nextInt(SHELVES);
                String hall = hall(random.nextInt(4));
                String where = " WHERE shelf = " + shelf;
                int kind = random.nextInt(10);
                if (kind == 0) {
                    statement.execute("DELETE FROM stock" + where);
                    statement.execute("INSERT INTO stock VALUES (" + hall + ", " + shelf + ", " + version + ')');
                } else {
                    statement.execute(
                            "UPDATE stock SET version = " + version + (kind == 1 ? ", hall = " + hall : "") + where);
                }
                written.add(version);
                Thread.sleep(100);
            }
        }
        return null;
    }

    /** Written as it is, such a value would end a URI's RAW(...). */
    private static String hall(int number) {
        return "'(" + number + ")&'";
    }
}
