package io.github.camelcdc.mysql.internal.schema;

import io.github.camelcdc.mysql.internal.schema.ddl.ColumnClause;
import io.github.camelcdc.mysql.internal.schema.ddl.DdlException;
import io.github.camelcdc.mysql.internal.schema.ddl.Label;
import io.github.camelcdc.mysql.internal.source.Dialect;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Makes columns as the server does in one session. */
record ColumnRules(Dialect dialect, Collations collations, boolean explicitTimestampDefaults) {
    private static final int MOST_VARCHAR_BYTES = 65_535;
    private static final int DEFAULT_DECIMAL_DIGITS = 10;

    /** @param conversion the collation that the statement converts all text to, or empty */
    Column define(ColumnClause clause, String tableCollation, String conversion) {
        ColumnType type = CatalogueColumns.typeNamed(clause.type());
        if (type == null) {
            throw new DdlException("the type " + clause.type() + " is not supported");
        }
        String collation = null;
        if (type == ColumnType.JSON && dialect.mariaDb()) {
            type = ColumnType.TEXT;
            collation = collations.resolve(clause.charset(), () -> "utf8mb4_bin", () -> tableCollation);
        } else if (CatalogueColumns.isText(type)) {
            collation = collations.resolve(clause.charset(), () -> tableCollation, () -> tableCollation);
        }
        if (collation != null && !collation.equals(Collations.BINARY)) {
            collation = conversion.isEmpty() ? collation : conversion;
            if (clause.binaryCollation()
                    && clause.charset().collation() == null
                    && !collation.equals(Collations.BINARY)) {
                collation = Collations.charsetOf(collation) + "_bin";
            }
        }
        int first = clause.sizes().isEmpty() ? -1 : clause.sizes().get(0);
        int length = switch (type) {
            case CHAR, BINARY, VARCHAR, VARBINARY -> first < 0 ? 1 : first;
            case BIT -> Math.max(first, 1);
            case DECIMAL -> first <= 0 ? DEFAULT_DECIMAL_DIGITS : first;
            default -> 0;
        };
        int scale = switch (type) {
            case DECIMAL -> clause.sizes().size() > 1 ? clause.sizes().get(1) : 0;
            case TIME, DATETIME, TIMESTAMP -> Math.max(first, 0);
            default -> 0;
        };
        boolean nullable = Objects.requireNonNullElse(
                clause.nullable(), type != ColumnType.TIMESTAMP || explicitTimestampDefaults);
        String charset = collation == null ? Collations.BINARY : Collations.charsetOf(collation);
        List<String> members =
                clause.members().stream().map(label -> text(label, charset)).toList();
        boolean unsigned = clause.unsigned() && CatalogueColumns.isInteger(type);
        return collated(
                new Column(clause.name(), type, length, scale, unsigned, nullable, null, null, members), collation);
    }

    /** The column after CONVERT TO CHARACTER SET. */
    Column convert(Column column, String collation) {
        if (column.collation() == null || column.collation().equals(Collations.BINARY)) {
            return column;
        }
        // Some servers keep the bytes of labels as they are, and so change their meaning.
        if (!Collations.charsetOf(collation).equals(column.charset())
                && !(isUtf8(collation) && isUtf8(column.collation()))
                && column.members().stream().flatMapToInt(String::chars).anyMatch(c -> c >= 0x80)) {
            throw new UnknownDefinitionException();
        }
        return collated(column, collation);
    }

    static Column renamed(Column c, String name) {
        return new Column(
                name,
                c.type(),
                c.length(),
                c.scale(),
                c.unsigned(),
                c.nullable(),
                c.charset(),
                c.collation(),
                c.members());
    }

    static Column notNull(Column c) {
        return new Column(
                c.name(),
                c.type(),
                c.length(),
                c.scale(),
                c.unsigned(),
                false,
                c.charset(),
                c.collation(),
                c.members());
    }

    /** The collation can change the type: binary text is bytes, and an overlong VARCHAR is TEXT. */
    private Column collated(Column c, @Nullable String collation) {
        ColumnType type = c.type();
        if (Collations.BINARY.equals(collation)) {
            type = switch (type) {
                case CHAR -> ColumnType.BINARY;
                case VARCHAR -> ColumnType.VARBINARY;
                case TEXT -> ColumnType.BLOB;
                default -> type;
            };
        }
        String kept = CatalogueColumns.isText(type) ? collation : null;
        String charset = kept == null ? null : Collations.charsetOf(kept);
        int length = c.length();
        if ((long) length * collations.width(charset) > MOST_VARCHAR_BYTES) {
            type = charset == null ? ColumnType.BLOB : ColumnType.TEXT;
            length = 0;
        }
        return new Column(c.name(), type, length, c.scale(), c.unsigned(), c.nullable(), charset, kept, c.members());
    }

    private static String text(Label label, String charset) {
        String text = label.hexadecimal() ? decode(HexFormat.of().parseHex(label.text()), charset) : label.text();
        int end = text.length();
        while (end > 0 && text.charAt(end - 1) == ' ' && !charset.equals(Collations.BINARY)) {
            end--;
        }
        return text.substring(0, end);
    }

    private static String decode(byte[] bytes, String charset) {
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

    private static boolean isUtf8(String collation) {
        return collation.startsWith("utf8");
    }
}
