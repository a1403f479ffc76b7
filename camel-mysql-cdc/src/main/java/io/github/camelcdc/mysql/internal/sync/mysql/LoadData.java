package io.github.camelcdc.mysql.internal.sync.mysql;

import com.fasterxml.jackson.core.io.NumberOutput;
import io.github.camelcdc.mysql.internal.Batches;
import io.github.camelcdc.mysql.internal.protocol.QueryChannel;
import io.github.camelcdc.mysql.internal.schema.Column;
import io.github.camelcdc.mysql.internal.schema.ColumnType;
import io.github.camelcdc.mysql.internal.sync.mysql.types.JsonNumbers;
import io.github.camelcdc.mysql.internal.sync.mysql.types.MySqlValues;
import io.github.camelcdc.mysql.internal.sync.mysql.types.ParsedText;
import io.github.camelcdc.mysql.internal.sync.product.BulkOutput;
import io.github.camelcdc.mysql.internal.sync.product.JsonEscapes;
import io.github.camelcdc.mysql.internal.sync.product.TargetColumn;
import io.github.camelcdc.mysql.internal.table.Names;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.SQLException;
import java.time.Duration;
import java.time.temporal.Temporal;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * Loads rows with LOAD DATA LOCAL, which costs the server less than INSERT. That statement turns errors into warnings,
 * and goes on. So after any warning or error the rows are rolled back, and left to INSERT, which names the fault or takes them.
 * For one thread at a time.
 */
final class LoadData {
    /** Fewer rows fit one INSERT, which takes fewer round trips. */
    private static final int LEAST_ROWS = 257;

    /** Galera commits a LOAD DATA by itself after every 10,000 rows. */
    private static final int MOST_ROWS = 9_999;

    /** LOAD DATA would need these in hex or in an expression, where INSERT takes their bytes. */
    private static final Set<ColumnType> FOR_INSERT =
            EnumSet.of(ColumnType.BLOB, ColumnType.BIT, ColumnType.GEOMETRY, ColumnType.VECTOR);

    /** The errors of ProxySQL, MySQL 5.7, MySQL 8 and MariaDB that forbid the statement for all tables. */
    private static final Set<Integer> REFUSALS = Set.of(1047, 1148, 3948, 4166);

    private final QueryChannel channel;

    /** The tables whose rows have raised a warning or an error, and would probably do so again. */
    private final Set<TableId> warned = new HashSet<>();

    private boolean refused;

    LoadData(QueryChannel channel) {
        this.channel = channel;
    }

    /** Returns false, with nothing written, if the rows must be inserted. */
    boolean tryLoad(TableId table, List<TargetColumn> columns, List<@Nullable Object[]> rows) throws SQLException {
        if (refused
                || rows.size() < LEAST_ROWS
                || warned.contains(table)
                || columns.stream()
                        .anyMatch(column -> FOR_INSERT.contains(column.source().type()))
                || !rows.stream().allMatch(row -> isPrintable(columns, row))) {
            return false;
        }
        channel.run("SAVEPOINT before_load");
        SQLException fault = null;
        try {
            if (loadsCleanly(table, columns, rows)) {
                return true;
            }
        } catch (SQLException e) {
            fault = e;
            refused = REFUSALS.contains(e.getErrorCode());
        }
        try {
            channel.run("ROLLBACK TO SAVEPOINT before_load");
        } catch (SQLException e) {
            // A deadlock or a lost connection has ended the whole transaction.
            throw fault != null ? fault : e;
        }
        warned.add(table);
        return false;
    }

    private boolean loadsCleanly(TableId table, List<TargetColumn> columns, List<@Nullable Object[]> rows)
            throws SQLException {
        for (List<@Nullable Object[]> piece : Batches.of(rows, MOST_ROWS)) {
            QueryChannel.Outcome outcome = channel.upload(statement(table, columns), file -> {
                BulkOutput out = new BulkOutput(file::send);
                for (@Nullable Object[] row : piece) {
                    out.putLine(columns, row, LoadData::print);
                }
                out.flush();
            });
            if (outcome.rows() != piece.size() || outcome.warnings() > 0) {
                return false;
            }
        }
        return true;
    }

    private static String statement(TableId table, List<TargetColumn> columns) {
        StringJoiner fields = new StringJoiner(", ", " (", ")");
        StringJoiner decoded = new StringJoiner(", ", " SET ", "").setEmptyValue("");
        for (int i = 0; i < columns.size(); i++) {
            String name = Names.quote(columns.get(i).name());
            if (holdsBytes(columns.get(i).source())) {
                fields.add("@mysql_cdc_hex" + i);
                decoded.add(name + " = UNHEX(@mysql_cdc_hex" + i + ')');
            } else {
                fields.add(name);
            }
        }
        return "LOAD DATA LOCAL INFILE 'rows' INTO TABLE " + table.quoted() + " CHARACTER SET utf8mb4" + fields
                + decoded;
    }

    /** Whether each value is stored from its text as it is from a parameter. A step in the route can give it any type. */
    private static boolean isPrintable(List<TargetColumn> columns, @Nullable Object[] row) {
        for (int i = 0; i < row.length; i++) {
            Object value = row[i];
            TargetColumn column = columns.get(i);
            // In a TIMESTAMP that takes no NULL, LOAD DATA stores the present time without a warning.
            if (value == null ? !column.source().nullable() : !isPrintable(column, value)) {
                return false;
            }
        }
        return true;
    }

    private static boolean isPrintable(TargetColumn column, Object value) {
        return switch (ParsedText.typeOf(column)) {
            case TINYINT, SMALLINT, MEDIUMINT, INT, BIGINT, YEAR ->
                value instanceof Integer || value instanceof Long || value instanceof BigInteger;
            case DECIMAL -> value instanceof BigDecimal;
            case FLOAT, DOUBLE -> value instanceof Double || value instanceof Float;
            case DATE, DATETIME, TIMESTAMP, TIME ->
                value instanceof String || value instanceof Temporal || value instanceof Duration;
            case JSON -> value instanceof String document && JsonNumbers.areReadExactly(document);
            default -> holdsBytes(column.source()) ? value instanceof byte[] : value instanceof String;
        };
    }

    private static String print(TargetColumn column, Object value) {
        ColumnType type = ParsedText.typeOf(column);
        Object bound = MySqlValues.bindable(column.source(), value);
        if (bound instanceof String text) {
            return type == ColumnType.JSON ? JsonEscapes.valid(text) : text;
        } else if (bound instanceof Double number) {
            return NumberOutput.toString(number, true);
        } else if (bound instanceof BigDecimal number) {
            return number.toPlainString();
        } else if (bound instanceof byte[] bytes) {
            return HexFormat.of().formatHex(bytes);
        }
        // As text, the year 0 means 2000.
        return type == ColumnType.YEAR && bound.equals(0L) ? "0000" : bound.toString();
    }

    private static boolean holdsBytes(Column column) {
        return column.type() == ColumnType.BINARY || column.type() == ColumnType.VARBINARY;
    }
}
