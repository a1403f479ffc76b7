package io.github.camelcdc.mysql.internal.sync.postgres.handover;

import io.github.camelcdc.mysql.internal.schema.ColumnType;
import io.github.camelcdc.mysql.internal.source.Source;
import io.github.camelcdc.mysql.internal.source.Sql;
import io.github.camelcdc.mysql.internal.sync.layout.ColumnSpec;
import io.github.camelcdc.mysql.internal.sync.postgres.expression.Quoting;
import io.github.camelcdc.mysql.internal.sync.postgres.expression.StoredValues;
import io.github.camelcdc.mysql.internal.table.Names;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The limits of a type that depend on the source's server: the range of a TIMESTAMP, and the characters of a character set. */
final class SourceLimits {

    private static final int MOST_CHARACTERS_LISTED = 256;
    private static final Pattern ALL_OF_UNICODE = Pattern.compile("utf8mb4|utf16(le)?|utf32|gb18030|binary");
    private static final Pattern BASIC_PLANE = Pattern.compile("utf8(mb3)?|ucs2");

    private final Source source;
    private final Map<String, String> repertoires = new HashMap<>();

    SourceLimits(Source source) {
        this.source = source;
    }

    /** A condition that every value of the source's column meets, or null if none is needed. */
    @Nullable
    String of(ColumnSpec column) {
        String name = Quoting.name(column.name());
        if (column.source().type() == ColumnType.TIMESTAMP && StoredValues.hasUsualType(column)) {
            return "%s > '1970-01-01 00:00:00+00' AND %1$s < '%s+00'"
                    .formatted(name, source.server().dialect().endOfTimestamps());
        }
        String charset = limitingCharset(column);
        if (charset == null) {
            return null;
        }
        // U+FFFD is what onUnfitValue=adjust writes for a NUL, in any character set.
        String refused = BASIC_PLANE.matcher(charset).matches() || takesMoreThanSource(column)
                ? "[\\U00010000-\\U0010FFFF]"
                : "[^\\x01-\\x7F\\uFFFD" + ranges(repertoireOf(charset)) + ']';
        return name + "::text !~ " + Quoting.literal(refused);
    }

    /** True for an East Asian character set, whose characters are too many to list in a check. */
    boolean takesMoreThanSource(ColumnSpec column) {
        String charset = limitingCharset(column);
        return charset != null
                && !BASIC_PLANE.matcher(charset).matches()
                && repertoireOf(charset).length() > MOST_CHARACTERS_LISTED;
    }

    private static @Nullable String limitingCharset(ColumnSpec column) {
        String charset = column.source().charset();
        boolean text = column.source().members().isEmpty() && column.type().matches("(ci)?text|varchar.*|char.*");
        return text && charset != null && !ALL_OF_UNICODE.matcher(charset).matches() ? charset : null;
    }

    /** The characters outside ASCII that the character set has, in their order. */
    private String repertoireOf(String charset) {
        return repertoires.computeIfAbsent(charset, unused -> {
            String all = textOf(IntStream.range(0x80, 0xFFFD).filter(code -> !Character.isSurrogate((char) code)));
            // MySQL refuses to convert a text parameter with loss, so the characters go as bytes.
            String query = "SELECT CONVERT(CONVERT(CONVERT(UNHEX(?) USING utf8mb4) USING " + Names.quote(charset)
                    + ") USING utf8mb4)";
            String hex = HexFormat.of().formatHex(all.getBytes(StandardCharsets.UTF_8));
            String kept = source.query(jdbc -> Sql.one(jdbc, query, row -> row.getString(1), hex));
            return textOf(kept.chars().filter(code -> code >= 0x80).distinct().sorted());
        });
    }

    private static String textOf(IntStream codes) {
        return codes.mapToObj(Character::toString).collect(Collectors.joining());
    }

    /** Sorted characters as the inside of a regular expression's brackets. */
    private static String ranges(String characters) {
        StringBuilder ranges = new StringBuilder();
        for (int i = 0; i < characters.length(); i++) {
            int code = characters.charAt(i);
            boolean continues = i > 0 && characters.charAt(i - 1) == code - 1;
            boolean goesOn = i + 1 < characters.length() && characters.charAt(i + 1) == code + 1;
            if (!(continues && goesOn)) {
                ranges.append(continues ? "-" : "").append("\\u%04X".formatted(code));
            }
        }
        return ranges.toString();
    }
}
