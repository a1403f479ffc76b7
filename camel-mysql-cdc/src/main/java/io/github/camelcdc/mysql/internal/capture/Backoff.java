package io.github.camelcdc.mysql.internal.capture;

import java.time.Duration;

/** Pauses that double from a tenth of a second up to a limit. */
final class Backoff {
    private final long limit;
    private long pause = 50;

    Backoff(Duration limit) {
        this.limit = limit.toMillis();
    }

    /** In milliseconds. */
    long next() {
        pause = Math.min(limit, pause * 2);
        return pause;
    }
}
