package io.github.camelcdc.mysql.internal.mapping;

import org.jspecify.annotations.Nullable;

/** A row whose values can be read by position, without looking up their names. */
public interface PositionalRow {
    /** Null once the row has been changed, and must be read by name. */
    @Nullable
    RowColumns sharedColumns();

    @Nullable
    Object valueAt(int place);
}
