package io.github.camelcdc.mysql.internal.capture.delivery;

/**
 * Keeps batches within what a target has proved able to take in one transaction. It starts without a limit, halves
 * after a batch that was too large, and doubles again after a run of batches that were not. It never splits a source
 * transaction. Thread-safe; it lasts as long as the capture.
 */
public final class BatchLimit {
    private static final int NONE = Integer.MAX_VALUE;
    private static final int FIRST_PATIENCE = 16;
    private static final int MOST_PATIENCE = 4096;

    private volatile int tables = NONE;
    private volatile int events = NONE;

    /** How many batches must succeed before the limits double. It doubles when they have grown too far, so that this becomes rare. */
    private int patience = FIRST_PATIENCE;

    private int successes;
    private boolean grown;

    /** Notes that a batch with rows of this many tables was too wide. */
    public synchronized void halveTables(int failed) {
        tables = Math.min(tables, failed) / 2;
        noteFailure();
    }

    /** Notes that a batch of this many events was too large. */
    public synchronized void halveEvents(int failed) {
        events = Math.max(1, Math.min(events, failed) / 2);
        noteFailure();
    }

    public synchronized void noteSuccess() {
        if (++successes >= patience) {
            successes = 0;
            grown = tables != NONE || events != NONE;
            tables = doubled(tables);
            events = doubled(events);
        }
    }

    int events() {
        return events;
    }

    /** Whether two batches may become one, as far as their tables go. */
    boolean allowsTablesOf(Batch batch, Batch next) {
        int most = tables;
        return most == NONE
                || batch.tables().size()
                                + next.tables().stream()
                                        .filter(table -> !batch.tables().contains(table))
                                        .count()
                        <= most;
    }

    private void noteFailure() {
        successes = 0;
        patience = grown ? Math.min(2 * patience, MOST_PATIENCE) : patience;
        grown = false;
    }

    private static int doubled(int limit) {
        return (int) Math.min(2L * limit + 1, NONE);
    }
}
