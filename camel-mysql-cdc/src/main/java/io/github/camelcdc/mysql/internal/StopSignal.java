package io.github.camelcdc.mysql.internal;

import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Tells the threads of one session that it is ending, and keeps the fault that ended it. Thread-safe. */
public final class StopSignal {
    /** How often a waiting thread looks at the signal. */
    static final long CHECK_MILLIS = 20;

    /** Unwinds a thread whose session is ending. */
    public static final class Stopped extends RuntimeException {
        private static final long serialVersionUID = 1L;

        public Stopped() {
            super(null, null, false, false);
        }
    }

    private final CountDownLatch latch = new CountDownLatch(1);
    private final Queue<Runnable> actions = new ConcurrentLinkedQueue<>();
    private volatile @Nullable Throwable failure;

    public void request() {
        latch.countDown();
        for (Runnable action = actions.poll(); action != null; action = actions.poll()) {
            action.run();
        }
    }

    /** Registers an action that closes a resource at the stop, which wakes the threads that are blocked on it. */
    public void onRequest(Runnable action) {
        actions.add(action);
        if (requested()) {
            request();
        }
    }

    /** Ends the session because of a fault. A fault that follows the stop was caused by it, and is not kept. */
    public void fail(Throwable cause) {
        synchronized (this) {
            if (!requested() && !(cause instanceof Stopped)) {
                failure = cause;
            }
            latch.countDown();
        }
        request();
    }

    public boolean requested() {
        return latch.getCount() == 0;
    }

    public @Nullable Throwable failure() {
        return failure;
    }

    /** Throws {@link Stopped} if the session is ending. */
    public void check() {
        if (requested()) {
            throw new Stopped();
        }
    }

    public void sleep(long millis) {
        try {
            if (latch.await(millis, TimeUnit.MILLISECONDS)) {
                throw new Stopped();
            }
        } catch (InterruptedException e) {
            throw interruption(e);
        }
    }

    /** Waits on a monitor of the caller's own until a condition, which is tested under that monitor, holds. */
    public void await(Object monitor, BooleanSupplier condition) {
        synchronized (monitor) {
            while (!condition.getAsBoolean()) {
                check();
                try {
                    monitor.wait(CHECK_MILLIS);
                } catch (InterruptedException e) {
                    throw interruption(e);
                }
            }
        }
    }

    /** Runs work on another thread. Whatever it throws ends the session, so that no thread can end unnoticed. */
    public CompletableFuture<Void> run(Executor threads, Runnable work) {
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

    /**
     * The fault for an interrupted wait. Unless the capture is stopping anyway, the interrupt came from someone else,
     * so the session ends with this fault and the next one carries on.
     */
    public static UnavailableException interruption(InterruptedException cause) {
        return new UnavailableException("The thread " + Thread.currentThread().getName() + " was interrupted", cause);
    }
}
