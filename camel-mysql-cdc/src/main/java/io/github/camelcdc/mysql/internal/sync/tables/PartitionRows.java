package io.github.camelcdc.mysql.internal.sync.tables;

import io.github.camelcdc.mysql.internal.schema.Column;
import io.github.camelcdc.mysql.internal.schema.ColumnType;
import io.github.camelcdc.mysql.internal.schema.Partitioning;
import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import io.github.camelcdc.mysql.internal.schema.ddl.PartitionBound;
import io.github.camelcdc.mysql.internal.schema.ddl.PartitionExpression;
import io.github.camelcdc.mysql.internal.source.Source;
import io.github.camelcdc.mysql.internal.source.Sql;
import java.math.BigDecimal;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The rows that belong in some partitions of a table. Two equal instances stand for the same rows.
 *
 * <p>A tuple has one value for each partitioning column, or a single one for an expression. A value is an integer, a
 * quoted date or text, {@code NULL} or {@code MAXVALUE}.
 *
 * @param columns the column for each of the expression's question marks
 * @param ranges those of RANGE partitions
 * @param listed the tuples of LIST partitions
 */
record PartitionRows(PartitionExpression by, List<Column> columns, Set<Range> ranges, Set<List<String>> listed) {
    static final String NULL = "NULL";
    static final String MAXVALUE = "MAXVALUE";

    /** From one tuple, which is empty for the first partition, up to another, which is not included. */
    record Range(List<String> from, List<String> below) {}

    /** Returns null if a partition or its bounds are not known. The source evaluates bounds such as {@code TO_DAYS('2024-01-01')}. */
    static @Nullable PartitionRows of(
            TableDefinition table, Partitioning partitioning, List<String> names, Source source) {
        List<PartitionBound> bounds = partitioning.bounds();
        boolean isRange = partitioning.method() == Partitioning.Method.RANGE;
        PartitionExpression by = PartitionExpression.parse(
                partitioning.expression(), source.server().dialect());
        // MariaDB's DEFAULT partition may hold rows that belong in a partition which was added later.
        if (bounds.isEmpty()
                || !partitioning.names().containsAll(names)
                || by.columns().stream().anyMatch(name -> table.indexOf(name) < 0)
                || (!isRange && bounds.stream().anyMatch(bound -> bound.values().matches("(?i)|DEFAULT")))) {
            return null;
        }
        List<Column> columns = by.columns().stream()
                .map(name -> table.columns().get(table.indexOf(name)))
                .toList();
        PartitionRows rows = new PartitionRows(by, columns, new LinkedHashSet<>(), new LinkedHashSet<>());
        try {
            for (int place = 0; place < bounds.size(); place++) {
                if (names.contains(bounds.get(place).name()) && isRange) {
                    rows.ranges.add(new Range(
                            place == 0 ? List.of() : rows.limit(bounds.get(place - 1), source),
                            rows.limit(bounds.get(place), source)));
                } else if (names.contains(bounds.get(place).name())) {
                    bounds.get(place)
                            .tuples(source.server().dialect())
                            .forEach(tuple -> rows.listed.add(rows.evaluate(tuple, source)));
                }
            }
            return rows;
        } catch (NumberFormatException | ArithmeticException | UnknownBoundException e) {
            return null;
        }
    }

    private List<String> limit(PartitionBound bound, Source source) {
        return evaluate(
                bound.tuples(source.server().dialect()).stream()
                        .flatMap(List::stream)
                        .toList(),
                source);
    }

    private List<String> evaluate(List<String> tuple, Source source) {
        if (tuple.size() != (by.isColumns() ? columns.size() : 1)) {
            throw new UnknownBoundException();
        }
        return IntStream.range(0, tuple.size())
                .mapToObj(place -> evaluate(
                        tuple.get(place), by.isColumns() ? columns.get(place).type() : ColumnType.BIGINT, source))
                .toList();
    }

    private static String evaluate(String sql, ColumnType type, Source source) {
        if (sql.equalsIgnoreCase(NULL) || sql.equalsIgnoreCase(MAXVALUE)) {
            return sql.toUpperCase(Locale.ROOT);
        }
        return switch (type) {
            case TINYINT, SMALLINT, MEDIUMINT, INT, BIGINT, YEAR ->
                new BigDecimal(sql.matches("-?\\d+") ? sql : select(sql, source))
                        .toBigIntegerExact()
                        .toString();
            case DATE -> '\'' + select("CAST(" + sql + " AS DATE)", source) + '\'';
            // A server rounds a fraction to the column's digits, or cuts it.
            case DATETIME ->
                '\''
                        + require(select("CAST(" + sql + " AS DATETIME(6))", source), ".*\\.0+")
                                .substring(0, 19)
                        + '\'';
            // information_schema may garble other characters.
            case CHAR, VARCHAR -> require(sql, "'[ -~&&[^'?\\\\]]*'");
            default -> throw new UnknownBoundException();
        };
    }

    private static String select(String sql, Source source) {
        String query = "SELECT COALESCE(CAST(" + sql + " AS CHAR), '')";
        return require(source.query(connection -> Sql.one(connection, query, row -> row.getString(1))), "[-\\d :.]+");
    }

    private static String require(String text, String pattern) {
        if (!text.matches(pattern)) {
            throw new UnknownBoundException();
        }
        return text;
    }

    private static final class UnknownBoundException extends RuntimeException {
        private static final long serialVersionUID = 1L;
    }
}
