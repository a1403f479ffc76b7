package io.github.camelcdc.mysql.internal.checkpoint;

/** The kinds of entries in a checkpoint. Each is a member of the JSON text, with one level of objects for each name. */
enum Section {
    SELECTION("selection", 0),
    ROW_FILTERS("rowFilters", 0),
    /** By database and table, the finished changes of the current transaction. */
    CHANGES("changes", 2),
    COPIES("copies", 2),
    /** By the digest of an event or a row. */
    SKIPS("skips", 1),
    SHADOWS("shadows", 2),
    /** By database, table and column. */
    FORMER_NAMES("formerNames", 3),
    DATABASES("databases", 1),
    /** By database and table, the id of the definition. */
    TABLES("tables", 2),
    /** By id. */
    DEFINITIONS("definitions", 1);

    final String member;

    /** How many names it takes to find an entry. */
    final int depth;

    Section(String member, int depth) {
        this.member = member;
        this.depth = depth;
    }
}
