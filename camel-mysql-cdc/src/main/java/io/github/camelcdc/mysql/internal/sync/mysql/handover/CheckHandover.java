package io.github.camelcdc.mysql.internal.sync.mysql.handover;

import io.github.camelcdc.mysql.internal.checkpoint.Digests;
import io.github.camelcdc.mysql.internal.schema.ColumnType;
import io.github.camelcdc.mysql.internal.schema.ddl.Expressions;
import io.github.camelcdc.mysql.internal.source.Dialect;
import io.github.camelcdc.mysql.internal.sync.layout.TableLayout;
import io.github.camelcdc.mysql.internal.sync.layout.TableModel;
import io.github.camelcdc.mysql.internal.sync.mysql.ddl.MySqlLayouts;
import io.github.camelcdc.mysql.internal.sync.mysql.ddl.TableText;
import io.github.camelcdc.mysql.internal.sync.mysql.handover.TableAdditions.Addition;
import io.github.camelcdc.mysql.internal.sync.product.LossKind;
import io.github.camelcdc.mysql.internal.sync.product.Migration;
import io.github.camelcdc.mysql.internal.table.Names;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Plans one table's CHECK constraints for the cut-over. They are not added earlier, because a check that the source has now could
 * reject an older row that the sync has yet to write.
 *
 * @param taken the names of the checks in the target's database, in lower case. MySQL allows each name once
 */
record CheckHandover(MySqlLayouts layouts, Migration.Table table, TableAdditions additions, Set<String> taken) {
    private static final Pattern CHANGING_FOREIGN_KEY = Pattern.compile("ON UPDATE CASCADE|SET NULL");

    void plan(TableLayout wanted, TableText source, TableText target) throws SQLException {
        List<TableText.Check> checks = new ArrayList<>(source.checks());
        // MySQL's JSON type needs no such check.
        checks.removeIf(check -> check.ofColumn()
                && check.expression().contains("json_valid(")
                && ColumnType.JSON.name().equals(table.model().mapping().types().get(check.name())));
        if (layouts.server().mariaDb()) {
            // A column's own check is a part of its definition.
            checks.removeIf(
                    check -> check.ofColumn() && !wanted.leftOut().contains("the check of column " + check.name()));
            // MariaDB has no NOT NULL for a generated column.
            wanted.columns().stream()
                    .filter(column -> column.generation() != null && !column.nullable())
                    .forEach(column -> checks.add(new TableText.Check(
                            shortened(column.name() + "_not_null"),
                            '(' + Names.quote(column.name()) + " is not null)",
                            true,
                            false)));
        }
        for (TableText.Check check : checks) {
            plan(check, source, target);
        }
        for (String period : source.others()) {
            if (period.startsWith("PERIOD")
                    && !period.contains("SYSTEM_TIME")
                    && target.others().stream().noneMatch(other -> other.startsWith("PERIOD"))) {
                if (layouts.server().mariaDb()) {
                    additions.add(new Addition(
                            "period", table.id().toString(), LossKind.CHECKS, true, List.of("ADD " + period)));
                } else {
                    additions.lacks(
                            "period",
                            table.id().toString(),
                            LossKind.CHECKS,
                            "Only MariaDB has periods. Add a check that each begins before it ends");
                }
            }
        }
    }

    private void plan(TableText.Check check, TableText source, TableText target) throws SQLException {
        String shown = table.nameOf(check.name());
        String expression = layouts.translate(check.expression());
        String ownName = shortened(table.name().table() + '_' + check.name());
        TableText.Check present = target.checks().stream()
                .filter(other -> other.name().equalsIgnoreCase(check.name())
                        || other.name().equalsIgnoreCase(ownName)
                        || (other.enforced() == check.enforced()
                                && source.checks().stream()
                                        .noneMatch(own -> own.name().equalsIgnoreCase(other.name()))
                                && Expressions.areAlike(normalized(other.expression()), normalized(expression))))
                .findFirst()
                .orElse(null);
        if (present != null) {
            if (check.enforced() && !present.enforced()) {
                additions.add(new Addition(
                        "check",
                        shown,
                        LossKind.CHECKS,
                        false,
                        List.of("ALTER CHECK " + Names.quote(present.name()) + " ENFORCED")));
            }
            return;
        }
        LossKind loss = check.enforced() ? LossKind.CHECKS : null;
        String obstacle = obstacle(check, expression, source);
        if (obstacle != null) {
            additions.lacks("check", shown, loss, obstacle);
            return;
        }
        String name =
                layouts.server().mariaDb() || taken.add(check.name().toLowerCase(Locale.ROOT)) ? check.name() : ownName;
        Addition addition = new Addition(
                "check",
                shown,
                loss,
                !layouts.isSameProduct(table.model()),
                List.of("ADD CONSTRAINT " + Names.quote(name) + " CHECK " + expression
                        + (check.enforced() ? "" : " NOT ENFORCED")));
        if (cannotStopSync(expression)) {
            additions.addEarly(
                    addition, (layouts.server().mariaDb() ? "DROP CONSTRAINT " : "DROP CHECK ") + Names.quote(name));
        } else {
            additions.add(addition);
        }
    }

    /**
     * Whether a check can be added while the sync runs. On MariaDB our sessions skip checks. On MySQL the target must have the source's
     * values, and judge them as the source does.
     */
    private boolean cannotStopSync(String expression) {
        TableModel model = table.model();
        return layouts.server().mariaDb()
                || (layouts.isSameProduct(model)
                        && model.readBy(expression).stream()
                                .allMatch(column -> layouts.hasCollationOf(column)
                                        && !(model.nullDates() && TableModel.DATES.contains(column.type()))));
    }

    /** Why the target cannot have a check, or null. */
    private @Nullable String obstacle(TableText.Check check, String expression, TableText source) throws SQLException {
        TableModel model = table.model();
        boolean mariaDb = layouts.server().mariaDb();
        if (!layouts.hasChecks()) {
            return "MySQL has checks from 8.0.16 on";
        } else if (!check.enforced()) {
            return mariaDb ? "MariaDB has no NOT ENFORCED, so the check is left out" : null;
        } else if (model.readBy(expression).stream()
                .anyMatch(column -> !model.sees(column.name()) || model.isMasked(column.name()))) {
            return "The options leave out or mask a column that it reads";
        } else if (layouts.isSameProduct(model)) {
            return null;
        }
        boolean cascades = source.others().stream()
                .filter(key -> CHANGING_FOREIGN_KEY.matcher(key).find())
                .map(TableText::words)
                .flatMap(words -> model.readBy(words.get(TableText.firstGroup(words))).stream())
                .anyMatch(model.readBy(expression)::contains);
        if (cascades && !mariaDb) {
            return "MySQL allows no check on a column that a foreign key's action changes. Use a trigger";
        }
        // A column may still have a binary collation, under which rows seem to break a check that they keep.
        boolean comparable = model.readBy(expression).stream().allMatch(layouts::hasCollationOf);
        return additions.search(
                "WHERE NOT " + expression + (comparable || !mariaDb ? "" : " AND FALSE"),
                "The target finds that a row of the source breaks it. Correct that row on the source");
    }

    private String normalized(String expression) {
        return Expressions.normalize(
                expression, new Dialect(true, layouts.server().version()));
    }

    private static String shortened(String name) {
        return name.length() <= 64 ? name : name.substring(0, 47) + '_' + Digests.sha256(name, 8);
    }
}
