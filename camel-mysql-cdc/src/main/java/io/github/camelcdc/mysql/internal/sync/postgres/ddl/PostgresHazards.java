package io.github.camelcdc.mysql.internal.sync.postgres.ddl;

import io.github.camelcdc.mysql.internal.schema.Column;
import io.github.camelcdc.mysql.internal.schema.ColumnType;
import io.github.camelcdc.mysql.internal.sync.layout.TableModel;
import io.github.camelcdc.mysql.internal.sync.postgres.types.PostgresValues;
import io.github.camelcdc.mysql.internal.sync.product.DdlDialect.Hazard;
import io.github.camelcdc.mysql.internal.table.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The conditions by which a query on the source finds the values that PostgreSQL cannot store. */
public final class PostgresHazards {
    private PostgresHazards() {}

    static List<Hazard> of(TableModel model) {
        List<Hazard> hazards = new ArrayList<>();
        for (Column column : model.columns()) {
            String condition = model.isMasked(column.name()) ? null : conditionOf(column);
            if (condition != null) {
                hazards.add(new Hazard(
                        TableModel.DATES.contains(column.type()) ? Hazard.Kind.INVALID_DATE : Hazard.Kind.NUL_CHARACTER,
                        List.of(column),
                        condition));
            }
        }
        List<Column> key = model.key().stream()
                .filter(name -> !model.isMasked(name))
                .map(model::stored)
                .toList();
        if (PostgresIndexes.mayOverflow(key)) {
            hazards.add(new Hazard(
                    Hazard.Kind.LONG_KEY,
                    key,
                    key.stream()
                            .map(column -> "LENGTH("
                                    + (column.charset() == null ? Names.quote(column.name()) : bytesOf(column)) + ')')
                            .collect(Collectors.joining(" + ", "", " > " + PostgresIndexes.ENTRY_BYTES))));
        }
        return hazards;
    }

    /** Holds for the values that {@link PostgresValues#check} rejects. Null if the column can have none. */
    public static @Nullable String conditionOf(Column column) {
        if (TableModel.DATES.contains(column.type())) {
            // The date functions give NULL for some of these dates, so the date is read as the number YYYYMMDD.
            String day = "((" + Names.quote(column.name()) + " + 0) DIV "
                    + (column.type() == ColumnType.DATE ? "1)" : "1000000)");
            return ("(%1$s MOD 100 = 0 OR %1$s MOD 10000 < 100 OR %1$s MOD 10000 IN (230, 231, 431, 631, 931, 1131) OR (%1$s MOD 10000 = 229"
                            + " AND (%1$s DIV 10000 MOD 4 > 0 OR %1$s DIV 10000 MOD 400 IN (100, 200, 300))))")
                    .formatted(day);
        } else if (column.type() == ColumnType.JSON) {
            // The escape of a NUL, once the escaped backslashes are out of the way.
            return "LOCATE(X'5C7530303030', REPLACE(" + bytesOf(column) + ", X'5C5C', '')) > 0";
        }
        return column.charset() == null ? null : "LOCATE(X'00', " + bytesOf(column) + ") > 0";
    }

    private static String bytesOf(Column column) {
        return "CAST(CONVERT(" + Names.quote(column.name()) + " USING utf8mb4) AS BINARY)";
    }
}
