package io.github.camelcdc.mysql.model;

/** What to do about a target table that has rows when the capture first comes to it. */
public enum OnExistingRows {
    /** Refuse the table, and leave it as it is. */
    FAIL,
    /** Delete the rows, and copy the table. */
    REPLACE,
    /** Rebuild the table: keep the rows that are right, and correct the others. */
    REPAIR
}
