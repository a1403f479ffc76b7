package io.github.camelcdc.mysql.internal.cutover;

import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.StopSignal;
import io.github.camelcdc.mysql.internal.UnavailableException;
import io.github.camelcdc.mysql.internal.binlog.BinlogStream;
import io.github.camelcdc.mysql.internal.binlog.Entry;
import io.github.camelcdc.mysql.internal.binlog.Transaction;
import io.github.camelcdc.mysql.internal.binlog.position.Offset;
import io.github.camelcdc.mysql.internal.binlog.position.Position;
import io.github.camelcdc.mysql.internal.read.SourceConnection;
import io.github.camelcdc.mysql.internal.source.StartupChecks;
import io.github.camelcdc.mysql.internal.sync.product.TargetTable;
import io.github.camelcdc.mysql.internal.sync.records.WayBackNotes;
import io.github.camelcdc.mysql.internal.table.Names;
import io.github.camelcdc.mysql.internal.table.TableId;
import io.github.camelcdc.mysql.model.CutoverRefusedException.Reason;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Finds the rows that others have written on the old server during the way back. A comparison is not enough: both servers
 * hand out the same ids, so the new server's next row would replace such a row without a trace.
 *
 * <p>The capture writes its records in each of its transactions, so any other transaction is someone else's. The records
 * keep the position up to which the old server's binlog has been looked at.
 *
 * @param old the old server, read with the options of the forward capture
 */
record StrayWrites(SourceConnection old, WayBack.Direction back) {
    private static final Logger LOG = LoggerFactory.getLogger(StrayWrites.class);
    private static final long POLL_MILLIS = 50;

    /** Passes on each transaction up to the binlog's end, and returns that position. */
    static Position scan(
            SourceConnection server, Position from, Predicate<TableId> wanted, Consumer<Transaction> each) {
        Position reached = server.binlog().resume(from);
        try (BinlogStream stream = server.binlog().open(reached, wanted)) {
            for (Offset end = stream.verifiedEnd(); reached.offset().isBefore(end); ) {
                Transaction transaction = stream.poll(POLL_MILLIS);
                if (transaction != null) {
                    reached = transaction.end();
                    each.accept(transaction);
                }
            }
            return reached;
        } catch (InterruptedException e) {
            throw StopSignal.interruption(e);
        }
    }

    /** Throws the refusal of a cut-over if there is such a write since the last repair. */
    void requireNone() {
        List<TableId> own = back.onTarget((progress, connection) -> progress.ownTables());
        Position from = back.onTarget((progress, connection) -> new WayBackNotes(progress, connection).checkedUpTo());
        Set<TableId> written = new LinkedHashSet<>();
        Position reached;
        try {
            StartupChecks.logged(old.source(), own, false);
            reached = scan(
                    old,
                    from,
                    table -> own.contains(table)
                            || (old.selection().matches(table) && !table.table().startsWith(TargetTable.SPARE_PREFIX)),
                    transaction -> {
                        Set<TableId> tables = rowsChangedBy(transaction);
                        if (Collections.disjoint(tables, own)) {
                            written.addAll(tables);
                        }
                    });
        } catch (UnavailableException e) {
            throw e;
        } catch (CaptureException e) {
            LOG.warn(
                    "The old server's binlog cannot show whether others have written there during the way back: {}",
                    e.getMessage());
            return;
        }
        if (!written.isEmpty()) {
            throw Refusal.of(
                    Reason.NOT_EQUAL,
                    "the old server "
                            + old.source().settings().address() + " has been written during the way back: "
                            + Names.some(written) + " changed after " + from
                            + " in its binlog. The rows differ, or have been overwritten since."
                            + " Stop that writer, and repeat on the new server what you want to keep. Then give the old server's writes up with action=repair, and ask again");
        }
        noteChecked(reached);
    }

    /** Gives up all such writes so far. */
    void giveUp() {
        noteChecked(old.binlog().now());
    }

    private void noteChecked(Position position) {
        back.onTarget((progress, connection) -> {
            new WayBackNotes(progress, connection).noteChecked(position);
            connection.commit();
            return true;
        });
    }

    private static Set<TableId> rowsChangedBy(Transaction transaction) {
        Set<TableId> tables = new HashSet<>();
        for (Entry entry = transaction.next(); entry != null; entry = transaction.next()) {
            if (entry instanceof Entry.Rows rows) {
                tables.add(rows.table());
            }
        }
        return tables;
    }
}
