package io.github.camelcdc.mysql.internal.sync.mysql.objects;

import static java.util.Objects.requireNonNull;

import io.github.camelcdc.mysql.internal.schema.Column;
import io.github.camelcdc.mysql.internal.schema.StoredObject;
import io.github.camelcdc.mysql.internal.source.Dialect;
import io.github.camelcdc.mysql.internal.source.Sql;
import io.github.camelcdc.mysql.internal.sync.layout.ExistingTable;
import io.github.camelcdc.mysql.internal.sync.mysql.ddl.MySqlExpressions;
import io.github.camelcdc.mysql.internal.sync.product.HandoverPlan;
import io.github.camelcdc.mysql.internal.sync.product.Loss;
import io.github.camelcdc.mysql.internal.sync.product.LossKind;
import io.github.camelcdc.mysql.internal.sync.product.Migration;
import io.github.camelcdc.mysql.internal.table.Names;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Supplier;

/** Plans MariaDB's sequences, and the column defaults that use them. A table gets such a default only at the cut-over. */
record MySqlSequences(
        Connection connection, Dialect target, Migration migration, ObjectRights rights, HandoverPlan plan) {

    /** Where a sequence goes on after a restart. The values that the server has cached are skipped. */
    private record Position(String next, long round) {}

    void plan(StoredObject sequence, TableId name, boolean exists, String create) throws SQLException {
        String shown = sequence.id().toString();
        if (!target.mariaDb()) {
            plan.add(new HandoverPlan.Difference(
                    "sequence", shown, "MySQL has no sequences. Use an AUTO_INCREMENT column instead"));
            return;
        }
        Supplier<Position> current = () -> migration.source().query(jdbc -> positionOf(jdbc, sequence.id()));
        boolean allowed = rights.require(name.database(), "CREATE", "SELECT", "INSERT");
        if (!plan.isAhead() && exists && allowed && positionOf(connection, name).equals(current.get())) {
            return;
        }
        plan.addCurrent(() -> {
            Position position = current.get();
            // SETVAL never sets a sequence back.
            String advance = "DO SETVAL(" + name.quoted() + ", " + position.next() + ", 0, " + position.round() + ')';
            return new HandoverPlan.Step(
                    HandoverPlan.Stage.OBJECTS,
                    "sequence",
                    shown,
                    LossKind.COUNTERS,
                    exists ? List.of(advance) : List.of(create, advance));
        });
    }

    /** Call this after the sequences are planned. */
    void planDefaults(Migration.Table table, ObjectNames names) {
        for (Column column : table.model().source().columns()) {
            ExistingTable.Field field = table.field(column.name());
            Column found = field == null ? null : field.definition();
            if (!target.mariaDb()
                    || !MySqlExpressions.defaultsToSequence(column)
                    || !table.model().sees(column.name())
                    || (found != null && found.extras().defaultValue() != null)) {
                continue;
            }
            String shown = table.nameOf(column.name());
            ObjectText value = new ObjectText(
                    requireNonNull(column.extras().defaultValue()).text(), "");
            names.rewriteQualified(value, 0);
            if (table.ours()) {
                rights.require(table.name().database(), "ALTER");
                plan.add(new HandoverPlan.Step(
                        HandoverPlan.Stage.OBJECTS,
                        "default",
                        shown,
                        LossKind.DEFAULTS,
                        List.of("ALTER TABLE " + table.name().quoted() + " ALTER " + Names.quote(column.name())
                                + " SET DEFAULT (" + value.sql() + ')')));
            } else {
                plan.lacks(table, new Loss(LossKind.DEFAULTS, shown, "The target lacks the default of " + shown));
            }
        }
    }

    private static Position positionOf(Connection connection, TableId sequence) throws SQLException {
        return Sql.one(
                connection,
                "SELECT next_not_cached_value, cycle_count FROM " + sequence.quoted(),
                row -> new Position(row.getString(1), row.getLong(2)));
    }
}
