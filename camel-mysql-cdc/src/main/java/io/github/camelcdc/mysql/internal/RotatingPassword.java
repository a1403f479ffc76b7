package io.github.camelcdc.mysql.internal;

import java.time.Duration;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A password from the user's supplier. The server and the supplier seldom get a new password at the same moment, so once a login has
 * succeeded, refusals count as temporary for a while. They do not for ever, because some suppliers learn the new password only at a
 * restart. Thread-safe.
 */
public final class RotatingPassword implements Supplier<String> {
    /** Kubernetes takes up to two minutes to update a mounted Secret. */
    private static final long PATIENCE_NANOS = Duration.ofMinutes(5).toNanos();

    private final Supplier<String> supplier;
    private final LongSupplier nanoTime;
    private boolean hasWorked;
    private boolean isRefused;
    private long firstRefusal;
    private long lastRefusal;

    public RotatingPassword(Supplier<String> supplier) {
        this(supplier, System::nanoTime);
    }

    RotatingPassword(Supplier<String> supplier, LongSupplier nanoTime) {
        this.supplier = supplier;
        this.nanoTime = nanoTime;
    }

    @Override
    public String get() {
        return supplier.get();
    }

    /** Notes a login with this password, which may also be a fixed one. */
    public static void noteLogin(@Nullable Supplier<String> password) {
        if (password instanceof RotatingPassword rotating) {
            rotating.accepted();
        }
    }

    /** Notes a refused login, and returns whether it is worth trying again. With a fixed password it never is. */
    public static boolean outlastsRefusal(@Nullable Supplier<String> password) {
        return password instanceof RotatingPassword rotating && rotating.refused();
    }

    private synchronized void accepted() {
        hasWorked = true;
        isRefused = false;
    }

    private synchronized boolean refused() {
        long now = nanoTime.getAsLong();
        // A capture whose other connections stayed open may not have logged in since an earlier rotation.
        if (!isRefused || now - lastRefusal > PATIENCE_NANOS) {
            firstRefusal = now;
        }
        isRefused = true;
        lastRefusal = now;
        return hasWorked && now - firstRefusal < PATIENCE_NANOS;
    }
}
