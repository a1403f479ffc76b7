package io.github.camelcdc.mysql.internal.key;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Places rows in their table's index. */
public interface KeyOrder {
    /** One key for each row. Collated text costs a round trip for every few hundred values, so pass many at once. */
    List<Key> keysOf(List<@Nullable Object[]> rows);
}
