package io.github.camelcdc.mysql.internal.sync.write;

import io.github.camelcdc.mysql.internal.Batches;
import io.github.camelcdc.mysql.internal.schema.ColumnType;
import io.github.camelcdc.mysql.internal.sync.product.Conversion;
import io.github.camelcdc.mysql.internal.sync.product.JsonDocuments;
import io.github.camelcdc.mysql.internal.sync.product.SqlBuilder;
import io.github.camelcdc.mysql.internal.sync.product.TargetColumn;
import io.github.camelcdc.mysql.internal.sync.product.TargetDialect;
import io.github.camelcdc.mysql.internal.sync.product.TargetTable;
import io.github.camelcdc.mysql.internal.value.RowCodec;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Deletes many rows from a table without a key, in one pass. It reads the rows that may be meant, picks the identical
 * ones, and deletes them by their {@linkplain TargetDialect#locator locators}. Where identical rows share a locator,
 * that takes a second pass, which deletes all copies, and those that must stay are then inserted again.
 */
final class KeylessDeletes {
    /** Up to so many different rows, a statement for each is no slower. */
    private static final int FEW_ROWS = 2;

    /** A row with more copies to keep gets a statement of its own, which soon finds enough of them. */
    private static final int MOST_COPIES_INSERTED_AGAIN = 256;

    private static final int MOST_LOCATORS = 16_384;
    private static final int MOST_FILTER_VALUES = 32_768;
    private static final long MOST_FILTER_BYTES = 1 << 20;
    private static final int SHORT_LIST = 16;
    private static final int ROWS_IN_MEMORY = 64;

    private static final Set<ColumnType> UNFIT_FOR_LISTS = EnumSet.of(
            ColumnType.JSON,
            ColumnType.GEOMETRY,
            ColumnType.VECTOR,
            ColumnType.BIT,
            ColumnType.TIME,
            ColumnType.ENUM,
            ColumnType.SET);

    private static final class Wanted {
        final Row row;
        long copies;
        final Map<String, Long> found = new HashMap<>();

        Wanted(Row row) {
            this.row = row;
        }
    }

    private final TargetTable table;
    private final TargetDialect dialect;
    private final RowStatements statements;
    private final List<TargetColumn> columns;
    private final Map<List<@Nullable Object>, Wanted> wanted = new LinkedHashMap<>();

    /** @param columns those that the rows have */
    KeylessDeletes(TargetTable table, RowStatements statements, List<TargetColumn> columns) {
        this.table = table;
        this.dialect = statements.dialect();
        this.statements = statements;
        this.columns = columns;
    }

    void add(Row row, long copies) {
        wanted.computeIfAbsent(formOf(row.values()), unused -> new Wanted(row)).copies += copies;
    }

    /** Returns how many of the rows the table lacks. */
    long run() {
        if (wanted.size() > FEW_ROWS) {
            deleteTogether();
        }
        // The target's own comparison also finds values that a step has given another Java type.
        return wanted.values().stream()
                .filter(each -> each.copies > 0)
                .mapToLong(each -> each.copies - statements.deleteCopies(each.row, each.copies))
                .sum();
    }

    private void deleteTogether() {
        Consumer<SqlBuilder> filter = filter();
        String name = dialect.quote(table.name());
        SqlBuilder select = SqlBuilder.of("SELECT " + statements.selectList(columns) + ", " + dialect.locator(columns)
                + " FROM " + name + " WHERE TRUE");
        filter.accept(select);
        statements.scan(select, ROWS_IN_MEMORY, row -> {
            Wanted each = wanted.get(formOf(statements.read(row, columns)));
            if (each != null && (!dialect.locatesEachCopy() || each.found.size() < each.copies)) {
                each.found.merge(row.getString(columns.size() + 1), 1L, Long::sum);
            }
        });
        List<String> locators = new ArrayList<>();
        List<Row> kept = new ArrayList<>();
        boolean whole = table.columns().stream().allMatch(column -> column.generated() || columns.contains(column));
        for (Wanted each : wanted.values()) {
            each.found.forEach((locator, copies) -> {
                long surplus = Math.max(0, copies - each.copies);
                if (each.copies > 0 && surplus <= (whole ? MOST_COPIES_INSERTED_AGAIN : 0)) {
                    locators.add(locator);
                    kept.addAll(Collections.nCopies((int) surplus, each.row));
                    each.copies -= copies - surplus;
                }
            });
        }
        for (List<String> piece : Batches.of(locators, MOST_LOCATORS)) {
            SqlBuilder delete = SqlBuilder.of("DELETE FROM " + name + " WHERE TRUE");
            if (!dialect.locatesEachCopy()) {
                filter.accept(delete);
            }
            dialect.appendLocated(delete.append(" AND "), columns, piece);
            statements.runLong(delete);
        }
        statements.load(kept);
    }

    /**
     * Appends conditions that keep most other rows on the server, and that an index can serve: the column with the most
     * different values must have one of them, and so must each column that has only a few.
     */
    private Consumer<SqlBuilder> filter() {
        List<Map.Entry<TargetColumn, List<@Nullable Object>>> lists = new ArrayList<>();
        for (int i = 0; i < columns.size(); i++) {
            TargetColumn column = columns.get(i);
            Map<@Nullable Object, @Nullable Object> values = new HashMap<>();
            for (Wanted each : wanted.values()) {
                values.put(Fold.comparable(each.row.values()[i]), each.row.values()[i]);
            }
            if (!UNFIT_FOR_LISTS.contains(column.source().type())
                    && !(column.conversion() != null && !column.conversion().comparesAlike())
                    && values.size() <= MOST_FILTER_VALUES / 2
                    && RowCodec.sizeOf(values.values().toArray()) <= MOST_FILTER_BYTES) {
                lists.add(Map.entry(column, new ArrayList<>(values.values())));
            }
        }
        lists.sort(Comparator.comparing(list -> -list.getValue().size()));
        return sql -> {
            long bytes = 0;
            for (int i = 0; i < lists.size() && bytes < MOST_FILTER_BYTES; i++) {
                List<@Nullable Object> values = lists.get(i).getValue();
                if (i == 0 || values.size() <= SHORT_LIST) {
                    appendAny(sql, lists.get(i).getKey(), values);
                    bytes += RowCodec.sizeOf(values.toArray());
                }
            }
        };
    }

    private void appendAny(SqlBuilder sql, TargetColumn column, List<@Nullable Object> values) {
        List<@Nullable Object[]> given = values.stream()
                .filter(Objects::nonNull)
                .<@Nullable Object[]>map(value -> new Object[] {value})
                .toList();
        sql.append(" AND (");
        if (!given.isEmpty()) {
            statements.appendMatch(sql, List.of(column), given);
        }
        if (values.contains(null)) {
            dialect.appendSame(sql.append(given.isEmpty() ? "" : " OR "), column, null);
        }
        sql.append(")");
    }

    /** One form for a row as an event has it and as the target gives it back. */
    private List<@Nullable Object> formOf(@Nullable Object[] values) {
        List<@Nullable Object> form = new ArrayList<>(values.length);
        for (int i = 0; i < values.length; i++) {
            Conversion conversion = columns.get(i).conversion();
            Object value = values[i] == null || conversion == null ? values[i] : conversion.canonical(values[i]);
            if (value instanceof String text && columns.get(i).source().type() == ColumnType.JSON) {
                value = JsonDocuments.canonical(text);
            } else if (value instanceof BigDecimal number) {
                value = number.stripTrailingZeros();
            } else if ((value instanceof Float || value instanceof Double) && dialect.hidesNegativeZero()) {
                value = ((Number) value).doubleValue() + 0.0;
            }
            form.add(Fold.comparable(value));
        }
        return form;
    }
}
