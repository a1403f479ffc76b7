package io.github.camelcdc.mysql.internal.sync.mysql.types;

import io.github.camelcdc.mysql.internal.schema.Column;
import io.github.camelcdc.mysql.internal.schema.ColumnType;
import io.github.camelcdc.mysql.internal.sync.product.Conversion;
import io.github.camelcdc.mysql.internal.sync.product.JsonDocuments;
import io.github.camelcdc.mysql.internal.sync.product.TargetColumn;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Text into a column that parses it: MySQL's JSON, or MariaDB's UUID, INET4 or INET6. The other product keeps these types
 * as text.
 */
public record ParsedText(ColumnType kind) implements Conversion {
    private static final Set<ColumnType> KINDS =
            EnumSet.of(ColumnType.JSON, ColumnType.UUID, ColumnType.INET4, ColumnType.INET6);
    private static final Pattern UUID_TEXT = Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

    /** What the capture's records keep of a target's column, or null if this conversion does not apply. */
    public static @Nullable String describe(Column target, Column source) {
        return KINDS.contains(target.type()) && source.type().isFreeText()
                ? target.type().name()
                : null;
    }

    /** Null if the text is not from {@link #describe}. */
    public static @Nullable ParsedText of(String described) {
        return KINDS.stream()
                .filter(kind -> kind.name().equals(described))
                .findFirst()
                .map(ParsedText::new)
                .orElse(null);
    }

    /** The type as which a column's values are sent and compared. */
    public static ColumnType typeOf(TargetColumn column) {
        return column.conversion() instanceof ParsedText parsed
                ? parsed.kind
                : column.source().type();
    }

    @Override
    public String type() {
        return kind.name().toLowerCase(Locale.ROOT);
    }

    /** The server refuses a text that is no address. */
    @Override
    public @Nullable String misfit(Object value) {
        if (value instanceof String text && kind == ColumnType.JSON && !JsonDocuments.isDocument(text, true)) {
            return "text that is not JSON, or an object that names a member twice";
        }
        return value instanceof String text
                        && kind == ColumnType.UUID
                        && !UUID_TEXT.matcher(text).matches()
                ? "text that is not a UUID with hyphens"
                : null;
    }

    @Override
    public Object canonical(Object value) {
        if (!(value instanceof String text)) {
            return value;
        }
        return kind == ColumnType.JSON ? JsonDocuments.canonical(text) : text.toLowerCase(Locale.ROOT);
    }

    @Override
    public Object placeholder() {
        return switch (kind) {
            case JSON -> "null";
            case UUID -> "00000000-0000-0000-0000-000000000000";
            case INET4 -> "0.0.0.0";
            default -> "::";
        };
    }
}
