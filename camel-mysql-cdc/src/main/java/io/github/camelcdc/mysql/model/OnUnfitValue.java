package io.github.camelcdc.mysql.model;

/** What to do about a value that the target cannot hold. */
public enum OnUnfitValue {
    /** Fail the exchange, and name the table and the column. */
    FAIL,
    /** Write NULL for a zero date and U+FFFD for a NUL character, and count them. A key is never adjusted. */
    ADJUST
}
