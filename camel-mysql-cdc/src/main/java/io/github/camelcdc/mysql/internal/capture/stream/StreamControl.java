package io.github.camelcdc.mysql.internal.capture.stream;

import io.github.camelcdc.mysql.internal.Wakeup;
import io.github.camelcdc.mysql.internal.binlog.position.Position;
import io.github.camelcdc.mysql.internal.capture.ledger.Page;
import io.github.camelcdc.mysql.internal.capture.ledger.StreamSide;
import io.github.camelcdc.mysql.internal.capture.ledger.TableAction;
import io.github.camelcdc.mysql.internal.checkpoint.Rebuild;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.Collection;
import java.util.List;

/** The few things that a destination may ask of the stream. Only the stream's thread calls them. */
public final class StreamControl {
    private final StreamSide ledger;
    private final Wakeup pageChanges;
    private final Runnable storeCheckpoint;

    public StreamControl(StreamSide ledger, Wakeup pageChanges, Runnable storeCheckpoint) {
        this.ledger = ledger;
        this.pageChanges = pageChanges;
        this.storeCheckpoint = storeCheckpoint;
    }

    /** Schedules a new copy of each table, from its first row. */
    public void copyAgain(Collection<TableId> tables, Position at) {
        ledger.apply(tables.stream().<TableAction>map(TableAction.Recopy::new).toList(), at);
    }

    /** Runs work between two transactions, and releases no new page to the route meanwhile. */
    public void withPagesHeld(Runnable work) {
        ledger.blockRelease();
        work.run();
        ledger.reach(ledger.position().offset());
    }

    /** Waits until the route has finished the table's released pages. */
    public void awaitPages(TableId table) {
        for (Page page : ledger.releasedPages(table)) {
            page.markUrgent();
            pageChanges.await(() -> ledger.isOver(page));
        }
    }

    /** Waits until a change to any of the table's rows can follow its released pages. */
    void awaitPagesBeforeChange(TableId table) {
        for (Page page : ledger.releasedPages(table)) {
            page.markUrgentUnlessRebuild();
            pageChanges.await(1, () -> page.admitsChanges() || ledger.isOver(page));
        }
    }

    /** Replaces a table's copy, which has not begun, with a pass of a rebuild. */
    public void rebuildInstead(TableId table, Rebuild rebuild) {
        ledger.apply(
                List.of(new TableAction.CancelCopy(table), new TableAction.RebuildInPlace(table, rebuild)),
                ledger.position());
    }

    public void storeCheckpoint() {
        storeCheckpoint.run();
    }
}
