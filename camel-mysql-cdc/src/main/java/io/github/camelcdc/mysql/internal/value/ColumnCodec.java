package io.github.camelcdc.mysql.internal.value;

import org.jspecify.annotations.Nullable;

/** Both ways to one column's values. Thread-safe. */
interface ColumnCodec {

    /** What a snapshot selects, given the column's quoted name. */
    default String select(String column) {
        return column;
    }

    /** The value of a field that is not NULL, in the binary protocol's form. An array that holds nothing else may be kept. */
    Object read(byte[] data, int from, int length);

    /** The reader of the column as a table map describes it, or null if that is not this column's type. */
    @Nullable
    ImageReader reader(LoggedColumn logged);

    /** The codec of what is stored, for a type whose Java value does not tell that. */
    default @Nullable ColumnCodec storedForm() {
        return null;
    }
}
