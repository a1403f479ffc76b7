package io.github.camelcdc.mysql.internal.binlog.wire;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;

/**
 * Reads the protocol's packets through a buffer, and joins those that were split at 16 MB. Unlike a buffered stream it
 * takes no lock, and it can tell whether the next packet has arrived.
 */
final class Packets {
    private static final int HEADER_LENGTH = 4;
    private static final int FULL = 0xffffff;

    private final InputStream in;
    private final byte[] buffer = new byte[128 * 1024];
    private int position;
    private int limit;
    private int remaining;
    private boolean continued;

    Packets(InputStream in) {
        this.in = in;
    }

    /** Whether the next packet can be read without waiting. */
    boolean ready() {
        int buffered = limit - position - HEADER_LENGTH;
        return buffered >= 0 && buffered >= lengthAt(position);
    }

    /** Starts on the next packet. */
    void begin() throws IOException {
        while (limit - position < HEADER_LENGTH) {
            fill();
        }
        remaining = lengthAt(position);
        continued = remaining == FULL;
        position += HEADER_LENGTH;
    }

    /** Whether the rest of the packet can be this long. */
    boolean mayHold(long length) {
        return continued ? length >= remaining : length == remaining;
    }

    void read(byte[] target, int from, int length) throws IOException {
        for (int done = 0; done < length; ) {
            if (remaining == 0) {
                if (!continued) {
                    throw new IOException("A packet ends early");
                }
                begin();
            } else if (position == limit) {
                fill();
            } else {
                int count = Math.min(Math.min(length - done, remaining), limit - position);
                System.arraycopy(buffer, position, target, from + done, count);
                position += count;
                remaining -= count;
                done += count;
            }
        }
    }

    /** The rest of a short packet. */
    byte[] rest() throws IOException {
        byte[] rest = new byte[remaining];
        read(rest, 0, rest.length);
        return rest;
    }

    /** Ends a packet that has been read. One that fills its last part exactly is followed by an empty part. */
    void end() throws IOException {
        if (remaining == 0 && continued) {
            begin();
        }
        if (remaining != 0) {
            throw new IOException("A packet is longer than its event");
        }
    }

    private int lengthAt(int at) {
        return (buffer[at] & 0xff) | (buffer[at + 1] & 0xff) << 8 | (buffer[at + 2] & 0xff) << 16;
    }

    private void fill() throws IOException {
        System.arraycopy(buffer, position, buffer, 0, limit - position);
        limit -= position;
        position = 0;
        int count = in.read(buffer, limit, buffer.length - limit);
        if (count < 0) {
            throw new EOFException("The server closed the connection");
        }
        limit += count;
    }
}
