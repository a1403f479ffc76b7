package io.github.camelcdc.mysql.internal.key;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Places rows in their table's index. */
public interface KeyOrder {
    /** One key for each row. Collated text may need the server, mostly when its characters are first met. */
    List<Key> keysOf(List<@Nullable Object[]> rows);
}
