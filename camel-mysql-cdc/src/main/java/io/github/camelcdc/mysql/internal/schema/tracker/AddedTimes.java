package io.github.camelcdc.mysql.internal.schema.tracker;

import static java.util.Objects.requireNonNull;

import io.github.camelcdc.mysql.internal.schema.Column;
import io.github.camelcdc.mysql.internal.schema.ColumnDefaults;
import io.github.camelcdc.mysql.internal.schema.ColumnType;
import io.github.camelcdc.mysql.internal.schema.LoggedStatement;
import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import io.github.camelcdc.mysql.internal.schema.ddl.Clause;
import io.github.camelcdc.mysql.internal.schema.ddl.DefaultClause;
import io.github.camelcdc.mysql.internal.schema.ddl.Statement;
import io.github.camelcdc.mysql.internal.schema.ddl.StatementReader;
import io.github.camelcdc.mysql.internal.source.Source;
import io.github.camelcdc.mysql.model.TableDefinition.DefaultValue;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Works out what the existing rows get in a new column whose default is the current time. The server gives them all the
 * time at which the ALTER began, and logs that with the statement, so that its replicas arrive at the same value.
 */
public record AddedTimes(LoggedStatement logged, Source source) {
    private static final Pattern CLOCK = Pattern.compile(
            "(?i)(CURRENT_TIMESTAMP|NOW|LOCALTIME|LOCALTIMESTAMP|UTC_TIMESTAMP|CURRENT_DATE|CURDATE|UTC_DATE)(?:\\((\\d?)\\))?");
    private static final DateTimeFormatter SECONDS =
            DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT).withZone(ZoneOffset.UTC);

    /**
     * Returns the definition after the statement, in which each such column has the statement's time as its default. A column whose value is
     * not known for sure keeps its default.
     */
    public TableDefinition asDefaultsIn(TableDefinition before, TableDefinition after) {
        Predicate<Column> isNewExpression = column -> {
            DefaultValue value = column.extras().defaultValue();
            return before.indexOf(column.name()) < 0 && value != null && value.kind() == DefaultValue.Kind.EXPRESSION;
        };
        if (after.columns().stream().noneMatch(isNewExpression)
                || !(StatementReader.read(
                                logged.sql(),
                                logged.database(),
                                logged.sqlMode(),
                                source.server().dialect())
                        instanceof Statement.AlterTable alter)
                || alter.newName() != null) {
            return after;
        }
        List<Clause> clauses = alter.clauses().get();
        return after.withColumns(after.columns().stream()
                .map(column -> {
                    String time = isNewExpression.test(column) ? timeOf(column, clauses) : null;
                    return time == null
                            ? column
                            : column.withDefault(new DefaultValue(DefaultValue.Kind.LITERAL, time));
                })
                .toList());
    }

    /** Reads the default as it was written, because a definition does not tell NOW(3) from NOW(6). */
    private @Nullable String timeOf(Column column, List<Clause> clauses) {
        Predicate<String> isNamed = column.name()::equalsIgnoreCase;
        if (Clause.only(Clause.SetDefault.class, clauses).stream().anyMatch(set -> isNamed.test(set.column()))
                || Clause.only(Clause.ChangeColumn.class, clauses).stream()
                        .anyMatch(change -> isNamed.test(change.column().name()))) {
            return null;
        }
        for (Clause.AddColumn add : Clause.only(Clause.AddColumn.class, clauses)) {
            if (isNamed.test(add.column().name())) {
                // Without a clause, the default is the one that a table's first TIMESTAMP gets implicitly.
                DefaultClause written = add.column().attributes().defaultValue();
                Matcher clock = CLOCK.matcher(
                        written == null
                                ? ColumnDefaults.currentTimestamp(column)
                                : written.sql().replace(" ", ""));
                return clock.matches() ? timeOf(column, clock, written != null && written.parenthesized()) : null;
            }
        }
        return null;
    }

    private @Nullable String timeOf(Column column, Matcher clock, boolean parenthesized) {
        String function = clock.group(1).toUpperCase(Locale.ROOT);
        boolean inUtc = function.startsWith("UTC");
        String utc = SECONDS.format(Instant.ofEpochSecond(logged.execution().seconds()));
        if (function.endsWith("DATE")) {
            String time = column.type() != ColumnType.DATE ? null : inUtc ? utc : inSessionZone(utc);
            return time == null ? null : time.substring(0, time.indexOf(' '));
        }
        int digits = clock.group(2) == null || clock.group(2).isEmpty() ? 0 : Integer.parseInt(clock.group(2));
        boolean mariaDb = source.server().dialect().mariaDb();
        if (mariaDb && !inUtc && (digits == 0 || digits > column.scale())) {
            digits = column.scale();
        }
        String time = null;
        if (column.type() == ColumnType.DATETIME) {
            time = inUtc ? utc : inSessionZone(utc);
        } else if (column.type() == ColumnType.TIMESTAMP && !inUtc) {
            boolean isExpression = digits != column.scale() || (parenthesized && !mariaDb);
            time = !isExpression || survivesSessionZone(utc) ? utc : null;
        }
        String fraction = fraction(digits, column.scale());
        return time == null || fraction == null ? null : time + fraction;
    }

    /** Null if the column has fewer digits than the function, since servers then round in different ways. */
    private @Nullable String fraction(int digits, int scale) {
        Integer micros = logged.execution().micros();
        if (digits > scale || (digits > 0 && micros == null)) {
            return null;
        }
        String given =
                digits == 0 ? "" : String.format(Locale.ROOT, "%06d", micros).substring(0, digits);
        return scale == 0 ? "" : '.' + given + "0".repeat(scale - digits);
    }

    /** An expression's value reaches a TIMESTAMP as a local time, which is ambiguous when the clocks go back. */
    private boolean survivesSessionZone(String utc) {
        String local = inSessionZone(utc);
        return local != null && utc.equals(convert(local, requireNonNull(logged.timeZone()), "+00:00"));
    }

    private @Nullable String inSessionZone(String utc) {
        String zone = logged.timeZone();
        return zone == null ? null : convert(utc, "+00:00", zone);
    }

    /** Some servers add a fraction of zeros. */
    private @Nullable String convert(String time, String from, String to) {
        String converted = new SourceLookup(source).inZone(time, from, to);
        return converted == null ? null : converted.substring(0, time.length());
    }
}
