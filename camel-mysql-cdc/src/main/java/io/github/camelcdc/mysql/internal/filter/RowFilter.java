package io.github.camelcdc.mysql.internal.filter;

import io.github.camelcdc.mysql.internal.key.Key;
import io.github.camelcdc.mysql.internal.key.KeyCodec;
import io.github.camelcdc.mysql.internal.key.KeyRange;
import io.github.camelcdc.mysql.internal.snapshot.TableReader;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A condition that has been checked against one definition of a table. Thread-safe. */
public final class RowFilter {
    private final Condition condition;
    private final Check check;

    RowFilter(Condition condition, Check check) {
        this.condition = condition;
        this.check = check;
    }

    public Condition condition() {
        return condition;
    }

    /** Whether the server's WHERE would select the row. Text may need the source when its characters are first met. */
    public boolean matches(@Nullable Object[] row) {
        return check.passes(row);
    }

    /** Whether the condition is FALSE whatever the row, so that the table need not be read. */
    public boolean matchesNothing() {
        return isNever(check);
    }

    private static boolean isNever(Check check) {
        return check.equals(Check.NEVER)
                || (check instanceof Check.All all && all.checks().stream().anyMatch(RowFilter::isNever));
    }

    /** Whether {@link #keyRange} can be less than the whole table. */
    public boolean boundsKey(KeyCodec keys) {
        List<KeyBox> boxes = new KeyBoxes(keys).covering(check);
        return !boxes.isEmpty()
                && (boxes.stream().noneMatch(box -> box.start().isOpen())
                        || boxes.stream().noneMatch(box -> box.end().isOpen()));
    }

    /**
     * A range outside which no row can match, now or later. It costs at most two queries for one row each, and none if
     * the condition does not bound the key.
     *
     * @param reader reads the definition to which this filter is bound
     */
    public KeyRange keyRange(Connection connection, TableReader reader, @Nullable String partition)
            throws SQLException {
        KeyCodec keys = reader.keys();
        List<KeyBox> boxes = keys == null ? List.of() : new KeyBoxes(keys).covering(check);
        if (keys == null || boxes.isEmpty()) {
            return new KeyRange(partition, null, null);
        }
        KeyLimit start = Collections.min(boxes.stream().map(KeyBox::start).toList());
        KeyLimit end = Collections.max(boxes.stream().map(KeyBox::end).toList());
        int whole = keys.index().parts().size();
        Key after = null;
        if (!start.isOpen()) {
            after = start.values().size() == whole && start.isAfter()
                    ? keys.parseOne(start.parts())
                    : reader.lastKeyBefore(connection, partition, start.parts(), start.isAfter());
        }
        Key upTo = null;
        if (!end.isOpen()) {
            upTo = end.values().size() == whole
                    ? keys.parseOne(end.parts())
                    : reader.firstKeyAfter(connection, partition, end.parts(), !end.isAfter());
        }
        return new KeyRange(partition, after, upTo);
    }
}
