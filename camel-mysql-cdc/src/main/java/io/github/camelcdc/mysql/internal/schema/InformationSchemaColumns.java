package io.github.camelcdc.mysql.internal.schema;

import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.schema.ddl.DefaultClause;
import io.github.camelcdc.mysql.internal.schema.ddl.SqlText;
import io.github.camelcdc.mysql.internal.source.DefinitionDialect;
import io.github.camelcdc.mysql.internal.source.Dialect;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads a column as information_schema prints it. */
final class InformationSchemaColumns {
    private static final Pattern TYPE = Pattern.compile("(\\w+)(?:\\((\\d+)(?:,(\\d+))?\\))?");

    private InformationSchemaColumns() {}

    /**
     * @param extra the EXTRA column of information_schema, such as {@code auto_increment}
     * @param generation the expression in its normal form, or null
     */
    static Column read(
            TableId table,
            String name,
            String printed,
            boolean nullable,
            @Nullable String collation,
            String extra,
            @Nullable String generation) {
        Matcher parts = TYPE.matcher(printed);
        ColumnType type = parts.lookingAt() ? ColumnType.named(parts.group(1)) : null;
        if (type == null) {
            throw new CaptureException("Column " + name + " of " + table + " has the type " + printed
                    + ", which is not supported. Leave the table out with excludeTables");
        }
        int first = parts.group(2) == null ? 0 : Integer.parseInt(parts.group(2));
        int second = parts.group(3) == null ? 0 : Integer.parseInt(parts.group(3));
        int length = switch (type) {
            case CHAR, VARCHAR, BINARY, VARBINARY, BIT, DECIMAL -> first;
            default -> 0;
        };
        int scale = switch (type) {
            case DECIMAL -> second;
            case TIME, DATETIME, TIMESTAMP -> first;
            default -> 0;
        };
        String ownCollation =
                !type.hasCollation() ? null : collation == null ? "binary" : Collations.canonical(collation);
        boolean hasMembers = type == ColumnType.ENUM || type == ColumnType.SET;
        boolean unsigned = !hasMembers && printed.contains("unsigned");
        String remarks = extra.toLowerCase(Locale.ROOT);
        return new Column(
                name,
                type,
                length,
                scale,
                type.isInteger() && unsigned,
                nullable,
                ownCollation == null ? null : Collations.charsetOf(ownCollation),
                ownCollation,
                hasMembers ? members(printed) : List.of(),
                ColumnDetails.of(
                        parts.group(1).toLowerCase(Locale.ROOT),
                        parts.group(3) == null ? List.of(first) : List.of(first, second),
                        unsigned,
                        remarks.contains("auto_increment"),
                        remarks.contains("invisible"),
                        generation));
    }

    /**
     * Adds the extras to a column that {@link #read} made.
     *
     * @param generation the expression as information_schema prints it, or null
     */
    static Column withExtras(
            Column column,
            String printed,
            String extra,
            @Nullable String printedDefault,
            @Nullable String generation,
            @Nullable Long srid,
            Dialect dialect) {
        String remarks = extra.toLowerCase(Locale.ROOT);
        DefinitionDialect definitions = new DefinitionDialect(dialect);
        DefaultClause defaultClause = printedDefault == null
                ? null
                : defaultClause(column, printedDefault, remarks.contains("default_generated"), definitions);
        return column.withExtras(new ColumnExtras(
                SqlTypes.unlessDerived(column, printed),
                printed.endsWith("COMPRESSED*/"),
                srid,
                ColumnDefaults.of(defaultClause, column, definitions),
                remarks.contains("on update") ? ColumnDefaults.currentTimestamp(column) : null,
                generation == null ? null : SqlText.fromInformationSchema(generation, dialect),
                remarks.contains("stored generated")));
    }

    private static DefaultClause defaultClause(
            Column column, String printed, boolean expression, DefinitionDialect definitions) {
        Dialect dialect = definitions.dialect();
        if (expression) {
            return DefaultClause.parse('(' + SqlText.fromInformationSchema(printed, dialect) + ')', dialect);
        }
        boolean hexadecimal = definitions.printsBinaryDefaultsInHex() && printed.startsWith("0x");
        boolean sql = definitions.printsDefaultsAsSql()
                || switch (column.type()) {
                    case BIT -> true;
                    case DATETIME, TIMESTAMP -> printed.startsWith("CURRENT_TIMESTAMP");
                    case ENUM, SET -> Collations.BINARY.equals(column.charset()) && hexadecimal;
                    case BINARY, VARBINARY -> hexadecimal;
                    default -> false;
                };
        // MySQL ends the digits at the first zero byte, so there may be none.
        return sql
                ? DefaultClause.parse(printed.equals("0x") ? "0x00" : printed, dialect)
                : DefaultClause.string(printed);
    }

    private static List<String> members(String printed) {
        List<String> members = new ArrayList<>();
        int at = printed.indexOf('(');
        while (printed.charAt(at) != ')') {
            int quote = printed.indexOf('\'', at);
            StringBuilder label = new StringBuilder();
            for (at = quote + 1; printed.charAt(at) != '\'' || printed.charAt(at + 1) == '\''; at++) {
                char c = printed.charAt(at);
                if (c == '\'' || c == '\\') {
                    c = switch (printed.charAt(++at)) {
                        case '0' -> '\0';
                        case 'n' -> '\n';
                        case 'r' -> '\r';
                        default -> printed.charAt(at);
                    };
                }
                label.append(c);
            }
            boolean hexadecimal = printed.charAt(quote - 1) == 'x';
            members.add(
                    hexadecimal
                            ? new String(HexFormat.of().parseHex(label), StandardCharsets.UTF_8)
                            : label.toString());
            at++;
        }
        return List.copyOf(members);
    }
}
