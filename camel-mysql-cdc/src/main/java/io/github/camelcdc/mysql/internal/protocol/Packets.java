package io.github.camelcdc.mysql.internal.protocol;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;

/**
 * Reads the protocol's packets through a buffer, and joins the parts of packets that were split at 16 MB. Unlike a
 * {@code BufferedInputStream}, it takes no lock and can tell whether the whole next packet has arrived.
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

    /** Reads the header of the next packet. */
    public void begin() throws IOException {
        while (limit - position < HEADER_LENGTH) {
            fill();
        }
        remaining = lengthAt(position);
        continued = remaining == FULL;
        inOrder &= buffer[position + HEADER_LENGTH - 1] == nextNumber++;
        position += HEADER_LENGTH;
    }

    /** Resets the expected sequence number, because the next packet starts the reply to the packet with this number. */
    void expectReply(int lastSent) {
        nextNumber = (byte) (lastSent + 1);
        inOrder = true;
    }

    /** Whether the packets since {@link #expectReply} have had consecutive sequence numbers. */
    boolean areInOrder() {
        return inOrder;
    }

    boolean hasBufferedBytes() {
        return position < limit;
    }

    /**
     * Returns the rest of the packet as one little-endian buffer. It may share this object's buffer, so it is valid
     * only until the next read.
     */
    ByteBuffer whole(int maxBytes) throws IOException {
        if (remaining > buffer.length) {
            return ByteBuffer.wrap(joinParts(maxBytes)).order(ByteOrder.LITTLE_ENDIAN);
        }
        while (limit - position < remaining) {
            fill();
        }
        ByteBuffer packet = ByteBuffer.wrap(buffer, position, remaining).order(ByteOrder.LITTLE_ENDIAN);
        position += remaining;
        remaining = 0;
        return packet;
    }

    /** Whether the rest of the packet can have this length. For a split packet, only a lower bound is known. */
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

    /** Reads the rest of the packet or, if the packet is split, the rest of its current part. */
    public byte[] rest() throws IOException {
        byte[] rest = new byte[remaining];
        read(rest, 0, rest.length);
        return rest;
    }

    /**
     * Checks that the packet has been read to its end. A packet whose length is a multiple of the 16 MB limit ends with
     * an empty part, which is consumed here.
     */
    public void end() throws IOException {
        if (remaining == 0 && continued) {
            begin();
        }
        if (remaining != 0) {
            throw new IOException("A packet is longer than its event");
        }
    }

    private byte[] joinParts(int maxBytes) throws IOException {
        List<byte[]> parts = new ArrayList<>(List.of(rest()));
        int length = parts.get(0).length;
        while (continued) {
            begin();
            if (remaining > maxBytes - length) {
                throw new IOException("A packet is longer than " + maxBytes + " bytes");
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
