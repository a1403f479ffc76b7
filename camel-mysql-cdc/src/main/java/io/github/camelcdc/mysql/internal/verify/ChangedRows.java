package io.github.camelcdc.mysql.internal.verify;

import io.github.camelcdc.mysql.internal.sync.connection.TargetConnection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Compares the changed rows of one table by their keys, after the target has applied the changes. That takes one query on
 * each side for a batch. Only a row that seems to differ, and has not changed once more, needs a {@link KeyedRecheck}.
 */
record ChangedRows(TableComparison table, SourceAndTarget sides, ChangedKeys keys, Backlog backlog) {
    void run(SourceRows source) {
        for (List<RowKey> batch = keys.takeBatch(); !batch.isEmpty(); batch = keys.takeBatch()) {
            List<RowKey> wanted = batch;
            Set<RowKey> suspects = table.attempt(pair -> suspects(pair, source, wanted));
            if (!suspects.isEmpty()) {
                sides.binlog().fence();
                suspects.removeIf(key -> backlog.has(table.id(), key));
                new KeyedRecheck(table, sides, source, false, suspects).run();
            }
        }
    }

    private Set<RowKey> suspects(TablePair pair, SourceRows source, List<RowKey> batch) {
        RowForm form = pair.form();
        if (!keys.belongTo(form.definition()) || !pair.lacking().isEmpty()) {
            throw TableComparisonEnded.anew();
        }
        Set<RowKey> suspects = new HashSet<>();
        Map<RowKey, @Nullable Object[]> found = new HashMap<>();
        try (TargetConnection connection = sides.database().connect()) {
            new TargetRows(connection, pair).withKeys(batch, row -> {
                RowKey key = form.keyOfTargetRow(row);
                if (pair.owns(row) && found.put(key, form.shortened(row)) != null) {
                    suspects.add(key);
                }
            });
        }
        source.withKeys(pair, batch, row -> {
            @Nullable Object[] expected = form.targetRowOf(row);
            if (expected != null) {
                RowKey key = form.keyOfSourceRow(row);
                @Nullable Object[] actual = found.remove(key);
                if (actual == null || !form.differences(expected, actual).isEmpty()) {
                    suspects.add(key);
                }
            }
        });
        suspects.addAll(found.keySet());
        return suspects;
    }
}
