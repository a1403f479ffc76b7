package io.github.camelcdc.mysql.internal.schema.tracker;

import io.github.camelcdc.mysql.internal.schema.Collations;
import io.github.camelcdc.mysql.internal.schema.StoredText;
import io.github.camelcdc.mysql.internal.schema.UnknownDefinitionException;
import io.github.camelcdc.mysql.internal.schema.ddl.Label;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Works out the labels that the server stores for an ENUM or a SET. It converts each literal to the connection's
 * character set and then to the column's, and puts a '?' for every character that one of them lacks.
 *
 * @param connectionCharset null if the literals were not converted to it
 */
record LabelRules(ServerLookup lookup, @Nullable String connectionCharset) {
    private static final String SEPARATOR = "\0";

    List<String> stored(List<Label> labels, String charset) {
        List<String> literals = labels.stream()
                .map(label -> label.hexadecimal() ? "" : label.text())
                .toList();
        List<String> converted = convert(literals, charset);
        return IntStream.range(0, labels.size())
                .mapToObj(i -> labels.get(i).hexadecimal()
                        ? StoredText.decode(
                                HexFormat.of().parseHex(labels.get(i).text()), charset)
                        : converted.get(i))
                .map(text -> charset.equals(Collations.BINARY) ? text : StoredText.withoutTrailingSpaces(text))
                .toList();
    }

    private List<String> convert(List<String> literals, String charset) {
        String text = String.join(SEPARATOR, literals);
        if (text.chars().allMatch(c -> c < 0x80)) {
            return literals;
        }
        if (connectionCharset != null) {
            boolean utf8 =
                    connectionCharset.equals("utf8mb4") || (connectionCharset.equals("utf8mb3") && isBasicPlane(text));
            boolean keepsBytes = connectionCharset.equals(Collations.BINARY) || charset.equals(Collations.BINARY);
            // The label then depends on the bytes that the client sent, which the decoded statement no longer shows.
            if (!utf8 && (keepsBytes || !isBasicPlane(text))) {
                throw new UnknownDefinitionException();
            }
            text = convert(text, connectionCharset);
        }
        List<String> converted = List.of(convert(text, charset).split(SEPARATOR, -1));
        if (converted.size() != literals.size()) {
            throw new UnknownDefinitionException();
        }
        return converted;
    }

    private String convert(String text, String charset) {
        boolean holdsAll = charset.equals(Collations.BINARY)
                || Collations.holdsAllOfUnicode(charset)
                || (Collations.holdsBasicPlane(charset) && isBasicPlane(text));
        return holdsAll ? text : lookup.convert(text, charset);
    }

    private static boolean isBasicPlane(String text) {
        return text.codePoints().allMatch(Character::isBmpCodePoint);
    }
}
