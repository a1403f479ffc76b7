package io.github.camelcdc.mysql.internal.sync.mysql.ddl;

import static java.util.Objects.requireNonNull;

import io.github.camelcdc.mysql.internal.schema.Column;
import io.github.camelcdc.mysql.internal.schema.ColumnType;
import io.github.camelcdc.mysql.internal.schema.Index;
import io.github.camelcdc.mysql.internal.schema.SqlTypes;
import io.github.camelcdc.mysql.internal.sync.layout.CollationTraits;
import io.github.camelcdc.mysql.internal.sync.layout.Features;
import io.github.camelcdc.mysql.internal.sync.layout.TableModel;
import io.github.camelcdc.mysql.internal.sync.layout.TypeCapacity;
import java.util.Locale;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Chooses a column's type and collation on MySQL or MariaDB: the source's own if the target has it, and else a substitute. */
record ColumnTypes(MySqlLayouts layouts) {
    private static final Pattern PLAIN_LABEL = Pattern.compile("[ -~]*[!-~]");

    /**
     * A column's type on the target.
     *
     * @param exact false for a substitute of another kind, such as text for an ENUM
     * @param comparesAlike whether its = finds the same values equal as the source's
     * @param keepsApart whether values that differ on the source also differ in it
     */
    record ChosenType(String sql, boolean exact, boolean comparesAlike, boolean keepsApart) {
        ChosenType(String sql, boolean exact) {
            this(sql, exact, true, true);
        }
    }

    ChosenType of(TableModel model, Column column, Features features) {
        String printed = SqlTypes.print(column);
        String feature = Features.of("type", column);
        return switch (column.type()) {
            case CHAR, VARCHAR, TEXT -> text(model, column, printed, true, features);
            case FLOAT, DOUBLE -> {
                // An insert would round the values that the source holds from before the column had its scale.
                boolean unrounded =
                        model.live() != null && model.live().unrounded().contains(column.name());
                yield unrounded
                        ? new ChosenType(printed.replaceFirst("\\(.*\\)", ""), false)
                        : new ChosenType(printed, true);
            }
            case ENUM, SET -> {
                // information_schema prints a question mark for an emoji, so the real label would not fit.
                boolean labelsKnown =
                        layouts.handedOver() || column.members().stream().noneMatch(label -> label.contains("?"));
                yield features.take(feature, labelsKnown)
                        ? text(model, column, printed, true, features)
                        : text(model, column, labelsAsText(column), false, features);
            }
            case JSON ->
                layouts.server().mariaDb()
                        ? new ChosenType("longtext" + layouts.collations().clause("utf8mb4_bin"), false)
                        : new ChosenType("json", true);
            case UUID, INET4, INET6 ->
                features.take(feature, layouts.server().mariaDb())
                        ? new ChosenType(printed, true)
                        : new ChosenType(
                                "varchar(" + TypeCapacity.mostCharacters(column) + ')'
                                        + layouts.collations().clause("ascii_bin"),
                                false);
            // MariaDB takes only vectors of the declared length, and MySQL shorter ones too.
            case VECTOR ->
                features.take(feature, model.fromMariaDb() || !layouts.server().mariaDb())
                        ? new ChosenType(printed, true)
                        : new ChosenType("blob", false);
            case YEAR -> new ChosenType("year", true);
            case GEOMETRY -> new ChosenType(printed.replace("geomcollection", "geometrycollection"), true);
            default -> new ChosenType(printed, true);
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

    private ChosenType text(TableModel model, Column column, String type, boolean exact, Features features) {
        String wanted = requireNonNull(column.collation());
        boolean distinct = layouts.handedOver()
                ? !layouts.hasCollationOf(column) && !features.take(Features.of("nearest collation", column), true)
                : !hasPlainLabels(column) && (!column.members().isEmpty() || isCompared(model, column));
        String chosen = layouts.collations().choose(wanted, distinct);
        if (chosen.equals(wanted)) {
            return new ChosenType(
                    type + layouts.collations().clause(chosen),
                    exact,
                    !model.isMasked(column.name()) || model.comparesExactly(column.name()),
                    true);
        }
        boolean apart = (layouts.handedOver() && !distinct)
                || hasPlainLabels(column)
                || TargetCollations.keepsApart(wanted, chosen)
                || (CollationTraits.isBinary(chosen)
                        && column.type() != ColumnType.VARCHAR
                        && column.type() != ColumnType.TEXT);
        boolean alike = model.comparesExactly(column.name());
        if (!apart && model.key().contains(column.name())) {
            return new ChosenType(
                    column.type() == ColumnType.TEXT ? "longblob" : "varbinary(" + 4 * column.length() + ')',
                    exact,
                    alike,
                    true);
        }
        boolean growsInBytes = column.type() == ColumnType.TEXT && !chosen.startsWith(column.charset() + '_');
        return new ChosenType(
                (growsInBytes ? "longtext" : type) + layouts.collations().clause(chosen), exact, alike && apart, apart);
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
}
