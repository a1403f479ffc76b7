package io.github.camelcdc.mysql.internal.capture.copy;

import com.mysql.cj.exceptions.MysqlErrorNumbers;
import io.github.camelcdc.mysql.internal.StopSignal;
import io.github.camelcdc.mysql.internal.source.Source;
import io.github.camelcdc.mysql.internal.source.Sql;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/**
 * Cuts a long read when it holds up others. A running SELECT keeps a metadata lock; an ALTER waits for that, and all of
 * the table's writers wait behind the ALTER. So does any new reader, which is how this notices without a further grant.
 */
final class WriterWatch {
    private static final long PROBE_INTERVAL_MILLIS = 500;

    /** The watch over one read. Closing it ends the probing. */
    static final class Watch implements AutoCloseable {
        private final StopSignal ended = new StopSignal();
        private volatile boolean cut;

        /** Whether the read's connection was aborted because a statement waited for it. */
        boolean hasCut() {
            return cut;
        }

        @Override
        public synchronized void close() {
            ended.request();
        }
    }

    private final Source source;
    private final Executor threads;
    private final StopSignal stop;

    WriterWatch(Source source, Executor threads, StopSignal stop) {
        this.source = source;
        this.threads = threads;
        this.stop = stop;
    }

    /** Starts probing, on another thread, because the reader's may be held by the route for any time. */
    Watch watch(TableId table, Connection reader) {
        Watch watch = new Watch();
        CompletableFuture<Void> unused = stop.run(threads, () -> probe(table, reader, watch));
        return watch;
    }

    private void probe(TableId table, Connection reader, Watch watch) {
        try {
            // Most reads end before this, and so cost no connection.
            watch.ended.sleep(PROBE_INTERVAL_MILLIS);
            try (Connection probe = source.connect()) {
                Sql.execute(probe, "SET SESSION lock_wait_timeout = 1");
                while (!isBlocked(probe, table)) {
                    watch.ended.sleep(PROBE_INTERVAL_MILLIS);
                }
            }
            synchronized (watch) {
                watch.ended.check();
                watch.cut = true;
                source.abort(reader);
            }
        } catch (StopSignal.Stopped ignored) {
            // The read has ended.
        } catch (SQLException e) {
            throw source.explain(e);
        }
    }

    private static boolean isBlocked(Connection probe, TableId table) throws SQLException {
        try {
            Sql.execute(probe, "SELECT 1 FROM " + table.quoted() + " WHERE FALSE");
            return false;
        } catch (SQLException e) {
            if (e.getErrorCode() == MysqlErrorNumbers.ER_LOCK_WAIT_TIMEOUT) {
                return true;
            }
            // The table can only have been dropped or renamed once the server had sent all its rows.
            if (e.getErrorCode() == MysqlErrorNumbers.ER_NO_SUCH_TABLE
                    || e.getErrorCode() == MysqlErrorNumbers.ER_BAD_DB_ERROR) {
                return false;
            }
            throw e;
        }
    }
}
