package io.github.camelcdc.mysql.internal.sync.mysql.ddl;

import static java.util.Objects.requireNonNull;

import io.github.camelcdc.mysql.internal.schema.Column;
import io.github.camelcdc.mysql.internal.schema.ColumnDetails;
import io.github.camelcdc.mysql.internal.schema.ColumnExtras;
import io.github.camelcdc.mysql.internal.schema.ColumnType;
import io.github.camelcdc.mysql.internal.schema.Index;
import io.github.camelcdc.mysql.internal.schema.ddl.SqlText;
import io.github.camelcdc.mysql.internal.source.Dialect;
import io.github.camelcdc.mysql.internal.sync.layout.ColumnSpec;
import io.github.camelcdc.mysql.internal.sync.layout.Features;
import io.github.camelcdc.mysql.internal.sync.layout.IndexSpec;
import io.github.camelcdc.mysql.internal.sync.layout.LiveTable;
import io.github.camelcdc.mysql.internal.sync.layout.OldRows;
import io.github.camelcdc.mysql.internal.sync.layout.TableLayout;
import io.github.camelcdc.mysql.internal.sync.layout.TableModel;
import io.github.camelcdc.mysql.internal.sync.layout.TableOptions;
import io.github.camelcdc.mysql.internal.sync.mysql.ddl.ColumnTypes.ChosenType;
import io.github.camelcdc.mysql.internal.table.Names;
import io.github.camelcdc.mysql.model.TableDefinition.DefaultValue;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decides which columns, defaults, indexes and options a source's table gets on MySQL or MariaDB.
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

    private static final Set<ColumnType> LARGE =
            EnumSet.of(ColumnType.TEXT, ColumnType.BLOB, ColumnType.JSON, ColumnType.GEOMETRY);
    private static final Set<ColumnType> WITHOUT_IMPLICIT_DEFAULT =
            EnumSet.of(ColumnType.JSON, ColumnType.GEOMETRY, ColumnType.VECTOR);

    public MySqlLayouts afterCutover() {
        return new MySqlLayouts(server, collations, explicitTimestamps, needsPrimaryKey, dynamicByDefault, true);
    }

    public TableLayout layout(TableModel model, String tag, Features features) {
        TableText text =
                TableText.parse(model.live() == null ? "" : model.live().text());
        List<String> order = List.copyOf(text.indexes().keySet());
        Map<String, ChosenType> types = new HashMap<>();
        model.columns().forEach(column -> types.put(column.name(), new ColumnTypes(this).of(model, column, features)));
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

    private ColumnSpec column(
            TableModel model, Column column, Map<String, ChosenType> types, TableText text, Features features) {
        ChosenType type = requireNonNull(types.get(column.name()));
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

    private @Nullable String generation(
            TableModel model, Column column, Map<String, ChosenType> types, Features features) {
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
    private boolean isComputedAlike(TableModel model, Column column, Map<String, ChosenType> types) {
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
    private boolean computesAlike(TableModel model, String expression, Map<String, ChosenType> types) {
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

    private @Nullable String defaultValue(TableModel model, Column column, ChosenType type, Features features) {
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
    private static boolean isDerivable(
            TableModel model, Column column, ChosenType type, @Nullable String defaultValue) {
        Column stored = model.stored(column.name());
        if (!OldRows.haveKnownValue(stored)) {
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

    private @Nullable IndexSpec index(TableModel model, Index index, Map<String, ChosenType> types, Features features) {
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

    private static String part(TableModel model, Index.Part part, Map<String, ChosenType> types) {
        Column column = model.stored(part.column());
        boolean textAsBytes = column.charset() != null
                && !requireNonNull(types.get(column.name())).sql().contains(" COLLATE ");
        int prefix = model.isMasked(column.name()) ? 0 : part.prefix() * (textAsBytes ? 4 : 1);
        return Names.quote(column.name()) + (prefix > 0 ? "(" + prefix + ')' : "") + (part.descending() ? " DESC" : "");
    }

    private @Nullable IndexSpec functionalIndex(
            TableModel model,
            Index index,
            Index.Functional functional,
            Map<String, ChosenType> types,
            Features features) {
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
