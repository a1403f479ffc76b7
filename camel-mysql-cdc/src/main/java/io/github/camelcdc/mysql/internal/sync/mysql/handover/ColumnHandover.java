package io.github.camelcdc.mysql.internal.sync.mysql.handover;

import static java.util.Objects.requireNonNull;

import io.github.camelcdc.mysql.internal.schema.Column;
import io.github.camelcdc.mysql.internal.schema.ColumnType;
import io.github.camelcdc.mysql.internal.schema.Index;
import io.github.camelcdc.mysql.internal.sync.layout.CollationTraits;
import io.github.camelcdc.mysql.internal.sync.layout.ColumnSpec;
import io.github.camelcdc.mysql.internal.sync.layout.ExistingTable;
import io.github.camelcdc.mysql.internal.sync.layout.Features;
import io.github.camelcdc.mysql.internal.sync.layout.IndexSpec;
import io.github.camelcdc.mysql.internal.sync.layout.TableLayout;
import io.github.camelcdc.mysql.internal.sync.mysql.ddl.LiveTables;
import io.github.camelcdc.mysql.internal.sync.mysql.ddl.MySqlExpressions;
import io.github.camelcdc.mysql.internal.sync.mysql.ddl.MySqlLayouts;
import io.github.camelcdc.mysql.internal.sync.mysql.ddl.TableSql;
import io.github.camelcdc.mysql.internal.sync.mysql.ddl.TableText;
import io.github.camelcdc.mysql.internal.sync.mysql.ddl.TargetCollations;
import io.github.camelcdc.mysql.internal.sync.mysql.handover.TableAdditions.Addition;
import io.github.camelcdc.mysql.internal.sync.mysql.types.ParsedText;
import io.github.camelcdc.mysql.internal.sync.product.LossKind;
import io.github.camelcdc.mysql.internal.sync.product.Migration;
import io.github.camelcdc.mysql.internal.table.Names;
import io.github.camelcdc.mysql.model.TableDefinition.DefaultValue;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Plans the final definitions of one table's columns for the cut-over. During the sync a column does without anything that could
 * change or merge the source's values, such as a substitute collation or a generation expression. The cut-over adds those once a query
 * on the target's rows has shown that they change nothing.
 */
record ColumnHandover(MySqlLayouts layouts, Migration.Table table, TableAdditions additions) {
    private static final Pattern COLLATION = Pattern.compile(" COLLATE `(\\w+)`$");

    /** The columns of unique indexes that cannot get their nearest collation, because it takes two rows' values for equal. */
    Set<String> columnsThatWouldCollide() throws SQLException {
        Set<String> colliding = new HashSet<>();
        for (Index index : table.model().source().indexes()) {
            List<Column> columns = index.parts().stream()
                    .map(part -> table.model().stored(part.column()))
                    .toList();
            List<String> changing = columns.stream()
                    .filter(this::awaitsCollation)
                    .map(Column::name)
                    .toList();
            if (!index.unique()
                    || changing.isEmpty()
                    || !columns.stream().allMatch(column -> table.model().sees(column.name()))) {
                continue;
            }
            String present = columns.stream()
                    .map(column -> Names.quote(column.name()) + " IS NOT NULL")
                    .collect(Collectors.joining(" AND "));
            String values = index.parts().stream().map(this::comparedValue).collect(Collectors.joining(", "));
            if (additions.search("WHERE " + present + " GROUP BY " + values + " HAVING COUNT(*) > 1", "") != null) {
                colliding.addAll(changing);
            }
        }
        return colliding;
    }

    /**
     * Proves the generated columns, and returns the layout that the application gets.
     *
     * @param binary the columns that keep their binary collation
     */
    TableLayout finalLayout(Set<String> binary) throws SQLException {
        Set<String> refused = new HashSet<>(table.refused());
        binary.forEach(name ->
                refused.add(Features.of("nearest collation", table.model().stored(name))));
        for (ColumnSpec column : layoutWithout(refused).columns()) {
            Column source = column.source();
            if (source.extras().generationSql() == null || isGenerated(column)) {
                continue;
            }
            String obstacle = column.generation() == null
                    ? "The target cannot compute it"
                    : additions.search(
                            "WHERE NOT (" + isComputed(source) + ')',
                            "The target computes other values than the source's rows hold");
            if (obstacle != null) {
                refused.add(Features.of("expression", source));
                additions.lacks(
                        "expression",
                        table.nameOf(source.name()),
                        LossKind.GENERATED_COLUMNS,
                        obstacle
                                + ", so it is a plain column. Make it a generated column yourself, or have the application fill it");
            } else if (!additions.searchesAllRows()) {
                additions.differs(
                        "generated column",
                        table.nameOf(source.name()),
                        "It is a plain column until the cut-over, which refuses if the target computes another value for any row");
            } else if (!layouts.isSameGeneration(table.model())) {
                additions.differs(
                        "generated column",
                        table.nameOf(source.name()),
                        "The target computes the source's values for the present rows, but its functions may treat other values differently");
            }
        }
        return layoutWithout(refused);
    }

    /**
     * Plans the columns that differ from their final definitions.
     *
     * @return those that are to get their FLOAT(m,d) or DOUBLE(m,d), which needs an ALTER of its own
     */
    List<ColumnSpec> plan(TableLayout wanted, TableText source, TableText target) {
        List<ColumnSpec> toRound = new ArrayList<>();
        String place = " FIRST";
        for (ColumnSpec column : wanted.columns()) {
            if (target.columns().containsKey(column.name())) {
                noteLimits(column, wanted, source, target);
                if (LiveTables.rounds(column.source())
                        && !requireNonNull(target.columns().get(column.name()))
                                .get(0)
                                .contains("(")
                        && column.generation() == null) {
                    toRound.add(column);
                } else if (!wasChangedByUser(column)) {
                    plan(column, place, wanted, source, target);
                }
            }
            place = " AFTER " + Names.quote(column.name());
        }
        return toRound;
    }

    /** Adds the (m,d) with ALGORITHM=INPLACE, under which the server does not round the stored values. */
    void planRounding(List<ColumnSpec> columns, TableLayout wanted) {
        columns.forEach(column -> additions.add(new Addition(
                "scale",
                table.nameOf(column.source().name()),
                LossKind.CHECKS,
                true,
                List.of("MODIFY " + definitionOf(column, wanted), "ALGORITHM=INPLACE"))));
    }

    private void plan(ColumnSpec column, String place, TableLayout wanted, TableText source, TableText target) {
        String name = table.nameOf(column.source().name());
        List<String> modify = List.of("MODIFY " + definitionOf(column, wanted));
        if (column.generation() != null && !isGenerated(column)) {
            additions.add(new Addition(
                    "expression",
                    name,
                    LossKind.GENERATED_COLUMNS,
                    true,
                    column.source().extras().stored() ? modify : replace(column, place, wanted, target)));
        } else if (hasLabels(column.type())
                && !hasLabels(
                        requireNonNull(target.columns().get(column.name())).get(0))) {
            additions.add(new Addition("type", name, LossKind.CHECKS, true, modify));
        } else if (!Objects.equals(collationOf(column), presentCollation(column))) {
            Addition collation = new Addition(
                    "collation", name, isUnique(column.source()) ? LossKind.UNIQUE_KEYS : null, true, modify);
            if (mergesNoRows(column)) {
                additions.addEarly(collation, "MODIFY " + definitionOf(made(column), table.layout()));
            } else {
                additions.add(collation);
            }
        } else if (!hasDefaultOf(column)) {
            additions.add(new Addition("default", name, LossKind.DEFAULTS, true, modify));
        } else if (TableText.words(column.attributes()).contains("CHECK")
                && target.attribute(column.name(), "CHECK").isEmpty()) {
            additions.add(new Addition("check", name, LossKind.CHECKS, true, modify));
        } else if (!source.attribute(column.name(), "COMMENT").equals(target.attribute(column.name(), "COMMENT"))) {
            additions.add(new Addition("comment", name, null, false, modify));
        }
    }

    /**
     * Whether the column can get its final collation while the sync runs. The sync finds rows by the primary key, or else by exact text.
     * So if the collation makes two values of another column equal, the worst result is a duplicate, which the target refuses.
     */
    private boolean mergesNoRows(ColumnSpec column) {
        return column.generation() == null
                && column.source().members().isEmpty()
                && !table.model().isMasked(column.name())
                && !table.model().comparesExactly(column.name())
                && !table.model().key().contains(column.name());
    }

    /** Drops the column and adds it again, because a plain column cannot be changed into a virtual one. */
    private List<String> replace(ColumnSpec column, String place, TableLayout wanted, TableText target) {
        List<String> clauses = new ArrayList<>(List.of(
                "DROP COLUMN " + Names.quote(column.name()),
                "ADD COLUMN " + definitionOf(column, wanted) + place,
                "ALGORITHM=COPY"));
        for (IndexSpec index : wanted.indexes()) {
            if (index.columns().contains(column.name()) && target.indexes().containsKey(index.name())) {
                clauses.add(TableSql.drop(index.name(), index.primary()));
                clauses.add("ADD " + new TableSql(layouts.server()).definitionOf(index, wanted.options()));
            }
        }
        return clauses;
    }

    /** Notes what even the final definition of a column lacks. */
    private void noteLimits(ColumnSpec column, TableLayout wanted, TableText source, TableText target) {
        Column original = column.source();
        String name = table.nameOf(original.name());
        Column found = found(column);
        Predicate<String> lacks = what -> wanted.leftOut().contains(Features.of(what, original));
        boolean checked =
                target.checks().stream().anyMatch(check -> check.expression().contains(Names.quote(column.name())));
        if (table.model().isMasked(column.name())) {
            return;
        }
        if (lacks.test("default")
                && !(layouts.server().mariaDb() && MySqlExpressions.defaultsToSequence(original))
                && (found == null || found.extras().defaultValue() == null)) {
            additions.lacks(
                    "default",
                    name,
                    LossKind.DEFAULTS,
                    "It cannot take that default. Have the application set the column");
        }
        if (lacks.test("type") && !checked && (found == null || found.type() != original.type())) {
            additions.lacks(
                    "type",
                    name,
                    LossKind.CHECKS,
                    "The column is " + column.type() + " there, which takes more values. Add a check to it");
        }
        if (lacks.test("SRID") && !checked) {
            additions.lacks(
                    "SRID",
                    name,
                    LossKind.CHECKS,
                    "It takes geometries of any reference system. Add a check on ST_SRID");
        }
        if (lacks.test("AUTO_INCREMENT")
                && (found == null || !found.autoIncrement())
                && table.model().source().indexes().stream()
                        .anyMatch(index -> !index.parts().isEmpty()
                                && index.parts().get(0).column().equalsIgnoreCase(column.name()))) {
            additions.lacks("AUTO_INCREMENT", name, LossKind.COUNTERS, "Have the application number the rows");
        }
        if (!original.nullable() && column.nullable() && (found == null || found.nullable())) {
            additions.lacks(
                    "NOT NULL",
                    name,
                    LossKind.CHECKS,
                    "The options turn a date that does not exist into NULL. Fill those in, and make the column NOT NULL");
        }
        if (lacks.test("invisibility")) {
            additions.differs("invisible column", name, "The target cannot hide it, so SELECT * shows it");
        }
        if (!layouts.server().mariaDb()
                && source.attribute(column.name(), "CHECK").contains("json_valid(")) {
            additions.differs(
                    "column",
                    name,
                    "MariaDB's JSON is a longtext with a check. MySQL's JSON functions nest it as a string, until you change its type to JSON");
        }
        if (!layouts.hasCollationOf(original)) {
            noteCollation(column);
        }
    }

    private void noteCollation(ColumnSpec column) {
        Column source = column.source();
        String original = requireNonNull(source.collation());
        String collation = Objects.requireNonNullElse(
                wasChangedByUser(column) ? presentCollation(column) : collationOf(column), "binary");
        boolean spaces = source.type() == ColumnType.VARCHAR || source.type() == ColumnType.TEXT;
        if (isUnique(source) && TargetCollations.isFiner(collation, original, spaces)) {
            additions.lacks(
                    "collation",
                    table.nameOf(source.name()),
                    LossKind.UNIQUE_KEYS,
                    "Under " + collation + " its unique index takes values that are duplicates under " + original + "."
                            + (CollationTraits.isBinary(collation)
                                    ? " The nearest collation takes two of the present rows for equal. Change one of them on the source"
                                    : " Give the column another collation"));
        } else {
            additions.differs(
                    "collation",
                    table.nameOf(source.name()),
                    "The target lacks " + original + ", and has " + collation
                            + " in its place. Some texts may sort or compare otherwise");
        }
    }

    /** Whether a user has changed the column on the target, for example to fix a loss. A new definition would undo that change. */
    private boolean wasChangedByUser(ColumnSpec column) {
        Column found = found(column);
        return found != null
                && ((column.generation() == null && found.extras().generationSql() != null)
                        || (column.defaultValue() == null
                                && column.source().extras().defaultValue() != null
                                && found.extras().defaultValue() != null)
                        || (column.nullable() != found.nullable() && column.generation() == null)
                        || (isUnique(column.source())
                                && column.source().members().isEmpty()
                                && found.collation() != null
                                && !CollationTraits.isBinary(found.collation())
                                && !found.collation().equals(collationOf(column)))
                        || (!found.members().isEmpty() && !hasLabels(column.type()))
                        || ParsedText.describe(found, column.source()) != null);
    }

    /** Another product prints an expression in its own way, so there it is enough that the column has one. */
    private boolean hasDefaultOf(ColumnSpec column) {
        Column found = found(column);
        if (found == null || column.generation() != null) {
            return true;
        }
        DefaultValue wanted =
                column.defaultValue() == null ? null : column.source().extras().defaultValue();
        DefaultValue present = found.extras().defaultValue();
        boolean expressions = wanted != null
                && present != null
                && !layouts.isSameProduct(table.model())
                && wanted.kind() == DefaultValue.Kind.EXPRESSION;
        return (expressions || Objects.equals(wanted, present) || (wanted == null && column.defaultValue() != null))
                && Objects.equals(
                        column.source().extras().onUpdate(), found.extras().onUpdate());
    }

    /** A condition that a plain column holds what its expression gives, once that is converted to the column's type. */
    private String isComputed(Column column) {
        String name = Names.quote(column.name());
        String value = '(' + layouts.translate(requireNonNull(column.extras().generationSql())) + ')';
        String converted = switch (column.type()) {
            case TINYINT, SMALLINT, MEDIUMINT, INT, BIGINT, YEAR, BIT -> "CAST(" + value + " AS DECIMAL(65, 0))";
            case DECIMAL -> "CAST(" + value + " AS DECIMAL(65, " + column.scale() + "))";
            case FLOAT, DOUBLE ->
                LiveTables.rounds(column)
                        ? "ROUND(" + value + ", "
                                + requireNonNull(column.details()).decimals() + ')'
                        : value + " * 1e0";
            case DATE -> "CAST(" + value + " AS DATE)";
            case TIME -> "CAST(" + value + " AS TIME(" + column.scale() + "))";
            case DATETIME, TIMESTAMP -> "CAST(" + value + " AS DATETIME(" + column.scale() + "))";
            case CHAR -> "RTRIM(" + value + ')';
            case BINARY -> "CAST(" + value + " AS BINARY(" + column.length() + "))";
            case JSON -> layouts.server().mariaDb() ? value : "CAST(" + value + " AS JSON)";
            default -> value;
        };
        return switch (column.type()) {
            case FLOAT ->
                "IFNULL(ABS(" + name + " * 1e0 - " + converted + ") <= ABS(" + name + ") * 1.2e-7, " + name + " <=> "
                        + converted + ')';
            case CHAR, VARCHAR, TEXT, ENUM, SET, JSON, UUID, INET4, INET6 ->
                "CAST(CONVERT(" + name + " USING utf8mb4) AS BINARY) <=> CAST(CONVERT(" + converted
                        + " USING utf8mb4) AS BINARY)";
            case BINARY, VARBINARY, BLOB, GEOMETRY, VECTOR ->
                "CAST(CONCAT(" + name + ") AS BINARY) <=> CAST(CONCAT(" + converted + ") AS BINARY)";
            default -> name + " <=> " + converted;
        };
    }

    private String comparedValue(Index.Part part) {
        Column column = table.model().stored(part.column());
        String value = Names.quote(column.name());
        if (awaitsCollation(column)) {
            String nearest = layouts.collations().choose(requireNonNull(column.collation()), false);
            value = "CONVERT(" + value + " USING " + nearest.replaceFirst("_.*", "") + ')'
                    + layouts.collations().clause(nearest);
        }
        return part.prefix() == 0 ? value : "LEFT(" + value + ", " + part.prefix() + ')';
    }

    private boolean awaitsCollation(Column column) {
        ColumnSpec made = table.layout().column(column.name());
        return made != null
                && !layouts.hasCollationOf(column)
                && !table.model().isMasked(column.name())
                && !layouts.collations()
                        .choose(requireNonNull(column.collation()), false)
                        .equals(presentCollation(made));
    }

    private static boolean hasLabels(String type) {
        return type.startsWith("enum(") || type.startsWith("set(");
    }

    private boolean isUnique(Column column) {
        return table.model().source().indexes().stream()
                .filter(Index::unique)
                .flatMap(index -> index.parts().stream())
                .anyMatch(part -> part.column().equalsIgnoreCase(column.name()));
    }

    private boolean isGenerated(ColumnSpec column) {
        Column found = found(column);
        return found != null
                ? found.extras().generationSql() != null
                : made(column).generation() != null;
    }

    private @Nullable String presentCollation(ColumnSpec column) {
        Column found = found(column);
        return found != null ? found.collation() : collationOf(made(column));
    }

    private static @Nullable String collationOf(ColumnSpec column) {
        Matcher stated = COLLATION.matcher(column.type());
        return stated.find() ? TargetCollations.normalized(stated.group(1)) : null;
    }

    /** The target's column, or null if a capture has yet to make it. */
    private @Nullable Column found(ColumnSpec column) {
        ExistingTable.Field field = table.field(column.name());
        return field == null ? null : field.definition();
    }

    private ColumnSpec made(ColumnSpec column) {
        return Objects.requireNonNullElse(table.layout().column(column.name()), column);
    }

    private TableLayout layoutWithout(Set<String> refused) {
        return layouts.afterCutover().layout(table.model(), table.layout().tag(), new Features(refused));
    }

    private String definitionOf(ColumnSpec column, TableLayout layout) {
        return new TableSql(layouts.server()).definitionOf(column, layout.options());
    }
}
