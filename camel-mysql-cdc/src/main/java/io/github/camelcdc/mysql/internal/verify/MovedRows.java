package io.github.camelcdc.mysql.internal.verify;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import io.github.camelcdc.mysql.internal.binlog.position.Offset;
import io.github.camelcdc.mysql.internal.capture.copy.RowSpool;
import io.github.camelcdc.mysql.internal.target.sql.TargetConnection;
import io.github.camelcdc.mysql.internal.value.RowCodec;
import io.github.camelcdc.mysql.model.Verification;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Ends a table's scan with a second look at the rows whose keys cascades have changed since it began. Rows that move again
 * during that look are followed, until each has stood still for one. One worker uses it.
 */
final class MovedRows {
    private static final long SPOOL_MEMORY_BYTES = 1 << 20;
    private static final int BITS = 1 << 22;

    private final TableComparison table;
    private final Sides sides;
    private final SourceRows source;
    private final boolean repair;

    /** The values in the keys of this round's rows, as hashes. One that is set by chance costs only a further round. */
    private final BitSet looked = new BitSet();

    MovedRows(TableComparison table, Sides sides, SourceRows source, boolean repair) {
        this.table = table;
        this.sides = sides;
        this.source = source;
        this.repair = repair;
    }

    /** The offset is the target's position at the scan's start. */
    void run(Offset since) {
        Offset fence = sides.binlog().fence();
        List<Moves.OfKey> open = movesBetween(since, fence);
        Rounds rounds = new Rounds(sides, table.tally());
        while (!open.isEmpty()) {
            look(open);
            Offset from = fence;
            fence = sides.binlog().fence();
            open = concerningLookedRows(movesBetween(from, fence));
            if (!open.isEmpty() && !rounds.awaitNext()) {
                return;
            }
        }
    }

    private List<Moves.OfKey> movesBetween(Offset from, Offset to) {
        List<Moves.OfKey> moves = sides.log().moves().between(table.id(), from, to);
        if (moves == null) {
            throw new TableEnded(
                    Verification.Outcome.NOT_COMPARED,
                    "Cascades have changed more of its keys than fit in memory. Ask again when the source is quieter");
        }
        return moves;
    }

    private void look(List<Moves.OfKey> moves) {
        // If the target stands still, the second look reports the rows that it has not moved.
        sides.target().await(moves.get(moves.size() - 1).at());
        sides.visibleNow();
        looked.clear();
        moves.forEach(move -> looked.set(bitOf(move.keyPart(), move.to())));
        moves.stream()
                .collect(groupingBy(Moves.OfKey::keyPart, mapping(Moves.OfKey::to, toList())))
                .forEach((keyPart, values) -> {
                    source.awaitTurn();
                    try (RowSpool keys = table.attempt(pair -> keysWith(pair, keyPart, values))) {
                        recheck(keys);
                    }
                });
    }

    /** The keys of either side that have one of these values in a part. */
    private RowSpool keysWith(TablePair pair, int keyPart, List<Object> values) {
        RowSpool keys = new RowSpool(SPOOL_MEMORY_BYTES);
        Consumer<RowKey> add = key -> keys.add(key.parts(), RowCodec.sizeOf(key.parts()));
        try {
            source.withKeyPart(
                    pair, keyPart, values, row -> add.accept(pair.form().keyOfSourceRow(row)));
            try (TargetConnection connection = sides.database().connect()) {
                new TargetRows(connection, pair)
                        .withKeyPart(
                                keyPart, values, row -> add.accept(pair.form().keyOfTargetRow(row)));
            }
            return keys;
        } catch (RuntimeException e) {
            keys.close();
            throw e;
        }
    }

    private void recheck(RowSpool keys) {
        while (keys.hasNext()) {
            Set<RowKey> batch = new LinkedHashSet<>();
            while (keys.hasNext() && batch.size() < KeyedRecheck.MOST_KEYS) {
                @Nullable Object[] parts = keys.next();
                batch.add(new RowKey(parts));
                for (int part = 0; part < parts.length; part++) {
                    looked.set(bitOf(part, parts[part]));
                }
            }
            new KeyedRecheck(table, sides, source, repair, batch).run();
        }
    }

    private List<Moves.OfKey> concerningLookedRows(List<Moves.OfKey> later) {
        List<Moves.OfKey> concerning = new ArrayList<>();
        for (Moves.OfKey move : later) {
            if (looked.get(bitOf(move.keyPart(), move.from()))) {
                concerning.add(move);
                looked.set(bitOf(move.keyPart(), move.to()));
            }
        }
        return concerning;
    }

    /** Under a collation, a child's text can refer to its parent in another letter case. */
    private static int bitOf(int keyPart, @Nullable Object value) {
        Object plain = value instanceof String text ? text.stripTrailing().toLowerCase(Locale.ROOT) : value;
        return (Arrays.deepHashCode(new @Nullable Object[] {plain}) + keyPart * 0x9E3779B9) & (BITS - 1);
    }
}
