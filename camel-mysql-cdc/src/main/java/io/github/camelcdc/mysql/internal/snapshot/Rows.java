package io.github.camelcdc.mysql.internal.snapshot;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The first rows of a range, in the order of their keys.
 *
 * @param rows at least one, unless the range is exhausted
 * @param bytes about what they take on the heap
 * @param exhausted whether the range is known to hold no further row
 */
public record Rows(List<@Nullable Object[]> rows, long bytes, boolean exhausted) {}
