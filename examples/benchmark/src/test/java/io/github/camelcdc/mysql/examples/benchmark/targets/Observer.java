package io.github.camelcdc.mysql.examples.benchmark.targets;

import io.github.camelcdc.mysql.internal.source.Sql;
import java.sql.Connection;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.locks.LockSupport;

/** Watches a follower's changes become visible, as a reader of the target does. It times ours and replication alike. */
record Observer(Orders orders, Database target, Follower follower) {
    private static final int LATENCY_UPDATES = 8_000;
    private static final int WARM_UP_UPDATES = 3_000;
    private static final Duration LATENCY_POLL = Duration.ofMillis(1);
    private static final Duration BACKLOG_POLL = Duration.ofMillis(10);
    private static final int POLLS_TO_A_CHECK = 200;
    private static final Duration PATIENCE = Duration.ofMinutes(15);

    /** Starts the follower, and measures until the last update of a backlog can be read. */
    Measurement backlog(int updates, int lastId) throws Exception {
        String select = "SELECT customer_id FROM %s.orders WHERE id = " + lastId;
        String due = orders.source().value(select.formatted(orders.database()));
        String poll = select.formatted(follower.database());
        Measurement measurement;
        try (Connection reader = target.connect()) {
            Stopwatch stopwatch = Stopwatch.startWhenIdle(orders.source(), target);
            follower.start();
            pollUntil(BACKLOG_POLL, () -> due.equals(Sql.one(reader, poll, row -> row.getString(1))));
            measurement = stopwatch.stop(updates);
        }
        orders.requireEqual(target, follower.database());
        return measurement;
    }

    /**
     * Measures a follower that is running. The writer marks one row after another, so the first row without the mark
     * shows how many of its transactions are visible.
     */
    Measurement latency() throws Exception {
        String mark = orders.source().value("SELECT MIN(customer_id) - 1 FROM " + orders.table());
        String firstUnmarked = "SELECT id FROM " + follower.database() + ".orders WHERE id > ? AND customer_id <> "
                + mark + " ORDER BY id LIMIT 1";
        List<Double> millis = new ArrayList<>();
        Measurement measurement;
        try (Connection reader = target.connect()) {
            Stopwatch stopwatch = Stopwatch.startWhenIdle(orders.source(), target);
            try (PacedWriter writer =
                    new PacedWriter(orders, "customer_id = " + mark, update -> update + 1L, LATENCY_UPDATES, 1)) {
                pollUntil(LATENCY_POLL, () -> {
                    int visible = Sql.one(reader, firstUnmarked, row -> row.getInt(1), millis.size()) - 1;
                    long now = System.nanoTime();
                    while (millis.size() < visible) {
                        millis.add((now - writer.sentNanos(millis.size())) / 1e6);
                    }
                    return visible == LATENCY_UPDATES;
                });
                measurement = stopwatch.stop(LATENCY_UPDATES).withWrites(writer.perSecond());
            }
        }
        orders.requireEqual(target, follower.database());
        List<Double> warm = millis.stream().skip(WARM_UP_UPDATES).sorted().toList();
        return measurement.withP99(warm.get(warm.size() * 99 / 100));
    }

    private void pollUntil(Duration interval, Callable<Boolean> done) throws Exception {
        long start = System.nanoTime();
        for (int polls = 1; !done.call(); polls++) {
            if (polls % POLLS_TO_A_CHECK == 0) {
                follower.requireRunning();
                if (System.nanoTime() - start > PATIENCE.toNanos()) {
                    throw new IllegalStateException(
                            "The last change was not on the target after " + PATIENCE.toMinutes() + " minutes");
                }
            }
            LockSupport.parkNanos(interval.toNanos());
        }
    }
}
