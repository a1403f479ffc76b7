package io.github.camelcdc.mysql.internal.sync.mysql.handover;

import io.github.camelcdc.mysql.internal.schema.AutoIncrement;
import io.github.camelcdc.mysql.internal.schema.StoredObject;
import io.github.camelcdc.mysql.internal.sync.mysql.ddl.WideRows;
import io.github.camelcdc.mysql.internal.sync.mysql.objects.MySqlObjects;
import io.github.camelcdc.mysql.internal.sync.mysql.objects.RestoredObjects;
import io.github.camelcdc.mysql.internal.sync.mysql.types.MySqlModes;
import io.github.camelcdc.mysql.internal.sync.mysql.watch.BinlogWatch;
import io.github.camelcdc.mysql.internal.sync.mysql.watch.MySqlWatch;
import io.github.camelcdc.mysql.internal.sync.mysql.watch.WatchTriggers;
import io.github.camelcdc.mysql.internal.sync.product.Counter;
import io.github.camelcdc.mysql.internal.sync.product.HandoverDialect;
import io.github.camelcdc.mysql.internal.sync.product.HandoverPlan;
import io.github.camelcdc.mysql.internal.sync.product.Migration;
import io.github.camelcdc.mysql.internal.sync.product.TargetDialect;
import io.github.camelcdc.mysql.internal.sync.product.TargetForeignKeys;
import io.github.camelcdc.mysql.internal.sync.product.TargetWatch;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.math.BigInteger;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Plans a cut-over to MySQL or MariaDB, by way of the other classes in this package. */
public final class MySqlHandover implements HandoverDialect {
    private static final int USUAL_PAGE_SIZE = 16384;
    private final TargetDialect dialect;

    public MySqlHandover(TargetDialect dialect) {
        this.dialect = dialect;
    }

    @Override
    public void plan(Connection connection, Migration migration, HandoverPlan plan) throws SQLException {
        new MySqlTables(connection, dialect, migration, plan).plan();
        MySqlObjects.plan(connection, migration, plan);
        FloatDefaults.plan(connection, dialect, migration, plan);
        ServerSettings.plan(connection, migration, plan);
    }

    @Override
    public Counter.Raise raise(Connection connection, List<Counter> counters) throws SQLException {
        Map<TableId, BigInteger> next = AutoIncrement.of(
                connection, counters.stream().map(Counter::table).toList());
        List<HandoverPlan.Step> steps = new ArrayList<>();
        for (Counter counter : counters) {
            if (next.getOrDefault(counter.table(), BigInteger.ONE).compareTo(counter.next()) < 0) {
                next.put(counter.table(), counter.next());
                steps.add(counter.step(
                        List.of("ALTER TABLE " + counter.table().quoted() + " AUTO_INCREMENT = " + counter.next())));
            }
        }
        return new Counter.Raise(steps, next);
    }

    @Override
    public TargetForeignKeys foreignKeys(Connection connection, List<TableId> tables) throws SQLException {
        return new MySqlForeignKeys(connection, tables);
    }

    @Override
    public TargetWatch watch(Connection connection, TargetWatch.Context context) throws SQLException {
        return context.waits() ? new MySqlWatch(connection, context) : new BinlogWatch(connection, context);
    }

    @Override
    public List<HandoverPlan.Step> unwatch(
            Connection connection, TableId checkpointTable, String capture, Set<String> databases) throws SQLException {
        return new WatchTriggers(checkpointTable, capture).removal(connection, databases);
    }

    /** The server moves no table with a trigger into another database. */
    @Override
    public List<String> unwatchToMove(Connection connection, TableId table) throws SQLException {
        return WatchTriggers.dropFrom(connection, table);
    }

    @Override
    public boolean canBeSource() {
        return true;
    }

    @Override
    public List<String> obstaclesToRestoring(Connection connection, List<StoredObject> objects) throws SQLException {
        return new RestoredObjects(connection, new HandoverPlan()).obstaclesTo(objects);
    }

    @Override
    public boolean needsUniqueParent() {
        return false;
    }

    @Override
    public List<String> scriptSettings(Migration migration) {
        // On MySQL it takes a grant to leave strict mode, so the script does that only if it must.
        boolean wide =
                migration.tables().stream().anyMatch(table -> WideRows.isTooWide(table.model(), USUAL_PAGE_SIZE));
        return List.of(
                "SET NAMES utf8mb4",
                "SET sql_mode = '" + MySqlModes.STRICT + "', time_zone = '+00:00', foreign_key_checks = 0"
                        + (wide ? ", innodb_strict_mode = 0" : " /*M! , innodb_strict_mode = 0 */"));
    }

    @Override
    public String inScript(String statement) {
        String delimiter = ";;";
        while (statement.contains(delimiter)) {
            delimiter += ';';
        }
        return statement.contains(";")
                ? "DELIMITER " + delimiter + '\n' + statement + '\n' + delimiter + "\nDELIMITER ;"
                : statement + ';';
    }
}
