package io.github.camelcdc.mysql.internal.schema;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a column's definition says beyond how to decode its values.
 *
 * @param typeName the exact type in lower case and without sizes, such as {@code mediumtext} or {@code point}
 * @param precision the m of FLOAT(m,d) and DOUBLE(m,d), and 2 for YEAR(2); else 0
 * @param decimals the d of FLOAT(m,d) and DOUBLE(m,d); else 0
 * @param nonNegative whether a DECIMAL, FLOAT or DOUBLE is UNSIGNED
 * @param generation the expression of a generated column, in the normal form of {@code Expressions}; else null
 */
public record ColumnDetails(
        String typeName,
        int precision,
        int decimals,
        boolean nonNegative,
        boolean autoIncrement,
        boolean invisible,
        @Nullable String generation,
        ColumnExtras extras) {

    /**
     * Details without extras, and without those sizes and attributes that mean nothing for the type.
     *
     * @param sizes the numbers in parentheses after the type
     */
    public static ColumnDetails of(
            String typeName,
            List<Integer> sizes,
            boolean unsigned,
            boolean autoIncrement,
            boolean invisible,
            @Nullable String generation) {
        boolean floating = typeName.equals("float") || typeName.equals("double");
        boolean rounded = floating && sizes.size() == 2;
        boolean twoDigitYear = typeName.equals("year") && sizes.equals(List.of(2));
        return new ColumnDetails(
                typeName.equals("geomcollection") ? "geometrycollection" : typeName,
                rounded || twoDigitYear ? sizes.get(0) : 0,
                rounded ? sizes.get(1) : 0,
                unsigned && (floating || typeName.equals("decimal")),
                autoIncrement,
                invisible,
                generation);
    }

    /** Details without extras. */
    public ColumnDetails(
            String typeName,
            int precision,
            int decimals,
            boolean nonNegative,
            boolean autoIncrement,
            boolean invisible,
            @Nullable String generation) {
        this(typeName, precision, decimals, nonNegative, autoIncrement, invisible, generation, ColumnExtras.NONE);
    }

    public ColumnDetails withTypeName(String newTypeName) {
        return new ColumnDetails(
                newTypeName, precision, decimals, nonNegative, autoIncrement, invisible, generation, extras);
    }

    public ColumnDetails withInvisible(boolean hidden) {
        return new ColumnDetails(typeName, precision, decimals, nonNegative, autoIncrement, hidden, generation, extras);
    }

    ColumnDetails withExtras(ColumnExtras newExtras) {
        return new ColumnDetails(
                typeName, precision, decimals, nonNegative, autoIncrement, invisible, generation, newExtras);
    }
}
