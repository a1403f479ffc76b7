package io.github.camelcdc.mysql.internal.schema;

import io.github.camelcdc.mysql.model.TableDefinition.DefaultValue;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A column, with what is needed to decode and order its values.
 *
 * @param length characters of CHAR and VARCHAR, bytes of BINARY and VARBINARY, bits of BIT, digits of DECIMAL; else 0
 * @param scale fractional digits of DECIMAL, TIME, DATETIME and TIMESTAMP; else 0
 * @param unsigned only ever true for integers
 * @param charset of CHAR, VARCHAR, TEXT, ENUM and SET, with utf8 spelt utf8mb3; else null
 * @param collation present where the charset is
 * @param members the labels of ENUM and SET
 * @param details null if the definition comes from a checkpoint that lacks them
 */
public record Column(
        String name,
        ColumnType type,
        int length,
        int scale,
        boolean unsigned,
        boolean nullable,
        @Nullable String charset,
        @Nullable String collation,
        List<String> members,
        @Nullable ColumnDetails details) {

    /** A column whose details are not known. */
    public Column(
            String name,
            ColumnType type,
            int length,
            int scale,
            boolean unsigned,
            boolean nullable,
            @Nullable String charset,
            @Nullable String collation,
            List<String> members) {
        this(name, type, length, scale, unsigned, nullable, charset, collation, members, null);
    }

    /** Whether the column is known to be AUTO_INCREMENT. */
    public boolean autoIncrement() {
        return details != null && details.autoIncrement();
    }

    /** As {@link ColumnDetails#generation}; null also if the details are not known. */
    public @Nullable String generation() {
        return details == null ? null : details.generation();
    }

    /** As {@link ColumnDetails#precision}; 0 also if the details are not known. */
    public int precision() {
        return details == null ? 0 : details.precision();
    }

    /** Whether the column is known to be an UNSIGNED DECIMAL, FLOAT or DOUBLE. */
    public boolean nonNegative() {
        return details != null && details.nonNegative();
    }

    /** Whether the column is known to be a POINT. */
    public boolean isPoint() {
        return details != null && details.typeName().equals("point");
    }

    /** The bytes that a DECIMAL needs for the digits on one side of its point: four for nine, and one for two of the rest. */
    public static int bytesOfDigits(int digits) {
        return digits / 9 * 4 + (digits % 9 + 1) / 2;
    }

    /** Whether it is text in a PAD SPACE collation. */
    public boolean ignoresTrailingSpaces() {
        return collation != null && !collation.contains("_0900_") && !collation.contains("_nopad_");
    }

    /** Whether two of its values are equal only if they are identical, so that their masks are equal too. */
    public boolean comparesExactly() {
        return collation == null
                || !members.isEmpty()
                || (collation.endsWith("_bin") && (type == ColumnType.CHAR || !ignoresTrailingSpaces()));
    }

    public Column withDetails(@Nullable ColumnDetails newDetails) {
        return new Column(name, type, length, scale, unsigned, nullable, charset, collation, members, newDetails);
    }

    /** The extras, which are empty where the details are not known. */
    public ColumnExtras extras() {
        return details == null ? ColumnExtras.NONE : details.extras();
    }

    /** The column with other extras. It stays as it is if its details are not known. */
    public Column withExtras(ColumnExtras extras) {
        return details == null ? this : withDetails(details.withExtras(extras));
    }

    public Column withDefault(@Nullable DefaultValue value) {
        return withExtras(extras().withDefault(value));
    }

    public Column withName(String newName) {
        return new Column(newName, type, length, scale, unsigned, nullable, charset, collation, members, details);
    }

    Column withMembers(List<String> labels) {
        return new Column(
                name, type, length, scale, unsigned, nullable, charset, collation, List.copyOf(labels), details);
    }

    public Column notNull() {
        return new Column(name, type, length, scale, unsigned, false, charset, collation, members, details);
    }
}
