package io.github.camelcdc.mysql.internal.sync.postgres.handover;

import io.github.camelcdc.mysql.internal.schema.Index;
import io.github.camelcdc.mysql.internal.sync.postgres.ddl.PostgresNames;
import io.github.camelcdc.mysql.internal.sync.product.Counter;
import io.github.camelcdc.mysql.internal.sync.product.HandoverDialect;
import io.github.camelcdc.mysql.internal.sync.product.HandoverPlan;
import io.github.camelcdc.mysql.internal.sync.product.Migration;
import io.github.camelcdc.mysql.internal.sync.product.TargetForeignKeys;
import io.github.camelcdc.mysql.internal.sync.product.TargetWatch;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;

/** Plans a cut-over to PostgreSQL, by way of the other classes in this package. */
public final class PostgresHandover implements HandoverDialect {

    @Override
    public void plan(Connection connection, Migration migration, HandoverPlan plan) throws SQLException {
        PostgresRules.plan(connection, migration, plan);
        PostgresNames.plan(migration, plan);
        for (Migration.Table table : migration.tables()) {
            new NotNullHandover(table, plan).planAll(connection, migration.mayTry() && !plan.isAhead());
        }
        PostgresObjects.plan(connection, migration, plan);
        OwnForeignKeys.plan(connection, migration, plan);
    }

    @Override
    public Counter.Raise raise(Connection connection, List<Counter> counters) throws SQLException {
        return Sequences.raise(connection, counters);
    }

    @Override
    public TargetForeignKeys foreignKeys(Connection connection, List<TableId> tables) throws SQLException {
        return new PostgresForeignKeys(connection, tables);
    }

    @Override
    public TargetWatch watch(Connection connection, TargetWatch.Context context) throws SQLException {
        return new TriggerWatch(connection, context);
    }

    @Override
    public List<HandoverPlan.Step> unwatch(
            Connection connection, TableId checkpointTable, String capture, Set<String> databases) throws SQLException {
        return TriggerWatch.removal(connection, capture);
    }

    /** 300 ms is well below the default deadlock_timeout, so in a deadlock our transaction fails, and not the application's. */
    @Override
    public List<String> yieldToWriters() {
        return List.of("SET LOCAL lock_timeout = '300ms'");
    }

    @Override
    public List<Index> planIndexes(Migration.Table table, HandoverPlan plan) {
        return new IndexHandover(table, plan).planAll();
    }

    @Override
    public boolean needsUniqueParent() {
        return true;
    }

    @Override
    public List<String> scriptSettings(Migration migration) {
        return List.of("SET client_encoding = 'UTF8'", "SET standard_conforming_strings = on");
    }

    @Override
    public String inScript(String statement) {
        return statement + ';';
    }
}
