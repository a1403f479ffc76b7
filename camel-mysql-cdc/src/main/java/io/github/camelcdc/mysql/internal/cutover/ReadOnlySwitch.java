package io.github.camelcdc.mysql.internal.cutover;

import io.github.camelcdc.mysql.internal.verify.VerifySession;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/** Watches the source's {@code read_only} on a thread of its own, until the session ends. Thread-safe. */
final class ReadOnlySwitch {
    private static final long POLL_MILLIS = 25;

    /** The pause asks for itself whether the source is still read-only. */
    private static final long POLL_MILLIS_WHILE_ON = 2000;

    private final VerifySession session;
    private volatile boolean on;
    private volatile long lastOffAt = System.nanoTime();

    ReadOnlySwitch(VerifySession session) {
        this.session = session;
        look();
        CompletableFuture<Void> unused = session.run(() -> {
            while (true) {
                session.sides().stop().sleep(on ? POLL_MILLIS_WHILE_ON : POLL_MILLIS);
                look();
            }
        });
    }

    boolean isOn() {
        return on;
    }

    /** The time since the source was last seen writable, or else since the watch began. */
    Duration onFor() {
        return Duration.ofNanos(System.nanoTime() - lastOffAt);
    }

    /** Returns after so long, or as soon as the source is read-only. */
    synchronized void await(Duration longest) {
        long deadline = System.nanoTime() + longest.toNanos();
        session.sides().stop().await(this, () -> on || System.nanoTime() - deadline > 0);
    }

    /** Asks the source now, and returns whether it is read-only. */
    boolean look() {
        long asked = System.nanoTime();
        boolean now = SourceLosses.isReadOnly(session.source());
        synchronized (this) {
            lastOffAt = now ? lastOffAt : asked;
            on = now;
            notifyAll();
        }
        return now;
    }
}
