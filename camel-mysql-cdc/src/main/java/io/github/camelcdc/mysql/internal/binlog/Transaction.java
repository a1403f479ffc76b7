package io.github.camelcdc.mysql.internal.binlog;

import io.github.camelcdc.mysql.internal.binlog.position.Offset;
import io.github.camelcdc.mysql.internal.binlog.position.Position;
import org.jspecify.annotations.Nullable;

/**
 * A whole, committed transaction, valid until the stream's next poll. Rotations, rolled-back work, XA PREPAREs and
 * other tables' work come as transactions without entries, so that the position always reaches the binlog's end.
 */
public interface Transaction {
    Position end();

    Offset start();

    @Nullable
    String gtid();

    /** The commit time in epoch milliseconds. What is no transaction, such as a rotation, repeats the last one. */
    long timestamp();

    boolean xa();

    /** Whether rows are missing: this is an XA commit whose PREPARE is gone, or the server logged an incident. */
    boolean incomplete();

    /** The next entry, or null after the last. */
    @Nullable
    Entry next();
}
