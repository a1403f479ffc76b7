package io.github.camelcdc.mysql.internal.sync.mysql.handover;

import io.github.camelcdc.mysql.internal.schema.Column;
import io.github.camelcdc.mysql.internal.schema.ColumnType;
import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import io.github.camelcdc.mysql.internal.source.Source;
import io.github.camelcdc.mysql.internal.source.Sql;
import io.github.camelcdc.mysql.internal.sync.layout.Features;
import io.github.camelcdc.mysql.internal.sync.product.Migration;
import io.github.camelcdc.mysql.internal.table.Names;
import java.math.BigInteger;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Finds the real labels of an ENUM or a SET that information_schema shows with a question mark, as it shows an emoji.
 * Such a column is plain text during the sync, and gets its type at the cut-over if the source's rows show those labels.
 */
final class TrueLabels {
    private static final int OUT_OF_TIME = 3024;

    private TrueLabels() {}

    /** The table with the real labels in its model. The type of a column whose labels stay unknown counts as refused. */
    static Migration.Table of(Migration.Table table, Source source) {
        TableDefinition listed = table.model().source();
        Set<String> refused = new HashSet<>(table.refused());
        List<Column> columns = new ArrayList<>();
        for (Column column : listed.columns()) {
            boolean uncertain = column.members().stream().anyMatch(label -> label.contains("?"));
            List<String> labels = uncertain ? source.query(jdbc -> read(jdbc, table, column)) : column.members();
            if (labels.size() < column.members().size()) {
                refused.add(Features.of("type", column));
                labels = column.members();
            }
            columns.add(new Column(
                    column.name(),
                    column.type(),
                    column.length(),
                    column.scale(),
                    column.unsigned(),
                    column.nullable(),
                    column.charset(),
                    column.collation(),
                    labels,
                    column.details()));
        }
        TableDefinition real = new TableDefinition(
                listed.id(),
                columns,
                listed.indexes(),
                listed.collation(),
                listed.engine(),
                listed.partitioning(),
                listed.relativeForeignKeys(),
                listed.certain());
        return new Migration.Table(
                table.model().withSource(real), table.name(), table.layout(), table.ours(), table.existing(), refused);
    }

    /** Returns no labels if one is in no row, or if a row has an ENUM's error value, which no text converts to. */
    private static List<String> read(Connection connection, Migration.Table table, Column column) throws SQLException {
        String name = Names.quote(column.name());
        List<Map.Entry<BigInteger, String>> values;
        try {
            values = Sql.list(
                    connection,
                    "SELECT /*+ MAX_EXECUTION_TIME(30000) */ DISTINCT CAST(CAST(" + name
                            + " AS UNSIGNED) AS CHAR), CONVERT(" + name + " USING utf8mb4) FROM "
                            + table.id().quoted() + " WHERE " + name + " IS NOT NULL LIMIT 70000",
                    row -> Map.entry(new BigInteger(row.getString(1)), row.getString(2)));
        } catch (SQLException e) {
            if (e.getErrorCode() != OUT_OF_TIME) {
                throw e;
            }
            return List.of();
        }
        Map<Integer, String> found = new HashMap<>();
        for (Map.Entry<BigInteger, String> value : values) {
            if (column.type() == ColumnType.ENUM) {
                found.put(value.getKey().intValue() - 1, value.getValue());
            } else {
                Iterator<String> labels =
                        List.of(value.getValue().split(",", -1)).iterator();
                IntStream.range(0, Long.SIZE)
                        .filter(value.getKey()::testBit)
                        .forEach(place -> found.put(place, labels.hasNext() ? labels.next() : ""));
            }
        }
        // MariaDB has given its real labels, and most character sets have no emoji.
        boolean exact = table.model().fromMariaDb()
                || !String.valueOf(column.charset()).matches("utf8mb4|utf16.*|utf32|gb18030|binary");
        List<String> labels = new ArrayList<>();
        for (String listed : column.members()) {
            String label = exact || !listed.contains("?") ? listed : found.get(labels.size());
            if (label == null || found.containsKey(-1)) {
                return List.of();
            }
            labels.add(label);
        }
        return labels;
    }
}
