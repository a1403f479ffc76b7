package io.github.camelcdc.mysql.internal.sync.product;

import io.github.camelcdc.mysql.internal.schema.Column;
import org.jspecify.annotations.Nullable;

/**
 * How a source column's values go into a target column of another or a narrower type. Writing, verifying and
 * {@code check} all use it. A value fits only if it can be read back as it was, so nothing is rounded, cut or merged.
 * Values of a Java type that the source's column does not give, which a step in the route may have made, are left to
 * the server. Immutable.
 */
public interface Conversion {
    /** The target's type, for messages. */
    String type();

    /** Why a value does not fit, as a phrase such as "more than 2 decimals", or null if it fits. It never quotes the value. */
    @Nullable
    String misfit(Object value);

    /** What to send for a value that fits. */
    default Object toTarget(Object value) {
        return value;
    }

    /** One form for all spellings of a value that the target's type takes for the same, such as a UUID in either letter case. */
    default Object canonical(Object value) {
        return value;
    }

    /** Whether the target compares these values with integers, and in the same order as the source. */
    default boolean keepsOrder() {
        return false;
    }

    /** Whether one side has local times and the other instants, so that the result depends on {@code datetimeZone}. */
    default boolean needsZone() {
        return false;
    }

    /** Whether the values that were converted so far are still right once the source has altered the column to this one. */
    default boolean survives(Column altered) {
        return true;
    }

    /** A placeholder that fits the column. It is written in place of an unfit value until the source's correction arrives. */
    Object placeholder();

    /** Whether the target's = finds some values equal that differ on the source, as citext does. */
    default boolean merges() {
        return false;
    }

    /** Whether the target's = finds the same values equal as the source's, whatever the source's collation is. */
    default boolean comparesAlike() {
        return false;
    }
}
