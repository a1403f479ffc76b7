package io.github.camelcdc.mysql.internal.capture;

import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.UnavailableException;
import io.github.camelcdc.mysql.internal.binlog.position.Offset;
import java.sql.Connection;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/**
 * Runs a worker's queries. The server may be ahead of the stream, so a query can fail on DDL that the stream has yet
 * to see; the failure counts only if it remains once the stream has caught up.
 */
final class Attempts {
    private static final int LOCK_WAIT_TIMEOUT = 1205;
    private static final int DEADLOCK = 1213;
    private static final int NO_SUCH_TABLE = 1146;
    private static final int MAX_FAILURES = 3;
    private static final int MAX_FAILURES_WHILE_MISSING = 300;
    private static final long PAUSE_MILLIS = 200;

    interface Query<T> {
        @Nullable
        T run(Connection connection) throws SQLException;
    }

    private final Session session;
    private final Link link;
    private int failures;

    Attempts(Session session, Link link) {
        this.session = session;
        this.link = link;
    }

    /** The query's result, or null if it failed in a way that is worth another attempt. */
    <T> @Nullable T run(TableCopy copy, TableAccess table, Query<T> query) {
        try {
            T result = query.run(link.connection());
            failures = 0;
            return result;
        } catch (Halt.Halted e) {
            throw e;
        } catch (SQLException e) {
            if (link.windowed() || (e.getErrorCode() != LOCK_WAIT_TIMEOUT && e.getErrorCode() != DEADLOCK)) {
                failed(copy, table, session.source.explain(e));
            }
        } catch (RuntimeException e) {
            failed(copy, table, e);
        }
        return null;
    }

    private void failed(TableCopy copy, TableAccess table, RuntimeException failure) {
        if (failure instanceof UnavailableException) {
            throw failure;
        }
        if (link.windowed()) {
            throw new UnavailableException(
                    "Reading " + copy.table + " in the locked window failed: " + failure.getMessage(), failure);
        }
        link.close();
        Offset end = session.binlogEnd();
        session.halt.await(session.ledger, () -> session.ledger.hasReached(end));
        boolean explained = copy.cancelled
                || !table.definition.equals(session.ledger.schema().tables().get(copy.table));
        if (explained) {
            return;
        }
        // Between the two renames of an online migration, a table is missing though its definition is kept.
        boolean missing = failure.getCause() instanceof SQLException cause && cause.getErrorCode() == NO_SUCH_TABLE;
        if (++failures >= (missing ? MAX_FAILURES_WHILE_MISSING : MAX_FAILURES)) {
            throw new CaptureException("Cannot copy " + copy.table + ": " + failure.getMessage(), failure);
        }
        session.halt.sleep(PAUSE_MILLIS);
    }
}
