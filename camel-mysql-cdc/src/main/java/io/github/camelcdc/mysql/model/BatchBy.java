package io.github.camelcdc.mysql.model;

/** What the changes in one exchange have in common. */
public enum BatchBy {
    /** They are consecutive changes of one table. */
    TABLE,
    /** They are whole source transactions, across tables and in order. */
    TRANSACTION
}
