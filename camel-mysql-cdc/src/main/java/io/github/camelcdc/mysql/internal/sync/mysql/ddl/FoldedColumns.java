package io.github.camelcdc.mysql.internal.sync.mysql.ddl;

import io.github.camelcdc.mysql.internal.checkpoint.Digests;
import io.github.camelcdc.mysql.internal.source.Sql;
import io.github.camelcdc.mysql.internal.sync.layout.ExistingTable;
import io.github.camelcdc.mysql.internal.sync.product.CascadeIndex;
import io.github.camelcdc.mysql.internal.sync.product.TargetColumn;
import io.github.camelcdc.mysql.internal.table.Names;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Keeps the {@linkplain CascadeIndex folded} values of a column in an invisible virtual column, because MariaDB has no
 * index on an expression.
 */
public final class FoldedColumns {
    private FoldedColumns() {}

    /** As {@link TargetDialect#foldedText}. */
    public static String find(Connection connection, TableId table, TargetColumn column) throws SQLException {
        String name = nameOf(column);
        String query = "SHOW COLUMNS FROM " + table.quoted() + " LIKE '" + name + "'";
        return Sql.list(connection, query, row -> true).isEmpty() ? expressionOf(column) : Names.quote(name);
    }

    /** As {@link DdlDialect#addCascadeIndex}. */
    static String addIndex(TableId name, ExistingTable table, CascadeIndex index) {
        StringBuilder alter = new StringBuilder("ALTER TABLE " + name.quoted());
        index.folded().stream()
                .filter(column -> table.column(nameOf(column)) == null)
                .forEach(column -> alter.append(" ADD COLUMN " + Names.quote(nameOf(column)) + " varbinary("
                        + CascadeIndex.FOLDED_LENGTH + ") AS (" + expressionOf(column) + ") VIRTUAL INVISIBLE,"));
        return index.columns().stream()
                .map(column -> Names.quote(index.folded().contains(column) ? nameOf(column) : column.name()))
                .collect(Collectors.joining(", ", alter + " ADD INDEX " + Names.quote(index.name()) + " (", ")"));
    }

    /** As {@link TargetDialect#dropFoldedIndexes}. */
    public static List<String> drop(TableId name, ExistingTable table) {
        String clauses = Stream.concat(
                        drops("INDEX", table.indexes().stream().map(ExistingTable.Key::name)),
                        drops("COLUMN", table.columns().stream().map(ExistingTable.Field::name)))
                .collect(Collectors.joining(", "));
        return clauses.isEmpty() ? List.of() : List.of("ALTER TABLE " + name.quoted() + ' ' + clauses);
    }

    private static Stream<String> drops(String kind, Stream<String> names) {
        return names.filter(name -> name.startsWith(CascadeIndex.FOLDED_PREFIX))
                .map(name -> "DROP " + kind + ' ' + Names.quote(name));
    }

    private static String nameOf(TargetColumn column) {
        return CascadeIndex.FOLDED_PREFIX + Digests.sha256(column.name(), 6);
    }

    private static String expressionOf(TargetColumn column) {
        String text = "CONVERT(RTRIM(" + Names.quote(column.name()) + ") USING utf8mb4) COLLATE utf8mb4_bin";
        return "CAST(IF(" + text + " REGEXP '[^ -~]', '" + CascadeIndex.NOT_PLAIN + "', LEFT(LOWER(" + text + "), "
                + CascadeIndex.FOLDED_LENGTH + ")) AS BINARY)";
    }
}
