package io.github.camelcdc.mysql.internal.verify;

import io.github.camelcdc.mysql.internal.binlog.position.Offset;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The cascades and renames that have moved rows to another key or table without row events. A logged change gives the
 * target the whole row, and so fixes any difference in it. A move keeps the difference, and may take it to a key that
 * the scan has already passed. Thread-safe.
 */
final class Moves {
    /** A cascade that has changed one column of some rows' keys. */
    record OfKey(Offset at, int keyPart, Object from, Object to) {}

    private final long limit;
    private final Map<TableId, List<OfKey>> ofKeys = new HashMap<>();
    private final Map<TableId, Offset> lastForgotten = new HashMap<>();
    private final Map<TableId, Offset> lastRename = new HashMap<>();
    private final Set<TableId> scanned = new HashSet<>();
    private long count;

    /**
     * @param limit the most cascades to keep
     */
    Moves(long limit) {
        this.limit = limit;
    }

    synchronized void add(TableId table, OfKey move) {
        ofKeys.computeIfAbsent(table, unused -> new ArrayList<>()).add(move);
        if (++count > limit) {
            Map.Entry<TableId, List<OfKey>> largest = Collections.max(
                    ofKeys.entrySet(),
                    Comparator.comparingInt(entry -> entry.getValue().size()));
            List<OfKey> moves = largest.getValue();
            lastForgotten.merge(
                    largest.getKey(),
                    moves.get(moves.size() - 1).at(),
                    (one, other) -> one.isBefore(other) ? other : one);
            count -= moves.size();
            moves.clear();
        }
    }

    /** Notes a cascade that has moved rows to keys that are not known. */
    synchronized void addUnknown(TableId table, Offset at) {
        lastForgotten.put(table, at);
    }

    /** Notes that another table has taken this one's name. */
    synchronized void addRename(TableId table, Offset at) {
        lastRename.put(table, at);
    }

    synchronized boolean isRenamedAfter(TableId table, Offset from) {
        Offset last = lastRename.get(table);
        return last != null && from.isBefore(last);
    }

    /** The cascades after one offset, up to and including another, in order. Null if some are unknown or forgotten. */
    synchronized @Nullable List<OfKey> between(TableId table, Offset from, Offset to) {
        Offset forgotten = lastForgotten.get(table);
        return forgotten != null && from.isBefore(forgotten)
                ? null
                : ofKeys.getOrDefault(table, List.of()).stream()
                        .filter(move -> from.isBefore(move.at()) && !to.isBefore(move.at()))
                        .toList();
    }

    /** Keeps a table's cascades from being trimmed until its scan ends. */
    synchronized void beginScan(TableId table) {
        scanned.add(table);
    }

    synchronized void endScan(TableId table) {
        scanned.remove(table);
    }

    /**
     * Drops the cascades up to an offset, except for tables that are being scanned. No later scan may begin before that
     * offset.
     */
    synchronized void trim(Offset upTo) {
        ofKeys.forEach((table, moves) -> {
            if (!scanned.contains(table)) {
                moves.removeIf(move -> !upTo.isBefore(move.at()));
            }
        });
        count = ofKeys.values().stream().mapToLong(List::size).sum();
    }
}
