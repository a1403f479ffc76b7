package io.github.camelcdc.mysql.internal.verify;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import io.github.camelcdc.mysql.internal.binlog.position.Offset;
import io.github.camelcdc.mysql.internal.sync.connection.TargetConnection;
import io.github.camelcdc.mysql.model.Verification;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Ends a table's scan by rechecking the rows whose primary keys cascades have changed since the scan began. A row whose
 * key changes again during the recheck is rechecked again, until it has stayed unchanged for one round. One worker uses
 * it.
 */
final class MovedRows {

    private static final int BITS = 1 << 22;

    private final TableComparison table;
    private final SourceAndTarget sides;
    private final SourceRows source;
    private final boolean repair;

    MovedRows(TableComparison table, SourceAndTarget sides, SourceRows source, boolean repair) {
        this.table = table;
        this.sides = sides;
        this.source = source;
        this.repair = repair;
    }

    /**
     * @param since the target's position when the scan began
     */
    void run(Offset since) {
        Offset fence = sides.binlog().fence();
        List<Moves.OfKey> open = movesBetween(since, fence);
        Rounds rounds = new Rounds(sides, table.tally());
        while (!open.isEmpty()) {
            BitSet seen = look(open, fence);
            Offset from = fence;
            fence = sides.binlog().fence();
            open = following(seen, movesBetween(from, fence));
            if (!open.isEmpty() && !rounds.awaitNext()) {
                return;
            }
        }
    }

    private List<Moves.OfKey> movesBetween(Offset from, Offset to) {
        List<Moves.OfKey> moves = sides.log().moves().between(table.id(), from, to);
        if (moves == null) {
            throw new TableComparisonEnded(
                    Verification.Outcome.NOT_COMPARED,
                    "Cascades have changed its keys too often, or in a way that cannot be followed. Ask again when the source is quieter");
        }
        return moves;
    }

    /**
     * Rechecks the rows that the moves up to a fence have affected, and returns the {@linkplain #bitOf bits} of their
     * key values.
     */
    private BitSet look(List<Moves.OfKey> moves, Offset fence) {
        // Go on even if the target makes no progress: the recheck then reports the rows that the target has not moved.
        sides.target().await(moves.get(moves.size() - 1).at());
        sides.visibleNow();
        source.awaitTurn();
        BitSet seen = new BitSet();
        try (KeySpool keys = table.attempt(pair -> KeySpool.filledBy(spool -> findKeys(pair, moves, fence, spool)))) {
            for (List<RowKey> batch = keys.takeBatch(); !batch.isEmpty(); batch = keys.takeBatch()) {
                for (RowKey key : batch) {
                    for (int part = 0; part < key.parts().length; part++) {
                        seen.set(bitOf(part, key.parts()[part]));
                    }
                }
                new KeyedRecheck(table, sides, source, repair, batch).run();
            }
        }
        return seen;
    }

    /**
     * Finds the keys that the moved rows have on either side. Read views are opened on both sides before later moves are
     * looked up in the binlog, so no row can move away unseen. A move that affected no row yields no key, and is not
     * followed further.
     */
    private void findKeys(TablePair pair, List<Moves.OfKey> moves, Offset fence, KeySpool keys) {
        try (TargetConnection connection = sides.database().connect()) {
            sides.target().openView(connection);
            TargetRows target = new TargetRows(connection, pair);
            source.inReadView(() -> valuesSince(moves, fence).forEach((part, values) -> {
                source.withKeyPart(
                        pair, part, values, row -> keys.add(pair.form().keyOfSourceRow(row)));
                target.withKeyPart(part, values, row -> keys.add(pair.form().keyOfTargetRow(row)));
            }));
        }
    }

    /**
     * For each key column, the new values that the moves have set, and the values that later moves have changed those
     * into.
     */
    private Map<Integer, List<Object>> valuesSince(List<Moves.OfKey> moves, Offset fence) {
        BitSet given = new BitSet();
        moves.forEach(move -> given.set(bitOf(move.keyPart(), move.to())));
        List<Moves.OfKey> later =
                following(given, movesBetween(fence, sides.binlog().fence()));
        return Stream.concat(moves.stream(), later.stream())
                .collect(groupingBy(Moves.OfKey::keyPart, mapping(Moves.OfKey::to, toList())));
    }

    /**
     * The moves that start from one of these values, directly or through a chain of moves. Their new values are added
     * to the set.
     */
    private static List<Moves.OfKey> following(BitSet values, List<Moves.OfKey> moves) {
        List<Moves.OfKey> following = new ArrayList<>();
        for (Moves.OfKey move : moves) {
            if (values.get(bitOf(move.keyPart(), move.from()))) {
                following.add(move);
                values.set(bitOf(move.keyPart(), move.to()));
            }
        }
        return following;
    }

    /**
     * Hashes a key value to a bit; a collision only costs another recheck. Text is hashed in lower case, because a
     * child can refer to its parent in another letter case.
     */
    private static int bitOf(int keyPart, @Nullable Object value) {
        Object plain = value instanceof String text ? text.stripTrailing().toLowerCase(Locale.ROOT) : value;
        return (Arrays.deepHashCode(new @Nullable Object[] {plain}) + keyPart * 0x9E3779B9) & (BITS - 1);
    }
}
