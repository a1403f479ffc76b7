package io.github.camelcdc.mysql.internal.key;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.HexFormat;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Collated text, of which the index holds the first {@code prefix} characters unless that is 0. Outside Unicode the text
 * has one character for each stored byte, since not every stored value survives a conversion and back.
 */
public record TextPart(String name, int prefix, Collation collation) implements KeyPart {
    /** What may weigh as much as a space, or nothing, at the end of a text. */
    private static final Pattern FAINT_END = Pattern.compile("[\\p{Z}\\p{Cc}\\p{Cf}\\p{M}]+\\z");

    @Override
    public String text(Object value) {
        String text = value instanceof byte[] stored ? new String(stored, ISO_8859_1) : (String) value;
        if (prefix == 0 || !collation.hasWholeCharacters() || text.codePointCount(0, text.length()) <= prefix) {
            return text;
        }
        return text.substring(0, text.offsetByCodePoints(0, prefix));
    }

    @Override
    public String select() {
        return collation.isUnicode() ? indexed() : "HEX(" + indexed() + ')';
    }

    @Override
    public String selected(String result) {
        return collation.isUnicode() ? result : text(HexFormat.of().parseHex(result));
    }

    @Override
    public String indexed() {
        return prefix == 0 ? name : "LEFT(" + name + ", " + prefix + ')';
    }

    @Override
    public Fragment compare(Relation relation, String text) {
        Fragment exact = relation.of(indexed(), value(text));
        return prefix == 0 || relation.admitsLower() ? exact : from(text).and(exact);
    }

    /** A condition by which the server can seek, and which every value with this prefix or a later one meets. */
    public Fragment from(String text) {
        Fragment condition = Relation.AT_LEAST.of(name, value(text));
        if (collation.pads()) {
            Fragment start =
                    value(collation.isUnicode() ? FAINT_END.matcher(text).replaceFirst("") : text);
            // A value sorts below its own prefix if a control character follows. The lowest is NUL, or else tab.
            for (int control : new int[] {0, '\t'}) {
                String run =
                        "CONVERT(REPEAT(CHAR(" + control + " USING ascii), 255) USING " + collation.charset() + ')';
                condition = condition.or(Relation.AT_LEAST.of(name, start.between("CONCAT(", ", " + run + ')')));
            }
        }
        return condition;
    }

    private Fragment value(String text) {
        Fragment whole = collation.value(text);
        return prefix == 0 ? whole : whole.between("LEFT(", ", " + prefix + ')');
    }

    @Override
    public void order(List<String> texts, List<SortBytes> builders) {
        collation.order(texts, this::value, builders);
    }
}
