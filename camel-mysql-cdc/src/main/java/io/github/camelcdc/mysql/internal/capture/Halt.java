package io.github.camelcdc.mysql.internal.capture;

import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Tells the threads of one session that it is ending, and keeps the fault that ended it. Thread-safe. */
final class Halt {
    private static final long CHECK_MILLIS = 20;

    /** Unwinds a thread whose session is ending. */
    static final class Halted extends RuntimeException {
        private static final long serialVersionUID = 1L;

        Halted() {
            super(null, null, false, false);
        }
    }

    private final CountDownLatch latch = new CountDownLatch(1);
    private final Queue<Runnable> actions = new ConcurrentLinkedQueue<>();
    private volatile @Nullable Throwable failure;

    void request() {
        latch.countDown();
        for (Runnable action = actions.poll(); action != null; action = actions.poll()) {
            action.run();
        }
    }

    /** Has something closed when the end is asked for, which wakes the threads that wait on it. */
    void onRequest(Runnable action) {
        actions.add(action);
        if (requested()) {
            request();
        }
    }

    /** Ends the session for a fault. Faults after the end was asked for are its echoes, and are dropped. */
    void fail(Throwable cause) {
        synchronized (this) {
            if (!requested() && !(cause instanceof Halted)) {
                failure = cause;
            }
            latch.countDown();
        }
        request();
    }

    boolean requested() {
        return latch.getCount() == 0;
    }

    @Nullable
    Throwable failure() {
        return failure;
    }

    void check() {
        if (requested()) {
            throw new Halted();
        }
    }

    void sleep(long millis) {
        try {
            if (latch.await(millis, TimeUnit.MILLISECONDS)) {
                throw new Halted();
            }
        } catch (InterruptedException e) {
            throw interrupted();
        }
    }

    /** Waits on a monitor until a condition, which is tested under it, holds. */
    void await(Object monitor, BooleanSupplier condition) {
        await(monitor, CHECK_MILLIS, condition);
    }

    /** As {@link #await(Object, BooleanSupplier)}, for a condition that may come true without a notification. */
    void await(Object monitor, long pollMillis, BooleanSupplier condition) {
        synchronized (monitor) {
            while (!condition.getAsBoolean()) {
                check();
                try {
                    monitor.wait(pollMillis);
                } catch (InterruptedException e) {
                    throw interrupted();
                }
            }
        }
    }

    /** Runs a thread's whole work, so that whatever it throws ends the session. */
    CompletableFuture<Void> run(Executor threads, Runnable work) {
        return CompletableFuture.runAsync(
                () -> {
                    try {
                        work.run();
                    } catch (Throwable e) {
                        fail(e);
                    }
                },
                threads);
    }

    static Halted interrupted() {
        Thread.currentThread().interrupt();
        return new Halted();
    }
}
