package io.github.camelcdc.mysql.internal.protocol;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.sql.SQLException;

/** The packets in which a client sends the file of a LOAD DATA LOCAL statement. */
public final class UploadedFile {
    private final OutputStream out;

    /** The statement and the server's request for the file have had the numbers 0 and 1. */
    private int number = 2;

    UploadedFile(OutputStream out) {
        this.out = out;
    }

    /** Sends the first bytes of an array: at least one, and fewer than the server's {@code max_allowed_packet}. */
    public void send(byte[] bytes, int length) throws SQLException {
        byte[] packet = new byte[Packets.HEADER_LENGTH + length];
        ByteBuffer.wrap(packet)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putInt(number++ << 24 | length)
                .put(bytes, 0, length);
        try {
            out.write(packet);
        } catch (IOException e) {
            throw QueryChannel.lost(e);
        }
    }

    /** Sends the empty packet that ends the file, and returns its number. */
    int end() throws IOException, SQLException {
        send(new byte[0], 0);
        out.flush();
        return number - 1;
    }
}
