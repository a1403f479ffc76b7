package io.github.camelcdc.mysql.internal.verify;

import io.github.camelcdc.mysql.internal.Batches;
import io.github.camelcdc.mysql.internal.filter.RowFilter;
import io.github.camelcdc.mysql.internal.key.Fragment;
import io.github.camelcdc.mysql.internal.key.KeyCodec;
import io.github.camelcdc.mysql.internal.key.KeyRange;
import io.github.camelcdc.mysql.internal.protocol.RawRows;
import io.github.camelcdc.mysql.internal.read.MemoryBudget;
import io.github.camelcdc.mysql.internal.read.Throttle;
import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import io.github.camelcdc.mysql.internal.snapshot.Cursor;
import io.github.camelcdc.mysql.internal.snapshot.Rows;
import io.github.camelcdc.mysql.internal.snapshot.WholeTables;
import io.github.camelcdc.mysql.internal.source.DriverRows;
import io.github.camelcdc.mysql.internal.source.Source;
import io.github.camelcdc.mysql.internal.source.Sql;
import io.github.camelcdc.mysql.internal.table.TableId;
import io.github.camelcdc.mysql.internal.value.Charsets;
import io.github.camelcdc.mysql.internal.value.RowCodec;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One worker's reads of the source. Each is short, takes no lock, and obeys the copy's throttles. One thread uses it. */
final class SourceRows implements AutoCloseable {
    private static final int KEYS_PER_QUERY = 256;
    private static final int ROWS_PER_CHARGE = 256;

    private final Source source;
    private final Charsets charsets;
    private final Throttle throttle;
    private final MemoryBudget memory;
    private @Nullable Connection connection;
    private long reserved;

    SourceRows(Source source, Charsets charsets, Throttle throttle, MemoryBudget memory) {
        this.source = source;
        this.charsets = charsets;
        this.throttle = throttle;
        this.memory = memory;
    }

    /** How much heap the rows that a worker keeps may take. */
    long budget() {
        return memory.pageBytes();
    }

    /** Waits until the throttles allow another read. Call it while holding nothing on the target. */
    void awaitTurn() {
        releaseMemory();
        throttle.await();
    }

    Rows page(TablePair pair, KeyRange range, int maxRows) {
        Rows page = run(jdbc -> pair.reader().page(jdbc, range, maxRows, budget(), false, bytes -> {
            releaseMemory();
            memory.reserve(bytes);
            reserved = bytes;
        }));
        throttle.charge(page.rows().size());
        return page;
    }

    /** As {@link WholeTables#read}. */
    Map<TableId, List<@Nullable Object[]>> wholeTables(WholeTables group, List<TablePair> tables) {
        Map<TableId, List<@Nullable Object[]>> read = run(jdbc ->
                group.read(source, jdbc, tables.stream().map(TablePair::reader).toList()));
        throttle.charge(read.values().stream().mapToInt(List::size).sum());
        return read;
    }

    /** Passes on the source rows with these keys, and perhaps some whose keys are only similar. */
    void withKeys(TablePair pair, List<RowKey> keys, Consumer<@Nullable Object[]> each) {
        lookUp(pair, pair.form().definition(), keys, key -> matching(pair, key), each);
    }

    /** Passes on the source rows that have one of these values in one column of their key. */
    void withKeyPart(TablePair pair, int keyPart, List<Object> values, Consumer<@Nullable Object[]> each) {
        KeyCodec keys = pair.form().access().keys();
        lookUp(pair, pair.form().definition(), values, value -> keys.matchingValue(keyPart, value), row -> {
            throttle.charge(1);
            each.accept(row);
        });
    }

    /**
     * Removes from a set the keys whose rows exist on the source and pass the row filter. It reads only the key's and
     * the filter's columns.
     */
    void removeExisting(TablePair pair, Set<RowKey> keys) {
        TableDefinition table = pair.form().definition();
        RowFilter filter = pair.form().access().filter();
        int[] slots = IntStream.concat(
                        IntStream.of(table.keyColumns()),
                        (filter == null ? List.<String>of() : filter.condition().columns())
                                .stream().mapToInt(table::indexOf))
                .distinct()
                .toArray();
        TableDefinition narrow = new TableDefinition(
                table.id(),
                IntStream.of(slots).mapToObj(table.columns()::get).toList(),
                List.of(),
                table.collation(),
                table.engine());
        throttle.charge(keys.size());
        lookUp(pair, narrow, List.copyOf(keys), key -> matching(pair, key), values -> {
            @Nullable Object[] row = new Object[table.columns().size()];
            for (int i = 0; i < slots.length; i++) {
                row[slots[i]] = values[i];
            }
            if (pair.form().access().passesFilter(row)) {
                keys.remove(pair.form().keyOfSourceRow(row));
            }
        });
    }

    /**
     * Reads a whole table.
     *
     * @param opened runs as soon as the server has fixed what the read sees
     */
    void scan(TablePair pair, boolean throttled, Runnable opened, Consumer<@Nullable Object[]> each) {
        run(jdbc -> {
            // No try-with-resources: closing the cursor would read all remaining rows, so a failure aborts the
            // connection instead.
            Cursor cursor = pair.reader().scan(jdbc);
            opened.run();
            long count = 0;
            for (@Nullable Object[] row = cursor.next(); row != null; row = cursor.next()) {
                each.accept(row);
                if (throttled && ++count % ROWS_PER_CHARGE == 0) {
                    throttle.charge(ROWS_PER_CHARGE);
                    throttle.awaitRate(() -> false);
                }
            }
            cursor.close();
            return true;
        });
    }

    /** Runs a few reads in one read view. */
    void inReadView(Runnable reads) {
        run(jdbc -> {
            Sql.execute(jdbc, "START TRANSACTION WITH CONSISTENT SNAPSHOT, READ ONLY");
            reads.run();
            Sql.execute(jdbc, "COMMIT");
            return true;
        });
    }

    /** Runs work on the worker's connection. After a failure, the next call opens a new connection. */
    <T> T run(Source.Query<T> query) {
        try {
            if (connection == null) {
                connection = source.connect();
            }
            return query.run(connection);
        } catch (SQLException e) {
            close();
            throw source.explain(e);
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    void releaseMemory() {
        if (reserved > 0) {
            memory.release(reserved);
            reserved = 0;
        }
    }

    @Override
    public void close() {
        releaseMemory();
        if (connection != null) {
            source.abort(connection);
            connection = null;
        }
    }

    private static Fragment matching(TablePair pair, RowKey key) {
        return pair.form().access().keys().matchingValues(key.parts());
    }

    private <T> void lookUp(
            TablePair pair,
            TableDefinition columns,
            List<T> keys,
            Function<T, Fragment> matching,
            Consumer<@Nullable Object[]> each) {
        RowCodec codec = new RowCodec(columns, source.server().dialect(), charsets);
        for (List<T> batch : Batches.of(keys, KEYS_PER_QUERY)) {
            List<Fragment> conditions = batch.stream().map(matching).toList();
            Fragment query = Fragment.join(" OR ", conditions)
                    .between(
                            "SELECT " + codec.selectList() + " FROM "
                                    + pair.id().quoted() + " WHERE ",
                            "");
            run(jdbc -> {
                try (RawRows rows = new DriverRows(query.stream(jdbc))) {
                    while (rows.next()) {
                        each.accept(codec.read(rows));
                    }
                }
                return true;
            });
        }
    }
}
