package io.github.camelcdc.mysql.internal.schema.ddl;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A part of CREATE TABLE or ALTER TABLE. */
public sealed interface Clause {
    /** It goes {@code after} a column; first if that is empty, and last if it is null. */
    record AddColumn(ColumnClause column, @Nullable String after, boolean ifNotExists) implements Clause {}

    /** It goes {@code after} a column; first if that is empty, and stays if it is null. */
    record ChangeColumn(
            String oldName, ColumnClause column, @Nullable String after, boolean ifExists) implements Clause {}

    record RenameColumn(String oldName, String newName) implements Clause {}

    record DropColumn(String name, boolean ifExists) implements Clause {}

    record AddKey(KeyClause key, boolean ifNotExists) implements Clause {}

    record RenameKey(String oldName, String newName) implements Clause {}

    record DropKey(String name, boolean ifExists) implements Clause {}

    record DropForeignKey(String name) implements Clause {}

    /** ALTER COLUMN with SET DEFAULT, or with DROP DEFAULT if the value is null. */
    record SetDefault(String column, @Nullable DefaultClause value) implements Clause {}

    /** The name is that of a unique key, a foreign key or a check. */
    record DropConstraint(String name) implements Clause {}

    /** MariaDB's application-time period, whose columns become NOT NULL. */
    record AddPeriod(List<String> columns) implements Clause {}

    record DefaultCharset(CharsetClause charset) implements Clause {}

    record ConvertCharset(CharsetClause charset) implements Clause {}

    record Engine(String name) implements Clause {}

    /** Changes nothing that is tracked, but makes the server work out the table's definition afresh. */
    record Untracked() implements Clause {}

    record SetVisibility(String column, boolean visible) implements Clause {}

    /**
     * A check or a foreign key is added, which existing rows may break.
     *
     * @param names the columns that it constrains, among other words
     */
    record AddCheck(List<String> names) implements Clause {}

    /** The IGNORE of ALTER IGNORE TABLE, under which the server deletes the rows that break a constraint. */
    record Ignore() implements Clause {}

    /** Stands for all clauses of a statement whose text may have meant something else to the server. */
    record Ambiguous() implements Clause {}

    /** The method is the first word after PARTITION BY, or empty for REMOVE PARTITIONING. */
    record PartitionBy(String method, List<String> names) implements Clause {}

    /**
     * ADD, COALESCE or REORGANIZE PARTITION.
     *
     * @param listsValues whether rows move into partitions that are defined by VALUES IN
     */
    record ChangePartitions(List<String> removed, List<String> added, boolean listsValues) implements Clause {}

    record DropPartitions(List<String> names, boolean ifExists) implements Clause {}

    /** Rows may come or go without row events. */
    record ChangeRows(String operation) implements Clause {}
}
