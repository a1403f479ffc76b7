package io.github.camelcdc.mysql.internal.schema;

import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.text.Normalizer;
import java.util.Arrays;
import java.util.Locale;
import java.util.Objects;

/** What the server does to the text of a label or a default when it stores, compares or lists it. */
public final class StoredText {

    private StoredText() {}

    public static String withoutTrailingSpaces(String text) {
        int end = text.length();
        while (end > 0 && text.charAt(end - 1) == ' ') {
            end--;
        }
        return text.substring(0, end);
    }

    /** The text as information_schema shows it, with '?' for each character beyond U+FFFF, such as an emoji. */
    public static String asListed(String text) {
        StringBuilder listed = new StringBuilder();
        text.codePoints().forEach(code -> listed.append(Character.isBmpCodePoint(code) ? (char) code : '?'));
        return listed.toString();
    }

    /** A label without what the column's collation may ignore: letter case, accents, and which emoji it has. */
    public static String folded(String label, Column column) {
        String collation = Objects.requireNonNullElse(column.collation(), Collations.BINARY);
        if (collation.equals(Collations.BINARY) || collation.endsWith("_bin")) {
            return label;
        }
        return asListed(Normalizer.normalize(label, Normalizer.Form.NFKD).replaceAll("\\p{M}", ""))
                .toUpperCase(Locale.ROOT);
    }

    /**
     * The text of a hexadecimal literal.
     *
     * @throws UnknownDefinitionException if only the server can tell which characters the bytes stand for
     */
    public static String decode(byte[] bytes, String charset) {
        Charset encoding = switch (charset) {
            case "utf8mb3", "utf8mb4", Collations.BINARY -> StandardCharsets.UTF_8;
            case "latin1" -> Charset.forName("windows-1252");
            case "ucs2", "utf16" -> StandardCharsets.UTF_16BE;
            case "utf16le" -> StandardCharsets.UTF_16LE;
            case "utf32" -> Charset.forName("UTF-32BE");
            default -> StandardCharsets.US_ASCII;
        };
        String text = new String(bytes, encoding);
        if (!Arrays.equals(text.getBytes(encoding), bytes)) {
            throw new UnknownDefinitionException();
        }
        return text;
    }
}
