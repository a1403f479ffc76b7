package io.github.camelcdc.mysql.internal.capture;

import io.github.camelcdc.mysql.internal.binlog.position.Position;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Changes that the route did not get and that readers might not see yet, because a transaction reaches the binlog
 * before its commit ends.
 *
 * @param through the end of the last transaction with such a change
 * @param last that change, where one is known
 * @param xaRows a row of each XA transaction among them, as those do not commit in the binlog's order
 */
record Unproven(Position through, @Nullable Change last, List<@Nullable Object[]> xaRows) {
    static Unproven upTo(Position through) {
        return new Unproven(through, null, List.of());
    }
}
