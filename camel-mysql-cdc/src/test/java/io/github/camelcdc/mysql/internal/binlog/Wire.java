package io.github.camelcdc.mysql.internal.binlog;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.github.camelcdc.mysql.internal.binlog.wire.Event;
import io.github.camelcdc.mysql.internal.binlog.wire.RecordedDump;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.CRC32;

/** Builds what a server sends in a dump, for logs that are too large or too broken to get from a real one. */
final class Wire {
    private final ByteArrayOutputStream out = new ByteArrayOutputStream();
    private long offset;

    /** Starts a file as a dump does: with a made-up rotation and, at the top, no events yet. */
    Wire file(String name, long start) {
        byte[] body = little(8 + name.length())
                .putLong(start)
                .put(name.getBytes(US_ASCII))
                .array();
        offset = start;
        return packet(event(Event.ROTATE, Event.FLAG_ARTIFICIAL, 0, body));
    }

    Wire formatDescription() {
        byte[] body =
                little(58).put(0, (byte) 4).put(56, (byte) 19).put(57, (byte) 1).array();
        return offset == 4
                ? add(Event.FORMAT_DESCRIPTION, 0, body)
                : packet(event(Event.FORMAT_DESCRIPTION, 0, 0, body));
    }

    Wire query(String sql) {
        return add(
                Event.QUERY,
                0,
                little(14 + sql.length()).put(14, sql.getBytes(US_ASCII)).array());
    }

    Wire add(int type, int flags, byte[] body) {
        offset += Event.HEADER_LENGTH + body.length + 4;
        return packet(event(type, flags, offset, body));
    }

    /** Adds an event whose header has no end offset, as inside a transaction of MariaDB 11.4. */
    Wire addWithoutEnd(int type, byte[] body) {
        offset += Event.HEADER_LENGTH + body.length + 4;
        return packet(event(type, 0, 0, body));
    }

    /** The body of a table map that gives the number 7 to a table of database d with one LONGBLOB column. */
    static byte[] tableMap(String table) {
        return little(18 + table.length())
                .putLong(7)
                .put(new byte[] {1, 'd', 0, (byte) table.length()})
                .put(table.getBytes(US_ASCII))
                .put(new byte[] {0, 1, (byte) 252, 1, 4, 0})
                .array();
    }

    /** The body of a first-version insert into that table, of a value with this length. */
    static byte[] insert(int flags, int length) {
        return little(15 + length)
                .putLong(7)
                .putShort(6, (short) flags)
                .put(new byte[] {1, 1, 0})
                .putInt(length)
                .array();
    }

    Wire packet(byte[] event) {
        byte[] payload = little(1 + event.length).put(1, event).array();
        for (int at = 0; at <= payload.length; at += 0xffffff) {
            int length = Math.min(0xffffff, payload.length - at);
            out.writeBytes(little(4).putInt(length).array());
            out.write(payload, at, length);
        }
        return this;
    }

    long offset() {
        return offset;
    }

    /** Reads it all, up to an end marker. */
    List<Group> groups() throws IOException {
        List<Group> groups = new ArrayList<>();
        try (Assembler assembler = new Assembler(table -> !table.table().equals("unwanted"))) {
            RecordedDump.read(out.toByteArray(), event -> {
                Group group = assembler.accept(event);
                if (group != null) {
                    groups.add(group);
                }
            });
        }
        return groups;
    }

    /** Makes an event's length and checksum fit its bytes. */
    static byte[] sealed(byte[] event) {
        ByteBuffer buffer =
                ByteBuffer.wrap(event).order(ByteOrder.LITTLE_ENDIAN).putInt(9, event.length);
        CRC32 crc = new CRC32();
        crc.update(event, 0, event.length - 4);
        return buffer.putInt(event.length - 4, (int) crc.getValue()).array();
    }

    static byte[] event(int type, int flags, long end, byte[] body) {
        return sealed(little(Event.HEADER_LENGTH + body.length + 4)
                .put(4, (byte) type)
                .putInt(13, (int) end)
                .putShort(17, (short) flags)
                .put(Event.HEADER_LENGTH, body)
                .array());
    }

    static ByteBuffer little(int length) {
        return ByteBuffer.allocate(length).order(ByteOrder.LITTLE_ENDIAN);
    }
}
