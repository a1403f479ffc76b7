package io.github.camelcdc.mysql.internal.protocol;

import java.io.IOException;
import java.net.ProtocolException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.sql.SQLException;

/**
 * The rows of a query that a {@link QueryChannel} ran. Fields are not copied: they are read from the channel's buffer.
 */
final class BinaryRows implements RawRows {
    /** A row's bitmap of NULLs starts with two unused bits. */
    private static final int FIRST_NULL_BIT = 2;

    private static final byte[] NO_ROW = {};

    private final Replies replies;
    private final Runnable abort;
    private final int[] widths;
    private final int[] starts;
    private final int[] lengths;
    private byte[] row = NO_ROW;

    /** False after the last row, and after any failure. */
    private boolean readable = true;

    BinaryRows(Replies replies, int[] widths, Runnable abort) {
        this.replies = replies;
        this.abort = abort;
        this.widths = widths;
        this.starts = new int[widths.length];
        this.lengths = new int[widths.length];
    }

    @Override
    public int columnCount() {
        return widths.length;
    }

    @Override
    public boolean next() throws SQLException {
        if (!readable) {
            return false;
        }
        readable = false;
        row = NO_ROW; // Lets a large row be garbage collected before the next is read.
        try {
            ByteBuffer packet = replies.next();
            if (packet.get(packet.position()) == Replies.OK) {
                findFields(packet);
                readable = true;
            } else {
                replies.endResult(packet);
            }
            return readable;
        } catch (IOException e) {
            throw QueryChannel.lost(e);
        }
    }

    @Override
    public int length(int column) {
        return lengths[column];
    }

    @Override
    public byte[] array(int column) {
        return row;
    }

    @Override
    public int start(int column) {
        return starts[column];
    }

    @Override
    public void close() throws SQLException {
        try {
            while (readable) {
                next();
            }
        } finally {
            if (replies.isPending()) {
                abort.run();
            }
        }
    }

    /**
     * Finds the start and length of each field in a row's packet, and throws unless the fields fill the packet exactly.
     */
    @SuppressWarnings("ByteBufferBackingArray") // A packet wraps a whole array.
    private void findFields(ByteBuffer packet) throws ProtocolException {
        byte[] data = packet.array();
        int nulls = packet.position() + 1;
        int end = packet.limit();
        int at = nulls + (FIRST_NULL_BIT + widths.length + 7) / 8;
        if (at > end) {
            throw endsEarly();
        }
        for (int column = 0; column < widths.length; column++) {
            int bit = FIRST_NULL_BIT + column;
            if ((data[nulls + (bit >> 3)] & 1 << (bit & 7)) != 0) {
                lengths[column] = NULL;
                continue;
            }
            long length = widths[column];
            if (length == WireType.VARIABLE_WIDTH) {
                if (at < end && (data[at] & 0xff) < Replies.NULL_MARK) {
                    length = data[at++] & 0xff;
                } else {
                    length = longLength(packet.position(at));
                    at = packet.position();
                }
            }
            if (length > end - at) {
                throw endsEarly();
            }
            starts[column] = at;
            lengths[column] = (int) length;
            at += (int) length;
        }
        if (at != end) {
            throw Replies.damaged("a row is longer than its fields");
        }
        row = data;
    }

    private static long longLength(ByteBuffer packet) throws ProtocolException {
        try {
            return Replies.length(packet);
        } catch (BufferUnderflowException e) {
            throw endsEarly();
        }
    }

    private static ProtocolException endsEarly() {
        return Replies.damaged("a row is shorter than its fields");
    }
}
