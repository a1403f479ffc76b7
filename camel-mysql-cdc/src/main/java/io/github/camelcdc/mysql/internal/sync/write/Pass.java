package io.github.camelcdc.mysql.internal.sync.write;

import io.github.camelcdc.mysql.internal.capture.ledger.TableCopy;
import io.github.camelcdc.mysql.internal.sync.product.TargetColumn;
import io.github.camelcdc.mysql.internal.sync.product.TargetTable;
import io.github.camelcdc.mysql.model.ChangeEvent;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What one pass of a rebuild remembers, so that it can find the rows that only the target has. Its pages cannot show those rows.
 * Thread-safe.
 */
public final class Pass implements AutoCloseable {

    /** How a pass finds the rows that only the target has. */
    public enum Method {
        /** Each page deletes the other rows in its range. That needs keys which sort alike on both sides, and nothing is remembered. */
        RANGES,
        /** The pass notes the keys of its pages and of the stream's changes. Afterwards it deletes the rows with other keys. */
        KEYS,
        /**
         * For a table that is read as one page. The pass counts the source's rows and the target's, both as of the page's position, and
         * afterwards writes the difference.
         */
        ROWS
    }

    private static final int CHANGED_BITS = 24;
    private static final int DIFFERENCES_AT_ONCE = 5000;
    private static final long BYTES_AT_ONCE = 4 << 20;

    private final TableCopy copy;
    private final TargetTable table;
    private final Method method;
    private final Rebuilds rebuilds;
    private final List<TargetColumn> compared;
    private final RowCounts counts = new RowCounts();

    /**
     * The rows that the stream has changed since the target's rows were read, each as one bit that its digest chooses. Rows may share a bit,
     * which only costs another pass. The multiplier makes other rows share one then.
     */
    private final BitSet changed = new BitSet();

    private final long multiplier = ThreadLocalRandom.current().nextLong() | 1;

    private boolean closed;
    private boolean draining;

    Pass(TableCopy copy, TargetTable table, Method method, Rebuilds rebuilds) {
        this.copy = copy;
        this.table = table;
        this.method = method;
        this.rebuilds = rebuilds;
        this.compared =
                table.columns().stream().filter(column -> !column.generated()).toList();
    }

    public Method method() {
        return method;
    }

    public TargetTable table() {
        return table;
    }

    /** The columns that {@link #addTargetRow} needs. */
    public List<TargetColumn> columnsToRead() {
        return method == Method.ROWS ? table.columns() : table.key();
    }

    public void addTargetRow(@Nullable Object[] values) {
        Map<String, Object> row = Rebuilds.imageOf(columnsToRead(), values);
        add(
                row,
                columns -> columns.stream()
                        .map(column -> row.get(column.source().name()))
                        .toArray(),
                -1);
    }

    /** Passes on the differences in batches. The writer gets each batch's events once it has locked the stream out. */
    public void writeDifferences(Consumer<Supplier<List<ChangeEvent>>> writer) {
        synchronized (this) {
            if (closed) {
                return;
            }
            draining = true;
        }
        try (counts) {
            drain(writer);
        }
    }

    private void drain(Consumer<Supplier<List<ChangeEvent>>> writer) {
        List<RowCounts.Count> batch = new ArrayList<>();
        Runnable flush = () -> {
            if (!batch.isEmpty()) {
                writer.accept(() -> eventsOf(batch));
                batch.clear();
            }
        };
        counts.drain(some -> {
            some.stream()
                    .filter(count -> method == Method.ROWS || count.sum() < 0)
                    .forEach(batch::add);
            if (batch.size() >= DIFFERENCES_AT_ONCE
                    || batch.stream().mapToLong(RowCounts.Count::bytes).sum() >= BYTES_AT_ONCE) {
                flush.run();
            }
        });
        flush.run();
    }

    /** Ends the pass. It writes nothing from then on. */
    @Override
    public synchronized void close() {
        closed = true;
        if (!draining) {
            counts.close();
        }
    }

    TableCopy copy() {
        return copy;
    }

    /**
     * Notes a key that belongs to the source, as the target spells it. Keys are counted for as long as the target's are read, so that a
     * row which is inserted meanwhile does not look like a difference.
     */
    synchronized void noteKey(@Nullable Object[] key) {
        Digest digest = rebuilds.digestOf(table.key(), key);
        if (draining) {
            changed.set(bitOf(digest.high()));
        } else if (!closed) {
            counts.add(digest.high(), digest, 1, null);
        }
    }

    void addSourceRow(Map<String, Object> image, RowShaper shaper) {
        add(new HashMap<>(image), columns -> shaper.toFind(columns, image), 1);
    }

    /** Notes a row that the stream has changed, for {@link Method#ROWS}. */
    synchronized void noteChange(Map<String, Object> image, RowShaper shaper) {
        List<TargetColumn> identity = table.key().isEmpty() ? compared : table.key();
        changed.set(bitOf(
                rebuilds.digestOf(identity, shaper.toFind(identity, image)).high()));
    }

    private synchronized void add(
            Map<String, Object> row, Function<List<TargetColumn>, @Nullable Object[]> valuesOf, int number) {
        List<TargetColumn> columns = method == Method.ROWS ? compared : table.key();
        Digest digest = rebuilds.digestOf(columns, valuesOf.apply(columns));
        // The two versions of a row with a key must be written together.
        boolean byKey = method == Method.ROWS && !table.key().isEmpty();
        if (!closed) {
            counts.add(
                    (byKey ? rebuilds.digestOf(table.key(), valuesOf.apply(table.key())) : digest).high(),
                    digest,
                    number,
                    row);
        }
    }

    /** The deletes, and then the inserts. Where the stream may have made a difference obsolete, another pass is asked for. */
    private synchronized List<ChangeEvent> eventsOf(List<RowCounts.Count> differences) {
        boolean keyed = !table.key().isEmpty();
        if (closed || (method == Method.KEYS && copy.keysMoved())) {
            return List.of();
        }
        List<ChangeEvent> deletes = new ArrayList<>();
        List<ChangeEvent> inserts = new ArrayList<>();
        boolean overtaken = method == Method.ROWS && copy.metCascade();
        for (RowCounts.Count count : differences) {
            boolean changedSince = changed.get(bitOf(count.group()));
            overtaken |= changedSince;
            // A change to a row with a key has written all of that row. Copies of a row without one add up in any
            // order.
            if (!(changedSince && keyed)) {
                boolean surplus = count.sum() < 0;
                ChangeEvent event =
                        Rebuilds.change(table.source(), surplus ? count.row() : null, surplus ? null : count.row());
                (surplus ? deletes : inserts)
                        .addAll(Collections.nCopies(Math.toIntExact(Math.abs(count.sum())), event));
            }
        }
        if (overtaken) {
            rebuilds.again(table.source(), "Rows changed while the rebuild was correcting them");
        } else if (method == Method.ROWS && Rebuilds.hasTextKey(table) && !deletes.isEmpty()) {
            // The target may take a deleted key for a wanted one that is spelled differently.
            rebuilds.check(table.source());
        }
        deletes.addAll(inserts);
        return deletes;
    }

    private int bitOf(long hash) {
        return (int) ((hash * multiplier) >>> (Long.SIZE - CHANGED_BITS));
    }
}
