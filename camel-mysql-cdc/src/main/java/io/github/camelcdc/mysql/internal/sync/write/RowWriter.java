package io.github.camelcdc.mysql.internal.sync.write;

import static java.util.Objects.requireNonNull;

import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.event.Event;
import io.github.camelcdc.mysql.internal.event.Origin;
import io.github.camelcdc.mysql.internal.sync.connection.TargetConnection;
import io.github.camelcdc.mysql.internal.sync.product.TargetTable;
import io.github.camelcdc.mysql.internal.table.TableId;
import io.github.camelcdc.mysql.model.ChangeEvent;
import io.github.camelcdc.mysql.model.OnUnfitValue;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Writes events in one transaction of a target. Many changes to a row become one write. The target has no foreign keys, so
 * the tables are written one after another, whatever the order of their changes was. Not thread-safe.
 */
public final class RowWriter {
    private final TargetConnection connection;
    private final TargetTables tables;
    private final UnfitValues unfit;
    private final CascadeQueue cascades;
    private final Map<TableId, Fold> folds = new LinkedHashMap<>();
    private String lastPosition = "";
    private Predicate<TableId> holdsRowsBefore = table -> false;

    public RowWriter(TargetConnection connection, TargetTables tables, OnUnfitValue onUnfitValue) {
        this.connection = connection;
        this.tables = tables;
        this.unfit = new UnfitValues(connection, tables, onUnfitValue);
        this.cascades = new CascadeQueue(connection, tables, unfit, this::flush);
    }

    /**
     * Writes events, which must take the target from one state of the source to another.
     *
     * @param readsAreNew whether the target has none of the rows of the READs, which can then be loaded in bulk
     * @param holdsRowsBefore whether a table's rows equal the events' before images, so that only the changed columns
     *     need be written
     */
    public void write(
            List<ChangeEvent> events,
            boolean readsAreNew,
            Predicate<TableId> holdsRowsBefore,
            Corrections corrections) {
        unfit.expect(corrections, !events.isEmpty() && events.get(0).operation().equals("READ"));
        this.holdsRowsBefore = holdsRowsBefore;
        lastPosition = events.isEmpty() ? "" : events.get(events.size() - 1).position();
        for (ChangeEvent event : events) {
            switch (event.operation()) {
                case "READ" -> {
                    cascades.drain();
                    if (readsAreNew) {
                        foldOf(event).load(image(event, event.after()));
                    } else {
                        foldOf(event).change(null, image(event, event.after()));
                    }
                }
                case "INSERT" -> change(event, null, image(event, event.after()));
                case "UPDATE" -> change(event, image(event, event.before()), image(event, event.after()));
                case "DELETE" ->
                    change(event, image(event, event.before() != null ? event.before() : event.key()), null);
                case "CASCADE" -> cascade(event);
                case "TRUNCATE" -> truncate(event);
                case "DDL", "TABLE_COPIED", "SNAPSHOT_COMPLETED" -> {}
                default ->
                    throw new CaptureException("action=apply got an event with the operation '" + event.operation()
                            + "', which is none of those in docs/formats.md");
            }
        }
        cascades.drain();
        flushAll();
    }

    /** Writes copied rows that the target does not have, straight from the pages' arrays. */
    @SuppressWarnings("ReferenceEquality") // The rows of a page share one origin.
    void load(List<Event> reads, Corrections corrections) {
        unfit.expect(corrections, true);
        Origin page = null;
        Fold fold = null;
        for (Event read : reads) {
            if (fold == null || read.origin() != page) {
                page = read.origin();
                lastPosition = page.position();
                fold = folds.computeIfAbsent(requireNonNull(page.table()), this::newFold);
            }
            fold.load(requireNonNull(read.after()));
        }
        flushAll();
    }

    /** How many values {@code onUnfitValue=adjust} has changed so far, by the source's name for their column. */
    public Map<String, Long> adjustedValues() {
        return unfit.adjusted();
    }

    private void change(ChangeEvent event, @Nullable Map<String, Object> before, @Nullable Map<String, Object> after) {
        TableId table = idOf(event);
        if (cascades.holdsUp(table, before, after)) {
            cascades.holdUp(table, before, after, () -> foldOf(event).change(before, after));
        } else {
            foldOf(event).change(before, after);
        }
    }

    /** Applies a CASCADE event, unless its table is waiting for a copy. */
    private void cascade(ChangeEvent event) {
        TargetTable table = tables.tableOf(idOf(event));
        if (table != null) {
            cascades.add(table, image(event, event.before()), event.after());
        }
    }

    private void truncate(ChangeEvent event) {
        cascades.drain();
        folds.remove(idOf(event));
        tables.truncate(connection, idOf(event));
    }

    private void flushAll() {
        connection.prepareWrites(
                folds.values().stream().map(fold -> fold.table.name()).toList());
        SmallLoads.write(connection, folds.values());
        List.copyOf(folds.keySet()).forEach(this::flush);
    }

    private void flush(TableId table) {
        Fold fold = folds.remove(table);
        if (fold != null) {
            fold.flush(new RowStatements(connection, fold.table));
        }
    }

    private Fold foldOf(ChangeEvent event) {
        return folds.computeIfAbsent(idOf(event), this::newFold);
    }

    private Fold newFold(TableId id) {
        TargetTable table = tableOf(id);
        Sharing sharing = tables.sharingOf(id);
        SharedRows shared = sharing == null ? null : new SharedRows(connection, table, sharing, lastPosition);
        RowShaper shaper = new RowShaper(table, unfit);
        return table.key().isEmpty()
                ? new KeylessFold(table, shaper, shared, tables.isOutOfDate(id))
                : new KeyedFold(
                        table,
                        shaper,
                        shared,
                        holdsRowsBefore.test(id)
                                && !tables.isOutOfDate(id)
                                && ColumnUpdates.suit(connection.dialect(), table));
    }

    private TargetTable tableOf(TableId id) {
        TargetTable table = tables.tableOf(id);
        if (table == null) {
            throw new CaptureException(
                    "action=apply got an event of " + id
                            + ", which is not captured. Leave an event's table as it is, and set targetNames to write it elsewhere");
        }
        return table;
    }

    static TableId idOf(ChangeEvent event) {
        return new TableId(String.valueOf(event.database()), String.valueOf(event.table()));
    }

    private static Map<String, Object> image(ChangeEvent event, @Nullable Map<String, Object> image) {
        if (image == null) {
            throw new CaptureException("action=apply got an event " + event.operation() + " of " + idOf(event)
                    + " that lacks a row. A step that replaces an event must keep its before and after");
        }
        return image;
    }
}
