package io.github.camelcdc.mysql.internal.verify;

import static java.util.Objects.requireNonNull;

import io.github.camelcdc.mysql.internal.table.TableId;
import io.github.camelcdc.mysql.model.Verification;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What one request has found so far. It outlasts a lost connection, after which only the unfinished tables are compared again. Thread-safe. */
public final class Findings {
    private static final Logger LOG = LoggerFactory.getLogger(Findings.class);
    private static final long REPORT_NANOS = TimeUnit.SECONDS.toNanos(1);
    private static final long LOG_NANOS = TimeUnit.SECONDS.toNanos(10);
    private static final int MOST_REOPENINGS = 2;

    private final String name;
    private final Consumer<Verification.Progress> listener;
    private final Map<TableId, Tally> tallies = new ConcurrentHashMap<>();
    private final Map<TableId, Long> estimates = new ConcurrentHashMap<>();
    private final Set<TableId> finished = ConcurrentHashMap.newKeySet();
    private final long began = System.nanoTime();

    // The caller's thread alone uses these.
    private final Map<TableId, Integer> reopenings = new HashMap<>();
    private long reportedAt = began;
    private long loggedAt = began;

    Findings(String name, Consumer<Verification.Progress> listener) {
        this.name = name;
        this.listener = listener;
    }

    /** The tally of a table that is now compared from its start. */
    Tally begin(TableId table, long estimatedRows) {
        Tally tally = tallies.computeIfAbsent(table, Tally::new);
        tally.startOver();
        estimates.put(table, estimatedRows);
        return tally;
    }

    void finish(TableId table) {
        tallyOf(table).finish();
        finished.add(table);
    }

    /** Marks a finished table to be compared again by the next session. Returns false if that has been done too often. */
    boolean reopen(TableId table) {
        return reopenings.merge(table, 1, Integer::sum) <= MOST_REOPENINGS && finished.remove(table);
    }

    /** Marks a finished table to be compared again in this session. */
    void forget(TableId table) {
        finished.remove(table);
    }

    /** The tally of a table whose comparison has begun. */
    Tally tallyOf(TableId table) {
        return requireNonNull(tallies.get(table));
    }

    boolean isFinished(TableId table) {
        return finished.contains(table);
    }

    int finishedTables() {
        return finished.size();
    }

    Map<TableId, Tally> tallies() {
        return tallies;
    }

    void reportIfDue() {
        if (System.nanoTime() - reportedAt >= REPORT_NANOS) {
            report();
        }
    }

    void report() {
        long now = System.nanoTime();
        long rows = 0;
        long left = 0;
        long differences = 0;
        for (Map.Entry<TableId, Tally> table : tallies.entrySet()) {
            long compared = table.getValue().rows();
            rows += compared;
            left += finished.contains(table.getKey())
                    ? 0
                    : Math.max(0, estimates.getOrDefault(table.getKey(), 0L) - compared);
            differences += table.getValue().differences();
        }
        double rate = rows * 1e9 / Math.max(1, now - began);
        long millisLeft = !tallies.isEmpty() && finished.size() >= tallies.size()
                ? 0
                : rows == 0 || left == 0 ? -1 : Math.round(1000 * left / rate);
        reportedAt = now;
        listener.accept(new Verification.Progress(
                finished.size(), tallies.size(), rows, rows + left, differences, Math.round(rate), millisLeft));
        if (now - loggedAt >= LOG_NANOS) {
            loggedAt = now;
            LOG.info(
                    "Capture {}: compared {} of about {} rows, {} of {} tables done, {} differences{}",
                    name,
                    rows,
                    rows + left,
                    finished.size(),
                    tallies.size(),
                    differences,
                    millisLeft < 0 ? "" : ", about " + millisLeft / 1000 + " s left");
        }
    }
}
