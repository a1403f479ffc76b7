package io.github.camelcdc.mysql.internal.sync.postgres.handover;

import io.github.camelcdc.mysql.internal.schema.Column;
import io.github.camelcdc.mysql.internal.source.Sql;
import io.github.camelcdc.mysql.internal.sync.layout.ColumnSpec;
import io.github.camelcdc.mysql.internal.sync.layout.ExistingTable;
import io.github.camelcdc.mysql.internal.sync.layout.OldRows;
import io.github.camelcdc.mysql.internal.sync.layout.TableModel;
import io.github.camelcdc.mysql.internal.sync.postgres.ddl.PostgresNames;
import io.github.camelcdc.mysql.internal.sync.postgres.expression.Quoting;
import io.github.camelcdc.mysql.internal.sync.product.HandoverPlan;
import io.github.camelcdc.mysql.internal.sync.product.LossKind;
import io.github.camelcdc.mysql.internal.sync.product.Migration;
import io.github.camelcdc.mysql.internal.table.TableId;
import io.github.camelcdc.mysql.model.TableDefinition.DefaultValue;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/**
 * Restores NOT NULL at the cut-over, on the date columns that took NULL in place of dates that do not exist. If such NULLs are still
 * there, a trigger refuses new ones instead. A NOT VALID check would also refuse every update of the old rows.
 */
record NotNullHandover(Migration.Table table, HandoverPlan plan) {
    private static final String RAISE = "BEGIN RAISE not_null_violation USING COLUMN = TG_ARGV[0], MESSAGE = format("
            + "'null value in column \"%s\" of relation \"%s\" violates not-null constraint', TG_ARGV[0], TG_TABLE_NAME); END";

    /** Only a cut-over whose source is at rest, for which {@code mayScan} is true, looks for NULLs. */
    void planAll(Connection connection, boolean mayScan) throws SQLException {
        table.layout().columns().stream()
                .filter(this::defaultsToNull)
                .forEach(
                        column -> plan.add(
                                new HandoverPlan.Difference(
                                        "column",
                                        nameOf(column),
                                        "It is NOT NULL on the source, but takes NULL on the target in place of its default, a zero date")));
        List<ColumnSpec> relaxed = table.layout().columns().stream()
                .filter(column -> isRelaxed(column) && !defaultsToNull(column))
                .toList();
        if (relaxed.isEmpty()) {
            return;
        } else if (!table.ours()) {
            relaxed.forEach(column -> plan.add(new HandoverPlan.Difference(
                    "column",
                    nameOf(column),
                    "It takes NULL in your own table on the target, and is NOT NULL on the source")));
            return;
        }
        String name = Quoting.table(table.name());
        List<String> triggers = Sql.list(
                connection,
                "SELECT tgname FROM pg_trigger WHERE tgrelid = to_regclass(?)",
                row -> row.getString(1),
                name);
        List<ColumnSpec> open = relaxed.stream()
                .filter(column -> !triggers.contains(triggerOf(column)))
                .toList();
        List<ColumnSpec> clean = mayScan && !open.isEmpty() ? withoutNulls(connection, open) : List.of();
        if (!clean.isEmpty()) {
            add(
                    clean.stream().map(this::nameOf).collect(Collectors.joining(", ")),
                    List.of(clean.stream()
                            .map(column -> "ALTER " + Quoting.name(column.name()) + " SET NOT NULL")
                            .collect(Collectors.joining(", ", "ALTER TABLE " + name + ' ', ""))));
        }
        for (ColumnSpec column : relaxed) {
            if (!clean.contains(column)) {
                plan.add(
                        new HandoverPlan.Difference(
                                "column",
                                nameOf(column),
                                "It is NOT NULL on the source, but takes NULL on the target in place of dates that do not exist. From the cut-over"
                                        + " on, a trigger refuses new NULLs. Give the old rows dates, and then run ALTER TABLE ... SET NOT NULL"));
                if (open.contains(column)) {
                    addTrigger(column);
                }
            }
        }
    }

    /** Such a column must go on taking NULL, or each insert that leaves it out would fail. */
    private boolean defaultsToNull(ColumnSpec column) {
        Column source = column.source();
        DefaultValue value = source.extras().defaultValue();
        return table.ours()
                && table.model().nullDates()
                && !source.nullable()
                && !table.model().key().contains(source.name())
                && value != null
                && value.kind() != DefaultValue.Kind.EXPRESSION
                && OldRows.isInvalidDate(source, value.text());
    }

    private boolean isRelaxed(ColumnSpec column) {
        ExistingTable.Field found = table.field(column.name());
        return TableModel.DATES.contains(column.source().type())
                && !column.source().nullable()
                && !DefaultRules.hasNullForDefault(
                        table.model(), column.source().name())
                && (table.existing() == null ? column.nullable() : found != null && found.nullable());
    }

    private List<ColumnSpec> withoutNulls(Connection connection, List<ColumnSpec> columns) throws SQLException {
        String query = columns.stream()
                .map(column -> "count(" + Quoting.name(column.name()) + ") = count(*)")
                .collect(Collectors.joining(", ", "SELECT ", " FROM " + Quoting.table(table.name())));
        return table.existing() == null
                ? List.of()
                : Sql.one(connection, query, row -> {
                    List<ColumnSpec> clean = new ArrayList<>();
                    for (int i = 0; i < columns.size(); i++) {
                        if (row.getBoolean(i + 1)) {
                            clean.add(columns.get(i));
                        }
                    }
                    return clean;
                });
    }

    private void addTrigger(ColumnSpec column) {
        String function = Quoting.table(new TableId(
                table.name().database(), "not_null_" + table.layout().tag()));
        String quoted = Quoting.name(column.name());
        add(
                nameOf(column),
                List.of(
                        "CREATE OR REPLACE FUNCTION " + function + "() RETURNS trigger LANGUAGE plpgsql AS "
                                + Quoting.plainLiteral(RAISE),
                        "CREATE TRIGGER " + Quoting.name(triggerOf(column)) + " AFTER INSERT OR UPDATE OF " + quoted
                                + " ON " + Quoting.table(table.name())
                                + " FOR EACH ROW WHEN (NEW." + quoted + " IS NULL) EXECUTE FUNCTION " + function + '('
                                + Quoting.plainLiteral(column.name()) + ')'));
    }

    private void add(String name, List<String> statements) {
        plan.add(new HandoverPlan.Step(HandoverPlan.Stage.LOGIC, "NOT NULL", name, LossKind.CHECKS, statements));
    }

    private static String triggerOf(ColumnSpec column) {
        return PostgresNames.hashed("not_null_" + column.name());
    }

    private String nameOf(ColumnSpec column) {
        return table.nameOf(column.source().name());
    }
}
