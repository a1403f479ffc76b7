package io.github.camelcdc.mysql.internal.schema.ddl;

import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A statement that may concern tables. Names are spelt as they were written. */
public sealed interface Statement {
    /** Anything that neither defines nor writes a base table. */
    record Other() implements Statement {}

    /**
     * CREATE TABLE with a list of columns.
     *
     * @param mayOmitCharset whether it has the shape in which the server logs a table made LIKE a temporary one, which
     *     leaves out the table's character set
     * @param clauses parses on demand, and may throw {@link DdlException}
     */
    record CreateTable(TableId table, boolean ifNotExists, boolean mayOmitCharset, Supplier<List<Clause>> clauses)
            implements Statement {}

    record CreateTemporary(TableId table) implements Statement {}

    record DropTemporary(List<TableId> tables) implements Statement {}

    record CreateLike(TableId table, boolean ifNotExists, TableId model) implements Statement {}

    /** Logged as it was written, so the columns are not in it and no row events follow. */
    record CreateFromQuery(TableId table, boolean ifNotExists) implements Statement {}

    /**
     * ALTER TABLE, CREATE INDEX or DROP INDEX.
     *
     * @param renamedColumns the new name of each column that gets one, by its old name
     * @param clauses parses on demand, and may throw {@link DdlException}
     */
    record AlterTable(
            TableId table,
            boolean ifExists,
            @Nullable TableId newName,
            boolean doesMoreThanRename,
            Map<String, String> renamedColumns,
            Supplier<List<Clause>> clauses)
            implements Statement {}

    /** Rows move between a partition of a table and another table. */
    record MovePartition(TableId table, String partition, TableId other, Direction direction) implements Statement {}

    enum Direction {
        EXCHANGE,
        TO_TABLE,
        FROM_TABLE
    }

    record RenameTables(List<Rename> renames, boolean ifExists) implements Statement {}

    record Rename(TableId from, TableId to) {}

    record DropTables(List<TableId> tables) implements Statement {}

    record Truncate(TableId table) implements Statement {}

    /** A DELETE that has nothing but a table's name, as the server logs for a MEMORY table after a restart. */
    record DeleteAll(TableId table) implements Statement {}

    /** A change of rows in statement format. */
    record Write(List<Target> targets) implements Statement {}

    /** If a column is given, the table is written only if it has that column. */
    record Target(TableId table, @Nullable String column) {}

    record CreateDatabase(String name, boolean ifNotExists, boolean replace, CharsetClause charset)
            implements Statement {}

    record AlterDatabase(String name, CharsetClause charset) implements Statement {}

    record DropDatabase(String name) implements Statement {}

    /**
     * A statement about tables whose outline could not be read.
     *
     * @param mentioned everything in it that could be a table's name
     */
    record Unreadable(List<TableId> mentioned, String reason) implements Statement {}
}
