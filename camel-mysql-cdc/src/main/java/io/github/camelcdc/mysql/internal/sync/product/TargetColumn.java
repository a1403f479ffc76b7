package io.github.camelcdc.mysql.internal.sync.product;

import io.github.camelcdc.mysql.internal.schema.Column;
import org.jspecify.annotations.Nullable;

/**
 * A column of a target table.
 *
 * @param source the source's column as the route sees it, so after a mask. Rows hold the value under its name
 * @param name its name on the target
 * @param generated whether the target computes it, so that it is never written
 * @param selfUpdating whether the target gives it a new value in each update that does not set it
 * @param conversion null if its type holds every value as it is
 */
public record TargetColumn(
        Column source,
        String name,
        boolean generated,
        boolean selfUpdating,
        @Nullable Conversion conversion) {
    /** Why a value does not fit the column's converted or narrower type, or null if it does. */
    public @Nullable String misfit(@Nullable Object value) {
        return conversion == null || value == null ? null : conversion.misfit(value);
    }

    /** Whether the target finds some values equal that differ on the source. */
    public boolean merges() {
        return conversion != null && conversion.merges();
    }
}
