package io.github.camelcdc.mysql.internal.capture;

import io.github.camelcdc.mysql.internal.table.TableId;
import org.jspecify.annotations.Nullable;

/** Ends a session without a fault, so that the next one reads from the catalogue the definitions that it lacks. */
final class Rediscovery extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /** The table whose rows could not be decoded, which the next session must account for. */
    final transient @Nullable TableId table;

    Rediscovery(@Nullable TableId table) {
        super(null, null, false, false);
        this.table = table;
    }
}
