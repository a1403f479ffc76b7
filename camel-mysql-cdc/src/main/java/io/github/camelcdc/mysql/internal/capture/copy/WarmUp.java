package io.github.camelcdc.mysql.internal.capture.copy;

import io.github.camelcdc.mysql.internal.StopSignal;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Has the workers take turns at a fast route for the first seconds of a session. Until the JIT has compiled the route, more
 * threads in it only take processors from the compiler and contend for its counters. A route that waits for anything is
 * too slow to get turns. Thread-safe.
 */
final class WarmUp {

    private static final long LENGTH_NANOS = Duration.ofSeconds(4).toNanos();
    private static final long LONGEST_WAIT_MILLIS = 250;

    /** Less than any call over a network takes. */
    private static final long FAST_NANOS_PER_ROW = 40_000;

    /** A smaller page tells too little about the route. */
    private static final int LEAST_ROWS = 1000;

    private final Semaphore turns;
    private final AtomicLong nanosLeft = new AtomicLong(LENGTH_NANOS);
    private volatile boolean routeIsFast;

    WarmUp(int processors) {
        turns = new Semaphore(Math.max(1, processors / 2), true);
    }

    /** Runs the route over a page of so many rows, and returns the nanoseconds that it took without any wait for a turn. */
    long deliver(int rows, Runnable route) {
        boolean hasTurn = routeIsFast && nanosLeft.get() > 0 && awaitTurn();
        long start = System.nanoTime();
        try {
            route.run();
        } finally {
            if (hasTurn) {
                turns.release();
            }
        }
        long nanos = System.nanoTime() - start;
        nanosLeft.addAndGet(hasTurn ? -nanos : 0);
        routeIsFast = rows >= LEAST_ROWS && nanos < rows * FAST_NANOS_PER_ROW;
        return nanos;
    }

    /** If the turn does not come, the route is stuck on some row, and must not hold up the other workers again. */
    private boolean awaitTurn() {
        try {
            boolean came = turns.tryAcquire(LONGEST_WAIT_MILLIS, TimeUnit.MILLISECONDS);
            if (!came) {
                nanosLeft.set(0);
            }
            return came;
        } catch (InterruptedException e) {
            throw StopSignal.interruption(e);
        }
    }
}
