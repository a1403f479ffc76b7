package io.github.camelcdc.mysql.internal.snapshot;

import com.mysql.cj.exceptions.MysqlErrorNumbers;
import io.github.camelcdc.mysql.internal.key.Fragment;
import io.github.camelcdc.mysql.internal.key.Key;
import io.github.camelcdc.mysql.internal.key.KeyCodec;
import io.github.camelcdc.mysql.internal.key.KeyRange;
import io.github.camelcdc.mysql.internal.schema.Index;
import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import io.github.camelcdc.mysql.internal.source.Dialect;
import io.github.camelcdc.mysql.internal.source.Sql;
import io.github.camelcdc.mysql.internal.table.Names;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Builds and runs the queries that read a range of one table in key order. Thread-safe.
 *
 * <p>A prefix index, which holds only the start of a column, needs special care. The server will not use it for ORDER
 * BY, and sorting the rest of the table for each page would make the copy take quadratic time. Nor can the query have
 * an upper bound, since a value may sort far beyond its prefix. So such an index is <i>walked</i>: the query seeks to
 * the lower bound and takes rows in whatever order the index yields them. The caller checks that order, and drops the
 * rows beyond the upper bound.
 */
final class KeyQueries {
    static final String LOCKING = " LOCK IN SHARE MODE";

    private static final Set<String> ORDERED_ENGINES = Set.of("innodb", "myisam", "aria");

    private final TableDefinition table;
    private final KeyCodec keys;
    private final Dialect dialect;

    /** The only rows that a range includes, or null for all. */
    private final @Nullable Fragment only;

    /** How many of the key's leading columns are indexed in full. */
    private final int wholeParts;

    private volatile boolean indexUsable = true;
    private volatile boolean walkable;
    private volatile @Nullable Boolean partitioned;

    /** Work that builds its queries each time it runs, so that a retry picks up a changed index hint. */
    interface Attempt<T> {
        T run() throws SQLException;
    }

    KeyQueries(TableDefinition table, KeyCodec keys, Dialect dialect, @Nullable Fragment only) {
        this.only = only;
        this.dialect = dialect;
        this.table = table;
        this.keys = keys;
        List<Index.Part> parts = keys.index().parts();
        this.wholeParts =
                (int) parts.stream().takeWhile(part -> part.prefix() == 0).count();
        this.walkable = wholeParts < parts.size()
                && !parts.get(wholeParts).descending()
                && ORDERED_ENGINES.contains(table.engine());
    }

    /**
     * Runs the work, and retries if the server reports that the key's index does not exist. The index may have been
     * made invisible, so the first retry lets this connection use invisible indexes from then on. If that does not
     * help, the index has been renamed, and our queries stop naming it.
     */
    <T> T run(Connection connection, Attempt<T> work) throws SQLException {
        Attempt<T> withoutIndexName = () -> {
            stopWalking();
            indexUsable = false;
            return work.run();
        };
        Attempt<T> withInvisibleIndexes = () -> {
            Sql.execute(connection, "SET SESSION optimizer_switch = 'use_invisible_indexes=on'");
            return unlessIndexUnknown(work, withoutIndexName);
        };
        return unlessIndexUnknown(work, dialect.hasInvisibleIndexes() ? withInvisibleIndexes : withoutIndexName);
    }

    private static <T> T unlessIndexUnknown(Attempt<T> work, Attempt<T> otherwise) throws SQLException {
        try {
            return work.run();
        } catch (SQLException e) {
            if (e.getErrorCode() != MysqlErrorNumbers.ER_KEY_DOES_NOT_EXITS) {
                throw e;
            }
            return otherwise.run();
        }
    }

    boolean hasPrefix() {
        return wholeParts < keys.index().parts().size();
    }

    /**
     * Whether to walk the index, as the class comment explains. A partitioned table is walked only one partition at a
     * time, because a walk of the whole table would return its partitions one after the other.
     */
    boolean walks(Connection connection, @Nullable String partition) throws SQLException {
        if (!walkable || partition != null) {
            return walkable;
        }
        Boolean known = partitioned;
        if (known == null) {
            known = Partition.isPartitioned(connection, table.id());
            partitioned = known;
        }
        return !known;
    }

    void stopWalking() {
        walkable = false;
    }

    /**
     * Builds the query, without its LIMIT, for the rows of a range that come after the given key. A walk ignores the
     * range's upper bound.
     */
    Fragment range(Fragment columns, KeyRange range, @Nullable List<String> after, boolean walk) {
        Fragment condition = after != null ? keys.after(after) : walk ? everyRow() : Fragment.TRUE;
        Key upTo = range.upTo();
        if (upTo != null && !walk) {
            condition = condition.and(keys.upTo(upTo.parts()));
        }
        return where(columns, range.partition(), only == null ? condition : condition.and(only))
                .between(
                        "",
                        keys.orderBy(walk ? wholeParts : keys.index().parts().size()));
    }

    Fragment where(Fragment columns, @Nullable String partition, Fragment condition) {
        // Turn off multi-range read, which would return the rows in table order and not in index order.
        String hint = hasPrefix() && !table.id().table().contains("*/")
                ? "/*+ NO_MRR(" + Names.quote(table.id().table()) + ") */ "
                : "";
        String index = indexUsable ? " FORCE INDEX (" + Names.quote(keys.index().name()) + ')' : "";
        Fragment select = columns.between("SELECT " + hint, " FROM " + from(table.id(), partition) + index);
        return Fragment.join(" WHERE ", List.of(select, condition));
    }

    /**
     * Returns the parts of the key that lies {@code rows} rows after the given key, or null if the range ends before
     * that.
     */
    @Nullable
    List<String> skip(Connection connection, KeyRange range, @Nullable List<String> after, long rows)
            throws SQLException {
        List<List<String>> found = run(connection, () -> {
            Fragment query = range(Fragment.of(keys.select()), range, after, walks(connection, range.partition()));
            return Fragment.join(" ", List.of(query, Fragment.of("LIMIT ?, 1", rows - 1)))
                    .list(connection, keys::selected);
        });
        if (found.isEmpty() || (hasPrefix() && range.upTo() != null && !range.contains(keys.parseOne(found.get(0))))) {
            return null;
        }
        return found.get(0);
    }

    /** The parts of the first or the last key that meets the condition, or null if none does. */
    @Nullable
    List<String> outermost(Connection connection, @Nullable String partition, Fragment condition, boolean last)
            throws SQLException {
        String order = last
                ? keys.orderByReversed()
                : keys.orderBy(keys.index().parts().size());
        List<List<String>> found = run(
                connection,
                () -> where(Fragment.of(keys.select()), partition, condition)
                        .between("", order + " LIMIT 1")
                        .list(connection, keys::selected));
        return found.isEmpty() ? null : found.get(0);
    }

    /** Returns the optimizer's estimate of the rows in a range, which it makes by probing the index at both bounds. */
    long estimateRows(Connection connection, KeyRange range) throws SQLException {
        Fragment condition = keys.within(range);
        return run(connection, () -> {
            // Not FORCE INDEX: with that, MySQL 8 has no plan to choose and so does not probe the index.
            String index =
                    indexUsable ? " USE INDEX (" + Names.quote(keys.index().name()) + ')' : "";
            String select = "EXPLAIN FORMAT=TRADITIONAL SELECT 1 FROM " + from(table.id(), range.partition()) + index;
            return condition
                    .between(select + " WHERE ", "")
                    .list(connection, row -> row.getLong("rows"))
                    .get(0);
        });
    }

    /**
     * Returns the table for a FROM clause. It has no alias, because a connection that has locked a table cannot read it
     * under another name.
     */
    static String from(TableId table, @Nullable String partition) {
        return table.quoted() + (partition == null ? "" : " PARTITION (" + Names.quote(partition) + ')');
    }

    /**
     * Returns the condition for a walk from the start of the index. Without any condition, the server might scan the
     * table instead of the index.
     */
    private Fragment everyRow() {
        if (wholeParts > 0 || (table.transactional() && keys.index().name().equals(Index.PRIMARY))) {
            return Fragment.TRUE;
        }
        return keys.fromStart();
    }
}
