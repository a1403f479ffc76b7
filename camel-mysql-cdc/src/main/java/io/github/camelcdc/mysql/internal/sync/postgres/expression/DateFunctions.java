package io.github.camelcdc.mysql.internal.sync.postgres.expression;

import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Translates MySQL's functions on dates and times. */
final class DateFunctions {
    private static final int MOST_DIGITS = 6;
    private static final Map<String, Integer> SECONDS =
            Map.of("second", 1, "minute", 60, "hour", 3600, "day", 86_400, "week", 604_800);
    private static final Map<String, Integer> MONTHS = Map.of("month", 1, "quarter", 3, "year", 12);
    private static final Map<String, String> FORMATS = Map.of(
            "%Y",
            "YYYY",
            "%y",
            "YY",
            "%m",
            "MM",
            "%d",
            "DD",
            "%H",
            "HH24",
            "%i",
            "MI",
            "%s",
            "SS",
            "%S",
            "SS",
            "%T",
            "HH24:MI:SS");

    private DateFunctions() {}

    /** Returns null for an unknown function. */
    static @Nullable Term call(String name, String signature, List<Term> arguments) {
        return switch (signature) {
            case "now/0",
                    "current_timestamp/0",
                    "localtime/0",
                    "localtimestamp/0",
                    "now/1",
                    "current_timestamp/1",
                    "localtime/1",
                    "localtimestamp/1" -> now(arguments);
            case "utc_timestamp/0", "utc_timestamp/1" ->
                Term.of(
                        '(' + now(arguments).sql() + " AT TIME ZONE 'UTC')",
                        Kind.DATETIME,
                        now(arguments).scale());
            case "curdate/0", "current_date/0" -> Term.of("statement_timestamp()::date", Kind.DATE);
            case "utc_date/0" -> Term.of("(statement_timestamp() AT TIME ZONE 'UTC')::date", Kind.DATE);
            case "curtime/0", "curtime/1", "current_time/0", "current_time/1" -> Conversions.time(now(arguments));
            case "unix_timestamp/0" ->
                Term.of("floor(extract(epoch FROM statement_timestamp()))::bigint", Kind.INTEGER);
            case "unix_timestamp/1" -> {
                Term moment = arguments.get(0);
                yield moment.kind() != Kind.TIMESTAMP
                        ? null
                        : Term.of(
                                "extract(epoch FROM " + moment.sql() + ")::numeric",
                                moment.scale() == 0 ? Kind.INTEGER : Kind.DECIMAL,
                                moment.scale());
            }
            case "date/1" -> Term.of(day(arguments.get(0)), Kind.DATE);
            case "year/1", "quarter/1", "month/1", "day/1", "hour/1", "minute/1", "second/1" ->
                extract(name, arguments.get(0));
            case "dayofmonth/1" -> extract("day", arguments.get(0));
            case "dayofyear/1" -> field("doy", arguments.get(0));
            case "dayofweek/1" -> field("dow", arguments.get(0)).map(sql -> '(' + sql + " + 1)");
            case "weekday/1" -> field("isodow", arguments.get(0)).map(sql -> '(' + sql + " - 1)");
            case "to_days/1" -> Term.of('(' + day(arguments.get(0)) + " - DATE '0001-01-01' + 366)", Kind.INTEGER);
            case "datediff/2" ->
                Term.of('(' + day(arguments.get(0)) + " - " + day(arguments.get(1)) + ')', Kind.INTEGER);
            case "last_day/1" ->
                Term.of(
                        "(date_trunc('month', " + Conversions.local(arguments.get(0))
                                + ") + INTERVAL '1 month -1 day')::date",
                        Kind.DATE);
            case "date_format/2" -> format(arguments.get(0), arguments.get(1).constant());
            default -> null;
        };
    }

    static Term extract(String unit, Term term) {
        if (!Set.of("year", "quarter", "month", "day", "hour", "minute", "second")
                .contains(unit)) {
            throw new UntranslatableException("the unit " + unit);
        }
        return field(unit, term);
    }

    /** The sign is + or -. */
    static Term add(Term term, String sign, Term amount, String unit) {
        if (!term.kind().isDate()) {
            throw Conversions.refusal(term, "a date");
        }
        boolean wholeDays = MONTHS.containsKey(unit) || unit.equals("day") || unit.equals("week");
        String step = MONTHS.containsKey(unit) ? MONTHS.get(unit) + " months" : secondsOf(unit) + " seconds";
        String sql =
                "(%s %s %s * INTERVAL '%s')".formatted(Conversions.local(term), sign, Conversions.count(amount), step);
        return term.kind() == Kind.DATE && wholeDays
                ? Term.of(sql + "::date", Kind.DATE)
                : Term.of(sql, Kind.DATETIME, term.scale());
    }

    /** TIMESTAMPDIFF, which counts whole units. */
    static Term difference(String unit, Term from, Term to) {
        String start = Conversions.local(from);
        String end = Conversions.local(to);
        return Term.of(
                MONTHS.containsKey(unit)
                        ? "((extract(year FROM age(%s, %s)) * 12 + extract(month FROM age(%1$s, %2$s)))::bigint / %d)"
                                .formatted(end, start, MONTHS.get(unit))
                        : "div(extract(epoch FROM %s - %s)::numeric, %d)::bigint"
                                .formatted(end, start, secondsOf(unit)),
                Kind.INTEGER);
    }

    /** A timestamp or an interval with at most so many fractional digits. A cast would round a half down before 2000. */
    static String toDigits(String sql, Kind kind, int digits, boolean rounds) {
        if (digits >= MOST_DIGITS) {
            return sql;
        } else if (rounds && kind == Kind.TIME) {
            return sql + "::interval(" + digits + ')';
        }
        int step = BigInteger.TEN.pow(MOST_DIGITS - digits).intValue();
        String value = rounds ? '(' + sql + " + INTERVAL '" + step / 2 + " microseconds')" : sql;
        return digits == 0
                ? "date_trunc('second', " + value + ')'
                : "(%s - extract(microseconds FROM %1$s)::int %% %d * INTERVAL '1 microsecond')".formatted(value, step);
    }

    /** MySQL's clock stands still for a statement. PostgreSQL's CURRENT_TIMESTAMP does so for a transaction, and rounds up. */
    private static Term now(List<Term> arguments) {
        int digits = arguments.isEmpty() ? 0 : arguments.get(0).integer();
        return Term.of(toDigits("statement_timestamp()", Kind.TIMESTAMP, digits, false), Kind.TIMESTAMP, digits);
    }

    private static Term field(String field, Term term) {
        return Term.of("floor(extract(" + field + " FROM " + Conversions.local(term) + "))::int", Kind.INTEGER);
    }

    private static String day(Term term) {
        return Conversions.date(term).sql() + "::date";
    }

    private static int secondsOf(String unit) {
        Integer seconds = SECONDS.get(unit);
        if (seconds == null) {
            throw new UntranslatableException("the unit " + unit);
        }
        return seconds;
    }

    private static Term format(Term date, String format) {
        String pattern = Pattern.compile("(?s)%.?|[^%]+")
                .matcher(format)
                .results()
                .map(part -> {
                    String known = FORMATS.get(part.group());
                    if (known == null && !part.group().matches("[^%\"\\\\]+")) {
                        throw new UntranslatableException("the date format " + format);
                    }
                    return known != null ? known + "\"\"" : '"' + part.group() + '"';
                })
                .collect(Collectors.joining());
        return Term.text(
                "NULLIF(to_char(" + Conversions.local(date) + ", " + Quoting.literal(pattern) + "), '')", null);
    }
}
