package io.github.camelcdc.mysql.internal.binlog;

import io.github.camelcdc.mysql.internal.binlog.position.Gtid;
import io.github.camelcdc.mysql.internal.binlog.position.GtidSet;
import io.github.camelcdc.mysql.internal.binlog.position.Offset;
import org.jspecify.annotations.Nullable;

/** What lies between two neighbouring boundaries of the log. */
sealed interface Group {
    Offset start();

    Offset end();

    /** The first event of a file, which is also sent when a dump starts further in. */
    record FileStart(Offset start, Offset end, long createdMillis) implements Group {}

    /** The list of the transactions in earlier files. */
    record PreviousGtids(Offset start, Offset end, GtidSet gtids) implements Group {}

    /** An event that only takes up room, such as a rotation. */
    record Filler(Offset start, Offset end) implements Group {}

    /**
     * A transaction or a lone statement. Whoever takes it closes its spool.
     *
     * @param lastEvent where the event that ended it starts
     * @param xid empty outside two-phase XA
     */
    record Work(
            Offset start,
            Offset end,
            long lastEvent,
            @Nullable Gtid gtid,
            long timestamp,
            Ending ending,
            String xid,
            Spool spool)
            implements Group {}

    enum Ending {
        STATEMENT,
        COMMIT,
        ROLLBACK,
        INCIDENT,
        XA_ONE_PHASE,
        XA_PREPARE,
        XA_COMMIT,
        XA_ROLLBACK
    }
}
