package io.github.camelcdc.mysql.internal.sync;

import static java.util.Objects.requireNonNull;

import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.StopSignal;
import io.github.camelcdc.mysql.internal.UnavailableException;
import io.github.camelcdc.mysql.internal.capture.Destination;
import io.github.camelcdc.mysql.internal.capture.delivery.Skips;
import io.github.camelcdc.mysql.internal.capture.ledger.Page;
import io.github.camelcdc.mysql.internal.capture.ledger.TableCopy;
import io.github.camelcdc.mysql.internal.key.Key;
import io.github.camelcdc.mysql.internal.read.RowSpool;
import io.github.camelcdc.mysql.internal.schema.ColumnType;
import io.github.camelcdc.mysql.internal.schema.Index;
import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import io.github.camelcdc.mysql.internal.sync.TargetTransaction.Purpose;
import io.github.camelcdc.mysql.internal.sync.connection.TargetConnection;
import io.github.camelcdc.mysql.internal.sync.connection.TargetDatabase;
import io.github.camelcdc.mysql.internal.sync.product.SqlBuilder;
import io.github.camelcdc.mysql.internal.sync.product.TargetColumn;
import io.github.camelcdc.mysql.internal.sync.product.TargetDialect;
import io.github.camelcdc.mysql.internal.sync.product.TargetTable;
import io.github.camelcdc.mysql.internal.sync.tables.TargetSchema;
import io.github.camelcdc.mysql.internal.sync.write.Digest;
import io.github.camelcdc.mysql.internal.sync.write.Pass;
import io.github.camelcdc.mysql.internal.sync.write.Rebuilds;
import io.github.camelcdc.mysql.internal.sync.write.TargetQueries;
import io.github.camelcdc.mysql.internal.value.RowCodec;
import io.github.camelcdc.mysql.model.ChangeEvent;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The part of a rebuild's passes that does not go through the route: finding and deleting the rows that only the target has.
 * {@link Pass.Method} explains the three ways. The copy's workers call it, so the stream goes on meanwhile. Thread-safe.
 */
final class RebuildPasses {

    private static final String CHANGING_STEP =
            "A step of the route changes its rows, so the rebuild must note their keys";
    private static final int KEYS_AT_ONCE = 4096;
    private static final long SPOOL_MEMORY_BYTES = 1 << 20;

    /** Commits events in a transaction of their own, unless the pass is cancelled. It asks for them once that transaction has begun. */
    interface Writer {
        void write(Purpose purpose, TableCopy pass, Supplier<List<ChangeEvent>> events);
    }

    private final Rebuilds rebuilds;
    private final TargetDatabase database;
    private final Supplier<TargetSchema> schema;
    private final Skips skips;
    private final StopSignal stop;
    private final Writer writer;

    RebuildPasses(
            Rebuilds rebuilds,
            TargetDatabase database,
            Supplier<TargetSchema> schema,
            Destination.Progress session,
            Writer writer) {
        this.rebuilds = rebuilds;
        this.database = database;
        this.schema = schema;
        this.skips = session.skips();
        this.stop = session.signals().session();
        this.writer = writer;
    }

    /** Runs before a page's rows are delivered. Changes to its keys wait meanwhile, so the target's rows are as of the page's position. */
    void beforeRows(Page page) {
        TableCopy copy = page.chunk().copy();
        TargetTable table = requireNonNull(schema.get().tableOf(copy.table()));
        Pass pass = rebuilds.begin(
                copy, table, () -> copy.isScanned() ? Pass.Method.ROWS : methodFor(page.definition(), table));
        if (pass.method() == Pass.Method.ROWS) {
            try (TargetConnection connection = database.connect()) {
                connection.beginReadView();
                connection.list(
                        "read " + table.name(),
                        SqlBuilder.of("SELECT 1 FROM " + database.dialect().quote(table.name()) + " LIMIT 1"),
                        row -> true);
                page.admitChanges();
                readTarget(connection, copy, pass);
            }
        } else if (pass.method() == Pass.Method.RANGES && !rebuilds.stepChangesRows()) {
            deleteOthersInRange(page, table);
        } else if (pass.method() == Pass.Method.RANGES) {
            rebuilds.again(copy.table(), CHANGING_STEP);
        }
    }

    /** Ends a pass whose pages are all delivered. */
    void sweep(TableCopy copy) {
        TargetTable table = schema.get().tableOf(copy.table());
        if (table == null || copy.isCancelled()) {
            return;
        }
        // A pass has had no page if its filter lets no row through.
        try (Pass pass =
                rebuilds.begin(copy, table, () -> table.key().isEmpty() ? Pass.Method.ROWS : Pass.Method.KEYS)) {
            sweep(copy, pass);
        } catch (CaptureException e) {
            if (copy.isCancelled()) {
                // The table has been altered or dropped meanwhile.
                return;
            } else if (copy.wasAltered()) {
                rebuilds.again(
                        copy.table(),
                        "The table was altered while its rebuild was deleting the rows that only the target has");
                return;
            } else if (e instanceof UnavailableException || !skips.noteRebuildRefused(copy.table())) {
                throw e;
            }
            rebuilds.again(
                    copy.table(), "The target has refused a skipped row again, so the rebuild leaves that row out");
        }
    }

    void close() {
        rebuilds.close();
    }

    private void sweep(TableCopy copy, Pass pass) {
        if (pass.method() == Pass.Method.RANGES) {
            if (rebuilds.stepChangesRows()) {
                rebuilds.again(copy.table(), CHANGING_STEP);
            }
            return;
        } else if (pass.method() == Pass.Method.KEYS && copy.isResumed()) {
            rebuilds.again(
                    copy.table(), "Its rebuild was interrupted, and has yet to find the rows that only the target has");
            return;
        }
        if (pass.method() == Pass.Method.KEYS || !copy.isScanned()) {

            try (TargetConnection connection = database.connect()) {
                readTarget(connection, copy, pass);
            }
        }
        pass.writeDifferences(events -> {
            stop.check();
            writer.write(Purpose.DIFFERENCES, copy, events);
        });
    }

    private Pass.Method methodFor(TableDefinition source, TargetTable table) {
        boolean sortsAlike = table.key().stream()
                        .allMatch(column -> EnumSet.range(ColumnType.TINYINT, ColumnType.BIGINT)
                                        .contains(column.source().type())
                                && (column.conversion() == null
                                        || column.conversion().keepsOrder()))
                && requireNonNull(source.key()).parts().stream().noneMatch(Index.Part::descending);
        try (TargetConnection connection = database.connect()) {
            return sortsAlike && !rebuilds.stepChangesRows() && schema.get().holdsPlainCopy(connection, table.source())
                    ? Pass.Method.RANGES
                    : Pass.Method.KEYS;
        }
    }

    private void readTarget(TargetConnection connection, TableCopy copy, Pass pass) {

        schema.get().readOwnRows(connection, copy.table(), pass.columnsToRead(), row -> {
            stop.check();
            pass.addTargetRow(row);
        });
    }

    private void deleteOthersInRange(Page page, TargetTable table) {
        List<TargetColumn> key = table.key();
        int[] slots = page.definition().keyColumns();
        Set<Digest> wanted = new HashSet<>();
        requireNonNull(page.rows())
                .forEach(row -> wanted.add(rebuilds.digestOf(
                        key, IntStream.of(slots).mapToObj(slot -> row[slot]).toArray())));
        TargetDialect dialect = database.dialect();
        SqlBuilder sql = TargetQueries.select(dialect, table, key).append(" WHERE TRUE");
        appendBound(sql, key, ">", page.range().after());
        appendBound(sql, key, "<=", page.end());
        try (RowSpool others = new RowSpool(SPOOL_MEMORY_BYTES)) {
            try (TargetConnection connection = database.connect()) {
                connection.stream("read " + table.name(), sql, KEYS_AT_ONCE, found -> {
                    @Nullable Object[] values = TargetQueries.read(dialect, found, key);
                    if (!wanted.contains(rebuilds.digestOf(key, values))) {
                        others.add(values, RowCodec.sizeOf(values));
                    }
                });
            }
            while (others.hasNext()) {
                stop.check();
                List<ChangeEvent> deletes = others.next(KEYS_AT_ONCE).stream()
                        .map(values -> Rebuilds.change(table.source(), Rebuilds.imageOf(key, values), null))
                        .toList();
                writer.write(Purpose.REFRESHED_ROWS, page.chunk().copy(), () -> deletes);
            }
        }
    }

    private void appendBound(SqlBuilder sql, List<TargetColumn> key, String operator, @Nullable Key bound) {
        if (bound != null) {
            Object[] values = bound.parts().stream()
                    .map(BigInteger::new)
                    .map(number ->
                            number.bitLength() < Long.SIZE ? (Object) number.longValue() : new BigDecimal(number))
                    .toArray();
            database.dialect().appendKeyBound(sql.append(" AND "), key, operator, values);
        }
    }
}
