package io.github.camelcdc.mysql.internal.sync.mysql.watch;

import static java.util.Objects.requireNonNull;

import io.github.camelcdc.mysql.internal.source.GrantList;
import io.github.camelcdc.mysql.internal.source.Sql;
import io.github.camelcdc.mysql.internal.sync.product.HandoverPlan;
import io.github.camelcdc.mysql.internal.sync.product.TargetWatch;
import io.github.camelcdc.mysql.internal.table.Names;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds others' writes without a binlog: rows by {@link WatchTriggers}, DDL by the {@linkplain WatchedTable definitions}, and
 * TRUNCATE by {@link Truncations}.
 */
final class TriggerWatch implements TargetWatch {
    private static final List<String> FOR_COUNTS = List.of("CREATE", "DROP", "SELECT", "INSERT", "UPDATE");

    private final Context context;
    private final WatchTriggers triggers;
    private final GrantList grants;

    /** MySQL 5.7 shows a truncated table as empty to an older read view, where later servers give an error. */
    private final boolean seesTruncate;

    private final Map<TableId, WatchedTable> watched = new HashMap<>();
    private Map<String, Long> counts = Map.of();
    private List<TableId> unwatched = List.of();
    private @Nullable Truncations truncations;

    TriggerWatch(Connection connection, Context context) throws SQLException {
        this.context = context;
        this.triggers = new WatchTriggers(context.checkpointTable(), context.capture());
        // On MariaDB a trigger runs without its definer's role, which this form leaves out.
        this.grants = new GrantList(Sql.list(connection, "SHOW GRANTS FOR CURRENT_USER()", row -> row.getString(1)));
        this.seesTruncate = Sql.one(connection, "SELECT @@version NOT LIKE '5.%'", row -> row.getBoolean(1));
    }

    @Override
    public List<HandoverPlan.Step> prepare(Connection connection, List<TableId> tables) throws SQLException {
        List<HandoverPlan.Step> steps = new ArrayList<>();
        if (canWatch()) {
            steps.add(triggers.createCounts());
            read(connection, tables).forEach((name, table) -> {
                if (table.plain() && tagOf(table) == null && grants.allows("TRIGGER", name.database(), name.table())) {
                    steps.add(triggers.create(name));
                }
            });
        }
        return steps;
    }

    /** A table that was covered before keeps its fingerprint, so that no change of it is passed over. */
    @Override
    public void cover(Connection connection, List<TableId> tables) throws SQLException {
        Map<TableId, WatchedTable> found = new HashMap<>(canWatch() ? read(connection, tables) : Map.of());
        found.values().removeIf(table -> !table.plain() || tagOf(table) == null);
        while (found.values().removeIf(table -> !found.keySet().containsAll(table.parents()))) {
            // A cascade from an unwatched table may pass through several others.
        }
        watched.keySet().retainAll(Set.copyOf(tables));
        found.forEach(watched::putIfAbsent);
        unwatched = tables.stream().filter(table -> !found.containsKey(table)).toList();
        if (truncations == null && !watched.isEmpty()) {
            counts = triggers.readCounts(connection);
            connection.rollback();
            truncations = new Truncations(connection, context.secondConnection().get());
        }
    }

    @Override
    public Seen take(Connection connection) throws SQLException {
        if (truncations == null || watched.isEmpty()) {
            return new Seen(Set.of(), false);
        }
        Set<TableId> tables = truncations.take(Stream.concat(watched.keySet().stream(), Stream.of(triggers.counts()))
                .toList());
        Map<String, Long> before = counts;
        if (tables.remove(triggers.counts())) {
            tables.addAll(watched.keySet());
        } else {
            counts = triggers.readCounts(truncations.idle());
        }
        Map<TableId, WatchedTable> now = read(connection, watched.keySet());
        watched.forEach((name, table) -> {
            if (!table.equals(now.get(name))) {
                tables.add(name);
            }
        });
        boolean redefined = !tables.isEmpty();
        // Such a table is compared again, and covered anew before that.
        watched.keySet().removeAll(tables);
        watched.forEach((name, table) -> {
            String tag = requireNonNull(tagOf(table));
            if (!Objects.equals(before.get(tag), counts.get(tag))) {
                tables.add(name);
            }
        });
        addChildren(tables);
        return new Seen(tables, redefined);
    }

    @Override
    public List<TableId> unwatched() {
        return unwatched;
    }

    @Override
    public @Nullable String blindSpot() {
        return unwatched.isEmpty()
                ? null
                : "Triggers cannot watch " + Names.some(unwatched)
                        + " either. They need MySQL 8 or MariaDB, a table without partitions, TRIGGER on it, "
                        + String.join(", ", FOR_COUNTS)
                        + " on the checkpoint's database, and with a binlog log_bin_trust_function_creators";
    }

    private void addChildren(Set<TableId> tables) {
        for (boolean grown = true; grown; ) {
            grown = tables.addAll(watched.entrySet().stream()
                    .filter(table -> !Collections.disjoint(table.getValue().parents(), tables))
                    .map(Map.Entry::getKey)
                    .toList());
        }
    }

    private Map<TableId, WatchedTable> read(Connection first, Collection<TableId> tables) throws SQLException {
        Connection connection = truncations == null ? first : truncations.idle();
        Map<TableId, WatchedTable> found = WatchedTable.read(connection, tables);
        connection.rollback();
        return found;
    }

    private @Nullable String tagOf(WatchedTable table) {
        return triggers.tagAmong(table.triggers());
    }

    private boolean canWatch() {
        return seesTruncate
                && FOR_COUNTS.stream()
                        .allMatch(privilege ->
                                grants.allows(privilege, triggers.counts().database(), null));
    }
}
