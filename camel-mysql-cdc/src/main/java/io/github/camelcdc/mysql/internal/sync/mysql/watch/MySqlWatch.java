package io.github.camelcdc.mysql.internal.sync.mysql.watch;

import io.github.camelcdc.mysql.internal.sync.product.HandoverPlan;
import io.github.camelcdc.mysql.internal.sync.product.TargetWatch;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds other clients' writes in the target's binlog. If that cannot be read, it puts triggers on the tables instead. */
public final class MySqlWatch implements TargetWatch {
    private final Context context;
    private final BinlogWatch binlog;
    private @Nullable TriggerWatch triggers;

    public MySqlWatch(Connection connection, Context context) throws SQLException {
        this.context = context;
        this.binlog = new BinlogWatch(connection, context);
    }

    /** Whether the binlog shows the tables is known only once it covers them. */
    @Override
    public List<HandoverPlan.Step> prepare(Connection connection, List<TableId> tables) throws SQLException {
        binlog.cover(connection, tables);
        if (triggers == null && binlog.blindSpot() != null) {
            triggers = new TriggerWatch(connection, context);
        }
        return triggers == null ? List.of() : triggers.prepare(connection, tables);
    }

    @Override
    public void cover(Connection connection, List<TableId> tables) throws SQLException {
        if (triggers != null) {
            triggers.cover(connection, tables);
        }
    }

    /** The binlog may have seen writes before the triggers took over. */
    @Override
    public Seen take(Connection connection) throws SQLException {
        Seen logged = binlog.take(connection);
        if (triggers == null) {
            return logged;
        }
        Seen counted = triggers.take(connection);
        return new Seen(
                Stream.concat(logged.tables().stream(), counted.tables().stream())
                        .collect(Collectors.toSet()),
                logged.redefined() || counted.redefined());
    }

    @Override
    public List<TableId> unwatched() {
        return triggers == null ? binlog.unwatched() : triggers.unwatched();
    }

    @Override
    public @Nullable String blindSpot() {
        if (triggers == null) {
            return binlog.blindSpot();
        }
        return triggers.blindSpot() == null ? null : binlog.blindSpot() + ". " + triggers.blindSpot();
    }
}
