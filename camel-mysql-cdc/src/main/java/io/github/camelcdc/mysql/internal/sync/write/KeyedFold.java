package io.github.camelcdc.mysql.internal.sync.write;

import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.sync.product.TargetColumn;
import io.github.camelcdc.mysql.internal.sync.product.TargetTable;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Merges the changes to a table with a key, keeping each key's first and last image. It first deletes the rows that
 * were deleted or whose unique values changed, and then writes the last images. So no unique value is ever held twice,
 * however it moved between rows, and the target's unique indexes can stay enabled.
 */
final class KeyedFold extends Fold {
    private static final class Images {
        /** Null if the row was new. */
        final @Nullable Map<String, Object> first;

        /** Any image, for the key. */
        final Map<String, Object> any;

        /** Null if the row is gone. */
        @Nullable
        Map<String, Object> last;

        Images(@Nullable Map<String, Object> first, Map<String, Object> any) {
            this.first = first;
            this.any = any;
        }
    }

    private final Map<List<@Nullable Object>, Images> byKey = new LinkedHashMap<>();

    private final boolean updatesColumns;

    private final @Nullable SharedRows shared;

    /**
     * @param shared null if all of the table's rows are this capture's
     * @param updatesColumns whether {@link ColumnUpdates} may be used
     */
    KeyedFold(TargetTable table, RowShaper shaper, @Nullable SharedRows shared, boolean updatesColumns) {
        super(table, shaper);
        this.shared = shared;
        this.updatesColumns = updatesColumns;
    }

    @Override
    void change(@Nullable Map<String, Object> before, @Nullable Map<String, Object> after) {
        if (before != null) {
            byKey.computeIfAbsent(keyOf(before), unused -> new Images(before, before)).last = null;
        }
        if (after != null) {
            byKey.computeIfAbsent(keyOf(after), unused -> new Images(null, after)).last = after;
        }
    }

    @Override
    void flushChanges(RowStatements statements) {
        List<Row> inserted = shared == null ? List.of() : settleWithOthers(shared, statements);
        List<@Nullable Object[]> deleted = new ArrayList<>();
        List<Row> written = new ArrayList<>(byKey.size());
        ColumnUpdates updates = updatesColumns && byKey.size() >= ColumnUpdates.ROWS ? new ColumnUpdates(table) : null;
        for (Images images : byKey.values()) {
            Map<String, Object> first = images.first;
            Map<String, Object> last = images.last;
            if (last == null || (first != null && movesUniqueValue(first, last))) {
                deleted.add(shaper.toFind(table.key(), images.any));
            } else if (updates != null && first != null && first.size() == last.size() && updates.take(first, last)) {
                continue;
            }
            if (last != null) {
                shaper.toWriteOrSkip(last).ifPresent(written::add);
            }
        }
        statements.delete(table.key(), deleted);
        if (updates != null) {
            updates.write(statements).forEach(row -> written.add(shaper.toWrite(row)));
        }
        statements.overwrite(written);
        statements.load(inserted);
    }

    /**
     * For a shared table, removes the changes that must leave another capture's row alone, and those whose keys the
     * target does not have. Returns the rows of the latter. They get a plain INSERT, which fails if another capture
     * takes the key first.
     */
    private List<Row> settleWithOthers(SharedRows others, RowStatements statements) {
        Map<List<@Nullable Object>, SharedRows.Holder> holders = others.holdersOf(
                byKey.values().stream()
                        .<@Nullable Object[]>map(images -> shaper.toFind(table.key(), images.any))
                        .toList(),
                statements);
        // The target may match a key in another letter case, and then it is unknown which change found that row.
        boolean exact = byKey.keySet().containsAll(holders.keySet());
        List<Row> inserted = new ArrayList<>();
        holders.forEach((key, holder) -> {
            Images images = byKey.get(key);
            if (images == null) {
                others.requireOwn(holder);
            } else if (others.mustLeaveRowAlone(holder, images.first != null, images.last != null)) {
                byKey.remove(key);
            }
        });
        byKey.entrySet().removeIf(change -> {
            boolean absent = exact && !holders.containsKey(change.getKey());
            if (absent && change.getValue().last != null) {
                shaper.toWriteOrSkip(change.getValue().last).ifPresent(inserted::add);
            }
            return absent;
        });
        return inserted;
    }

    private boolean movesUniqueValue(Map<String, Object> first, Map<String, Object> last) {
        for (String column : table.uniqueColumns()) {
            // The old value is unknown if the row was deleted by its key alone.
            if (first.containsKey(column) != last.containsKey(column)
                    || !Objects.deepEquals(first.get(column), last.get(column))) {
                return true;
            }
        }
        return false;
    }

    private List<@Nullable Object> keyOf(Map<String, Object> row) {
        List<@Nullable Object> key = new ArrayList<>(table.key().size());
        for (TargetColumn column : table.key()) {
            Object value = row.get(column.source().name());
            if (value == null) {
                throw new CaptureException("action=apply got a row of " + table.source() + " without a value for "
                        + column.source().name()
                        + ", which is part of the table's key. A step must leave the key in the rows before and after");
            }
            key.add(comparable(value));
        }
        return key;
    }
}
