package io.github.camelcdc.mysql.internal.capture.ledger;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The values by which foreign keys have changed a table's rows while a page was open. The binlog does not name those
 * rows, so a page that holds any such value may be out of date, and is read again.
 */
final class CascadeFootprint {
    private static final int MAX_VALUES = 10_000;

    /** By the places of a foreign key's columns in a row, their old values. */
    private final Map<List<Integer>, Set<List<Object>>> values = new HashMap<>(0);

    private int count;

    boolean isEmpty() {
        return count == 0;
    }

    /** Returns false if it cannot keep track, and any row may have been changed. */
    boolean add(List<Integer> slots, @Nullable Object[] row) {
        List<Object> comparable = comparable(slots, row);
        if (comparable == null || ++count > MAX_VALUES) {
            return false;
        }
        values.computeIfAbsent(slots, unused -> new HashSet<>()).add(comparable);
        return true;
    }

    boolean mayHold(@Nullable Object[] row) {
        for (Map.Entry<List<Integer>, Set<List<Object>>> key : values.entrySet()) {
            List<Object> comparable = comparable(key.getKey(), row);
            if (comparable == null || key.getValue().contains(comparable)) {
                return true;
            }
        }
        return false;
    }

    /**
     * A form in which all values are equal that the server may take for equal, or null if there is none. Text that is
     * not ASCII may equal almost anything, depending on its collation.
     */
    private static @Nullable List<Object> comparable(List<Integer> slots, @Nullable Object[] row) {
        List<Object> result = new ArrayList<>(slots.size());
        for (int slot : slots) {
            Object value = row[slot];
            if (value instanceof String text) {
                if (!text.chars().allMatch(c -> c >= ' ' && c < 0x7f)) {
                    return null;
                }
                result.add(text.stripTrailing().toLowerCase(Locale.ROOT));
            } else if (value instanceof byte[] bytes) {
                result.add(new BigInteger(1, bytes));
            } else {
                result.add(
                        value instanceof BigDecimal decimal
                                ? decimal.stripTrailingZeros()
                                : value == null ? List.of() : value);
            }
        }
        return result;
    }
}
