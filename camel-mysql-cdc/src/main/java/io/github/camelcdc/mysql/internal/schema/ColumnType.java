package io.github.camelcdc.mysql.internal.schema;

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
    INET6
}
