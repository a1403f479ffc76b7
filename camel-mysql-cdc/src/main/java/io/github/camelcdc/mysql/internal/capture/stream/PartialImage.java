package io.github.camelcdc.mysql.internal.capture.stream;

import static java.util.Objects.requireNonNull;

import io.github.camelcdc.mysql.internal.binlog.Entry;
import io.github.camelcdc.mysql.internal.read.RowChange;
import io.github.camelcdc.mysql.internal.schema.ColumnType;
import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import java.util.BitSet;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;

/** What the partial row images of one event say about their rows. */
record PartialImage(TableDefinition table, Entry.Kind kind, Entry.ImageColumns columns) {

    /** Whether the before image has every column, as it does in a table without a key. The row after the change is then known in full too. */
    boolean isWhole() {
        return columns.before().nextClearBit(0) >= table.columns().size();
    }

    boolean hasKey() {
        return IntStream.of(table.keyColumns()).allMatch(columns.before()::get);
    }

    /** Whether the first image has these columns: the inserted row, or the row before any other change. */
    boolean has(Collection<String> names) {
        return slotsOf(names).allMatch(columns.before()::get);
    }

    /** Whether an update's row afterwards has these columns. */
    boolean hasAfter(Collection<String> names) {
        return slotsOf(names)
                .allMatch(slot -> columns.before().get(slot) || (columns.after().get(slot) && !mayBeDiff(slot)));
    }

    /** Whether the event is an update that sets none of these columns. */
    boolean leavesAlone(Collection<String> names) {
        return kind != Entry.Kind.DELETE && slotsOf(names).noneMatch(columns.after()::get);
    }

    /** The columns that an update may have changed. */
    BitSet changedBy(RowChange update) {
        BitSet changed = columns.after().get(0, table.columns().size());
        columns.before().stream()
                .filter(slot -> changed.get(slot)
                        && Objects.deepEquals(
                                requireNonNull(update.before())[slot], requireNonNull(update.after())[slot]))
                .forEach(changed::clear);
        return changed;
    }

    /** Whether the after image may hold only JSON diffs for a column, and the before image lacks their document. */
    boolean mayBeDiff(int slot) {
        return kind == Entry.Kind.PARTIAL_UPDATE
                && !columns.before().get(slot)
                && table.columns().get(slot).type() == ColumnType.JSON;
    }

    List<String> namesOf(BitSet slots) {
        return slots.stream().mapToObj(slot -> table.columns().get(slot).name()).toList();
    }

    private IntStream slotsOf(Collection<String> names) {
        return names.stream().mapToInt(table::indexOf).filter(slot -> slot >= 0);
    }
}
