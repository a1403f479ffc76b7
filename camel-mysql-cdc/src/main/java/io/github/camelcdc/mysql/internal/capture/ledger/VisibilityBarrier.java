package io.github.camelcdc.mysql.internal.capture.ledger;

import io.github.camelcdc.mysql.internal.binlog.position.Position;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Changes that were withheld from the route, and that readers might not see yet, because a transaction reaches the
 * binlog before its commit ends. A page may be read only once they have been shown to be visible.
 *
 * @param through the end of the last transaction with a withheld change
 * @param last the last withheld change, if it is known
 * @param xaRows a row of each XA transaction among them, because those do not commit in the binlog's order
 */
public record VisibilityBarrier(Position through, @Nullable Change last, List<@Nullable Object[]> xaRows) {

    /** How many XA transactions a barrier remembers. The storage engine has long finished committing any older ones. */
    private static final int MAX_XA_ROWS = 64;

    /** The barrier that covers an earlier one, if there is any, and a further withheld change. */
    static VisibilityBarrier after(
            @Nullable VisibilityBarrier earlier, Change change, Position transactionEnd, boolean xa) {
        List<@Nullable Object[]> xaRows = earlier == null ? List.of() : earlier.xaRows();
        if (xa && (earlier == null || !earlier.through().offset().equals(transactionEnd.offset()))) {
            xaRows = new ArrayList<>(xaRows.subList(xaRows.size() < MAX_XA_ROWS ? 0 : 1, xaRows.size()));
            xaRows.add(change.row());
        }
        return new VisibilityBarrier(transactionEnd, change, xaRows);
    }
}
