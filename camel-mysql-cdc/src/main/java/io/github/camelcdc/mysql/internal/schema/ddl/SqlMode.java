package io.github.camelcdc.mysql.internal.schema.ddl;

/** The bits of a session's sql_mode that change how a statement reads. */
record SqlMode(long bits) {
    boolean realAsFloat() {
        return has(0);
    }

    boolean ansiQuotes() {
        return has(2);
    }

    boolean oracle() {
        return has(9);
    }

    boolean maxDb() {
        return has(12);
    }

    boolean backslashEscapes() {
        return !has(20);
    }

    private boolean has(int bit) {
        return (bits >> bit & 1) != 0;
    }
}
