package io.github.camelcdc.mysql.internal.protocol;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.github.shyiko.mysql.binlog.network.ClientCapabilities;
import com.github.shyiko.mysql.binlog.network.protocol.GreetingPacket;
import com.github.shyiko.mysql.binlog.network.protocol.PacketChannel;
import com.github.shyiko.mysql.binlog.network.protocol.command.ByteArrayCommand;
import io.github.camelcdc.mysql.testing.TestServer;
import java.io.ByteArrayOutputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;

/** A channel to the shared server in a chosen form of the protocol, which keeps what the server has sent. */
final class RecordedSession implements AutoCloseable {
    final QueryChannel channel;
    boolean aborted;

    private final Socket socket;
    private final ByteArrayOutputStream received = new ByteArrayOutputStream();

    RecordedSession(long flags) throws IOException {
        socket =
                new Socket(InetAddress.getLoopbackAddress(), TestServer.shared().port());
        logInAsRoot((int) flags);
        FilterInputStream recording = new FilterInputStream(socket.getInputStream()) {
            @Override
            public int read(byte[] buffer, int from, int length) throws IOException {
                int count = in.read(buffer, from, length);
                received.write(buffer, from, Math.max(0, count));
                return count;
            }
        };
        channel =
                new QueryChannel(recording, socket.getOutputStream(), new Capabilities(flags), 8, () -> aborted = true);
    }

    /** Each row as its fields in hex. */
    static List<List<String>> read(QueryChannel channel, String sql, Object... values) throws SQLException {
        List<List<String>> rows = new ArrayList<>();
        try (RawRows result = channel.query(sql, List.of(values))) {
            while (result.next()) {
                List<String> fields = new ArrayList<>();
                for (int column = 0; column < result.columnCount(); column++) {
                    int start = result.start(column);
                    fields.add(
                            result.length(column) == RawRows.NULL
                                    ? "NULL"
                                    : HexFormat.of()
                                            .formatHex(result.array(column), start, start + result.length(column)));
                }
                rows.add(fields);
            }
        }
        return rows;
    }

    /** What has arrived since the last call. */
    byte[] takeReceived() {
        byte[] bytes = received.toByteArray();
        received.reset();
        return bytes;
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }

    /** Root has no password, so each request for a proof gets an empty one. */
    private void logInAsRoot(int flags) throws IOException {
        PacketChannel packets = new PacketChannel(socket);
        GreetingPacket greeting = new GreetingPacket(packets.read());
        if ((flags & Capabilities.QUERY_ATTRIBUTES) != 0) {
            assumeTrue(greeting.getServerVersion().matches("(?!5\\.)(?!.*MariaDB).*"), "No query attributes");
        }
        byte[] account = ("root\0\0" + greeting.getPluginProvidedData() + '\0').getBytes(US_ASCII);
        packets.write(new ByteArrayCommand(ByteBuffer.allocate(32 + account.length)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putInt(flags
                        | ClientCapabilities.PROTOCOL_41
                        | ClientCapabilities.SECURE_CONNECTION
                        | ClientCapabilities.PLUGIN_AUTH)
                .putInt(0)
                .put((byte) 45) // utf8mb4
                .put(new byte[23])
                .put(account)
                .array()));
        while (packets.read()[0] != Replies.OK) {
            packets.write(new ByteArrayCommand(new byte[0]));
        }
    }
}
