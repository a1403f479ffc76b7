package io.github.camelcdc.mysql.internal.schema;

import io.github.camelcdc.mysql.internal.schema.ddl.SqlText;
import io.github.camelcdc.mysql.internal.source.DefinitionDialect;
import io.github.camelcdc.mysql.internal.source.Dialect;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;

/** The indexes of some tables, as information_schema shows them. */
final class InformationSchemaIndexes {
    private record PartRow(String index, int place, boolean unique, String kind, Index.FunctionalPart part) {}

    private final Dialect dialect;
    private final Map<TableId, List<PartRow>> rows;

    InformationSchemaIndexes(Connection connection, Dialect dialect, Set<TableId> tables) throws SQLException {
        this.dialect = dialect;
        this.rows = InformationSchema.select(
                connection,
                "INDEX_NAME, SEQ_IN_INDEX, NON_UNIQUE, INDEX_TYPE, COLUMN_NAME, SUB_PART, COLLATION, "
                        + (new DefinitionDialect(dialect).hasFunctionalIndexes() ? "EXPRESSION" : "NULL")
                        + " FROM information_schema.STATISTICS",
                "TABLE_SCHEMA",
                tables,
                row -> partOf(row, dialect));
    }

    /** A table's indexes, in the order of their names. */
    List<Index> of(TableId table, String engine, List<ForeignKey> foreignKeys) {
        return indexes(rows.getOrDefault(table, List.of()), dialect.hashesLongKeys(engine)).stream()
                .map(index -> mayBeImplicit(index, foreignKeys) ? index.withOrigin(Index.Origin.UNKNOWN) : index)
                .toList();
    }

    private static PartRow partOf(ResultSet row, Dialect dialect) throws SQLException {
        String kind = row.getString(6);
        String column = row.getString(7);
        String text = column != null
                ? column
                : SqlText.fromInformationSchema(Objects.requireNonNullElse(row.getString(10), ""), dialect);
        int prefix = kind.equals("SPATIAL") ? 0 : row.getInt(8);
        return new PartRow(
                row.getString(3),
                row.getInt(4),
                row.getInt(5) == 0,
                kind,
                new Index.FunctionalPart(text, column == null, prefix, "D".equals(row.getString(9))));
    }

    /** Whether the index is just what the server would have made for one of the foreign keys. */
    private static boolean mayBeImplicit(Index index, List<ForeignKey> keys) {
        return !index.unique()
                && keys.stream()
                        .anyMatch(key -> index.parts()
                                .equals(key.columns().stream()
                                        .map(column -> new Index.Part(column, 0, false))
                                        .toList()));
    }

    private static List<Index> indexes(List<PartRow> rows, boolean hashesLongKeys) {
        Map<String, List<PartRow>> byIndex = new TreeMap<>();
        rows.stream()
                .sorted(Comparator.comparingInt(PartRow::place))
                .forEach(row -> byIndex.computeIfAbsent(row.index(), name -> new ArrayList<>())
                        .add(row));
        List<Index> indexes = new ArrayList<>();
        byIndex.forEach((name, parts) -> {
            PartRow first = parts.get(0);
            boolean functional = parts.stream().anyMatch(row -> row.part().expression());
            boolean unique = first.unique() && !functional;
            List<Index.FunctionalPart> all = parts.stream().map(PartRow::part).toList();
            indexes.add(new Index(
                    name,
                    unique,
                    unique && hashesLongKeys && first.kind().equals("HASH"),
                    functional
                            ? List.of()
                            : all.stream()
                                    .map(part -> new Index.Part(part.text(), part.prefix(), part.descending()))
                                    .toList(),
                    Arrays.stream(Index.Kind.values())
                            .filter(kind -> kind.name().equals(first.kind()))
                            .findFirst()
                            .orElse(Index.Kind.BTREE),
                    Index.Origin.DECLARED,
                    functional ? new Index.Functional(first.unique(), all) : null));
        });
        return List.copyOf(indexes);
    }
}
