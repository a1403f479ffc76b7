package io.github.camelcdc.mysql.internal.schema;

import io.github.camelcdc.mysql.internal.table.TableId;

/** What a statement did to one tracked name. */
public sealed interface Effect {
    TableId table();

    /** The table is new and empty. */
    record Created(TableId table) implements Effect {}

    /**
     * The table has the same rows, perhaps with other columns. This includes an online migration's swap, and a rename
     * of the table's parent or of a column that it refers to.
     *
     * @param layoutChanged whether the key (its columns, types, collations or order) or the partitioning changed
     */
    record Altered(TableId table, boolean layoutChanged) implements Effect {}

    /**
     * The key has changed, so a sink holds each row under a stale one. Either other columns, or none, now identify the
     * rows, or a key column has another name, type family, scale or number of bits. Widening an integer or a string
     * does not count. The new schema has the table's definition.
     */
    record Rekeyed(TableId table) implements Effect {}

    /**
     * The rows may differ from those in a sink. The table must be copied again, but the capture need not stop. The new schema has
     * the table's definition.
     */
    record RowsInDoubt(TableId table) implements Effect {}

    /**
     * Another table took this name, and brought its rows. The new schema has its definition if that is known.
     *
     * @param from its name before the statement, which need not be tracked
     */
    record Renamed(TableId table, TableId from) implements Effect {}

    /** All rows are gone. */
    record Emptied(TableId table) implements Effect {}

    /** The table was dropped or renamed away. If the name lives on, another effect follows. */
    record Dropped(TableId table) implements Effect {}

    /** Rows changed without row events. The new schema has the table's definition if that is known. */
    record Unlogged(TableId table, String reason) implements Effect {}

    /** A table of this name exists, but its definition is not known. It is not in the new schema. */
    record Unknown(TableId table) implements Effect {}

    /** The statement concerns the table and could not be followed. The table is not in the new schema. */
    record NotUnderstood(TableId table, String reason) implements Effect {}
}
