package io.github.camelcdc.mysql.internal.sync.postgres.ddl;

import io.github.camelcdc.mysql.internal.schema.Column;
import io.github.camelcdc.mysql.internal.schema.ColumnType;
import io.github.camelcdc.mysql.internal.sync.layout.ColumnSpec;
import io.github.camelcdc.mysql.internal.sync.layout.Features;
import io.github.camelcdc.mysql.internal.sync.layout.IndexSpec;
import io.github.camelcdc.mysql.internal.sync.layout.OldRows;
import io.github.camelcdc.mysql.internal.sync.layout.TableLayout;
import io.github.camelcdc.mysql.internal.sync.layout.TableModel;
import io.github.camelcdc.mysql.internal.sync.layout.TableOptions;
import io.github.camelcdc.mysql.internal.sync.postgres.expression.Quoting;
import io.github.camelcdc.mysql.internal.sync.postgres.types.PostgresTypes;
import io.github.camelcdc.mysql.internal.sync.product.Conversion;
import io.github.camelcdc.mysql.model.TableDefinition.DefaultValue;
import java.math.BigInteger;
import java.util.HexFormat;
import java.util.List;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Decides which columns, types, defaults and indexes a source's table gets on PostgreSQL. */
public final class PostgresLayouts {

    private static final Pattern NUMBER = Pattern.compile("-?\\d+(\\.\\d+)?");
    private static final Pattern TIME = Pattern.compile("-?\\d+:\\d\\d:\\d\\d(\\.\\d+)?");
    private static final Pattern NOW = Pattern.compile("CURRENT_TIMESTAMP(\\(\\d\\))?");

    private PostgresLayouts() {}

    static TableLayout layout(TableModel model, String tag, Features features) {
        List<IndexSpec> indexes = new PostgresIndexes(model, tag).all(features);
        List<ColumnSpec> columns = model.columns().stream()
                .map(column -> column(model, column, features))
                .toList();
        return new TableLayout(tag, columns, indexes, TableOptions.NONE, false, features.taken(), features.leftOut());
    }

    private static ColumnSpec column(TableModel model, Column column, Features features) {
        Column stored = model.stored(column.name());
        boolean masked = model.isMasked(column.name());
        DefaultValue value = stored.extras().defaultValue();
        String sql = value == null || masked ? null : defaultValue(column, value);
        // Other defaults, ON UPDATE and the expression of a generated column are added at the cut-over.
        String mapped = MappedTypes.constant(model, column, sql);
        String defaultValue = mapped != null && features.take(Features.of("default", column), true) ? mapped : null;
        Conversion conversion = MappedTypes.conversion(model, column);
        boolean comparesAlike = conversion == null
                ? model.comparesExactly(column.name())
                : conversion.comparesAlike() || (model.comparesExactly(column.name()) && !conversion.merges());
        boolean integer = column.type().isInteger();
        boolean autoIncrement = stored.autoIncrement()
                && features.take(Features.of("AUTO_INCREMENT", column), integer && !column.nullable());
        return new ColumnSpec(
                column,
                PostgresNames.column(model, column.name()),
                MappedTypes.of(model, column),
                model.takesNull(column),
                defaultValue,
                "",
                null,
                autoIncrement,
                false,
                comparesAlike,
                MappedTypes.constant(model, column, oldRows(model, stored, sql)));
    }

    private static @Nullable String oldRows(TableModel model, Column stored, @Nullable String defaultValue) {
        DefaultValue value = stored.extras().defaultValue();
        if (!OldRows.haveKnownValue(stored)) {
            return null;
        } else if (value == null && stored.nullable()) {
            return "NULL";
        } else if (model.isMasked(stored.name())) {
            return null;
        } else if (value != null) {
            return model.nullableDates() && OldRows.isZeroDate(stored, value.text()) ? "NULL" : defaultValue;
        }
        return switch (stored.type()) {
            case TINYINT, SMALLINT, MEDIUMINT, INT, BIGINT, DECIMAL, FLOAT, DOUBLE, YEAR, TIME -> "'0'";
            case BIT -> bits(stored, BigInteger.ZERO);
            case CHAR, VARCHAR, TEXT, SET, VARBINARY, BLOB -> "''";
            case BINARY -> Quoting.plainLiteral("\\x" + "00".repeat(stored.length()));
            case ENUM ->
                stored.members().get(0).matches("(?s).*[?\\x00].*")
                        ? null
                        : Quoting.plainLiteral(stored.members().get(0));
            case DATE, DATETIME, TIMESTAMP -> model.nullableDates() ? "NULL" : null;
            case JSON, GEOMETRY, VECTOR, UUID, INET4, INET6 -> null;
        };
    }

    /** Null if PostgreSQL has no way to say it. */
    public static @Nullable String defaultValue(Column column, DefaultValue value) {
        String text = value.text();
        if (value.kind() == DefaultValue.Kind.EXPRESSION) {
            boolean now = NOW.matcher(text).matches() && TableModel.DATES.contains(column.type());
            String precision = "(" + column.scale() + ')';
            return !now
                    ? null
                    : (column.type() == ColumnType.TIMESTAMP ? "CURRENT_TIMESTAMP" : "LOCALTIMESTAMP") + precision;
        }
        if (value.kind() == DefaultValue.Kind.BYTES) {
            return PostgresTypes.of(column).equals("bytea") && column.type() != ColumnType.BIT
                    ? Quoting.plainLiteral("\\x" + text)
                    : null;
        }
        return switch (column.type()) {
            case TINYINT, SMALLINT, MEDIUMINT, INT, BIGINT, DECIMAL, FLOAT, DOUBLE, YEAR ->
                NUMBER.matcher(text).matches() ? Quoting.plainLiteral(text) : null;
            case BIT -> text.matches("\\d+") ? bits(column, new BigInteger(text)) : null;
            case DATE, DATETIME -> OldRows.isInvalidDate(column, text) ? null : Quoting.plainLiteral(text);
            case TIMESTAMP -> OldRows.isInvalidDate(column, text) ? null : Quoting.plainLiteral(text + "+00");
            case TIME -> TIME.matcher(text).matches() ? Quoting.plainLiteral(text) : null;
            case CHAR, VARCHAR, TEXT, ENUM, SET, JSON, UUID, INET4, INET6 ->
                text.contains("\0") ? null : Quoting.plainLiteral(text);
            case BINARY, VARBINARY, BLOB, GEOMETRY, VECTOR -> null;
        };
    }

    private static String bits(Column column, BigInteger number) {
        String digits = HexFormat.of().toHexDigits(number.longValue());
        return column.length() == 1
                ? String.valueOf(number.signum() != 0)
                : Quoting.plainLiteral("\\x" + digits.substring(digits.length() - (column.length() + 7) / 8 * 2));
    }
}
