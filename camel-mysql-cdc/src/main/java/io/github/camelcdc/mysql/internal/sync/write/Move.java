package io.github.camelcdc.mysql.internal.sync.write;

import io.github.camelcdc.mysql.internal.sync.product.TargetColumn;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What a cascade does to the rows that refer to one parent.
 *
 * @param from the values of the foreign key's columns, none of which is null
 * @param to their new values. If the rows are deleted, they are the old ones
 */
@SuppressWarnings("ArrayRecordComponent") // Moves are never compared.
record Move(@Nullable Object[] from, @Nullable Object[] to) {
    static Move deleting(@Nullable Object[] from) {
        return new Move(from, from);
    }

    /** The columns that get a new value. The rows may hold the value of another in another letter case, which must stay. */
    List<TargetColumn> assigned(List<TargetColumn> columns) {
        return IntStream.range(0, from.length)
                .filter(place -> !Objects.deepEquals(from[place], to[place]))
                .mapToObj(columns::get)
                .toList();
    }
}
