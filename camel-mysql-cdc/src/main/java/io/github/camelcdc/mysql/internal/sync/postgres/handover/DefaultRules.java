package io.github.camelcdc.mysql.internal.sync.postgres.handover;

import io.github.camelcdc.mysql.internal.schema.Column;
import io.github.camelcdc.mysql.internal.schema.ColumnType;
import io.github.camelcdc.mysql.internal.sync.layout.ColumnSpec;
import io.github.camelcdc.mysql.internal.sync.layout.ExistingTable;
import io.github.camelcdc.mysql.internal.sync.layout.OldRows;
import io.github.camelcdc.mysql.internal.sync.layout.TableModel;
import io.github.camelcdc.mysql.internal.sync.postgres.ddl.MappedTypes;
import io.github.camelcdc.mysql.internal.sync.postgres.ddl.PostgresLayouts;
import io.github.camelcdc.mysql.internal.sync.postgres.expression.Quoting;
import io.github.camelcdc.mysql.internal.sync.postgres.expression.Translator;
import io.github.camelcdc.mysql.internal.sync.postgres.expression.UntranslatableException;
import io.github.camelcdc.mysql.internal.sync.product.HandoverPlan;
import io.github.camelcdc.mysql.internal.sync.product.Loss;
import io.github.camelcdc.mysql.internal.sync.product.LossKind;
import io.github.camelcdc.mysql.internal.sync.product.Migration;
import io.github.camelcdc.mysql.model.TableDefinition.DefaultValue;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Plans the column defaults of one table on PostgreSQL. A default that the user has set there is left alone.
 *
 * @param trigger takes the defaults that read another column, which a DEFAULT clause cannot
 * @param clauses takes the clauses of ALTER TABLE for all others
 */
record DefaultRules(
        Migration.Table table,
        SourceRules source,
        ExistingRules existing,
        Proofs proofs,
        HandoverPlan plan,
        Translator translator,
        RowTrigger trigger,
        List<String> clauses) {
    /** A default as a layout writes it or as PostgreSQL prints that. Any other is from a cut-over or from the user. */
    private static final Pattern CONSTANT = Pattern.compile("'((?:[^']++|'')*+)'(?:::[a-z ]+)?|(-?[\\d.]+|true|false)");

    private static final Pattern CLOCK_OF_LAYOUT = Pattern.compile("(CURRENT_TIMESTAMP|LOCALTIMESTAMP)\\(\\d\\)");

    /** Whether the column's default is a date that does not exist, which the options turn into NULL. Then it must take NULL. */
    static boolean hasNullForDefault(TableModel model, String name) {
        Column column = model.stored(name);
        DefaultValue value = column.extras().defaultValue();
        return value != null
                && value.kind() == DefaultValue.Kind.LITERAL
                && model.nullDates()
                && !model.key().contains(column.name())
                && TableModel.DATES.contains(column.type())
                && OldRows.isInvalidDate(column, value.text());
    }

    /** Plans the default of a column that is neither generated nor AUTO_INCREMENT. */
    void plan(ColumnSpec column) throws SQLException {
        Column stored = column.source();
        DefaultValue value = stored.extras().defaultValue();
        if (value == null) {
            setDefault(column, implicitDefault(column));
        } else if (value.kind() == DefaultValue.Kind.EXPRESSION) {
            planDefaultExpression(column, value.text());
        } else {
            String literal = MappedTypes.constant(table.model(), stored, PostgresLayouts.defaultValue(stored, value));
            boolean invalidDate = TableModel.DATES.contains(stored.type());
            if (literal != null) {
                setDefault(column, literal);
            } else if (!hasNullForDefault(table.model(), stored.name())) {
                loseDefault(
                        column,
                        value.text(),
                        "PostgreSQL has no such value"
                                + (invalidDate ? "; with onUnfitValue=adjust it becomes NULL" : ""));
            } else if (existing.defaultOf(column.name()) == null) {
                ExistingTable.Field field = table.field(column.name());
                if (!(field == null ? column.nullable() : field.nullable())) {
                    clauses.add("ALTER " + Quoting.name(column.name()) + " DROP NOT NULL");
                }
                plan.add(new HandoverPlan.Difference(
                        "default",
                        table.nameOf(stored.name()),
                        "PostgreSQL has no zero date, so the column takes NULL, and that is its default"));
            }
        }
    }

    /** What a NOT NULL column without a default gets: an ENUM its first label, and others a zero outside strict mode. */
    private @Nullable String implicitDefault(ColumnSpec column) {
        Column stored = column.source();
        if (stored.nullable()) {
            return null;
        } else if (stored.type() == ColumnType.ENUM) {
            return column.oldRows() == null
                    ? null
                    : Quoting.plainLiteral(stored.members().get(0));
        }
        return source.strict() || "NULL".equals(column.oldRows()) ? null : column.oldRows();
    }

    private void planDefaultExpression(ColumnSpec column, String expression) throws SQLException {
        try {
            Translator.Translation translation = translator.inTrigger().value(expression, column);
            if (translation.inputs().isEmpty()) {
                setDefault(column, translation.sql().equals("NULL") ? null : translation.sql());
            } else if (column.source().nullable()) {
                loseDefault(
                        column,
                        expression,
                        "It reads another column, and a trigger cannot tell NULL from a value that was left out");
            } else {
                trigger.replaceNull(column, translation.sql(), true);
                plan.add(
                        new HandoverPlan.Difference(
                                "default",
                                table.nameOf(column.source().name()),
                                "It reads another column, so a trigger fills it in. An inserted NULL gets it too, where the source refuses that"));
            }
        } catch (UntranslatableException e) {
            loseDefault(column, expression, TableRules.untranslatable(e));
        }
    }

    private void setDefault(ColumnSpec column, @Nullable String wanted) throws SQLException {
        String present = existing.defaultOf(column.name());
        String alter = "ALTER " + Quoting.name(column.name());
        String constant = present == null ? null : constantOf(present);
        if (present != null
                && constant == null
                && !CLOCK_OF_LAYOUT.matcher(present).matches()) {
            return;
        } else if (wanted == null) {
            if (present != null) {
                clauses.add(alter + " DROP DEFAULT");
            }
        } else if (present == null
                || constant == null
                || !(constant.equals(constantOf(wanted)) || proofs.areEqual(present, wanted, column.type()))) {
            clauses.add(alter + " SET DEFAULT " + wanted);
        }
    }

    private static @Nullable String constantOf(String sql) {
        Matcher constant = CONSTANT.matcher(sql);
        return constant.matches() ? Objects.requireNonNullElse(constant.group(1), constant.group(2)) : null;
    }

    private void loseDefault(ColumnSpec column, String shown, String obstacle) {
        String name = column.source().name();
        if (existing.defaultOf(column.name()) == null && !existing.fillsByTrigger(column.name())) {
            plan.lacks(
                    table,
                    new Loss(
                            LossKind.DEFAULTS,
                            table.nameOf(name),
                            "The target lacks the default " + shown + " of " + table.nameOf(name) + ". " + obstacle
                                    + ". Give the column a default in " + table.name()));
        }
    }
}
