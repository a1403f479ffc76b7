package io.github.camelcdc.mysql.internal.capture.stream;

import io.github.camelcdc.mysql.internal.binlog.Entry;
import io.github.camelcdc.mysql.internal.capture.ledger.TransactionProgress;
import io.github.camelcdc.mysql.internal.capture.tables.TableAccess;
import io.github.camelcdc.mysql.internal.event.Event;
import io.github.camelcdc.mysql.internal.event.Operation;
import io.github.camelcdc.mysql.internal.event.Origin;
import io.github.camelcdc.mysql.internal.value.Bytes;
import io.github.camelcdc.mysql.internal.value.RowDecoder;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns a row event into the events that the route may get. */
final class RowEventDecoder {
    private RowEventDecoder() {}

    /** An update that changes the key becomes a DELETE and an INSERT. Each event takes the counter's next number. */
    static List<Event> decode(
            Entry.Rows rows,
            RowDecoder decoder,
            TableAccess table,
            Origin origin,
            TransactionProgress.Counter counter) {
        List<Event> events = new ArrayList<>();
        Bytes images = rows.images();
        while (images.hasMore()) {
            @Nullable Object[] before = null;
            @Nullable Object[] after = null;
            switch (rows.kind()) {
                case INSERT -> after = decoder.decode(images);
                case DELETE -> before = decoder.decode(images);
                case UPDATE, PARTIAL_UPDATE -> {
                    RowDecoder.Update update = decoder.decodeUpdate(images, rows.kind() == Entry.Kind.PARTIAL_UPDATE);
                    before = update.before();
                    after = update.after();
                }
            }
            if (before != null && after != null && table.sameKey(before, after)) {
                events.add(new Event(Operation.UPDATE, origin, counter.next(), table.view(), before, after, null));
                continue;
            }
            if (before != null) {
                events.add(new Event(Operation.DELETE, origin, counter.next(), table.view(), before, null, null));
            }
            if (after != null) {
                events.add(new Event(Operation.INSERT, origin, counter.next(), table.view(), null, after, null));
            }
        }
        return events;
    }
}
