package io.github.camelcdc.mysql.internal.sync.mysql.handover;

import static java.util.Objects.requireNonNull;

import io.github.camelcdc.mysql.internal.schema.Column;
import io.github.camelcdc.mysql.internal.schema.ColumnType;
import io.github.camelcdc.mysql.internal.sync.product.HandoverPlan;
import io.github.camelcdc.mysql.internal.sync.product.LossKind;
import io.github.camelcdc.mysql.internal.sync.product.Migration;
import io.github.camelcdc.mysql.internal.sync.product.TargetDialect;
import io.github.camelcdc.mysql.internal.sync.product.TargetGrants;
import io.github.camelcdc.mysql.internal.table.Names;
import io.github.camelcdc.mysql.internal.table.TableId;
import io.github.camelcdc.mysql.model.TableDefinition.DefaultValue;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Sets each FLOAT default of more than six digits again, late in the cut-over. Every ALTER TABLE rounds the FLOAT defaults that it does
 * not name, and the cut-over alters tables for their counters, checks and foreign keys.
 */
final class FloatDefaults {

    private static final Pattern NUMBER = Pattern.compile("-?\\d+(\\.\\d+)?");

    private FloatDefaults() {}

    static void plan(Connection connection, TargetDialect dialect, Migration migration, HandoverPlan plan)
            throws SQLException {
        List<TableId> altered = new ArrayList<>();
        for (Migration.Table table : migration.tables()) {
            String clauses = table.layout().columns().stream()
                    .filter(column -> column.defaultValue() != null && isRounded(column.source()))
                    .map(column -> "ALTER " + Names.quote(column.name()) + " SET DEFAULT "
                            + requireNonNull(table.model()
                                            .stored(column.source().name())
                                            .extras()
                                            .defaultValue())
                                    .text())
                    .collect(Collectors.joining(", "));
            if (table.ours() && !clauses.isEmpty()) {
                plan.add(new HandoverPlan.Step(
                        HandoverPlan.Stage.OBJECTS,
                        "FLOAT defaults of",
                        table.id().toString(),
                        LossKind.DEFAULTS,
                        List.of("ALTER TABLE " + table.name().quoted() + ' ' + clauses)));
                altered.add(table.name());
            }
        }
        if (!altered.isEmpty()) {
            TargetGrants grants = dialect.grants(connection);
            for (TableId table : altered) {
                plan.needs(grants.missingToAlter(table));
            }
        }
    }

    private static boolean isRounded(Column column) {
        DefaultValue value = column.extras().defaultValue();
        return column.type() == ColumnType.FLOAT
                && value != null
                && value.kind() == DefaultValue.Kind.LITERAL
                && NUMBER.matcher(value.text()).matches()
                && new BigDecimal(value.text()).stripTrailingZeros().precision() > 6;
    }
}
