package io.github.camelcdc.mysql.internal.sync.connection;

import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.UnavailableException;
import io.github.camelcdc.mysql.internal.source.Sql;
import io.github.camelcdc.mysql.internal.sync.product.DdlDialect;
import io.github.camelcdc.mysql.internal.sync.product.SqlBuilder;
import io.github.camelcdc.mysql.internal.sync.product.TargetColumn;
import io.github.camelcdc.mysql.internal.sync.product.TargetDialect;
import io.github.camelcdc.mysql.internal.sync.product.TargetFault;
import io.github.camelcdc.mysql.internal.sync.product.TargetTable;
import io.github.camelcdc.mysql.internal.table.Names;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A connection to the target, lent to one thread for one or more transactions. It uses READ COMMITTED without
 * autocommit. Closing it rolls back any open transaction.
 */
public final class TargetConnection implements AutoCloseable {
    /** Work on the JDBC connection. */
    public interface Work<T> {
        T run(Connection connection) throws SQLException;
    }

    private final TargetDatabase database;
    private final TargetSession session;
    private final Set<TableId> readyForWrites = new HashSet<>();
    private boolean inTransaction;
    private boolean closed;

    /**
     * Whether the session must be discarded, because it would keep failing even after the cause has been fixed on the
     * target.
     */
    private boolean outdated;

    TargetConnection(TargetDatabase database, TargetSession session) {
        this.database = database;
        this.session = session;
    }

    public TargetDialect dialect() {
        return session.dialect();
    }

    /** The target's DDL dialect. This may query the server's settings. */
    public DdlDialect ddl() {
        return run("read the server's settings", dialect()::ddl);
    }

    /**
     * Runs work, and turns a failure into an error with its cause and fix.
     *
     * @param doing completes "Cannot", as in "write to shop.orders"
     * @throws UnavailableException if the failure is temporary
     * @throws CaptureException if it is permanent
     */
    public <T> T run(String doing, Work<T> work) {
        inTransaction = true;
        try {
            return work.run(session.connection());
        } catch (SQLException e) {
            outdated |= dialect().classify(e).needsNewSession();
            throw database.explain(doing, e);
        }
    }

    /** Runs statements of the open transaction so that they use an index wherever there is one. */
    public void byIndexes(String doing, Runnable statements) {
        insistOnIndexes(doing, true);
        statements.run();
        insistOnIndexes(doing, false);
    }

    private void insistOnIndexes(String doing, boolean insist) {
        run(doing, jdbc -> {
            dialect().insistOnIndexes(jdbc, insist);
            return true;
        });
    }

    /** As {@link #run}, for a statement that may rightly take hours, such as an ALTER. */
    public <T> T runWithoutTimeLimit(String doing, Work<T> work) {
        return run(doing, connection -> {
            int usual = connection.getNetworkTimeout();
            connection.setNetworkTimeout(Runnable::run, 0);
            try {
                return work.run(connection);
            } finally {
                if (!connection.isClosed()) {
                    connection.setNetworkTimeout(Runnable::run, usual);
                }
            }
        });
    }

    /**
     * Must precede a transaction's first write to a table's rows. It {@linkplain TargetDialect#suspendLogic suspends
     * the target's foreign keys and triggers}, or throws. Naming several tables at once saves round trips.
     */
    public void prepareWrites(Collection<TableId> tables) {
        List<TableId> unprepared = tables.stream()
                .filter(table -> !readyForWrites.contains(table))
                .distinct()
                .toList();
        if (!unprepared.isEmpty()) {
            database.gate().pass(unprepared);
            Map<TableId, String> refusals =
                    run("write to " + Names.some(unprepared), jdbc -> dialect().suspendLogic(jdbc, unprepared, true));
            if (!refusals.isEmpty()) {
                throw new CaptureException(refusals.values().iterator().next());
            }
            readyForWrites.addAll(unprepared);
        }
    }

    /**
     * Sends a statement with many values in the fastest way, and returns the number of rows. Call it inside {@link
     * #run}.
     */
    public long write(SqlBuilder sql) throws SQLException {
        return session.write(sql);
    }

    /** Adds new rows in a way that is faster than INSERT, or returns false if there is none. Call it inside {@link #run}. */
    public boolean bulkLoad(TargetTable table, List<TargetColumn> columns, List<@Nullable Object[]> rows)
            throws SQLException {
        return session.bulkLoad(table, columns, rows);
    }

    /** Shows other accounts, for as long as this session lasts, that a capture writes these tables. Only the first few hundred count. */
    public void markTables(List<TableId> tables) {
        run("mark the tables", jdbc -> {
            session.markTables(tables);
            return true;
        });
    }

    public long update(String doing, SqlBuilder sql) {
        return run(doing, sql::update);
    }

    public <T> List<T> list(String doing, SqlBuilder sql, Sql.RowMapper<T> mapper) {
        return run(doing, connection -> sql.list(connection, mapper));
    }

    /**
     * Passes on a query's rows as they arrive, so that at most {@code rowsInMemory} are in memory. The reader must not
     * use this connection.
     */
    public void stream(String doing, SqlBuilder sql, int rowsInMemory, SqlBuilder.RowReader each) {
        run(doing, connection -> {
            sql.stream(connection, dialect().fetchSize(rowsInMemory), each);
            return true;
        });
    }

    /** Has the session closed afterwards, instead of being lent again. */
    public void retire() {
        outdated = true;
    }

    /** Breaks the connection. Any thread may call this while the connection is lent. */
    public void abort() {
        TargetSession.abort(session.connection());
    }

    /** Starts a transaction whose reads all see one moment. */
    public void beginReadView() {
        run("open a read view", connection -> {
            Sql.execute(connection, "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ");
            return true;
        });
    }

    /**
     * Runs writes, and undoes them if a unique index refuses one. The rest of the transaction stays.
     *
     * @return that refusal, or null if the writes succeeded
     */
    public @Nullable CaptureException undoOnDuplicate(Runnable writes) {
        execute("SAVEPOINT mysql_cdc");
        CaptureException refusal = null;
        try {
            writes.run();
        } catch (CaptureException e) {
            if (!(e.getCause() instanceof SQLException cause) || dialect().classify(cause) != TargetFault.DUPLICATE) {
                throw e;
            }
            refusal = e;
            execute("ROLLBACK TO SAVEPOINT mysql_cdc");
            readyForWrites.clear();
        }
        execute("RELEASE SAVEPOINT mysql_cdc");
        return refusal;
    }

    /**
     * Sends messages of several statements each, all or none. After a refusal it undoes them and returns false, so that the caller can
     * run the statements one at a time and name the one at fault.
     */
    public boolean trySendTogether(String doing, List<SqlBuilder> messages) {
        execute("SAVEPOINT mysql_cdc_together");
        boolean sent = run(doing, connection -> {
            try {
                for (SqlBuilder message : messages) {
                    if (!dialect().sendTogether(connection, message)) {
                        return false;
                    }
                }
                return true;
            } catch (SQLException e) {
                if (dialect().classify(e).temporary || connection.isClosed()) {
                    throw e;
                }
                return false;
            }
        });
        if (!sent) {
            execute("ROLLBACK TO SAVEPOINT mysql_cdc_together");
        }
        return sent;
    }

    /** Runs a probe and rolls the transaction back. Returns the probe's result, or false if the target has refused it. */
    public boolean tryAndRollBack(BooleanSupplier probe) {
        boolean passed;
        try {
            passed = probe.getAsBoolean();
        } catch (UnavailableException e) {
            if (!Refusals.isTooLarge(dialect(), e)) {
                throw e;
            }
            passed = false;
        } catch (CaptureException e) {
            passed = false;
        }
        rollback();
        return passed;
    }

    private void execute(String statement) {
        run("run " + statement, connection -> {
            Sql.execute(connection, statement);
            return true;
        });
    }

    public void commit() {
        run("commit", connection -> {
            connection.commit();
            return true;
        });
        endTransaction();
    }

    public void rollback() {
        run("roll back", connection -> {
            connection.rollback();
            return true;
        });
        endTransaction();
    }

    private void endTransaction() {
        inTransaction = false;
        readyForWrites.clear();
    }

    @Override
    public void close() {
        if (!closed) {
            closed = true;
            boolean works = !inTransaction || session.rollBack();
            database.release(session, works && !outdated);
        }
    }
}
