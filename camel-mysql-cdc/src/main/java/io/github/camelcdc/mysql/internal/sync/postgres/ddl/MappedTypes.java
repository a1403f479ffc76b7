package io.github.camelcdc.mysql.internal.sync.postgres.ddl;

import io.github.camelcdc.mysql.internal.schema.Column;
import io.github.camelcdc.mysql.internal.sync.layout.TableModel;
import io.github.camelcdc.mysql.internal.sync.postgres.expression.Quoting;
import io.github.camelcdc.mysql.internal.sync.postgres.types.PostgresConversion;
import io.github.camelcdc.mysql.internal.sync.postgres.types.PostgresTypes;
import io.github.camelcdc.mysql.internal.sync.postgres.types.PostgresValues;
import io.github.camelcdc.mysql.internal.sync.postgres.types.TypeName;
import io.github.camelcdc.mysql.internal.sync.product.TemporalText;
import io.github.camelcdc.mysql.internal.table.Names;
import io.github.camelcdc.mysql.internal.table.TargetTypes;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The types in a {@link ColumnMapping} on PostgreSQL. An enum type stands there under its quoted name, and any other as SQL. */
public final class MappedTypes {
    private static final Pattern LITERAL = Pattern.compile("(?s)'(.*)'");

    private MappedTypes() {}

    /** A column's type as SQL. */
    static String of(TableModel model, Column column) {
        return model.mapping().types().getOrDefault(column.name(), PostgresTypes.of(column));
    }

    public static @Nullable PostgresConversion conversion(TableModel model, Column column) {
        return conversion(model, column, of(model, column));
    }

    public static @Nullable PostgresConversion conversion(TableModel model, Column column, String type) {
        TypeName name = TypeName.parse(type);
        String zone = model.mapping().zone();
        return PostgresTypes.holds(name, column)
                ? null
                : PostgresTypes.conversion(
                        name,
                        column,
                        model.key().contains(column.name()),
                        zone == null ? ZoneOffset.UTC : ZoneId.of(zone));
    }

    static String chosen(TargetTypes.Rule rule, String ownType) {
        TypeName type = TypeName.parse(rule.type());
        if (!PostgresTypes.CHOICES.contains(type.name())) {
            String near = Names.nearest(type.name(), PostgresTypes.CHOICES);
            throw TargetTypes.malformed(
                    rule.text(),
                    "names a type that values cannot be converted to. "
                            + (near != null
                                    ? "Did you mean " + near + '?'
                                    : "The types are " + String.join(", ", PostgresTypes.CHOICES)
                                            + ". For a type of your own, create the table yourself"));
        } else if (type.size() != null
                && !type.name().matches("numeric|varchar|char|timestamp|timestamptz|time|interval")) {
            throw TargetTypes.malformed(rule.text(), "gives a size to " + type.name() + ", which takes none");
        }
        return type.name().equals(TypeName.ENUM) ? ownType : type.toString();
    }

    static boolean isEnum(String type) {
        return type.startsWith("\"");
    }

    /** As {@link DdlDialect#prepareTypes}. A label that the source drops stays, since PostgreSQL cannot remove one. */
    static List<String> prepare(TableModel model, @Nullable TableModel before) {
        Set<String> statements = new LinkedHashSet<>();
        for (Column column : model.columns()) {
            String type = of(model, column);
            List<String> known = before == null ? null : labelsOf(before, type);
            if (type.equals("citext") && known == null) {
                statements.add("CREATE EXTENSION IF NOT EXISTS citext");
            } else if (isEnum(type) && known != null) {
                statements.addAll(addLabels(type, column.members(), known));
            } else if (isEnum(type)) {
                String labels =
                        column.members().stream().map(Quoting::plainLiteral).collect(Collectors.joining(", "));
                statements.add(PostgresNames.block(
                        "CREATE TYPE " + type + " AS ENUM (" + labels + "); EXCEPTION WHEN duplicate_object THEN "
                                + String.join("; ", addLabels(type, column.members(), List.of()))));
            }
        }
        return List.copyOf(statements);
    }

    static List<String> drop(TableModel model) {
        return model.mapping().types().values().stream()
                .filter(MappedTypes::isEnum)
                .map(type -> PostgresNames.block(
                        "DROP TYPE IF EXISTS " + type + "; EXCEPTION WHEN dependent_objects_still_exist THEN NULL"))
                .toList();
    }

    /** A default or other constant that is SQL for the column's usual type, as SQL for its mapped type. Null if it does not fit that. */
    public static @Nullable String constant(TableModel model, Column column, @Nullable String usual) {
        PostgresConversion conversion = conversion(model, column);
        if (conversion == null || usual == null || usual.equals("NULL")) {
            return usual;
        } else if (usual.contains("TIMESTAMP(") && !usual.startsWith("'")) {
            return usual.replaceFirst(
                    "^\\w+", conversion.type().startsWith("timestamptz") ? "CURRENT_TIMESTAMP" : "LOCALTIMESTAMP");
        }
        Matcher literal = LITERAL.matcher(usual);
        Object value =
                literal.matches() ? valueOf(column, literal.group(1).replace("''", "'")) : Boolean.valueOf(usual);
        return conversion.misfit(value) != null
                ? null
                : Quoting.plainLiteral(PostgresValues.text(column, conversion.toTarget(value)));
    }

    private static Object valueOf(Column column, String text) {
        return switch (column.type()) {
            case TINYINT, SMALLINT, MEDIUMINT, INT, BIGINT, DECIMAL, FLOAT, DOUBLE, YEAR -> new BigDecimal(text);
            case DATE, DATETIME, TIMESTAMP -> TemporalText.parse(text.replace("+00", ""), column.type());
            case TIME -> text.equals("0") ? Duration.ZERO : TemporalText.parseTime(text);
            case BIT, BINARY, VARBINARY, BLOB, GEOMETRY -> HexFormat.of().parseHex(text.replace("\\x", ""));
            default -> text;
        };
    }

    /** The source's labels of the columns that have a type, or null if none has it. */
    private static @Nullable List<String> labelsOf(TableModel model, String type) {
        List<Column> columns = model.columns().stream()
                .filter(column -> of(model, column).equals(type))
                .toList();
        return columns.isEmpty()
                ? null
                : columns.stream().flatMap(column -> column.members().stream()).toList();
    }

    private static List<String> addLabels(String type, List<String> labels, List<String> known) {
        List<String> statements = new ArrayList<>();
        for (int place = 0; place < labels.size(); place++) {
            if (!known.contains(labels.get(place))) {
                String next = labels.stream()
                        .skip(place)
                        .filter(known::contains)
                        .findFirst()
                        .orElse(null);
                statements.add(
                        "ALTER TYPE " + type + " ADD VALUE IF NOT EXISTS " + Quoting.plainLiteral(labels.get(place))
                                + (next == null ? "" : " BEFORE " + Quoting.plainLiteral(next)));
            }
        }
        return statements;
    }
}
