package io.github.camelcdc.mysql.internal.binlog;

import io.github.camelcdc.mysql.internal.binlog.wire.Event;
import io.github.camelcdc.mysql.internal.table.TableId;
import io.github.camelcdc.mysql.internal.value.Bytes;
import io.github.camelcdc.mysql.internal.value.RowLayout;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Remembers which table each table id in a row event stands for. The server repeats a table's table map event in every
 * transaction, so the event is parsed only if its bytes have changed.
 */
final class TableMaps {
    static final int ID_LENGTH = 6;
    private static final long MAX_BYTES = 8 * 1024 * 1024;
    /** The table id of a dummy row event, which has no rows and only marks the end of a statement. */
    private static final long NO_TABLE = 0xffffff;

    private final Predicate<TableId> wanted;

    /** In order of use, with the least recently used table map first. */
    private final Map<Long, Known> byId = new LinkedHashMap<>(16, 0.75f, true);

    private final Map<Long, TableMap> wantedById = new ConcurrentHashMap<>();

    private long bytes;

    private record Known(Event event, @Nullable TableMap table) {}

    TableMaps(Predicate<TableId> wanted) {
        this.wanted = wanted;
    }

    void put(Event event) {
        Bytes in = event.body();
        long id = in.unsigned(ID_LENGTH);
        Known known = byId.get(id);
        if (known != null && Arrays.equals(known.event().data(), event.data())) {
            return;
        }
        in.skip(2); // flags
        TableId table = new TableId(name(in), name(in));
        TableMap map = wanted.test(table) ? new TableMap(table, RowLayout.read(in)) : null;
        byId.put(id, new Known(event, map));
        wantedById.compute(id, (unused, old) -> map);
        bytes += event.weight() - (known == null ? 0 : known.event().weight());
    }

    /** Returns the table of a row event, or null if that table is not captured. */
    @Nullable
    TableMap of(Event rows) {
        long id = rows.body().unsigned(ID_LENGTH);
        Known known = byId.get(id);
        if (known == null && (id & NO_TABLE) != NO_TABLE) {
            throw rows.damaged("no table map came before its rows");
        }
        return known == null ? null : known.table();
    }

    /** The captured table that a row event's id has stood for so far, if any. Unlike the other methods, this is thread-safe. */
    @Nullable
    TableMap lastOf(Event rows) {
        return wantedById.get(rows.body().unsigned(ID_LENGTH));
    }

    /** Forgets the least recently used table maps once they take too much memory, since a server keeps assigning new
     * table ids. Call this only between transactions.
     */
    void trim() {
        while (bytes > MAX_BYTES) {
            Map.Entry<Long, Known> oldest = byId.entrySet().iterator().next();
            bytes -= oldest.getValue().event().weight();
            wantedById.remove(oldest.getKey());
            byId.remove(oldest.getKey());
        }
    }

    private static String name(Bytes in) {
        String name = in.utf8(in.packed());
        in.skip(1);
        return name;
    }
}
