package io.github.camelcdc.mysql.internal.capture.ledger;

import static java.util.Objects.requireNonNull;

import io.github.camelcdc.mysql.internal.event.Operation;
import io.github.camelcdc.mysql.internal.key.Key;
import io.github.camelcdc.mysql.internal.key.KeyOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Merges recorded changes into the rows of a page. It is pure, except that the server may be asked how keys sort. */
final class PageFold {
    private PageFold() {}

    /**
     * The rows after the changes, in key order. It does not matter whether the read already saw a change: the last
     * change to each column of a key wins.
     *
     * @param end rows and changes above this key are left out; null means unbounded
     * @param overshot whether the rows may reach past the end
     */
    static List<@Nullable Object[]> apply(
            List<@Nullable Object[]> read,
            NavigableMap<Key, Change> recording,
            @Nullable Key end,
            boolean overshot,
            KeyOrder order) {
        List<@Nullable Object[]> rows = read;
        if (overshot && end != null) {
            Place place = locate(read, List.of(end), order).get(0);
            rows = read.subList(0, place.found() ? place.index() + 1 : place.index());
        }
        NavigableMap<Key, Change> changes = end == null ? recording : recording.headMap(end, true);
        if (changes.isEmpty()) {
            return rows;
        }
        Iterator<Place> places =
                locate(rows, List.copyOf(changes.keySet()), order).iterator();
        List<@Nullable Object[]> folded = new ArrayList<>(rows.size() + changes.size());
        int next = 0;
        for (Change change : changes.values()) {
            Place place = places.next();
            folded.addAll(rows.subList(next, place.index()));
            next = place.found() ? place.index() + 1 : place.index();
            if (change.operation() != Operation.DELETE && (place.found() || change.columns() == null)) {
                folded.add(place.found() ? change.appliedTo(rows.get(place.index())) : change.row());
            }
        }
        folded.addAll(rows.subList(next, rows.size()));
        return folded;
    }

    /** The first row at or above a key, and whether it has that key. */
    record Place(int index, boolean found) {}

    /**
     * Finds each key's place by binary search. The searches advance together, so each round needs at most one request
     * to the server for sort order.
     */
    static List<Place> locate(List<@Nullable Object[]> rows, List<Key> keys, KeyOrder order) {
        Map<Integer, Key> known = new HashMap<>();
        int[] low = new int[keys.size()];
        int[] high = new int[keys.size()];
        Arrays.fill(high, rows.size());
        while (true) {
            int[] open =
                    IntStream.range(0, low.length).filter(i -> low[i] < high[i]).toArray();
            if (open.length == 0) {
                break;
            }
            List<Integer> middles = IntStream.of(open)
                    .map(i -> (low[i] + high[i]) >>> 1)
                    .distinct()
                    .boxed()
                    .toList();
            List<Key> ruled = order.keysOf(middles.stream().map(rows::get).toList());
            for (int i = 0; i < middles.size(); i++) {
                known.put(middles.get(i), ruled.get(i));
            }
            for (int i : open) {
                int middle = (low[i] + high[i]) >>> 1;
                if (requireNonNull(known.get(middle)).compareTo(keys.get(i)) < 0) {
                    low[i] = middle + 1;
                } else {
                    high[i] = middle;
                }
            }
        }
        return IntStream.range(0, low.length)
                .mapToObj(i -> new Place(low[i], keys.get(i).equals(known.get(low[i]))))
                .toList();
    }
}
