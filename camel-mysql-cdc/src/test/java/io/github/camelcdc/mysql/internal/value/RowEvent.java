package io.github.camelcdc.mysql.internal.value;

import io.github.camelcdc.mysql.internal.table.TableId;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A row event taken straight from a server's binlog file, so that the codecs are tested on their own. */
@SuppressWarnings("ArrayRecordComponent")
record RowEvent(TableId table, byte[] map, Kind kind, byte[] images) {
    private static final int HEADER = 19;
    private static final int CHECKSUM = 4;
    private static final int TABLE_MAP = 19;

    enum Kind {
        INSERT,
        UPDATE,
        DELETE,
        PARTIAL_UPDATE
    }

    /** One row's change; an INSERT has no row before and a DELETE none after. */
    record Change(Object[] before, Object[] after) {}

    static List<RowEvent> read(Path file, long offset) {
        Bytes in;
        try (RandomAccessFile log = new RandomAccessFile(file.toFile(), "r")) {
            byte[] tail = new byte[(int) (log.length() - offset)];
            log.seek(offset);
            log.readFully(tail);
            in = new Bytes(tail);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        Map<Long, RowEvent> maps = new HashMap<>();
        List<RowEvent> events = new ArrayList<>();
        while (in.hasMore()) {
            Bytes header = in.slice(HEADER);
            header.skip(4);
            int type = header.u8();
            header.skip(4);
            Bytes body = in.slice(header.u32() - HEADER - CHECKSUM);
            in.skip(CHECKSUM);
            Kind kind = switch (type) {
                case 23, 30 -> Kind.INSERT;
                case 24, 31 -> Kind.UPDATE;
                case 25, 32 -> Kind.DELETE;
                case 39 -> Kind.PARTIAL_UPDATE;
                default -> null;
            };
            if (type == TABLE_MAP) {
                long id = tableNumber(body);
                maps.put(
                        id,
                        new RowEvent(new TableId(name(body), name(body)), body.bytes(body.remaining()), null, null));
            } else if (kind != null) {
                RowEvent map = maps.get(tableNumber(body));
                body.skip(type >= 30 ? body.u16() - 2 : 0);
                body.skip((body.packed() + 7) / 8 * (kind == Kind.INSERT || kind == Kind.DELETE ? 1 : 2));
                events.add(new RowEvent(map.table, map.map, kind, body.bytes(body.remaining())));
            }
        }
        return events;
    }

    private static long tableNumber(Bytes body) {
        return body.slice(8).unsigned(6);
    }

    private static String name(Bytes body) {
        String name = body.utf8(body.u8());
        body.skip(1);
        return name;
    }

    List<Change> decode(RowCodec codec) {
        RowDecoder decoder = codec.decoder(RowLayout.read(new Bytes(map)));
        Bytes in = new Bytes(images);
        List<Change> changes = new ArrayList<>();
        while (in.hasMore()) {
            changes.add(
                    switch (kind) {
                        case INSERT -> new Change(null, decoder.decode(in));
                        case DELETE -> new Change(decoder.decode(in), null);
                        case UPDATE, PARTIAL_UPDATE -> {
                            RowDecoder.Update update = decoder.decodeUpdate(in, kind == Kind.PARTIAL_UPDATE);
                            yield new Change(update.before(), update.after());
                        }
                    });
        }
        return changes;
    }
}
