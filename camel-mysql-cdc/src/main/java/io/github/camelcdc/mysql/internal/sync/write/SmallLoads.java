package io.github.camelcdc.mysql.internal.sync.write;

import io.github.camelcdc.mysql.internal.sync.connection.TargetConnection;
import io.github.camelcdc.mysql.internal.sync.product.SqlBuilder;
import io.github.camelcdc.mysql.internal.table.Names;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/** Inserts the copied rows of many small tables with a few messages, where each table would otherwise take round trips of its own. */
final class SmallLoads {

    private static final int LEAST_TABLES = 3;
    /** More rows are worth the round trips of a bulk load. */
    private static final int MOST_ROWS = 1000;
    /** With one further statement, these stay below PostgreSQL's 32,767 values and the smallest default of max_allowed_packet. */
    private static final int MOST_VALUES = 16_000;

    private static final long MOST_BYTES = 512 << 10;

    private final List<SqlBuilder> messages = new ArrayList<>();
    private long bytes;

    private SmallLoads() {}

    /** Writes the copied rows of those folds that have few, and takes them out. If the target refuses any, the folds keep them all. */
    static void write(TargetConnection connection, Collection<Fold> folds) {
        List<Fold> small = folds.stream()
                .filter(fold -> !fold.loaded().isEmpty() && fold.loaded().size() <= MOST_ROWS)
                .toList();
        if (small.size() < LEAST_TABLES) {
            return;
        }
        SmallLoads loads = new SmallLoads();
        List<Fold> taken = small.stream()
                .filter(fold -> new RowStatements(connection, fold.table).offerInserts(fold.loaded(), loads::add))
                .toList();
        if (connection.trySendTogether(
                "write to "
                        + Names.some(
                                taken.stream().map(fold -> fold.table.name()).toList()),
                loads.messages)) {
            taken.forEach(fold -> fold.loaded().clear());
        }
    }

    private void add(SqlBuilder insert, long size) {
        if (messages.isEmpty()
                || bytes + size > MOST_BYTES
                || messages.get(messages.size() - 1).valueCount() >= MOST_VALUES) {
            messages.add(new SqlBuilder());
            bytes = 0;
        }
        messages.get(messages.size() - 1).then(insert);
        bytes += size;
    }
}
