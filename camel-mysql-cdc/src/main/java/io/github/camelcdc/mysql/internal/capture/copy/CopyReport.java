package io.github.camelcdc.mysql.internal.capture.copy;

import io.github.camelcdc.mysql.internal.capture.ledger.CopyStatus;
import io.github.camelcdc.mysql.internal.table.TableId;
import io.github.camelcdc.mysql.model.CaptureStatus;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The progress of a capture's copies as its status shows it, across sessions. Thread-safe. */
public final class CopyReport {
    private final Map<TableId, Long> estimates = new ConcurrentHashMap<>();
    private final Map<TableId, CaptureStatus.TableProgress> finished = new ConcurrentHashMap<>();

    private final Map<TableId, CopyUpkeep.Indexing> indexing = new ConcurrentHashMap<>();

    /** The tables that are being copied and those that have been since the route started, in order of their names. */
    public List<CaptureStatus.TableProgress> tables(List<CopyStatus> running) {
        Map<TableId, CaptureStatus.TableProgress> tables =
                new TreeMap<>(Comparator.comparing(TableId::database).thenComparing(TableId::table));
        tables.putAll(finished);
        // A copy is done when its end has been announced, since its table may need indexes after its last row.
        running.stream()
                .filter(copy -> !copy.reread())
                .forEach(copy -> tables.put(copy.table(), describe(copy, false, indexing.get(copy.table()))));
        return List.copyOf(tables.values());
    }

    /** Stops listing a table that is gone. The list would otherwise keep growing on a source whose tables come and go. */
    public void forget(TableId table) {
        finished.remove(table);
        indexing.remove(table);
        estimates.remove(table);
    }

    void started(TableId table, long estimatedRows) {
        finished.remove(table);
        indexing.remove(table);
        estimates.put(table, estimatedRows);
    }

    boolean isIndexing(TableId table) {
        return indexing.containsKey(table);
    }

    /** @param progress null if the table waits for no index */
    void indexing(TableId table, CopyUpkeep.@Nullable Indexing progress) {
        indexing.compute(table, (unused, earlier) -> progress);
    }

    void finished(CopyStatus copy) {
        finished.put(copy.table(), describe(copy, copy.done(), null));
        estimates.remove(copy.table());
    }

    private CaptureStatus.TableProgress describe(CopyStatus copy, boolean done, CopyUpkeep.@Nullable Indexing indexes) {
        TableId table = copy.table();
        long estimate = copy.done() ? copy.rows() : Math.max(copy.rows(), estimates.getOrDefault(table, 0L));
        return new CaptureStatus.TableProgress(
                table.database(),
                table.table(),
                copy.rows(),
                estimate,
                copy.chunksDone(),
                copy.chunks(),
                done,
                indexes == null ? 0 : indexes.built(),
                indexes == null ? 0 : indexes.total());
    }
}
