package io.github.camelcdc.mysql.model;

/** What zero and impossible dates become. */
public enum InvalidDates {
    /** The text that the server prints. */
    TEXT,
    /** Null, except in the key header, where rows must stay distinct. */
    NULL
}
