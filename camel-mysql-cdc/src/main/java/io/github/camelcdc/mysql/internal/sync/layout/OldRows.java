package io.github.camelcdc.mysql.internal.sync.layout;

import io.github.camelcdc.mysql.internal.schema.Column;
import io.github.camelcdc.mysql.internal.schema.ColumnDetails;
import io.github.camelcdc.mysql.model.TableDefinition.DefaultValue;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Says what a source table's existing rows get when a column is added, and whether a default is a valid date. */
public final class OldRows {
    private static final Pattern DATE = Pattern.compile("(\\d{4}-\\d\\d-\\d\\d)( \\d\\d:\\d\\d:\\d\\d(\\.\\d+)?)?");
    private static final Pattern ZERO = Pattern.compile("[0 :.-]+");

    private OldRows() {}

    /**
     * Whether all existing rows get one value that can be read from the definition.
     */
    public static boolean haveKnownValue(Column column) {
        ColumnDetails details = column.details();
        if (details == null || details.generation() != null || details.autoIncrement()) {
            return false;
        }
        DefaultValue value = details.extras().defaultValue();
        if (value == null) {
            return true;
        }
        return value.kind() != DefaultValue.Kind.EXPRESSION
                && switch (column.type()) {
                    case DATE, DATETIME, TIMESTAMP -> DATE.matcher(value.text()).matches();
                    default -> true;
                };
    }

    /** Whether a column's literal is a date that does not exist, or that is not in the usual format. */
    public static boolean isInvalidDate(Column column, String literal) {
        if (!TableModel.DATES.contains(column.type())) {
            return false;
        }
        Matcher date = DATE.matcher(literal);
        try {
            return !date.matches() || LocalDate.parse(date.group(1)).getYear() == 0;
        } catch (DateTimeException e) {
            return true;
        }
    }

    public static boolean isZeroDate(Column column, String literal) {
        return TableModel.DATES.contains(column.type()) && ZERO.matcher(literal).matches();
    }
}
