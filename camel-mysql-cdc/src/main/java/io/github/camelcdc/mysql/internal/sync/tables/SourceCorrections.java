package io.github.camelcdc.mysql.internal.sync.tables;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.camelcdc.mysql.internal.checkpoint.Digests;
import io.github.camelcdc.mysql.internal.read.CascadeGraph;
import io.github.camelcdc.mysql.internal.schema.Column;
import io.github.camelcdc.mysql.internal.schema.ColumnType;
import io.github.camelcdc.mysql.internal.schema.ForeignKey;
import io.github.camelcdc.mysql.internal.source.Source;
import io.github.camelcdc.mysql.internal.source.TimedQuery;
import io.github.camelcdc.mysql.internal.sync.layout.TableModel;
import io.github.camelcdc.mysql.internal.sync.product.TargetColumn;
import io.github.camelcdc.mysql.internal.sync.product.TargetDialect;
import io.github.camelcdc.mysql.internal.sync.product.TargetTable;
import io.github.camelcdc.mysql.internal.sync.product.TemporalText;
import io.github.camelcdc.mysql.internal.sync.product.ValueLimits;
import io.github.camelcdc.mysql.internal.sync.write.Corrections;
import io.github.camelcdc.mysql.internal.table.Names;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Asks the source whether a row still holds a value that the target cannot store. Thread-safe. */
record SourceCorrections(Source source, TargetDialect dialect, Function<TableId, TableModel> models)
        implements Corrections {
    private static final Duration TIME_PER_QUERY = Duration.ofSeconds(15);

    /** The types whose values in an event are sure to find their row. */
    private static final Set<ColumnType> FINDABLE = EnumSet.of(
            ColumnType.TINYINT,
            ColumnType.SMALLINT,
            ColumnType.MEDIUMINT,
            ColumnType.INT,
            ColumnType.BIGINT,
            ColumnType.DECIMAL,
            ColumnType.CHAR,
            ColumnType.VARCHAR,
            ColumnType.BINARY,
            ColumnType.VARBINARY);

    /**
     * A change is in the binlog a moment before a query sees it, so the unfit value may be missing only because its commit has not
     * ended. The first query reads uncommitted rows to rule that out. The second proves that the correction has been committed.
     */
    @Override
    public boolean isCorrected(TargetTable table, TargetColumn column, Map<String, Object> row) {
        TableModel model = models.apply(table.source());
        Object found = row.get(column.source().name());
        String unfit = found != null && column.misfit(found) != null
                ? holding(model, column.source(), found)
                : dialect.unfitOnSource(column.source());
        if (unfit == null) {
            return false;
        }
        StringBuilder query =
                new StringBuilder("SELECT 1 FROM " + table.source().quoted() + " WHERE " + unfit);
        List<Object> values = new ArrayList<>();
        for (TargetColumn each : table.key().isEmpty() ? table.columns() : table.key()) {
            Object value = row.get(each.source().name());
            if (value != null && finds(model, each.source(), value)) {
                query.append(" AND ").append(Names.quote(each.source().name())).append(" = ?");
                values.add(value instanceof BigInteger number ? new BigDecimal(number) : value);
            }
        }
        String first = query + " LIMIT 1";
        return source.query(jdbc -> {
            boolean gone;
            jdbc.setTransactionIsolation(Connection.TRANSACTION_READ_UNCOMMITTED);
            try {
                gone = findsNothing(jdbc, first, values);
            } finally {
                jdbc.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
            }
            return gone && findsNothing(jdbc, first, values);
        });
    }

    /** SQL that holds where a column has this very value, or null if no condition is sure to. */
    private static @Nullable String holding(TableModel model, Column column, Object value) {
        String name = Names.quote(column.name());
        if (model.isMasked(column.name())) {
            return null;
        } else if (value instanceof byte[] bytes && column.type() != ColumnType.BIT) {
            return "SHA2(" + name + ", 256) = '" + Digests.sha256(bytes) + '\'';
        } else if (value instanceof String text) {
            // An emoji in a label may have arrived as a question mark.
            return !column.members().isEmpty() && text.contains("?")
                    ? null
                    : "SHA2(CONVERT(" + name + " USING utf8mb4), 256) = '" + Digests.sha256(text.getBytes(UTF_8))
                            + '\'';
        } else if (value instanceof Float || value instanceof Double) {
            return name + " * 1e0 = "
                    + String.format(Locale.ROOT, "%.17e", new BigDecimal(((Number) value).doubleValue()));
        } else if (value instanceof Instant instant) {
            return "UNIX_TIMESTAMP(" + name + ") = "
                    + BigDecimal.valueOf(instant.getNano(), 9).add(BigDecimal.valueOf(instant.getEpochSecond()));
        } else if (value instanceof Duration) {
            return name + " = CAST('" + TemporalText.of(value) + "' AS TIME(6))";
        }
        BigDecimal number = ValueLimits.decimalOf(value);
        return number != null
                ? name + " + 0 = " + number.toPlainString()
                : name + " = '" + TemporalText.of(value) + '\'';
    }

    private boolean findsNothing(Connection jdbc, String query, List<Object> values) throws SQLException {
        List<Boolean> rows =
                TimedQuery.run(jdbc, source.server().dialect(), TIME_PER_QUERY, query, row -> true, values.toArray());
        return rows != null && rows.isEmpty();
    }

    /**
     * Whether an event's value is sure to find its row on the source. It is not if a cascade can change the column without an event, or
     * if a question mark in it may stand for a byte that is not text.
     */
    private static boolean finds(TableModel model, Column column, Object value) {
        return FINDABLE.contains(column.type())
                && !model.isMasked(column.name())
                && column.extras().generationSql() == null
                && !(value instanceof String text && (text.contains("?") || text.contains("\uFFFD")))
                && model.source().foreignKeys().stream()
                        .filter(key ->
                                CascadeGraph.acts(key.onUpdate()) || key.onDelete() == ForeignKey.Action.SET_NULL)
                        .noneMatch(key -> key.columns().stream().anyMatch(column.name()::equalsIgnoreCase));
    }
}
