package io.github.camelcdc.mysql.internal.sync.tables;

import io.github.camelcdc.mysql.internal.schema.Column;
import io.github.camelcdc.mysql.internal.schema.ColumnType;
import io.github.camelcdc.mysql.internal.sync.layout.TableModel;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Writes {@link PartitionRows} as a condition that is valid on every target and, for plain columns, as a row filter. A
 * bound on TO_DAYS or a like function becomes a bound on its column, so that an index can find the rows. The condition
 * is exact for dates that exist. It is pure.
 *
 * @param quote gives a column's quoted name
 * @param utcSuffix what marks a TIMESTAMP's literal as UTC
 */
record PartitionCondition(PartitionRows rows, Function<Column, String> quote, String utcSuffix) {
    private static final long DAY = 86_400;
    private static final long DAYS_BEFORE_1970 = 719_528;
    private static final Pattern DATE_PART_OR_COLUMN =
            Pattern.compile("(YEAR|QUARTER|MONTH|DAY|HOUR)(?:OFMONTH)?\\(\\?\\)|\\?");
    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT);

    /** For each function that rises with its column, the first time at which it has a value. */
    private static final Map<String, LongFunction<LocalDateTime>> INVERSES = Map.of(
            "YEAR(?)", year -> LocalDateTime.of(Math.toIntExact(year), 1, 1, 0, 0),
            "TO_DAYS(?)", days -> LocalDate.ofEpochDay(days - DAYS_BEFORE_1970).atStartOfDay(),
            "TO_SECONDS(?)",
                    seconds -> LocalDateTime.ofEpochSecond(seconds - DAYS_BEFORE_1970 * DAY, 0, ZoneOffset.UTC),
            "UNIX_TIMESTAMP(?)", seconds -> LocalDateTime.ofEpochSecond(seconds, 0, ZoneOffset.UTC),
            "FLOOR(UNIX_TIMESTAMP(?))", seconds -> LocalDateTime.ofEpochSecond(seconds, 0, ZoneOffset.UTC));

    /** Null if the expression cannot be written. */
    @Nullable
    String text() {
        if (!isWritable()) {
            return null;
        }
        try {
            return Stream.concat(
                            rows.ranges().stream()
                                    .map(range -> range.from().isEmpty()
                                            ? below(range.below(), 0)
                                            : from(range.from(), 0) + " AND " + below(range.below(), 0)),
                            rows.listed().stream().map(this::equalTo))
                    .collect(Collectors.joining(") OR (", "((", "))"));
        } catch (DateTimeException | ArithmeticException | NumberFormatException beyondAnyDate) {
            return null;
        }
    }

    private boolean isWritable() {
        String shape = rows.by().shape();
        if (rows.by().isColumns()) {
            // MySQL compares a YEAR with 5 as with 2005.
            return rows.columns().stream().noneMatch(column -> column.type() == ColumnType.YEAR);
        } else if (INVERSES.containsKey(shape)) {
            return TableModel.DATES.contains(rows.columns().get(0).type());
        }
        Iterator<Column> columns = rows.columns().iterator();
        return DATE_PART_OR_COLUMN.matcher(shape).replaceAll("0").matches("(?:[-+*%(),\\d]|MOD)++")
                && !shape.contains("--")
                && DATE_PART_OR_COLUMN.matcher(shape).results().allMatch(part -> {
                    ColumnType type = columns.next().type();
                    return part.group(1) == null
                            ? type.isInteger()
                            : type == ColumnType.DATE || type == ColumnType.DATETIME;
                });
    }

    /** NULL is below every value. */
    private String below(List<String> tuple, int place) {
        String value = tuple.get(place);
        if (value.equals(PartitionRows.MAXVALUE)) {
            return "TRUE";
        }
        return '('
                + compare(place, "<", value)
                + (isNullable(place) ? " OR " + term(place) + " IS NULL" : "")
                + (place + 1 < tuple.size()
                        ? " OR (" + compare(place, "=", value) + " AND " + below(tuple, place + 1) + ')'
                        : "")
                + ')';
    }

    private String from(List<String> tuple, int place) {
        String value = tuple.get(place);
        if (value.equals(PartitionRows.MAXVALUE)) {
            return "FALSE";
        }
        return place + 1 == tuple.size()
                ? compare(place, ">=", value)
                : '(' + compare(place, ">", value) + " OR (" + compare(place, "=", value) + " AND "
                        + from(tuple, place + 1) + "))";
    }

    private String equalTo(List<String> tuple) {
        StringJoiner terms = new StringJoiner(" AND ");
        for (int place = 0; place < tuple.size(); place++) {
            String value = tuple.get(place);
            if (value.equals(PartitionRows.NULL)) {
                terms.add(isNullable(place) ? term(place) + " IS NULL" : "FALSE");
            } else if (INVERSES.containsKey(rows.by().shape())) {
                terms.add(compare(place, ">=", value))
                        .add(compare(place, "<", String.valueOf(Long.parseLong(value) + 1)));
            } else {
                terms.add(compare(place, "=", value));
            }
        }
        return terms.toString();
    }

    private String compare(int place, String operator, String value) {
        LongFunction<LocalDateTime> inverse = INVERSES.get(rows.by().shape());
        if (inverse == null) {
            return term(place) + ' ' + operator + ' ' + value;
        }
        LocalDateTime time = inverse.apply(Long.parseLong(value));
        ColumnType type = rows.columns().get(0).type();
        if (time.getYear() < (type == ColumnType.TIMESTAMP ? 1970 : 1)) {
            return operator.equals("<") ? "FALSE" : term(0) + " IS NOT NULL";
        }
        // PostgreSQL would cut the time off a literal that it compares with a date.
        String literal = type == ColumnType.DATE
                ? time.plusSeconds(DAY - 1).toLocalDate().toString()
                : TIME.format(time) + (type == ColumnType.TIMESTAMP ? utcSuffix : "");
        if (literal.startsWith("+")) {
            return operator.equals("<") ? term(0) + " IS NOT NULL" : "FALSE";
        }
        return term(0) + ' ' + operator + " '" + literal + '\'';
    }

    /** What a tuple's value is compared with: a column, or the whole expression. */
    private String term(int place) {
        if (rows.by().isColumns() || INVERSES.containsKey(rows.by().shape())) {
            return quote.apply(rows.columns().get(place));
        }
        Iterator<Column> columns = rows.columns().iterator();
        return '('
                + DATE_PART_OR_COLUMN
                        .matcher(rows.by().shape().replaceAll("[-+*%]", " $0 "))
                        .replaceAll(part -> {
                            String column = quote.apply(columns.next());
                            return Matcher.quoteReplacement(
                                    part.group(1) == null
                                            ? column
                                            : "EXTRACT(" + part.group(1) + " FROM " + column + ')');
                        })
                + ')';
    }

    /** On MySQL, IS NULL finds the zero dates of a NOT NULL column, so only a nullable column is asked. */
    private boolean isNullable(int place) {
        return rows.by().isColumns()
                ? rows.columns().get(place).nullable()
                : rows.columns().stream().anyMatch(Column::nullable);
    }
}
