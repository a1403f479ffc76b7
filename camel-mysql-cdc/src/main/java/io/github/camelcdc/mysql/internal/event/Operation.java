package io.github.camelcdc.mysql.internal.event;

/** The names are those of the operation header. */
public enum Operation {
    READ,
    INSERT,
    UPDATE,
    DELETE,
    TRUNCATE,
    DDL,
    TABLE_COPIED,
    SNAPSHOT_COMPLETED,
    CASCADE
}
