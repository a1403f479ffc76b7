package io.github.camelcdc.mysql.internal.source;

import static com.mysql.cj.exceptions.MysqlErrorNumbers.ER_DBACCESS_DENIED_ERROR;
import static com.mysql.cj.exceptions.MysqlErrorNumbers.ER_LOCK_DEADLOCK;
import static com.mysql.cj.exceptions.MysqlErrorNumbers.ER_LOCK_WAIT_TIMEOUT;
import static com.mysql.cj.exceptions.MysqlErrorNumbers.ER_NO_SUCH_THREAD;

import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.UnavailableException;
import io.github.camelcdc.mysql.internal.table.Names;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.net.SocketTimeoutException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Collection;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** One read lock on several tables, held by a connection of its own. Writers wait while it is held or asked for. */
public final class ReadLock implements AutoCloseable {
    /** If this machine vanishes while it holds the lock, the server frees the writers after this time. */
    private static final int IDLE_SECONDS = 600;

    private final Source source;
    private final Connection connection;

    private ReadLock(Source source, Connection connection) {
        this.source = source;
        this.connection = connection;
    }

    /**
     * Locks the tables, of which there is at least one.
     *
     * @param timeout for all tables together; the server's own lock_wait_timeout starts afresh for each
     * @throws LockTimeoutException if the time ran out, or the server gave the lock up to end a deadlock
     */
    public static ReadLock acquire(Source source, Collection<TableId> tables, Duration timeout) {
        try {
            ReadLock lock = new ReadLock(source, source.connect());
            try {
                lock.lock(tables, timeout);
                return lock;
            } catch (SQLException | RuntimeException e) {
                source.abort(lock.connection);
                throw e;
            }
        } catch (SQLException e) {
            throw source.explain(e);
        }
    }

    /** The only connection that is sure not to queue behind a waiting writer when it reads the locked tables. */
    public Connection connection() {
        return connection;
    }

    /**
     * Unlocks, and thereby proves that the lock was held until now. It does nothing if the connection has been aborted
     * or has failed already, and aborts a streaming read that is still open on it.
     *
     * @throws UnavailableException if the connection turns out to be lost, and with it the lock at some unknown time
     */
    @Override
    public void close() {
        try {
            if (!connection.isClosed()) {
                Sql.execute(connection, "UNLOCK TABLES");
                connection.close();
            }
        } catch (SQLException e) {
            if (source.explain(e) instanceof UnavailableException lost) {
                throw lost;
            }
        } finally {
            source.abort(connection);
        }
    }

    private void lock(Collection<TableId> tables, Duration timeout) throws SQLException {
        int millis = (int) Math.max(1, Math.min(timeout.toMillis(), Integer.MAX_VALUE));
        long id = Sql.one(connection, "SELECT CONNECTION_ID()", row -> row.getLong(1));
        Sql.execute(connection, "SET lock_wait_timeout = " + (millis / 1000 + 2) + ", wait_timeout = " + IDLE_SECONDS);
        int usualTimeout = connection.getNetworkTimeout();
        connection.setNetworkTimeout(Runnable::run, millis);
        try {
            Sql.execute(
                    connection,
                    tables.stream()
                            .map(table -> table.quoted() + " READ")
                            .collect(Collectors.joining(", ", "LOCK TABLES ", "")));
        } catch (SQLException e) {
            if (e.getCause() instanceof SocketTimeoutException
                    || (e.getCause() != null && e.getCause().getCause() instanceof SocketTimeoutException)) {
                // Kill the request: the server is slow to notice a closed connection, and until then writers queue
                // behind the request.
                kill(id);
                throw timedOut(tables, "within lockTimeout (" + millis + " ms)", e);
            }
            throw switch (e.getErrorCode()) {
                case ER_LOCK_WAIT_TIMEOUT, ER_LOCK_DEADLOCK -> timedOut(tables, "(" + e.getMessage() + ')', e);
                case ER_DBACCESS_DENIED_ERROR -> missingGrant(tables, e);
                default -> source.explain(e);
            };
        }
        connection.setNetworkTimeout(Runnable::run, usualTimeout);
    }

    private void kill(long id) {
        source.query(other -> {
            try {
                Sql.execute(other, "KILL QUERY " + id);
            } catch (SQLException e) {
                if (e.getErrorCode() != ER_NO_SUCH_THREAD) {
                    throw e;
                }
            }
            return id;
        });
    }

    private LockTimeoutException timedOut(Collection<TableId> tables, String why, SQLException cause) {
        return new LockTimeoutException(
                "Could not lock " + Names.some(tables) + " on "
                        + source.settings().address() + ' ' + why
                        + ": other transactions are writing there. Try at a quieter time, raise lockTimeout,"
                        + " or use snapshotLocking=none",
                cause);
    }

    private CaptureException missingGrant(Collection<TableId> tables, SQLException cause) {
        Map<String, TableId> oneOfEachDatabase = new TreeMap<>();
        tables.forEach(table -> oneOfEachDatabase.putIfAbsent(table.database(), table));
        String grants = oneOfEachDatabase.values().stream()
                .filter(table -> !Privileges.mayLock(source, table))
                .map(table -> Privileges.grantToLock(source, table))
                .collect(Collectors.joining("; "));
        return grants.isEmpty()
                ? source.explain(cause)
                : new CaptureException(
                        "The account may not lock " + Names.some(tables) + ". Use snapshotLocking=none, or run: "
                                + grants,
                        cause);
    }
}
