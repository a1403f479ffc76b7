package io.github.camelcdc.mysql.internal.sync.postgres.expression;

import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Translates MySQL's functions on text and bytes. */
final class TextFunctions {
    private TextFunctions() {}

    /** Returns null for an unknown function. The signature is the name, a slash and the number of arguments. */
    static @Nullable Term call(String name, String signature, List<Term> arguments) {
        if (arguments.isEmpty()) {
            return name.equals("uuid")
                    ? Term.text("gen_random_uuid()::text", new TextCollation("utf8mb3_general_ci", true))
                    : null;
        }
        Term first = arguments.get(0);
        IntFunction<String> text =
                place -> Conversions.text(arguments.get(place)).sql();
        IntFunction<String> count = place -> Conversions.count(arguments.get(place));
        Function<String, Term> result = sql -> Term.text(sql, first.collation());
        if (name.equals("concat") || name.equals("concat_ws")) {
            List<String> parts =
                    IntStream.range(0, arguments.size()).mapToObj(text).toList();
            return Term.text(
                    name.equals("concat")
                            ? '(' + String.join(" || ", parts) + ')'
                            : "concat_ws(" + String.join(", ", parts) + ')',
                    TextCollation.common(arguments));
        }
        return switch (signature) {
            case "lower/1", "lcase/1" -> result.apply(TextCollation.lower(cased(first)));
            case "upper/1", "ucase/1" -> result.apply(TextCollation.upper(cased(first)));
            case "ltrim/1", "rtrim/1", "reverse/1" -> result.apply(name + '(' + text.apply(0) + ')');
            case "left/2", "right/2" ->
                result.apply(name + '(' + text.apply(0) + ", " + notNegative(arguments.get(1)) + ')');
            case "repeat/2" -> result.apply("repeat(" + text.apply(0) + ", " + count.apply(1) + ')');
            case "replace/3" ->
                result.apply("replace(" + text.apply(0) + ", " + text.apply(1) + ", " + text.apply(2) + ')');
            case "lpad/3", "rpad/3" -> {
                if (arguments.get(1).integer() < 0
                        || arguments.get(2).constant().isEmpty()) {
                    throw new UntranslatableException("padding with nothing, or to a negative length");
                }
                yield result.apply(name + '(' + text.apply(0) + ", " + count.apply(1) + ", " + text.apply(2) + ')');
            }
            case "substr/2", "substring/2", "substr/3", "substring/3", "mid/3" ->
                result.apply(substring(text.apply(0), arguments));
            case "substring_index/3" ->
                result.apply(substringIndex(
                        text.apply(0), arguments.get(1), arguments.get(2).integer()));
            case "length/1", "octet_length/1" -> Term.of(length(first), Kind.INTEGER);
            case "char_length/1", "character_length/1" ->
                Term.of("length(" + (first.kind() == Kind.BYTES ? first.sql() : text.apply(0)) + ')', Kind.INTEGER);
            case "locate/2" -> locate(first, arguments.get(1));
            case "instr/2" -> locate(arguments.get(1), first);
            case "md5/1" -> Term.text("md5(" + Conversions.bytes(first) + ')', null);
            case "sha2/2" -> {
                int bits = arguments.get(1).integer();
                yield Set.of(224, 256, 384, 512).contains(bits)
                        ? Term.text("encode(sha" + bits + '(' + Conversions.bytes(first) + "), 'hex')", null)
                        : null;
            }
            case "hex/1" ->
                first.kind().isNumber()
                        ? null
                        : Term.text("upper(encode(" + Conversions.bytes(first) + ", 'hex'))", null);
            case "unhex/1" -> Term.of("decode(" + text.apply(0) + ", 'hex')", Kind.BYTES);
            case "uuid_to_bin/1", "uuid_to_bin/2" -> {
                String digits = "replace(" + text.apply(0) + "::uuid::text, '-', '')";
                boolean swaps = arguments.size() == 2 && arguments.get(1).integer() != 0;
                String swapped =
                        "regexp_replace(" + digits + ", '(.{8})(.{4})(.{4})', " + Quoting.literal("\\3\\2\\1") + ')';
                yield Term.of("decode(" + (swaps ? swapped : digits) + ", 'hex')", Kind.BYTES);
            }
            default -> null;
        };
    }

    /** The side is LEADING, TRAILING or BOTH. PostgreSQL would read a longer text as a set of characters. */
    static Term trim(String side, Term removed, Term from) {
        if (removed.constant().length() != 1) {
            throw new UntranslatableException("TRIM of several characters");
        }
        return Term.text(
                "trim(" + side + ' ' + Conversions.text(removed).sql() + " FROM "
                        + Conversions.text(from).sql() + ')',
                from.collation());
    }

    private static String cased(Term term) {
        if (term.collation() != null && term.collation().name().matches("binary|.*_(turkish|tr)_.*")) {
            throw new UntranslatableException(
                    "letter case in " + term.collation().name());
        }
        return Conversions.text(term).sql();
    }

    private static String length(Term term) {
        return term.collation() != null && term.collation().hasOneBytePerCharacter()
                ? "length(" + term.sql() + ')'
                : "length(" + Conversions.bytes(term) + ')';
    }

    private static Term locate(Term sought, Term within) {
        TextCollation collation = Comparisons.collationOf(List.of(within));
        String text = Conversions.text(within).sql();
        String part = Conversions.text(sought).sql();
        // Servers differ in whether they search by the collation, which makes no difference to punctuation and digits.
        if (!collation.isExact() && !sought.constant().matches("[\\p{Punct}\\d ]+")) {
            throw new UntranslatableException("a search for letters in " + collation.name());
        }
        return Term.of("strpos(" + text + ", " + part + ')', Kind.INTEGER);
    }

    /** A negative length gives nothing in MySQL, and counts from the other end in PostgreSQL. */
    private static String notNegative(Term length) {
        String count = Conversions.count(length);
        return length.literal() != null && length.integer() >= 0
                ? count
                : "(CASE WHEN %s < 0 THEN 0 ELSE %1$s END)".formatted(count);
    }

    /** A negative position counts from the end. One that is 0 or before the start gives nothing. */
    private static String substring(String text, List<Term> arguments) {
        Term position = arguments.get(1);
        String start = Conversions.count(position);
        if (position.literal() == null || position.integer() <= 0) {
            start =
                    "CASE WHEN %s > 0 THEN %1$s WHEN %1$s < - length(%s) THEN length(%2$s) + 1 ELSE length(%2$s) + 1 + %1$s END"
                            .formatted(start, text);
        }
        return "substr(" + text + ", " + start + (arguments.size() == 3 ? ", " + notNegative(arguments.get(2)) : "")
                + ')';
    }

    private static String substringIndex(String text, Term delimiter, int count) {
        if (delimiter.constant().length() != 1 || count == 0) {
            throw new UntranslatableException(
                    "SUBSTRING_INDEX with a count of 0, or a delimiter that is not one character");
        }
        String mark = Conversions.text(delimiter).sql();
        String from = count > 0 ? text : "reverse(" + text + ')';
        String start = Math.abs(count) == 1
                ? "split_part(" + from + ", " + mark + ", 1)"
                : "array_to_string((string_to_array(%s, %s))[1:%d], %2$s)".formatted(from, mark, Math.abs(count));
        return count > 0 ? start : "reverse(" + start + ')';
    }
}
