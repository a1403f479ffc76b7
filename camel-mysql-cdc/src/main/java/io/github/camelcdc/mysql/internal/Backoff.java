package io.github.camelcdc.mysql.internal;

import java.time.Duration;

/** Pauses that double from a tenth of a second up to a limit. */
public final class Backoff {
    private final long limit;
    private long pause = 50;

    public Backoff(Duration limit) {
        this.limit = limit.toMillis();
    }

    /** The next pause, in milliseconds. */
    public long next() {
        pause = Math.min(limit, pause * 2);
        return pause;
    }
}
