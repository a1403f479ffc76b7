package io.github.camelcdc.mysql.examples.benchmark;

import java.time.Duration;
import java.util.Arrays;
import java.util.BitSet;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;

/**
 * The consumer of every contender. It times the rows and checks them: a run over a whole data set must deliver each
 * row as often as is due, and one over a part must repeat none. Thread-safe.
 */
final class Tally {
    private static final Duration PATIENCE = Duration.ofSeconds(90);
    private static final String ID_IN_JSON = "\"after\":{\"id\":";
    /** The id is searched for among this many characters at the end, so that a schema is not read. */
    private static final int LONGEST_PAYLOAD = 1_500;

    private static final long MILLISECOND = 1_000_000;

    private final Run.Work work;
    private final long quota;
    private final long dueIdSum;
    private final boolean whole;
    private final LongAdder rows = new LongAdder();
    private final LongAdder idSum = new LongAdder();
    /** Keeps the compiler from leaving out the reading of values. */
    private final LongAdder digests = new LongAdder();

    private final BitSet seen = new BitSet();
    private final double[] latencyMicros;
    private volatile boolean started;
    private long firstNanos;

    Tally(Run run, int plainRows) {
        long tableRows = run.data.rows(plainRows);
        this.work = run.work;
        this.quota = run.quota(plainRows);
        this.whole = quota == tableRows * run.data.passes();
        this.dueIdSum = quota * (tableRows + 1) / 2;
        this.latencyMicros = new double[work == Run.Work.FOLLOW ? (int) quota : 0];
    }

    /** Reads a value. Hashing long texts would measure the consumer rather than the contender. */
    static int digest(Object value) {
        if (value instanceof String text) {
            return text.length();
        }
        if (value instanceof byte[] bytes) {
            return bytes.length;
        }
        return value == null ? 0 : value.hashCode();
    }

    /** @param weight in a row that the {@link Writer} updated, when it did so */
    void row(boolean update, long id, double weight, int digest) {
        digests.add(digest);
        if (update && work.copies()) {
            return;
        }
        if (!started) {
            start();
        }
        if (work == Run.Work.SLOW_BACKLOG) {
            LockSupport.parkNanos(MILLISECOND);
        }
        if (whole) {
            idSum.add(id);
            rows.increment();
        } else {
            sample(id, weight);
        }
    }

    /** Takes a copied row in Debezium's envelope. Parsing all of it would measure the consumer. */
    void json(String envelope) {
        int start =
                envelope.indexOf(ID_IN_JSON, Math.max(0, envelope.length() - LONGEST_PAYLOAD)) + ID_IN_JSON.length();
        row(false, Long.parseLong(envelope, start, envelope.indexOf(',', start), 10), 0, envelope.length());
    }

    /** Waits for the last row, and returns its {@code nanoTime} to within two milliseconds. */
    long awaitLastRow() {
        long progressAt = System.nanoTime();
        for (long last = 0, count = rows.sum(); count < quota; last = count, count = rows.sum()) {
            if (count > last) {
                progressAt = System.nanoTime();
            } else if (System.nanoTime() - progressAt > PATIENCE.toNanos()) {
                throw new IllegalStateException("Only " + count + " of " + quota + " rows came");
            }
            LockSupport.parkNanos(2 * MILLISECOND);
        }
        return System.nanoTime();
    }

    synchronized void check() {
        if (rows.sum() != quota) {
            throw new IllegalStateException(rows.sum() + " rows came instead of " + quota);
        }
        if (whole ? idSum.sum() != dueIdSum : seen.cardinality() != quota) {
            throw new IllegalStateException("Some rows came in place of others");
        }
    }

    long quota() {
        return quota;
    }

    synchronized long firstNanos() {
        return firstNanos;
    }

    /** The first three eighths of the rows warm the JVM up, and do not count. */
    synchronized double p99Millis() {
        double[] warm =
                Arrays.stream(latencyMicros).skip(quota * 3 / 8).sorted().toArray();
        return warm.length == 0 ? 0 : warm[warm.length * 99 / 100] / 1_000;
    }

    private synchronized void start() {
        if (!started) {
            firstNanos = System.nanoTime();
            started = true;
        }
    }

    private synchronized void sample(long id, double weight) {
        int index = rows.intValue();
        if (index < quota) {
            if (work == Run.Work.FOLLOW) {
                latencyMicros[index] = (double) Writer.nowMicros() - weight;
            }
            seen.set(Math.toIntExact(id));
            rows.increment();
        }
    }
}
