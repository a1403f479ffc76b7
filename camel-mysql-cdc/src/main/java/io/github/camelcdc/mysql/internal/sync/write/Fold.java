package io.github.camelcdc.mysql.internal.sync.write;

import io.github.camelcdc.mysql.internal.sync.product.TargetTable;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The pending changes to one table, merged into their net result. */
abstract sealed class Fold permits KeyedFold, KeylessFold {
    final TargetTable table;
    final RowShaper shaper;

    private final List<Row> loaded = new ArrayList<>();

    Fold(TargetTable table, RowShaper shaper) {
        this.table = table;
        this.shaper = shaper;
    }

    /** Adds a row that the target does not have, and that no change in this fold concerns. */
    final void load(Map<String, Object> row) {
        loaded.add(shaper.toWrite(row));
    }

    /** The rows of {@link #load} that are not written yet. */
    final List<Row> loaded() {
        return loaded;
    }

    /** Adds a change. {@code before} is null for an insert, and {@code after} for a delete. */
    abstract void change(@Nullable Map<String, Object> before, @Nullable Map<String, Object> after);

    final void flush(RowStatements statements) {
        statements.load(loaded);
        flushChanges(statements);
    }

    abstract void flushChanges(RowStatements statements);

    /** A value in a form whose {@code equals} compares arrays by their content. */
    static @Nullable Object comparable(@Nullable Object value) {
        if (value instanceof byte[] bytes) {
            return ByteBuffer.wrap(bytes);
        }
        return value instanceof float[] vector ? Arrays.toString(vector) : value;
    }
}
