package io.github.camelcdc.mysql.internal.sync.postgres.ddl;

import io.github.camelcdc.mysql.internal.source.Sql;
import io.github.camelcdc.mysql.internal.sync.layout.IndexSpec;
import io.github.camelcdc.mysql.internal.sync.layout.TableLayout;
import io.github.camelcdc.mysql.internal.sync.postgres.expression.Quoting;
import io.github.camelcdc.mysql.internal.sync.product.IndexDialect;
import io.github.camelcdc.mysql.internal.sync.product.SqlBuilder;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Builds indexes on PostgreSQL. Plain builds block the table's writes, and can run side by side. Concurrent builds scan
 * the table twice and take turns, and one that is interrupted leaves an invalid index.
 */
final class PostgresIndexBuilds implements IndexDialect {
    /** The least maintenance_work_mem for each build, in kB. */
    private static final int SORT_KILOBYTES = 256 * 1024;

    /** A concurrent build waits for every older transaction and blocks no writer meanwhile, so it has no time limit. */
    private static final String TUNE = """
            SELECT current_setting('maintenance_work_mem'), current_setting('lock_timeout'), set_config('lock_timeout', '0', false),
                set_config('maintenance_work_mem', greatest(setting::int, ?)::text, false)
            FROM pg_settings WHERE name = 'maintenance_work_mem'""";

    /**
     * The sessions that block a process. The capture's own are left out: they all hold one shared advisory lock. A session's query is
     * not shown, since it may hold row values. The server hides when another role's transaction began.
     */
    private static final String BLOCKERS = """
            SELECT CASE blocker WHEN 0 THEN 'a prepared transaction (see pg_prepared_xacts)' ELSE format('process %s (%s)', blocker,
                concat_ws(', ', 'user ' || usename, 'application ' || nullif(application_name, ''),
                    'in a transaction since ' || date_trunc('second', xact_start))) END
            FROM unnest(pg_blocking_pids(?)) AS blocker LEFT JOIN pg_stat_activity ON pid = blocker
            WHERE NOT EXISTS (SELECT FROM pg_locks theirs JOIN pg_locks ours USING (locktype, classid, objid, objsubid)
                WHERE locktype = 'advisory' AND theirs.pid = blocker AND ours.pid = pg_backend_pid())""";

    @Override
    public boolean canDefer(TableLayout layout, IndexSpec index) {
        return true;
    }

    @Override
    public boolean blockingIsFaster() {
        return true;
    }

    @Override
    public Set<String> usableIndexes(Connection connection, TableId table, TableLayout layout) throws SQLException {
        List<String> valid = Sql.list(
                connection,
                "SELECT relname FROM pg_index JOIN pg_class c ON c.oid = indexrelid WHERE indrelid = ?::regclass AND indisvalid",
                row -> row.getString(1),
                Quoting.table(table));
        return layout.indexes().stream()
                .map(IndexSpec::name)
                .filter(name -> valid.contains(name) || valid.contains(PostgresNames.spare(name)))
                .collect(Collectors.toSet());
    }

    /** The invalid indexes go first, because dropping one would wait for the builds that run beside it. */
    @Override
    public List<Build> builds(
            TableId table, TableLayout layout, Set<String> present, List<IndexSpec> missing, boolean blocking) {
        List<Build> builds = new ArrayList<>();
        // The widest go first, so that no long build is left to run alone at the end.
        List<IndexSpec> ordered = new ArrayList<>(missing);
        ordered.sort(Comparator.comparingLong(index -> -widthOf(index, layout)));
        for (IndexSpec index : ordered) {
            String create = TableSql.addIndex(table, index, index.name());
            String drop =
                    "DROP INDEX CONCURRENTLY IF EXISTS " + Quoting.table(new TableId(table.database(), index.name()));
            builds.add(0, new Build(List.of(), drop));
            builds.add(new Build(
                    List.of(index.name()), blocking ? create : create.replaceFirst("INDEX", "INDEX CONCURRENTLY")));
        }
        return builds;
    }

    private static long widthOf(IndexSpec index, TableLayout layout) {
        return index.columns().stream()
                .flatMap(name -> Stream.ofNullable(layout.column(name)))
                .mapToLong(column -> column.source().length())
                .sum();
    }

    @Override
    public SqlBuilder tune(Connection connection) throws SQLException {
        return Sql.one(
                connection,
                TUNE,
                row -> SqlBuilder.of(
                        "SELECT set_config('maintenance_work_mem', ?, false), set_config('lock_timeout', ?, false)",
                        row.getString(1),
                        row.getString(2)),
                SORT_KILOBYTES);
    }

    @Override
    public Optional<SqlBuilder> blockersQuery(Connection building) throws SQLException {
        int process = Sql.one(building, "SELECT pg_backend_pid()", row -> row.getInt(1));
        return Optional.of(SqlBuilder.of(BLOCKERS, process));
    }

    @Override
    public String analyze(TableId table) {
        return "ANALYZE " + Quoting.table(table);
    }
}
