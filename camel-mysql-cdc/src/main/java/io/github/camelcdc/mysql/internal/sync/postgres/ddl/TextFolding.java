package io.github.camelcdc.mysql.internal.sync.postgres.ddl;

import io.github.camelcdc.mysql.internal.sync.layout.CollationTraits;
import java.text.Normalizer;
import java.util.Locale;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Writes the expression by which a unique index on PostgreSQL compares text as a MySQL collation does, as nearly as is safe. Two
 * texts fold to the same value only if the collation takes them for equal, so the index never refuses a row that the source holds.
 * The expressions use the "C" collation and explicit lists of letters, so the database's locale has no effect on them.
 */
public final class TextFolding {
    private static final String UNICODE = "(utf8(mb[34])?|ucs2|utf16(le)?|utf32)_";
    private static final Pattern IGNORES_ACCENTS =
            Pattern.compile(UNICODE + "(general|unicode|unicode_520|0900_ai|uca1400(_nopad)?_ai)(_nopad)?_ci");
    private static final Pattern KNOWS_OTHER_LETTERS = Pattern.compile('(' + UNICODE + "|latin1_|cp1251_general_).*");

    /** The collations that tell one capital of ASCII from its small letter, with that capital. */
    private static final Map<Pattern, String> UNPAIRED_CAPITALS = Map.of(
            Pattern.compile(".*_(turkish|tr)_.*"),
            "I",
            Pattern.compile("cp866_general_.*"),
            "J",
            Pattern.compile("latin7_general_.*"),
            "T");

    /** These languages have letters such as "ch", which is not the same as "cH". */
    private static final Pattern HAS_DIGRAPHS = Pattern.compile(
            ".*_(czech|cs|slovak|sk|lithuanian|lt|spanish2|es_trad|danish|da|nb|nn|croatian|hr|bs|sr|hungarian|hu)_.*");

    private static final String LATIN_1 = range('À', 'ÿ');
    private static final String LETTERS = LATIN_1 + range('Ā', 'ž') + range('Ά', 'Ω') + range('Ѐ', 'Я');

    /** An l stays apart from its accented forms, because some collations take "l·" for one letter. */
    private static final Letters WITHOUT_ACCENTS = Letters.of(LETTERS, letter -> "ĺļľ".indexOf(letter) < 0);

    private static final Letters SWEDISH = Letters.of(LATIN_1, letter -> "åäöüÿ".indexOf(letter) < 0);
    private static final Letters LATIN_1_WITH_ACCENTS = Letters.of(LATIN_1, letter -> false);
    private static final Letters WITH_ACCENTS = Letters.of(LETTERS, letter -> false);

    /** The arguments of {@code translate} for letters outside ASCII. */
    private record Letters(String from, String to) {
        static Letters of(String letters, IntPredicate losesAccent) {
            StringBuilder from = new StringBuilder();
            StringBuilder to = new StringBuilder();
            letters.chars()
                    .filter(letter -> Character.isLetter(letter) && letter != 'İ')
                    .forEach(letter -> {
                        int lower = Character.toLowerCase(letter);
                        int base = Normalizer.normalize(Character.toString(lower), Normalizer.Form.NFD)
                                .charAt(0);
                        int folded = base < 128 && losesAccent.test(lower) ? base : lower;
                        if (folded != letter) {
                            from.appendCodePoint(letter);
                            to.appendCodePoint(folded);
                        }
                    });
            return new Letters(from.toString(), to.toString());
        }
    }

    private TextFolding() {}

    /**
     * Returns the text itself if the collation needs no folding.
     *
     * @param text an SQL expression
     * @param asciiOnly whether to leave other letters as they are, which makes the expression short
     */
    public static String of(String text, String collation, boolean asciiOnly) {
        String trimmed = CollationTraits.pads(collation) ? "rtrim(" + text + ')' : text;
        if (!collation.endsWith("_ci")) {
            return trimmed;
        }
        String plain = trimmed + " COLLATE \"C\"";
        String lower = "lower(" + plain + ')';
        for (Map.Entry<Pattern, String> unpaired : UNPAIRED_CAPITALS.entrySet()) {
            if (unpaired.getKey().matcher(collation).matches()) {
                String capitals = range('A', 'Z').replace(unpaired.getValue(), "");
                return "translate(" + plain + ", '" + capitals + "', '" + capitals.toLowerCase(Locale.ROOT) + "')";
            }
        }
        if (HAS_DIGRAPHS.matcher(collation).matches()) {
            return "(CASE WHEN " + plain + " ~ '[a-z][A-Z]|[A-Z][A-Z][a-z]|[^ -~]' THEN " + plain + " ELSE " + lower
                    + " END)";
        } else if (asciiOnly || !KNOWS_OTHER_LETTERS.matcher(collation).matches()) {
            return lower;
        }
        Letters letters = IGNORES_ACCENTS.matcher(collation).matches()
                ? WITHOUT_ACCENTS
                : collation.startsWith("latin1_swedish_")
                        ? SWEDISH
                        : collation.startsWith("latin1_") ? LATIN_1_WITH_ACCENTS : WITH_ACCENTS;
        // translate is slow, and most text does not need it.
        return "(CASE WHEN octet_length(" + text + ") = length(" + text + ") THEN " + lower + " ELSE translate(" + lower
                + ", '" + letters.from() + "', '" + letters.to() + "') END)";
    }

    private static String range(char first, char last) {
        return IntStream.rangeClosed(first, last).mapToObj(Character::toString).collect(Collectors.joining());
    }
}
