package io.github.camelcdc.mysql.internal.snapshot;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.HexFormat;
import java.util.List;

/**
 * Collated text, of which the index holds the first {@code prefix} characters unless that is 0. Outside Unicode the text
 * has one character for each stored byte, since not every stored value survives a conversion and back.
 */
record TextPart(String name, int prefix, Collation collation) implements KeyPart {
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
        Fragment value = value(text);
        Fragment exact = relation.of(indexed(), value);
        return prefix == 0 || relation.admitsLower() ? exact : from(value).and(exact);
    }

    /** A condition by which the server can seek, and which every value with this prefix or a later one meets. */
    Fragment from(Fragment start) {
        Fragment condition = Relation.AT_LEAST.of(name, start);
        if (collation.pads()) {
            // A value sorts below its own prefix if a control character follows. The lowest is NUL, or else tab.
            for (int control : new int[] {0, '\t'}) {
                String run = "CONVERT(REPEAT(CHAR(" + control + " USING ascii), 255) USING " + collation.charset() + ')';
                condition = condition.or(Relation.AT_LEAST.of(name, start.between("CONCAT(", ", " + run + ')')));
            }
        }
        return condition;
    }

    Fragment value(String text) {
        Fragment whole = collation.value(text);
        return prefix == 0 ? whole : whole.between("LEFT(", ", " + prefix + ')');
    }

    @Override
    public void order(List<String> texts, List<SortBytes> builders) {
        collation.order(texts, this::value, builders);
    }
}
