package io.github.camelcdc.mysql.internal.schema;

import io.github.camelcdc.mysql.internal.schema.ddl.ColumnClause;
import io.github.camelcdc.mysql.internal.schema.ddl.SqlText;
import io.github.camelcdc.mysql.internal.source.DefinitionDialect;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Prints a column's type as COLUMN_TYPE in information_schema does. */
public final class SqlTypes {
    private static final int DEFAULT_VECTOR_DIMENSIONS = 2048;

    private SqlTypes() {}

    public static String print(Column column) {
        ColumnExtras extras = column.extras();
        return Objects.requireNonNullElseGet(extras.printedType(), () -> derived(column))
                + (extras.compressed() ? " /*M!100301 COMPRESSED*/" : "");
    }

    /** The value of {@link ColumnExtras#printedType} for a column whose type information_schema prints in this way. */
    public static @Nullable String unlessDerived(Column column, String printed) {
        boolean mayDiffer = switch (column.type()) {
            case DECIMAL, FLOAT, DOUBLE, YEAR, VECTOR, GEOMETRY -> true;
            default -> column.type().isInteger();
        };
        return mayDiffer && !printed.equals(derived(column)) ? printed : null;
    }

    /** What information_schema will print for a column that a statement has just defined. */
    public static String declared(Column column, ColumnClause clause, DefinitionDialect dialect) {
        int size = clause.sizes().isEmpty() ? 0 : clause.sizes().get(0);
        boolean zerofill = clause.attributes().zerofill();
        String derived = derived(column);
        if (column.type().isInteger()) {
            boolean bool = column.type() == ColumnType.TINYINT && size == 1 && !column.unsigned();
            String width = dialect.printsDisplayWidths() || zerofill || bool
                    ? "(" + (size > 0 ? size : defaultWidth(column)) + ')'
                    : "";
            return name(column) + width + (column.unsigned() ? " unsigned" : "") + (zerofill ? " zerofill" : "");
        }
        return switch (column.type()) {
            case YEAR -> derived.equals("year") && dialect.printsDisplayWidths() ? "year(4)" : derived;
            case VECTOR -> "vector(" + (size > 0 ? size : DEFAULT_VECTOR_DIMENSIONS) + ')';
            case GEOMETRY -> derived.equals("geometrycollection") ? dialect.geometryCollectionName() : derived;
            default -> zerofill ? derived + " zerofill" : derived;
        };
    }

    private static int defaultWidth(Column column) {
        int sign = column.unsigned() ? 0 : 1;
        return switch (column.type()) {
            case TINYINT -> 3 + sign;
            case SMALLINT -> 5 + sign;
            case MEDIUMINT -> 8 + sign;
            case INT -> 10 + sign;
            default -> 20;
        };
    }

    private static String derived(Column column) {
        ColumnDetails details = column.details();
        String sizes = switch (column.type()) {
            case CHAR, VARCHAR, BINARY, VARBINARY, BIT -> "(" + column.length() + ')';
            case DECIMAL -> "(" + column.length() + ',' + column.scale() + ')';
            case TIME, DATETIME, TIMESTAMP -> column.scale() == 0 ? "" : "(" + column.scale() + ')';
            case FLOAT, DOUBLE ->
                details == null || details.precision() == 0
                        ? ""
                        : "(" + details.precision() + ',' + details.decimals() + ')';
            case YEAR -> column.precision() == 0 ? "" : "(2)";
            case ENUM, SET ->
                column.members().stream().map(SqlText::literal).collect(Collectors.joining(",", "(", ")"));
            default -> "";
        };
        boolean unsigned = column.unsigned() || column.nonNegative();
        return name(column) + sizes + (unsigned ? " unsigned" : "");
    }

    /** A TEXT or a BLOB whose size is not known is given the largest, which holds all of its values. */
    private static String name(Column column) {
        if (column.details() != null) {
            return column.details().typeName();
        }
        return (column.type().isLargeObject() ? "long" : "")
                + column.type().name().toLowerCase(Locale.ROOT);
    }
}
