package io.github.camelcdc.mysql.internal.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.net.ProtocolException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/**
 * Reads the server's replies to commands. An error that the server reports is thrown as an {@link SQLException} and
 * ends that reply. After an {@link IOException}, nothing more can be read from the connection. For one thread at a
 * time.
 */
final class Replies {
    static final int NULL_MARK = 0xfb;
    static final int TWO_BYTES_MARK = 0xfc;
    static final int THREE_BYTES_MARK = 0xfd;
    static final int EIGHT_BYTES_MARK = 0xfe;

    static final byte OK = 0;
    private static final byte END = (byte) 0xfe;
    private static final byte ERROR = (byte) 0xff;

    /** The most that {@code max_allowed_packet} can be. */
    private static final int LARGEST_PACKET = 1 << 30;

    private static final int MOST_TEXT_COLUMNS = 4096;
    private static final int NAMES_OF_COLUMN = 6;
    private static final int FIXED_FIELDS_LENGTH = 12;
    private static final int PLACE_OF_TYPE = 6;
    private static final int EOF_LENGTH = 5;
    private static final int OK_LENGTH = 7;
    private static final int PREPARED_LENGTH = 12;

    private final Packets packets;
    private final Capabilities capabilities;
    private boolean pending;
    private boolean moreReplies;

    /** A statement that the server has prepared. */
    record Prepared(int id, int columnCount, int parameterCount) {}

    Replies(InputStream in, Capabilities capabilities) {
        this.packets = new Packets(in);
        this.capabilities = capabilities;
    }

    static ProtocolException damaged(String finding) {
        return new ProtocolException("the reply to a query is damaged: " + finding);
    }

    /** Call this before sending a command that the server will answer. */
    void expect() {
        expectAfter(0);
    }

    /** Like {@link #expect}, after sending several packets, of which the last had this number. */
    private void expectAfter(int lastSent) {
        packets.expectReply(lastSent);
        moreReplies = false;
        pending = true;
    }

    /** Like {@link #expect}, for one of several commands that were sent at once. */
    void expectOneOfMany(boolean last) {
        expect();
        moreReplies = !last;
    }

    /** Whether part of the last reply may still be unread. If so, the connection cannot be used for another command. */
    boolean isPending() {
        return pending;
    }

    /** Reads the whole reply to a PREPARE command. */
    Prepared prepared() throws IOException, SQLException {
        ByteBuffer packet = next();
        if (packet.remaining() < PREPARED_LENGTH || packet.get() != OK) {
            throw damaged("it does not describe a prepared statement");
        }
        Prepared prepared = new Prepared(packet.getInt(), packet.getShort() & 0xffff, packet.getShort() & 0xffff);
        skipDefinitions(prepared.parameterCount());
        skipDefinitions(prepared.columnCount());
        finish();
        return prepared;
    }

    /**
     * Reads the column definitions at the start of a result, and returns the {@linkplain WireType#width width} of
     * each column. They are read at every execution, because the server prepares a statement again after DDL and the
     * types may then differ.
     */
    int[] columnWidths(int columnCount) throws IOException, SQLException {
        try {
            ByteBuffer head = next();
            if (length(head) != columnCount || head.hasRemaining() || columnCount == 0) {
                throw damaged("it has other columns than its statement");
            }
            int[] widths = new int[columnCount];
            for (int column = 0; column < columnCount; column++) {
                widths[column] = WireType.width(typeIn(next()));
            }
            endDefinitions();
            return widths;
        } catch (BufferUnderflowException e) {
            throw damaged("the description of its columns ends early");
        }
    }

    /**
     * Reads the whole reply to a query that was not prepared, whose values therefore come as text. NULL is returned as
     * an empty string.
     */
    List<List<String>> textRows() throws IOException, SQLException {
        try {
            ByteBuffer head = next();
            long columnCount = length(head);
            if (columnCount == 0 || columnCount > MOST_TEXT_COLUMNS || head.hasRemaining()) {
                throw damaged("it is no result");
            }
            skipDefinitions((int) columnCount);
            List<List<String>> rows = new ArrayList<>();
            ByteBuffer packet = next();
            for (; packet.get(packet.position()) != END; packet = next()) {
                List<String> row = new ArrayList<>();
                while (packet.hasRemaining()) {
                    row.add(text(packet));
                }
                if (row.size() != columnCount) {
                    throw damaged("a row has other columns than its result");
                }
                rows.add(row);
            }
            endResult(packet);
            return rows;
        } catch (BufferUnderflowException e) {
            throw damaged("a length ends early");
        }
    }

    /**
     * Reads the replies to LOAD DATA LOCAL. A proxy may answer by itself, without asking for the file.
     *
     * @param upload sends the file, and returns the number of its last packet
     */
    QueryChannel.Outcome outcomeOfLoad(QueryChannel.Conversation<Integer> upload) throws IOException, SQLException {
        ByteBuffer first = next();
        if (first.get(first.position()) != (byte) NULL_MARK) {
            return outcomeIn(first);
        }
        expectAfter(upload.run());
        return outcome();
    }

    /** Reads the whole reply to a statement without a result set. Its rows are those that it matched or changed. */
    QueryChannel.Outcome outcome() throws IOException, SQLException {
        return outcomeIn(next());
    }

    private QueryChannel.Outcome outcomeIn(ByteBuffer packet) throws IOException {
        if (packet.remaining() < OK_LENGTH || packet.get() != OK) {
            throw damaged("it does not confirm the statement");
        }
        try {
            long rows = length(packet);
            // Skip the last insert id. Unlike a length, it may use all of its 64 bits.
            if (packet.get(packet.position()) == END) {
                packet.get(new byte[1 + Long.BYTES]);
            } else {
                length(packet);
            }
            packet.getShort(); // the server's status
            int warnings = packet.getShort() & 0xffff;
            finish();
            return new QueryChannel.Outcome(rows, warnings);
        } catch (BufferUnderflowException e) {
            throw damaged("its count of rows ends early");
        }
    }

    /** Returns the next packet, or throws if it is empty or holds an error. The packet is valid until the next call. */
    ByteBuffer next() throws IOException, SQLException {
        packets.begin();
        ByteBuffer packet = packets.whole(LARGEST_PACKET);
        if (!packet.hasRemaining()) {
            throw damaged("a packet is empty");
        }
        // Look for an error before checking the packet order, because a server that is closing the connection may give
        // its last error any sequence number.
        if (packet.get(packet.position()) == ERROR) {
            throw error(packet);
        }
        if (!packets.areInOrder()) {
            throw damaged("its packets are out of order");
        }
        return packet;
    }

    /**
     * Checks that this packet ends the result. The check is strict, because mistaking a row for the end would silently
     * lose the remaining rows.
     */
    void endResult(ByteBuffer packet) throws IOException {
        if (!(capabilities.hasEofPackets() ? isEof(packet) : isFinalOk(packet))) {
            throw damaged("a packet is neither a row nor the end of the result");
        }
        finish();
    }

    /** Reads a length-encoded integer. */
    static long length(ByteBuffer packet) throws ProtocolException {
        int first = packet.get() & 0xff;
        long length = switch (first) {
            case TWO_BYTES_MARK -> packet.getShort() & 0xffff;
            case THREE_BYTES_MARK -> (packet.getShort() & 0xffff) | (packet.get() & 0xff) << 16;
            case EIGHT_BYTES_MARK -> packet.getLong();
            default -> first < NULL_MARK ? first : -1;
        };
        if (length < 0) {
            throw damaged("a length is malformed");
        }
        return length;
    }

    private void skipDefinitions(int count) throws IOException, SQLException {
        for (int i = 0; i < count; i++) {
            next();
        }
        if (count > 0) {
            endDefinitions();
        }
    }

    private void endDefinitions() throws IOException, SQLException {
        if (capabilities.hasEofPackets() && !isEof(next())) {
            throw damaged("it describes too many columns");
        }
    }

    private static int typeIn(ByteBuffer definition) throws ProtocolException {
        for (int name = 0; name < NAMES_OF_COLUMN; name++) {
            field(definition);
        }
        if (length(definition) != FIXED_FIELDS_LENGTH || definition.remaining() < FIXED_FIELDS_LENGTH) {
            throw damaged("a column's description is malformed");
        }
        return definition.get(definition.position() + PLACE_OF_TYPE) & 0xff;
    }

    private static String text(ByteBuffer row) throws ProtocolException {
        if (row.get(row.position()) == (byte) NULL_MARK) {
            row.get();
            return "";
        }
        return UTF_8.decode(field(row)).toString();
    }

    /** Reads a length-encoded string. */
    private static ByteBuffer field(ByteBuffer packet) throws ProtocolException {
        long length = length(packet);
        if (length > packet.remaining()) {
            throw damaged("a text is longer than its packet");
        }
        ByteBuffer field = packet.slice(packet.position(), (int) length);
        packet.position(packet.position() + (int) length);
        return field;
    }

    private static boolean isEof(ByteBuffer packet) {
        return packet.remaining() == EOF_LENGTH && packet.get() == END;
    }

    /**
     * Whether this is the OK packet that ends a result. Its affected rows and last insert id must both be zero. It may
     * be one byte longer, because some proxies append the length of an empty message.
     */
    private static boolean isFinalOk(ByteBuffer packet) {
        return (packet.remaining() == OK_LENGTH || packet.remaining() == OK_LENGTH + 1)
                && packet.get() == END
                && packet.getShort() == 0;
    }

    private void finish() throws ProtocolException {
        if (!moreReplies && packets.hasBufferedBytes()) {
            throw damaged("more follows its end");
        }
        pending = false;
    }

    /**
     * Turns an error packet into an exception. The packet's format is checked first, because otherwise a damaged row
     * could be taken for an error and its values would end up in the message.
     */
    private SQLException error(ByteBuffer packet) throws ProtocolException {
        String text = packet.remaining() < 3
                ? ""
                : UTF_8.decode(packet.slice(packet.position() + 3, packet.remaining() - 3))
                        .toString();
        if (!text.matches("(?s)#[0-9A-Z]{5}.*")) {
            throw damaged("an error is malformed");
        }
        pending = !moreReplies && packets.hasBufferedBytes();
        return new SQLException(
                text.substring(6), text.substring(1, 6), packet.getShort(packet.position() + 1) & 0xffff);
    }
}
