package io.github.camelcdc.mysql.examples.benchmark;

import java.util.Locale;

/** A database of rows from {@code orders.sql}, whose ids count from 1. */
enum DataSet {
    PLAIN,
    TENFOLD,
    PARTITIONS_13,
    PARTITIONS_500,
    COMPOSITE_KEY,
    TEXT_KEY,
    SMALL_TABLES,
    /** A tenth of the rows, with each column ten times. */
    WIDE,
    /** A small table, and a stretch of binlog that updates all of it several times. */
    BULK_UPDATES,
    SINGLE_UPDATES,
    /** A stretch of binlog that fills a table. */
    INSERTS,
    /** A stretch of binlog that empties one. */
    DELETES;

    static final int WIDTH_OF_WIDE = 10;

    String database() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** The rows in it, if the plain table has this many. */
    int rows(int plainRows) {
        return switch (this) {
            case TENFOLD -> plainRows * 10;
            case BULK_UPDATES, SINGLE_UPDATES -> plainRows / 20;
            case WIDE -> plainRows / WIDTH_OF_WIDE;
            case INSERTS, DELETES -> plainRows / 2;
            default -> plainRows;
        };
    }

    /** How many of the plain table's rows would take as much room. */
    long size(int plainRows) {
        return this == WIDE ? plainRows : rows(plainRows);
    }

    /** How often a complete run sees each row. */
    int passes() {
        return switch (this) {
            case BULK_UPDATES -> 10;
            case SINGLE_UPDATES -> 3;
            default -> 1;
        };
    }
}
