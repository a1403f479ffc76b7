package io.github.camelcdc.mysql.internal.protocol;

import io.github.camelcdc.mysql.internal.protocol.Replies.Prepared;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.sql.SQLException;
import java.sql.SQLRecoverableException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Runs statements directly on the socket of a JDBC connection, between the driver's own commands. The server cannot
 * tell our commands from the driver's, so a statement uses the connection's login, TLS, session settings, transaction
 * and locks.
 *
 * <p>This is safe because the protocol carries one command at a time and restarts its packet numbers for each command,
 * so the driver and this class need not know what the other has sent. The caller must close a result before it uses the
 * connection again. Failures are thrown as {@link SQLException}s, like the driver's. For one thread at a time.
 */
public final class QueryChannel {

    private static final int BURST_BYTES = 32 << 10;
    private static final String CONNECTION_LOST = "08S01";

    private final OutputStream out;
    private final Replies replies;
    private final Capabilities capabilities;
    private final int maxStatements;
    private final Runnable abort;

    /** The prepared statements by their SQL text, with the least recently used first. */
    private final Map<String, Prepared> statements = new LinkedHashMap<>();

    /**
     * Creates a channel on a socket's streams.
     *
     * @param maxStatements how many statements to keep prepared
     * @param abort closes the connection, which the driver then cannot use either
     */
    public QueryChannel(
            InputStream in, OutputStream out, Capabilities capabilities, int maxStatements, Runnable abort) {
        this.out = out;
        this.replies = new Replies(in, capabilities);
        this.capabilities = capabilities;
        this.maxStatements = maxStatements;
        this.abort = abort;
    }

    /** Starts a query. Each value is a Long, a Double, a String, a BigDecimal, a byte array or null. */
    public RawRows query(String sql, List<? extends @Nullable Object> values) throws SQLException {
        return execute(
                sql,
                values,
                statement -> new BinaryRows(replies, replies.columnWidths(statement.columnCount()), abort));
    }

    /** Runs a statement that changes rows, and returns how many. The statement and its values must be under 16 MB. */
    public long update(String sql, List<? extends @Nullable Object> values) throws SQLException {
        return execute(sql, values, statement -> replies.outcome().rows());
    }

    /** One of the queries of {@link #queryAll}. */
    public record Query(String sql, List<? extends @Nullable Object> values, ResultReader reader) {}

    /** Reads a query's rows. */
    public interface ResultReader {
        void read(RawRows rows) throws SQLException;
    }

    /**
     * Runs queries without waiting for each reply before sending the next command, so that many take two round trips. The server still
     * runs one at a time. Any failure closes the connection, because further replies are on their way.
     */
    public void queryAll(List<Query> queries) throws SQLException {
        boolean answered = false;
        try {
            List<Prepared> prepared = new ArrayList<>();
            sendAll(
                    queries.stream().map(query -> Command.prepare(query.sql())).toList(),
                    place -> prepared.add(replies.prepared()));
            List<byte[]> executions = new ArrayList<>();
            for (int place = 0; place < queries.size(); place++) {
                executions.add(Command.execute(
                        prepared.get(place).id(), queries.get(place).values(), capabilities));
            }
            sendAll(executions, place -> {
                try (RawRows rows = new BinaryRows(
                        replies, replies.columnWidths(prepared.get(place).columnCount()), abort)) {
                    queries.get(place).reader().read(rows);
                }
            });
            ByteArrayOutputStream closes = new ByteArrayOutputStream();
            prepared.forEach(statement -> closes.writeBytes(Command.close(statement.id())));
            closes.writeTo(out);
            answered = true;
        } catch (IOException e) {
            throw lost(e);
        } finally {
            if (!answered) {
                abort.run();
            }
        }
    }

    private interface NumberedReply {
        void read(int place) throws IOException, SQLException;
    }

    /** Sends commands in bursts that fit a socket's buffers. A longer burst could block while the server blocks on its replies. */
    private void sendAll(List<byte[]> commands, NumberedReply reader) throws IOException, SQLException {
        for (int sent = 0; sent < commands.size(); ) {
            int first = sent;
            ByteArrayOutputStream burst = new ByteArrayOutputStream();
            do {
                burst.writeBytes(commands.get(sent++));
            } while (sent < commands.size() && burst.size() + commands.get(sent).length <= BURST_BYTES);
            burst.writeTo(out);
            out.flush();
            for (int place = first; place < sent; place++) {
                replies.expectOneOfMany(place == sent - 1);
                reader.read(place);
            }
        }
    }

    /** What a statement without a result set has done. */
    public record Outcome(long rows, int warnings) {}

    /** Writes the file that a LOAD DATA LOCAL statement reads. */
    public interface Upload {
        void writeTo(UploadedFile file) throws SQLException;
    }

    /** Runs a statement that has no values and no result set. */
    public void run(String sql) throws SQLException {
        converse(() -> {
            send(Command.query(sql, capabilities));
            return replies.outcome();
        });
    }

    /** Runs a LOAD DATA LOCAL statement. Whatever file the server asks for, it gets this one. */
    public Outcome upload(String sql, Upload content) throws SQLException {
        return converse(() -> {
            send(Command.query(sql, capabilities));
            return replies.outcomeOfLoad(() -> {
                UploadedFile file = new UploadedFile(out);
                content.writeTo(file);
                return file.end();
            });
        });
    }

    /**
     * Runs a SHOW statement that has a small result. NULL is returned as an empty string. The statement is not
     * prepared, because not every server can prepare SHOW.
     */
    public List<List<String>> show(String sql) throws SQLException {
        return converse(() -> {
            send(Command.query(sql, capabilities));
            return replies.textRows();
        });
    }

    private interface ReplyReader<T> {
        T read(Prepared statement) throws IOException, SQLException;
    }

    interface Conversation<T> {
        T run() throws IOException, SQLException;
    }

    /**
     * Executes a statement and reads its reply. The statement is prepared first, unless it is still prepared from an
     * earlier call.
     */
    private <T> T execute(String sql, List<? extends @Nullable Object> values, ReplyReader<T> reader)
            throws SQLException {
        return converse(() -> {
            Prepared statement = prepare(sql);
            if (statement.parameterCount() != values.size()) {
                throw Replies.damaged("it has other parameters than its statement");
            }
            send(Command.execute(statement.id(), values, capabilities));
            return reader.read(statement);
        });
    }

    /**
     * Runs one exchange of command and reply. If a failure leaves part of the reply unread, the connection is closed.
     */
    private <T> T converse(Conversation<T> conversation) throws SQLException {
        boolean answered = false;
        try {
            T reply = conversation.run();
            answered = true;
            return reply;
        } catch (IOException e) {
            abort.run();
            throw lost(e);
        } finally {
            if (!answered && replies.isPending()) {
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
            if (statements.size() == maxStatements) {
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
