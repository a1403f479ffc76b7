package io.github.camelcdc.mysql.internal.protocol;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;

/**
 * Reads the protocol's packets through a buffer, and joins those that were split at 16 MB. Unlike a buffered stream it
 * takes no lock, and it can tell whether the next packet has arrived.
 */
public final class Packets {
    static final int HEADER_LENGTH = 4;
    static final int FULL = 0xffffff;

    private final InputStream in;
    private final byte[] buffer = new byte[128 * 1024];
    private int position;
    private int limit;
    private int remaining;
    private boolean continued;
    private byte nextNumber;
    private boolean inOrder;

    public Packets(InputStream in) {
        this.in = in;
    }

    /** Whether the next packet can be read without waiting. */
    public boolean ready() {
        int buffered = limit - position - HEADER_LENGTH;
        return buffered >= 0 && buffered >= lengthAt(position);
    }

    /** Starts on the next packet. */
    public void begin() throws IOException {
        while (limit - position < HEADER_LENGTH) {
            fill();
        }
        remaining = lengthAt(position);
        continued = remaining == FULL;
        inOrder &= buffer[position + HEADER_LENGTH - 1] == nextNumber++;
        position += HEADER_LENGTH;
    }

    /** Notes that the next packet starts the reply to a command of one packet. */
    void expectReply() {
        nextNumber = 1;
        inOrder = true;
    }

    /** Whether the packets of that reply have had consecutive numbers so far. */
    boolean areInOrder() {
        return inOrder;
    }

    boolean hasBufferedBytes() {
        return position < limit;
    }

    /** The rest of the packet in one piece, little-endian. It may lie in the buffer, and is valid until the next read. */
    ByteBuffer whole(int mostBytes) throws IOException {
        if (remaining > buffer.length) {
            return ByteBuffer.wrap(joinParts(mostBytes)).order(ByteOrder.LITTLE_ENDIAN);
        }
        while (limit - position < remaining) {
            fill();
        }
        ByteBuffer packet = ByteBuffer.wrap(buffer, position, remaining).order(ByteOrder.LITTLE_ENDIAN);
        position += remaining;
        remaining = 0;
        return packet;
    }

    /** Whether the rest of the packet can be this long. */
    public boolean mayHold(long length) {
        return continued ? length >= remaining : length == remaining;
    }

    public void read(byte[] target, int from, int length) throws IOException {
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

    /** The rest of a short packet, or of this part of a long one. */
    public byte[] rest() throws IOException {
        byte[] rest = new byte[remaining];
        read(rest, 0, rest.length);
        return rest;
    }

    /** Ends a packet that has been read. One that fills its last part exactly is followed by an empty part. */
    public void end() throws IOException {
        if (remaining == 0 && continued) {
            begin();
        }
        if (remaining != 0) {
            throw new IOException("A packet is longer than its event");
        }
    }

    private byte[] joinParts(int mostBytes) throws IOException {
        List<byte[]> parts = new ArrayList<>(List.of(rest()));
        int length = parts.get(0).length;
        while (continued) {
            begin();
            if (remaining > mostBytes - length) {
                throw new IOException("A packet is longer than " + mostBytes + " bytes");
            }
            length += remaining;
            parts.add(rest());
        }
        if (parts.size() == 1) {
            return parts.get(0);
        }
        ByteBuffer joined = ByteBuffer.allocate(length);
        parts.forEach(joined::put);
        return joined.array();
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
