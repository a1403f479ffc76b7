package io.github.camelcdc.mysql.model;

/** How the copy learns the position at which its rows are true. */
public enum SnapshotLocking {
    /** Fences, and a short lock for a busy table without a key if the account may lock. */
    AUTO,
    /** Fences alone. */
    NONE,
    /** One short read lock on all tables at the first start, so that the copy is one point in time. */
    TABLES
}
