package io.github.camelcdc.mysql.internal.sync.connection;

import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Tells a statement that blocks a table's writes when a writer comes. The statement can then give way, or keep the
 * writer waiting here, where no time limit applies. Thread-safe.
 */
public final class WriteGate {
    private final Map<TableId, Runnable> closed = new ConcurrentHashMap<>();

    /** Closes a table. {@code onWriter} runs on each writer's thread, and returns when that writer may go on. */
    public void close(TableId table, Runnable onWriter) {
        closed.put(table, onWriter);
    }

    /** Undoes the {@link #close} that had the same arguments. */
    public void open(TableId table, Runnable onWriter) {
        closed.remove(table, onWriter);
    }

    void pass(List<TableId> tables) {
        tables.forEach(table -> Optional.ofNullable(closed.get(table)).ifPresent(Runnable::run));
    }
}
