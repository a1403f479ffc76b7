package io.github.camelcdc.mysql.internal.protocol;

import io.github.camelcdc.mysql.internal.protocol.Replies.Prepared;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.sql.SQLException;
import java.sql.SQLRecoverableException;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Runs prepared queries on the socket of a JDBC connection, between the driver's own commands. The server cannot tell
 * the two apart, so a query has the connection's login, TLS, session settings, transaction and locks.
 *
 * <p>The protocol carries one command at a time, and numbers the packets of each from the start, so neither side needs
 * to know what the other has sent. The caller must close a result before it uses the connection again. Faults are
 * reported as the driver reports them. For one thread at a time.
 */
public final class QueryChannel {
    /** A table's pages take up to four statements: with and without each of the two bounds. */
    private static final int MOST_STATEMENTS = 8;

    private static final String CONNECTION_LOST = "08S01";

    private final OutputStream out;
    private final Replies replies;
    private final Capabilities capabilities;
    private final Runnable abort;

    /** By their text, with the least recently used one first. */
    private final Map<String, Prepared> statements = new LinkedHashMap<>();

    /** @param abort closes the connection, for the driver too */
    public QueryChannel(InputStream in, OutputStream out, Capabilities capabilities, Runnable abort) {
        this.out = out;
        this.replies = new Replies(in, capabilities);
        this.capabilities = capabilities;
        this.abort = abort;
    }

    /** Starts a query, which is prepared only if it has not run lately. Each value is a Long, a Double or a String. */
    public RawRows query(String sql, List<Object> values) throws SQLException {
        boolean started = false;
        try {
            Prepared statement = prepare(sql);
            if (statement.parameterCount() != values.size()) {
                throw Replies.damaged("it has other parameters than its statement");
            }
            send(Command.execute(statement.id(), values, capabilities));
            RawRows rows = new BinaryRows(replies, replies.columnWidths(statement.columnCount()), abort);
            started = true;
            return rows;
        } catch (IOException e) {
            abort.run();
            throw lost(e);
        } finally {
            if (!started && replies.isPending()) {
                abort.run();
            }
        }
    }

    static SQLException lost(IOException cause) {
        return new SQLRecoverableException("The connection is lost: " + cause.getMessage(), CONNECTION_LOST, cause);
    }

    private Prepared prepare(String sql) throws IOException, SQLException {
        Prepared statement = statements.remove(sql);
        if (statement == null) {
            if (statements.size() == MOST_STATEMENTS) {
                Iterator<Prepared> oldest = statements.values().iterator();
                out.write(Command.close(oldest.next().id()));
                oldest.remove();
            }
            send(Command.prepare(sql));
            statement = replies.prepared();
        }
        statements.put(sql, statement);
        return statement;
    }

    private void send(byte[] command) throws IOException {
        replies.expect();
        out.write(command);
        out.flush();
    }
}
