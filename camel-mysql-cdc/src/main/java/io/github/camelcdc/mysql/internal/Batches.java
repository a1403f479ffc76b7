package io.github.camelcdc.mysql.internal;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Cuts a list into batches, for statements that may name only so many tables, keys or rows. */
public final class Batches {
    private Batches() {}

    /** Consecutive views of the list. Each has {@code size} items, except that the last may have fewer. */
    public static <T extends @Nullable Object> List<List<T>> of(List<T> items, int size) {
        List<List<T>> batches = new ArrayList<>();
        for (int from = 0; from < items.size(); from += size) {
            batches.add(items.subList(from, Math.min(items.size(), from + size)));
        }
        return batches;
    }
}
