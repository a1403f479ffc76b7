package io.github.camelcdc.mysql.internal.schema;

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
        List<String> members) {}
