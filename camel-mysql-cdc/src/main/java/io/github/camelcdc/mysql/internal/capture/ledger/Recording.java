package io.github.camelcdc.mysql.internal.capture.ledger;

import io.github.camelcdc.mysql.internal.key.Key;
import io.github.camelcdc.mysql.internal.value.RowCodec;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** The last change to each key of a range since the recording began. A query of the source already sees all earlier changes. */
final class Recording {
    final NavigableMap<Key, Change> changes = new TreeMap<>();
    private long bytes;

    long bytes() {
        return bytes;
    }

    void add(Key key, Change logged) {
        Change earlier = logged.columns() == null ? null : changes.get(key);
        Change change = earlier == null ? logged : logged.after(earlier);
        Change replaced = changes.put(key, change);
        bytes += RowCodec.sizeOf(change.row()) - (replaced == null ? 0 : RowCodec.sizeOf(replaced.row()));
    }

    /** Forgets the change to the highest key, and returns that key. */
    Key removeHighest() {
        Map.Entry<Key, Change> highest = changes.pollLastEntry();
        bytes -= RowCodec.sizeOf(highest.getValue().row());
        return highest.getKey();
    }

    /** Moves the changes to keys above this one into a recording of their own. */
    Recording splitAbove(Key key) {
        Recording upper = new Recording();
        Map<Key, Change> above = changes.tailMap(key, false);
        above.forEach(upper::add);
        above.clear();
        bytes -= upper.bytes;
        return upper;
    }
}
