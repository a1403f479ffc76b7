package io.github.camelcdc.mysql.internal.sync.mysql.ddl;

import static java.util.Objects.requireNonNull;

import io.github.camelcdc.mysql.internal.schema.Column;
import io.github.camelcdc.mysql.internal.schema.ColumnDetails;
import io.github.camelcdc.mysql.internal.schema.ColumnExtras;
import io.github.camelcdc.mysql.internal.schema.ColumnType;
import io.github.camelcdc.mysql.internal.schema.Index;
import io.github.camelcdc.mysql.internal.schema.SqlTypes;
import io.github.camelcdc.mysql.internal.schema.ddl.SqlText;
import io.github.camelcdc.mysql.internal.source.Dialect;
import io.github.camelcdc.mysql.internal.sync.layout.CollationTraits;
import io.github.camelcdc.mysql.internal.sync.layout.ColumnSpec;
import io.github.camelcdc.mysql.internal.sync.layout.Features;
import io.github.camelcdc.mysql.internal.sync.layout.IndexSpec;
import io.github.camelcdc.mysql.internal.sync.layout.LiveTable;
import io.github.camelcdc.mysql.internal.sync.layout.OldRows;
import io.github.camelcdc.mysql.internal.sync.layout.TableLayout;
import io.github.camelcdc.mysql.internal.sync.layout.TableModel;
import io.github.camelcdc.mysql.internal.sync.layout.TableOptions;
import io.github.camelcdc.mysql.internal.sync.layout.TypeCapacity;
import io.github.camelcdc.mysql.internal.table.Names;
import io.github.camelcdc.mysql.model.TableDefinition.DefaultValue;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Lays tables out for MySQL and MariaDB.
 *
 * @param explicitTimestamps the target's {@code explicit_defaults_for_timestamp}
 * @param needsPrimaryKey whether the target refuses a table without a primary key, or adds one of its own
 * @param dynamicByDefault whether the target's default row format is DYNAMIC
 * @param handedOver whether to lay out the table that the application gets, with what might disturb a sync: the nearest
 *     collation in unique indexes, and generated columns that the target may compute differently
 */
public record MySqlLayouts(
        Dialect server,
        TargetCollations collations,
        boolean explicitTimestamps,
        boolean needsPrimaryKey,
        boolean dynamicByDefault,
        boolean handedOver) {
    private static final Pattern NOW = Pattern.compile("CURRENT_TIMESTAMP(\\(\\d\\))?");
    private static final Pattern PLAIN_LABEL = Pattern.compile("[ -~]*[!-~]");

    private static final Set<ColumnType> LARGE =
            EnumSet.of(ColumnType.TEXT, ColumnType.BLOB, ColumnType.JSON, ColumnType.GEOMETRY);
    private static final Set<ColumnType> WITHOUT_IMPLICIT_DEFAULT =
            EnumSet.of(ColumnType.JSON, ColumnType.GEOMETRY, ColumnType.VECTOR);

    /** The exact flag is false for a stand-in of another kind. */
    private record Type(String sql, boolean exact, boolean comparesAlike, boolean keepsApart) {
        Type(String sql, boolean exact) {
            this(sql, exact, true, true);
        }
    }

    public MySqlLayouts afterCutover() {
        return new MySqlLayouts(server, collations, explicitTimestamps, needsPrimaryKey, dynamicByDefault, true);
    }

    public TableLayout layout(TableModel model, String tag, Features features) {
        TableText text =
                TableText.parse(model.live() == null ? "" : model.live().text());
        List<String> order = List.copyOf(text.indexes().keySet());
        Map<String, Type> types = new HashMap<>();
        model.columns().forEach(column -> types.put(column.name(), type(model, column, features)));
        // The indexes come first among the features, because AUTO_INCREMENT needs one.
        List<IndexSpec> indexes = model.source().indexes().stream()
                .flatMap(index -> Stream.ofNullable(index(model, index, types, features)))
                .sorted(Comparator.comparing(
                        index -> order.contains(index.name()) ? order.indexOf(index.name()) : order.size()))
                .toList();
        List<ColumnSpec> columns = model.columns().stream()
                .map(column -> column(model, column, types, text, features))
                .toList();
        TableOptions options = new MySqlOptions(this, model, text).choose(indexes, columns, features);
        return new TableLayout(
                tag, columns, indexes, options, needsSurrogateKey(model), features.taken(), features.leftOut());
    }

    private boolean needsSurrogateKey(TableModel model) {
        return needsPrimaryKey && model.key().isEmpty();
    }

    public boolean isSameProduct(TableModel model) {
        return model.fromMariaDb() == server.mariaDb();
    }

    /** MySQL 8 has other code than 5.7 for geometry, regular expressions, JSON and more. */
    public boolean isSameGeneration(TableModel model) {
        LiveTable live = model.live();
        return isSameProduct(model) && (live == null || (live.version() < 80000) == (server.version() < 80000));
    }

    public boolean hasCollationOf(Column column) {
        return column.collation() == null || collations.spellings().containsKey(column.collation());
    }

    public boolean hasChecks() {
        return server.version() >= 80016;
    }

    public String translate(String expression) {
        return MySqlExpressions.translate(expression, server, collations);
    }

    private Type type(TableModel model, Column column, Features features) {
        String printed = SqlTypes.print(column);
        String feature = Features.of("type", column);
        return switch (column.type()) {
            case CHAR, VARCHAR, TEXT -> text(model, column, printed, true, features);
            case FLOAT, DOUBLE -> {
                // An insert would round the values that the source holds from before the column had its scale.
                boolean unrounded =
                        model.live() != null && model.live().unrounded().contains(column.name());
                yield unrounded ? new Type(printed.replaceFirst("\\(.*\\)", ""), false) : new Type(printed, true);
            }
            case ENUM, SET -> {
                // information_schema prints a question mark for an emoji, so the real label would not fit.
                boolean labelsKnown = handedOver || column.members().stream().noneMatch(label -> label.contains("?"));
                yield features.take(feature, labelsKnown)
                        ? text(model, column, printed, true, features)
                        : text(model, column, labelsAsText(column), false, features);
            }
            case JSON ->
                server.mariaDb()
                        ? new Type("longtext" + collations.clause("utf8mb4_bin"), false)
                        : new Type("json", true);
            case UUID, INET4, INET6 ->
                features.take(feature, server.mariaDb())
                        ? new Type(printed, true)
                        : new Type(
                                "varchar(" + TypeCapacity.mostCharacters(column) + ')' + collations.clause("ascii_bin"),
                                false);
            // MariaDB takes only vectors of the declared length, and MySQL shorter ones too.
            case VECTOR ->
                features.take(feature, model.fromMariaDb() || !server.mariaDb())
                        ? new Type(printed, true)
                        : new Type("blob", false);
            case YEAR -> new Type("year", true);
            case GEOMETRY -> new Type(printed.replace("geomcollection", "geometrycollection"), true);
            default -> new Type(printed, true);
        };
    }

    /** Whether the column has labels that stay distinct in any collation which ignores case. */
    private static boolean hasPlainLabels(Column column) {
        return !column.members().isEmpty()
                && column.members().stream()
                        .allMatch(label -> PLAIN_LABEL.matcher(label).matches())
                && column.members().stream()
                                .map(label -> label.toLowerCase(Locale.ROOT))
                                .distinct()
                                .count()
                        == column.members().size();
    }

    private static String labelsAsText(Column column) {
        return TypeCapacity.mostCharacters(column) <= 255
                ? "varchar(" + TypeCapacity.mostCharacters(column) + ')'
                : "mediumtext";
    }

    private Type text(TableModel model, Column column, String type, boolean exact, Features features) {
        String wanted = requireNonNull(column.collation());
        boolean distinct = handedOver
                ? !hasCollationOf(column) && !features.take(Features.of("nearest collation", column), true)
                : !hasPlainLabels(column) && (!column.members().isEmpty() || isCompared(model, column));
        String chosen = collations.choose(wanted, distinct);
        if (chosen.equals(wanted)) {
            return new Type(
                    type + collations.clause(chosen),
                    exact,
                    !model.isMasked(column.name()) || model.comparesExactly(column.name()),
                    true);
        }
        boolean apart = (handedOver && !distinct)
                || hasPlainLabels(column)
                || TargetCollations.keepsApart(wanted, chosen)
                || (CollationTraits.isBinary(chosen)
                        && column.type() != ColumnType.VARCHAR
                        && column.type() != ColumnType.TEXT);
        boolean alike = model.comparesExactly(column.name());
        if (!apart && model.key().contains(column.name())) {
            return new Type(
                    column.type() == ColumnType.TEXT ? "longblob" : "varbinary(" + 4 * column.length() + ')',
                    exact,
                    alike,
                    true);
        }
        boolean growsInBytes = column.type() == ColumnType.TEXT && !chosen.startsWith(column.charset() + '_');
        return new Type((growsInBytes ? "longtext" : type) + collations.clause(chosen), exact, alike && apart, apart);
    }

    /** Whether a unique index or a foreign key compares the column's values. */
    private static boolean isCompared(TableModel model, Column column) {
        return Stream.concat(
                        model.source().indexes().stream()
                                .filter(Index::unique)
                                .flatMap(index -> index.parts().stream())
                                .map(Index.Part::column),
                        model.source().relativeForeignKeys().stream().flatMap(key -> key.columns().stream()))
                .anyMatch(column.name()::equalsIgnoreCase);
    }

    private ColumnSpec column(
            TableModel model, Column column, Map<String, Type> types, TableText text, Features features) {
        Type type = requireNonNull(types.get(column.name()));
        ColumnExtras extras = column.extras();
        boolean nullable = model.takesNull(column);
        String generation = generation(model, column, types, features);
        String defaultValue = defaultValue(model, column, type, features);
        String oldRows = generation != null || isDerivable(model, column, type, defaultValue) ? "DEFAULT" : null;
        if (column.type() == ColumnType.TIMESTAMP
                && !explicitTimestamps
                && !nullable
                && defaultValue == null
                && generation == null) {
            // Without a default, this target would give the column the present time, in inserts and in updates.
            defaultValue = "0";
        }
        boolean autoIncrement = column.autoIncrement()
                && features.take(Features.of("AUTO_INCREMENT", column), !needsSurrogateKey(model));
        StringBuilder attributes = new StringBuilder();
        if (extras.onUpdate() != null) {
            attributes.append(" ON UPDATE ").append(extras.onUpdate());
        }
        if (extras.srid() != null
                && features.take(Features.of("SRID", column), !server.mariaDb() && server.version() >= 80000)) {
            attributes.append(" SRID ").append(extras.srid());
        }
        ColumnDetails details = column.details();
        if (details != null
                && details.invisible()
                && features.take(Features.of("invisibility", column), server.version() >= 80023)) {
            attributes.append(" INVISIBLE");
        }
        if (isSameProduct(model)) {
            attributes
                    .append(text.attribute(column.name(), "STORAGE"))
                    .append(text.attribute(column.name(), "COLUMN_FORMAT"));
        }
        attributes.append(text.attribute(column.name(), "COMMENT")).append(check(model, column, text, features));
        if (!model.isMasked(column.name()) && !hasCollationOf(column)) {
            features.leaveOut(Features.of("collation " + column.collation(), column));
        }
        return new ColumnSpec(
                column,
                column.name(),
                type.sql(),
                nullable,
                defaultValue,
                attributes.toString(),
                generation,
                autoIncrement,
                extras.onUpdate() != null,
                type.comparesAlike(),
                oldRows);
    }

    /** MariaDB takes a longtext for JSON only if it has this check. Our sessions there have checks off. */
    private String check(TableModel model, Column column, TableText text, Features features) {
        String check = column.type() == ColumnType.JSON
                ? " CHECK (json_valid(" + Names.quote(column.name()) + "))"
                : text.attribute(column.name(), "CHECK");
        return server.mariaDb()
                        && !check.isEmpty()
                        && features.take(Features.of("check", column), model.showsInputsOf(check))
                ? check
                : "";
    }

    private @Nullable String generation(TableModel model, Column column, Map<String, Type> types, Features features) {
        if (model.stored(column.name()).generation() == null) {
            return null;
        }
        String expression = column.extras().generationSql();
        boolean usable = expression != null
                && (handedOver
                        ? model.showsInputsOf(expression) && !model.isMasked(column.name())
                        : isComputedAlike(model, column, types));
        return features.take(Features.of("expression", column), usable)
                ? " GENERATED ALWAYS AS (" + translate(requireNonNull(expression)) + ") "
                        + (column.extras().stored() ? "STORED" : "VIRTUAL")
                : null;
    }

    /** Whether the target is sure to compute the source's values for a generated column, and for those that it reads. */
    private boolean isComputedAlike(TableModel model, Column column, Map<String, Type> types) {
        String expression = column.extras().generationSql();
        int place = model.source().indexOf(column.name());
        return expression != null
                && column.type() != ColumnType.TIMESTAMP
                && !(model.nullDates() && TableModel.DATES.contains(column.type()))
                && (isSameGeneration(model) || isComputedPlainly(column))
                && (model.live() == null || !model.live().unrounded().contains(column.name()))
                && computesAlike(model, expression, types)
                && (model.live() == null
                        || model.readBy(expression).stream()
                                .filter(input -> input.extras().generationSql() != null
                                        && model.source().indexOf(input.name()) < place)
                                .allMatch(input -> isComputedAlike(model, input, types)));
    }

    /** A TIMESTAMP is read in the time zone of whichever session wrote the row. */
    private boolean computesAlike(TableModel model, String expression, Map<String, Type> types) {
        List<Column> inputs = model.readBy(expression);
        // Captures that share a table compare its expressions with the source's, which another product spells
        // otherwise.
        boolean comparable = isSameProduct(model)
                || (model.live() != null && !model.live().text().isEmpty());
        return (isSameGeneration(model)
                        || (comparable
                                && MySqlExpressions.isUniversal(expression, model)
                                && inputs.stream().allMatch(MySqlLayouts::isComputedPlainly)))
                && model.showsInputsOf(expression)
                && MySqlExpressions.isRepeatable(expression)
                && inputs.stream()
                        .allMatch(input -> input.type() != ColumnType.TIMESTAMP
                                && requireNonNull(types.get(input.name())).exact()
                                && hasCollationOf(input));
    }

    /** Servers differ in how they print and round floating-point numbers, times, documents and geometries. */
    private static boolean isComputedPlainly(Column column) {
        return switch (column.type()) {
            case TINYINT,
                    SMALLINT,
                    MEDIUMINT,
                    INT,
                    BIGINT,
                    DECIMAL,
                    CHAR,
                    VARCHAR,
                    TEXT,
                    ENUM,
                    SET,
                    BINARY,
                    VARBINARY,
                    BLOB -> true;
            default -> false;
        };
    }

    private @Nullable String defaultValue(TableModel model, Column column, Type type, Features features) {
        DefaultValue value = model.stored(column.name()).extras().defaultValue();
        if (value == null) {
            return null;
        }
        boolean expression = value.kind() == DefaultValue.Kind.EXPRESSION;
        boolean expressible = !model.isMasked(column.name())
                && (expression
                        ? model.showsInputsOf(value.text()) && !MySqlExpressions.defaultsToSequence(column)
                        : type.exact() || value.kind() == DefaultValue.Kind.LITERAL);
        boolean needsExpression = expression ? !NOW.matcher(value.text()).matches() : LARGE.contains(column.type());
        if (!features.take(
                Features.of("default", column), expressible && (!needsExpression || server.version() >= 80013))) {
            return null;
        }
        String sql = switch (value.kind()) {
            case EXPRESSION -> translate(value.text());
            case BYTES -> "x'" + value.text() + "'";
            case LITERAL ->
                column.type() == ColumnType.BIT && value.text().matches("\\d+")
                        ? value.text()
                        : SqlText.literal(value.text());
        };
        return needsExpression && (expression || !server.mariaDb()) ? '(' + sql + ')' : sql;
    }

    /** Whether adding the column here gives the old rows what it gave them on the source. */
    private static boolean isDerivable(TableModel model, Column column, Type type, @Nullable String defaultValue) {
        Column stored = model.stored(column.name());
        if (!OldRows.getConstant(stored)) {
            return false;
        }
        DefaultValue value = stored.extras().defaultValue();
        if (value != null) {
            return defaultValue != null && !(model.nullDates() && OldRows.isInvalidDate(stored, value.text()));
        }
        return stored.nullable()
                || (type.exact()
                        && !model.isMasked(column.name())
                        && !WITHOUT_IMPLICIT_DEFAULT.contains(column.type()));
    }

    private @Nullable IndexSpec index(TableModel model, Index index, Map<String, Type> types, Features features) {
        Index.Functional functional = index.functional();
        if (functional != null) {
            return functionalIndex(model, index, functional, types, features);
        }
        List<String> columns = index.parts().stream()
                .map(part -> model.stored(part.column()).name())
                .toList();
        String method = switch (index.kind()) {
            case FULLTEXT, SPATIAL, VECTOR -> index.kind().name();
            case BTREE, HASH -> "";
        };
        boolean key = model.isKey(index);
        boolean expressible =
                columns.stream().allMatch(name -> model.sees(name) && (method.isEmpty() || !model.isMasked(name)));
        if (!key && !features.take(Features.of(index), expressible)) {
            return null;
        }
        boolean unique = index.unique()
                && columns.stream()
                        .allMatch(name -> requireNonNull(types.get(name)).keepsApart());
        if (unique != index.unique()) {
            features.leaveOut(Features.uniquenessOf(index));
        }
        List<String> parts =
                index.parts().stream().map(part -> part(model, part, types)).toList();
        boolean primary = key && (needsPrimaryKey || index.name().equals(Index.PRIMARY));
        return new IndexSpec(primary ? Index.PRIMARY : index.name(), primary, unique, key, columns, method, parts);
    }

    private static String part(TableModel model, Index.Part part, Map<String, Type> types) {
        Column column = model.stored(part.column());
        boolean textAsBytes = column.charset() != null
                && !requireNonNull(types.get(column.name())).sql().contains(" COLLATE ");
        int prefix = model.isMasked(column.name()) ? 0 : part.prefix() * (textAsBytes ? 4 : 1);
        return Names.quote(column.name()) + (prefix > 0 ? "(" + prefix + ')' : "") + (part.descending() ? " DESC" : "");
    }

    private @Nullable IndexSpec functionalIndex(
            TableModel model, Index index, Index.Functional functional, Map<String, Type> types, Features features) {
        List<String> parts = functional.parts().stream()
                .map(part -> (part.expression() ? '(' + part.text() + ')' : Names.quote(part.text()))
                        + (part.prefix() > 0 ? "(" + part.prefix() + ')' : "")
                        + (part.descending() ? " DESC" : ""))
                .toList();
        String all = String.join(", ", parts);
        boolean harmless = !functional.unique() && model.live() != null && model.showsInputsOf(all);
        boolean supported = !server.mariaDb() && server.version() >= 80013;
        return features.take(Features.of(index), supported && (harmless || computesAlike(model, all, types)))
                ? new IndexSpec(
                        index.name(),
                        false,
                        functional.unique(),
                        false,
                        model.readBy(all).stream().map(Column::name).toList(),
                        "",
                        parts)
                : null;
    }
}
