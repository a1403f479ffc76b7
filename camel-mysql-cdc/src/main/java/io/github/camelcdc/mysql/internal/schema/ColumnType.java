package io.github.camelcdc.mysql.internal.schema;

import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The column types, as far as they differ in their values or in the binlog. Checkpoints store these names. */
public enum ColumnType {
    TINYINT,
    SMALLINT,
    MEDIUMINT,
    INT,
    BIGINT,
    DECIMAL,
    FLOAT,
    DOUBLE,
    BIT,
    YEAR,
    DATE,
    TIME,
    DATETIME,
    TIMESTAMP,
    CHAR,
    VARCHAR,
    /** Every size of TEXT, and MariaDB's JSON. */
    TEXT,
    BINARY,
    VARBINARY,
    /** Every size of BLOB. */
    BLOB,
    ENUM,
    SET,
    JSON,
    /** Every spatial type. */
    GEOMETRY,
    VECTOR,
    UUID,
    INET4,
    INET6;

    public boolean isInteger() {
        return this == TINYINT || this == SMALLINT || this == MEDIUMINT || this == INT || this == BIGINT;
    }

    /** Whether it is CHAR, VARCHAR or TEXT, whose values are not limited to a list of labels. */
    public boolean isFreeText() {
        return this == CHAR || this == VARCHAR || this == TEXT;
    }

    public boolean hasCollation() {
        return isFreeText() || this == ENUM || this == SET;
    }

    public boolean isLargeObject() {
        return this == TEXT || this == BLOB;
    }

    /** Whether a value can be too large for a page's memory: TEXT, BLOB, JSON and GEOMETRY. */
    public boolean hasUnboundedSize() {
        return isLargeObject() || this == JSON || this == GEOMETRY;
    }

    /** The type with this name in information_schema, or null if it is not supported. */
    public static @Nullable ColumnType named(String name) {
        String upper = name.toUpperCase(Locale.ROOT);
        return switch (upper) {
            case "TINYTEXT", "MEDIUMTEXT", "LONGTEXT" -> TEXT;
            case "TINYBLOB", "MEDIUMBLOB", "LONGBLOB" -> BLOB;
            case "POINT", "LINESTRING", "POLYGON", "MULTIPOINT", "MULTILINESTRING", "MULTIPOLYGON" -> GEOMETRY;
            case "GEOMETRYCOLLECTION", "GEOMCOLLECTION" -> GEOMETRY;
            default ->
                Stream.of(values())
                        .filter(type -> type.name().equals(upper))
                        .findFirst()
                        .orElse(null);
        };
    }
}
