package io.github.camelcdc.mysql.internal.sync.write;

import io.github.camelcdc.mysql.internal.sync.product.TargetColumn;
import io.github.camelcdc.mysql.internal.sync.product.TargetTable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Counts how many copies of each row a table without a key gains or loses. */
final class KeylessFold extends Fold {
    private static final Logger LOG = LoggerFactory.getLogger(KeylessFold.class);

    private static final class Count {
        final Map<String, Object> row;
        long gained;

        Count(Map<String, Object> row) {
            this.row = row;
        }
    }

    private final Map<Map<String, @Nullable Object>, Count> byRow = new LinkedHashMap<>();

    private final @Nullable SharedRows shared;
    private final boolean outOfDate;

    /**
     * @param shared null if all of the table's rows are this capture's
     * @param outOfDate whether a rebuild is about to correct the table, so that a missing row is no news
     */
    KeylessFold(TargetTable table, RowShaper shaper, @Nullable SharedRows shared, boolean outOfDate) {
        super(table, shaper);
        this.outOfDate = outOfDate;
        this.shared = shared;
    }

    @Override
    void change(@Nullable Map<String, Object> before, @Nullable Map<String, Object> after) {
        if (before != null) {
            countOf(before).gained--;
        }
        if (after != null) {
            countOf(after).gained++;
        }
    }

    @Override
    void flushChanges(RowStatements statements) {
        if (shared != null) {
            shared.requireNotCoveredByOthers(byRow.values().stream()
                    .filter(count -> count.gained > 0)
                    .map(count -> count.row)
                    .toList());
        }
        List<Row> inserted = new ArrayList<>();
        Map<List<TargetColumn>, KeylessDeletes> deletes = new HashMap<>();
        for (Count count : byRow.values()) {
            if (count.gained < 0) {
                Row row = shaper.toFind(count.row);
                deletes.computeIfAbsent(row.columns(), columns -> new KeylessDeletes(table, statements, columns))
                        .add(row, -count.gained);
            }
            for (long i = 0; i < count.gained; i++) {
                inserted.add(shaper.toWrite(count.row));
            }
        }
        long notFound = deletes.values().stream().mapToLong(KeylessDeletes::run).sum();
        statements.load(inserted);
        if (notFound > 0 && !outOfDate) {
            LOG.warn(
                    "The target lacks {} rows of {} that the source has changed or deleted. The table has no key, so it may now differ. A step"
                            + " that changes its rows must change those before an event as it does those after; otherwise use action=repair",
                    notFound,
                    table.source());
        }
    }

    private Count countOf(Map<String, Object> row) {
        Map<String, @Nullable Object> values = new HashMap<>();
        row.forEach((column, value) -> values.put(column, comparable(value)));
        return byRow.computeIfAbsent(values, unused -> new Count(row));
    }
}
