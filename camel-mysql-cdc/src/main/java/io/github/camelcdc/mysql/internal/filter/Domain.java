package io.github.camelcdc.mysql.internal.filter;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How one column is compared: it turns the column's values, and the literals beside them, into Java values that compare
 * as they do on the server. Thread-safe.
 */
interface Domain<T extends Comparable<T>> {
    Field field();

    /** The column's value in a row where it is not NULL. */
    T read(@Nullable Object[] row);

    /** The value of a literal other than NULL. Refuses one that a server, or an index, might read in another way. */
    T constant(Literal literal);

    /** The constant as the part of a key, or null if no value of the index stands for exactly that. */
    @Nullable
    String keyText(T constant);

    /** Refuses if the values can only be tested for equality. */
    default void requireOrder() {}

    /** Refuses a literal that is safe in an ordering, but not in a test for equality. */
    default void requireEquatable(Literal literal) {}

    /** Refuses the literals of an IN, NULL included, if a server reads them otherwise together than singly. */
    default void requireListable(List<Literal> literals) {}

    /** The same for the two limits of a BETWEEN. */
    default void requireLimits(List<Literal> limits) {}

    /** Whether an index on the column has the order of these values. */
    default boolean sortsLikeIndex() {
        return true;
    }
}
