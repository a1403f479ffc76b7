package io.github.camelcdc.mysql.internal.sync.mysql.ddl;

import io.github.camelcdc.mysql.internal.source.Dialect;
import io.github.camelcdc.mysql.internal.source.Sql;
import io.github.camelcdc.mysql.internal.sync.layout.IndexSpec;
import io.github.camelcdc.mysql.internal.sync.layout.TableLayout;
import io.github.camelcdc.mysql.internal.sync.product.IndexDialect;
import io.github.camelcdc.mysql.internal.sync.product.SqlBuilder;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeSet;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Builds indexes on MySQL and MariaDB. One ALTER makes all ordinary indexes from a single scan of the table. A
 * FULLTEXT, SPATIAL or VECTOR index takes an ALTER of its own, which blocks the table's writes.
 */
record MySqlIndexBuilds(Dialect server) implements IndexDialect {
    private static final Logger LOG = LoggerFactory.getLogger(MySqlIndexBuilds.class);

    /** The least innodb_ddl_buffer_size, which one ALTER shares out among its threads for sorting. */
    private static final long SORT_BYTES = 64L << 20;

    /** The least innodb_ddl_threads. */
    private static final int DDL_THREADS = 4;

    /**
     * How long an ALTER waits for its metadata lock. The table's writers queue behind it meanwhile, so it must give up
     * before they do.
     */
    private static final int LOCK_WAIT_SECONDS = 10;

    /** The first MySQL that has the settings for sorting in each session. */
    private static final int PARALLEL_DDL = 80027;

    /** An AUTO_INCREMENT column needs an index, and without a primary key InnoDB may store the rows in a unique one. */
    @Override
    public boolean canDefer(TableLayout layout, IndexSpec index) {
        boolean servesCounter = index.columns().stream()
                .limit(1)
                .map(layout::column)
                .anyMatch(column -> column != null
                        && column.autoIncrement()
                        && layout.indexes().stream()
                                .noneMatch(key -> key.key()
                                        && key.columns()
                                                .get(0)
                                                .equals(column.source().name())));
        return !servesCounter && (!index.unique() || layout.indexes().stream().anyMatch(IndexSpec::key));
    }

    @Override
    public boolean blockingIsFaster() {
        return false;
    }

    @Override
    public Set<String> usableIndexes(Connection connection, TableId table, TableLayout layout) throws SQLException {
        Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        names.addAll(Sql.list(connection, "SHOW INDEX FROM " + table.quoted(), row -> row.getString("Key_name")));
        return names;
    }

    @Override
    public List<Build> builds(
            TableId table, TableLayout layout, Set<String> present, List<IndexSpec> missing, boolean blocking) {
        List<List<IndexSpec>> groups = new ArrayList<>();
        groups.add(missing.stream().filter(index -> index.method().isEmpty()).toList());
        missing.stream()
                .filter(index -> blocking && !index.method().isEmpty())
                .forEach(index -> groups.add(List.of(index)));
        groups.removeIf(List::isEmpty);
        List<IndexSpec> existing = new ArrayList<>(layout.indexes());
        existing.removeIf(index -> !present.contains(index.name()));
        List<Build> builds = new ArrayList<>();
        for (List<IndexSpec> group : groups) {
            String lock = !blocking ? ", LOCK=NONE" : group.stream().anyMatch(IndexSpec::unique) ? ", LOCK=SHARED" : "";
            builds.add(new Build(
                    group.stream().map(IndexSpec::name).toList(),
                    "ALTER TABLE " + table.quoted() + ' ' + clauses(layout, group, existing) + lock));
            existing.addAll(group);
        }
        return builds;
    }

    /**
     * Adds indexes in the source's order. The existing indexes that follow them are dropped and added in the same
     * statement, which moves their definitions and leaves their entries alone.
     */
    private String clauses(TableLayout layout, List<IndexSpec> added, List<IndexSpec> existing) {
        StringJoiner clauses = new StringJoiner(", ");
        for (IndexSpec index : layout.indexes()) {
            boolean moves = clauses.length() > 0 && existing.contains(index) && isMovable(index);
            if (moves) {
                clauses.add(TableSql.drop(index.name(), false));
            }
            if (moves || added.contains(index)) {
                clauses.add("ADD " + new TableSql(server).definitionOf(index, layout.options()));
            }
        }
        return clauses.toString();
    }

    private static boolean isMovable(IndexSpec index) {
        return !index.key()
                && index.method().isEmpty()
                && index.parts().stream().noneMatch(part -> part.startsWith("("));
    }

    @Override
    public SqlBuilder tune(Connection connection) throws SQLException {
        StringJoiner restore = new StringJoiner(", ", "SET ", "");
        restore.add(set(connection, "lock_wait_timeout", String.valueOf(LOCK_WAIT_SECONDS)));
        if (!server.mariaDb() && server.version() >= PARALLEL_DDL) {
            try {
                restore.add(raise(connection, "innodb_ddl_buffer_size", SORT_BYTES));
                restore.add(raise(connection, "innodb_ddl_threads", DDL_THREADS));
            } catch (SQLException e) {
                // A managed service may hide or restrict them. A broken connection fails the next statement.
                LOG.debug("The target builds indexes with its own settings", e);
            }
        }
        return SqlBuilder.of(restore.toString());
    }

    private static String raise(Connection connection, String name, long least) throws SQLException {
        return set(connection, name, "CAST(GREATEST(@@session." + name + ", " + least + ") AS UNSIGNED)");
    }

    /** Sets a session's variable, and returns the assignment that restores it. */
    private static String set(Connection connection, String name, String value) throws SQLException {
        Sql.execute(connection, "SET @mysql_cdc_build_" + name + " = @@session." + name + ", " + name + " = " + value);
        return name + " = @mysql_cdc_build_" + name;
    }

    @Override
    public String analyze(TableId table) {
        return "ANALYZE TABLE " + table.quoted();
    }
}
