package io.github.camelcdc.mysql.internal.capture.copy;

import io.github.camelcdc.mysql.internal.capture.ledger.CopyStatus;
import io.github.camelcdc.mysql.internal.table.TableId;
import io.github.camelcdc.mysql.model.CaptureStatus;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;

/** The progress of a capture's copies as its status shows it, across sessions. Thread-safe. */
public final class CopyReport {
    private final Map<TableId, Long> estimates = new ConcurrentHashMap<>();
    private final Map<TableId, CaptureStatus.TableProgress> finished = new ConcurrentHashMap<>();

    /** The tables that are being copied and those that have been since the route started, in order of their names. */
    public List<CaptureStatus.TableProgress> tables(List<CopyStatus> running) {
        Map<TableId, CaptureStatus.TableProgress> tables =
                new TreeMap<>(Comparator.comparing(TableId::database).thenComparing(TableId::table));
        tables.putAll(finished);
        running.forEach(copy -> tables.put(copy.table(), describe(copy)));
        return List.copyOf(tables.values());
    }

    void started(TableId table, long estimatedRows) {
        finished.remove(table);
        estimates.put(table, estimatedRows);
    }

    void finished(CopyStatus copy) {
        finished.put(copy.table(), describe(copy));
        estimates.remove(copy.table());
    }

    private CaptureStatus.TableProgress describe(CopyStatus copy) {
        TableId table = copy.table();
        long estimate = copy.done() ? copy.rows() : Math.max(copy.rows(), estimates.getOrDefault(table, 0L));
        return new CaptureStatus.TableProgress(
                table.database(), table.table(), copy.rows(), estimate, copy.chunksDone(), copy.chunks(), copy.done());
    }
}
