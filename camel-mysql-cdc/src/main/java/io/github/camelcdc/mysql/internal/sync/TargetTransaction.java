package io.github.camelcdc.mysql.internal.sync;

import io.github.camelcdc.mysql.internal.event.Event;
import io.github.camelcdc.mysql.internal.event.WatchedEvents;
import io.github.camelcdc.mysql.internal.sync.connection.TargetConnection;
import io.github.camelcdc.mysql.internal.sync.records.CaptureNotes;
import io.github.camelcdc.mysql.internal.sync.records.TargetStore;
import io.github.camelcdc.mysql.internal.sync.tables.TargetSchema;
import io.github.camelcdc.mysql.internal.sync.write.Corrections;
import io.github.camelcdc.mysql.internal.sync.write.RebuildWriter;
import io.github.camelcdc.mysql.internal.table.TableId;
import io.github.camelcdc.mysql.model.ChangeEvent;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;

/** One transaction on the target: rows, and then the checkpoint. One thread at a time uses it. Closing it rolls back what has not been committed. */
final class TargetTransaction implements AutoCloseable {
    /** What a transaction is for. */
    enum Purpose {
        /**
         * The stream's changes. Only one such transaction is open at a time, and never at the same time as a repair's.
         */
        CHANGES,
        /** Copied rows of key ranges in which the target has no rows yet. */
        NEW_ROWS,
        /** Refreshed rows, which overwrite any rows that the target has under their keys. */
        REFRESHED_ROWS,
        /** Differences that a rebuild has found, and that the stream's changes must not overtake. */
        DIFFERENCES,
        /** The checkpoint alone. */
        CHECKPOINT
    }

    private final TargetConnection connection;
    private final TargetSchema schema;
    private final TargetStore store;
    private final AcceptedCopies accepted;
    private final CaptureNotes notes;
    private final RebuildWriter rows;
    private final Purpose purpose;
    private final AtomicBoolean routeHasSteps;
    private boolean changedByStep;
    private Map<String, Long> adjustedTotals = Map.of();

    /**
     * Takes over a connection.
     *
     * @param routeHasSteps set once a step of the route has read the events, and so may have changed what was written
     */
    TargetTransaction(
            TargetConnection connection,
            Purpose purpose,
            TargetSchema schema,
            TargetStore store,
            AcceptedCopies accepted,
            CaptureNotes notes,
            RebuildWriter rows,
            AtomicBoolean routeHasSteps) {
        this.connection = connection;
        this.purpose = purpose;
        this.schema = schema;
        this.store = store;
        this.accepted = accepted;
        this.notes = notes;
        this.rows = rows;
        this.routeHasSteps = routeHasSteps;
    }

    /**
     * Writes events. {@code withSkippedRows} names the tables in which the target lacks a skipped event, and may
     * therefore hold outdated rows.
     */
    void write(List<ChangeEvent> events, Set<TableId> withSkippedRows) {
        if (events instanceof WatchedEvents watched && watched.wereSeen()) {
            routeHasSteps.set(true);
            boolean changed = watched.wereChanged();
            changedByStep |= changed || schema.hasRowsOfUnknownRoute();
            if (changed) {
                rows.noteChangingStep();
            }
        }
        Corrections corrections = changedByStep
                ? Corrections.UNKNOWN
                : (table, column, row) -> schema.corrections().isCorrected(table, column, row);
        List<Event> reads =
                purpose == Purpose.NEW_ROWS && events instanceof WatchedEvents watched ? watched.unseenReads() : null;
        if (reads == null || !rows.tryLoad(reads, corrections)) {
            rows.write(
                    events instanceof WatchedEvents watched ? watched.unwatched() : events,
                    purpose == Purpose.NEW_ROWS,
                    table -> !routeHasSteps.get() && !withSkippedRows.contains(table),
                    corrections);
        }
    }

    /** Notes that the last write was no dry run. */
    void keep() {
        rows.keep();
    }

    /** Whether a rebuild has found nothing to write so far, so that there is nothing to commit. */
    boolean isUnchanged() {
        return rows.isUnchanged();
    }

    /** Runs a save of the checkpoint as the last part of this transaction, and commits. */
    void commitWith(Runnable save) {
        if (changedByStep) {
            notes.noteChangingStep(connection);
        }
        adjustedTotals = notes.addAdjusted(connection, rows.adjustedValues());
        accepted.deleteStored(connection);
        store.join(connection, save);
    }

    /** How many values {@code onUnfitValue=adjust} has changed in this transaction. */
    long adjustedValues() {
        return rows.adjustedValues().values().stream()
                .mapToLong(Long::longValue)
                .sum();
    }

    /** After the commit, the totals since the capture's first start of the columns in which this transaction has changed values. */
    Map<String, Long> adjustedTotals() {
        return adjustedTotals;
    }

    @Override
    public void close() {
        connection.close();
    }
}
