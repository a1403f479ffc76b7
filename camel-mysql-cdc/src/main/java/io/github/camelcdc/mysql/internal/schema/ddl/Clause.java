package io.github.camelcdc.mysql.internal.schema.ddl;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** One clause of CREATE TABLE or ALTER TABLE. */
public sealed interface Clause {
    /** The clauses of one kind, in their order. */
    static <T extends Clause> List<T> only(Class<T> kind, List<Clause> clauses) {
        return clauses.stream().filter(kind::isInstance).map(kind::cast).toList();
    }
    /**
     * Adds a column. {@code after} names the column that it follows; it is empty for FIRST, and null to add the column
     * last.
     */
    record AddColumn(ColumnClause column, @Nullable String after, boolean ifNotExists) implements Clause {}

    /**
     * CHANGE or MODIFY COLUMN. {@code after} names the column that it follows; it is empty for FIRST, and null to leave
     * the column in place.
     */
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

    /** DROP CONSTRAINT, whose name may be that of a unique key, a foreign key or a CHECK constraint. */
    record DropConstraint(String name) implements Clause {}

    /** Adds a MariaDB application-time period, which makes its columns NOT NULL. */
    record AddPeriod(List<String> columns) implements Clause {}

    record DefaultCharset(CharsetClause charset) implements Clause {}

    record ConvertCharset(CharsetClause charset) implements Clause {}

    record Engine(String name) implements Clause {}

    /** A clause that may change nothing that we track, but that makes the server recompute the table's definition. */
    record Untracked() implements Clause {}

    record SetVisibility(String column, boolean visible) implements Clause {}

    /**
     * Adds a CHECK constraint or a foreign key, which existing rows may violate.
     *
     * @param names the words in the constraint, which include the names of its columns
     */
    record AddCheck(List<String> names) implements Clause {}

    /** The IGNORE of ALTER IGNORE TABLE, with which the server deletes the rows that violate a constraint. */
    record Ignore() implements Clause {}

    /**
     * Replaces all clauses of a statement that we cannot parse reliably, because the server may have read its text
     * under another sql_mode than the logged one.
     */
    record Ambiguous() implements Clause {}

    /**
     * PARTITION BY or REMOVE PARTITIONING. {@code method} is the first word after PARTITION BY, and is empty for the
     * latter.
     */
    record PartitionBy(String method, String expression, List<PartitionBound> partitions) implements Clause {}

    /**
     * ADD, COALESCE or REORGANIZE PARTITION.
     *
     * @param listsValues whether rows move into partitions that are defined by VALUES IN
     */
    record ChangePartitions(List<String> removed, List<PartitionBound> added, boolean listsValues) implements Clause {}

    record DropPartitions(List<String> names, boolean ifExists) implements Clause {}

    /** TRUNCATE PARTITION. There are no names for ALL. */
    record TruncatePartitions(List<String> names) implements Clause {}

    /** An operation, such as IMPORT TABLESPACE, that may add or remove rows without logging row events. */
    record ChangeRows(String operation) implements Clause {}
}
