package io.github.camelcdc.mysql.internal.sync.connection;

import io.github.camelcdc.mysql.internal.sync.product.TargetDialect;
import io.github.camelcdc.mysql.internal.sync.product.TargetFault;
import java.sql.SQLException;
import java.util.EnumSet;
import java.util.Set;

/** Distinguishes failures that a statement causes from those of the target or the account. */
public final class Refusals {
    private static final Set<TargetFault> OF_THE_STATEMENT =
            EnumSet.of(TargetFault.OTHER, TargetFault.VALUE, TargetFault.DUPLICATE, TargetFault.MISSING);

    private Refusals() {}

    /** Whether a transaction has failed because of its size. */
    public static boolean isTooLarge(TargetDialect dialect, RuntimeException fault) {
        return fault.getCause() instanceof SQLException cause
                && dialect.classify(cause).isOfSize();
    }

    /** Whether a statement has failed because its table is gone, or because the account may not use it. */
    public static boolean isOutOfReach(TargetDialect dialect, RuntimeException fault) {
        return fault.getCause() instanceof SQLException cause
                && EnumSet.of(TargetFault.GRANT, TargetFault.MISSING).contains(dialect.classify(cause));
    }

    /** Whether a statement has failed because another transaction holds a lock. */
    public static boolean isContention(TargetDialect dialect, RuntimeException fault) {
        return fault.getCause() instanceof SQLException cause && dialect.classify(cause) == TargetFault.CONTENTION;
    }

    /** Whether the target has rejected a statement because of its content, so that a different statement may succeed.
     */
    public static boolean isRefusal(TargetDialect dialect, RuntimeException fault) {
        return fault.getCause() instanceof SQLException cause && OF_THE_STATEMENT.contains(dialect.classify(cause));
    }
}
