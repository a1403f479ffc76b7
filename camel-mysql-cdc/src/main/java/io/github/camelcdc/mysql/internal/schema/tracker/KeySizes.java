package io.github.camelcdc.mysql.internal.schema.tracker;

import io.github.camelcdc.mysql.internal.schema.Collations;
import io.github.camelcdc.mysql.internal.schema.Column;
import java.util.UUID;

/** The sizes that decide whether the server shortens or hashes an index. */
record KeySizes(Collations collations, String engine) {
    /** The size of a TEXT, a BLOB or the like that is indexed without a prefix. */
    static final long UNBOUNDED = Integer.MAX_VALUE;

    /** The most bytes that an index may have. */
    long limit() {
        return switch (engine) {
            case "myisam" -> 1000;
            case "aria" -> 2300;
            default -> 3072;
        };
    }

    /** The stored size of a key part. */
    long of(Column column, int prefix) {
        long width = collations.width(column.charset());
        int fraction = (column.scale() + 1) / 2;
        int members = column.members().size();
        return switch (column.type()) {
            case CHAR, VARCHAR, BINARY, VARBINARY -> width * (prefix > 0 ? prefix : column.length());
            case TEXT, BLOB, JSON, GEOMETRY, VECTOR -> prefix > 0 ? width * prefix : UNBOUNDED;
            case ENUM -> members < 256 ? 1 : 2;
            case SET -> members > 32 ? 8 : (members + 7) / 8;
            case TINYINT, YEAR -> 1;
            case SMALLINT -> 2;
            case MEDIUMINT, DATE -> 3;
            case INT, FLOAT, INET4 -> 4;
            case BIGINT, DOUBLE -> 8;
            case UUID, INET6 -> 16;
            case BIT -> (column.length() + 7) / 8;
            case DECIMAL ->
                Column.bytesOfDigits(column.length() - column.scale()) + Column.bytesOfDigits(column.scale());
            case TIME -> 3 + fraction;
            case TIMESTAMP -> 4 + fraction;
            case DATETIME -> 5 + fraction;
        };
    }
}
