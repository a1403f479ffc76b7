package io.github.camelcdc.mysql.internal.capture;

import static java.util.Objects.requireNonNull;

import io.github.camelcdc.mysql.internal.binlog.Entry;
import io.github.camelcdc.mysql.internal.binlog.Transaction;
import io.github.camelcdc.mysql.internal.capture.TransactionProgress.Counter;
import io.github.camelcdc.mysql.internal.event.Event;
import io.github.camelcdc.mysql.internal.event.Operation;
import io.github.camelcdc.mysql.internal.event.Origin;
import io.github.camelcdc.mysql.internal.key.Key;
import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import io.github.camelcdc.mysql.internal.table.TableId;
import io.github.camelcdc.mysql.internal.value.Bytes;
import io.github.camelcdc.mysql.internal.value.LayoutMismatchException;
import io.github.camelcdc.mysql.internal.value.RowDecoder;
import io.github.camelcdc.mysql.internal.value.RowLayout;
import io.github.camelcdc.mysql.model.SnapshotMode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes a transaction's rows to the route, as the ledger rules. It runs on the stream's thread. */
final class Follower {
    private static final Logger LOG = LoggerFactory.getLogger(Follower.class);

    /** MariaDB logs a sequence as a table of seven BIGINTs and a TINYINT. */
    private static final byte[] SEQUENCE_TYPES = {8, 8, 8, 8, 8, 8, 1, 8};

    private final Session session;
    private final Ledger ledger;
    private final SchemaChanges schemaChanges;
    private final UnloggedChanges unlogged;
    private final Set<TableId> warned = new HashSet<>();

    Follower(Session session) {
        this.session = session;
        this.ledger = session.ledger;
        this.unlogged = new UnloggedChanges(session);
        this.schemaChanges = new SchemaChanges(session, unlogged);
    }

    /** @throws Rediscovery if a table's definition must be read from the catalogue before going on */
    void follow(Transaction transaction) {
        Entry entry = transaction.next();
        if (entry == null && !transaction.incomplete() && ledger.unfinished() == null) {
            ledger.commit(transaction.end());
            return;
        }
        String gtid = transaction.gtid();
        TransactionProgress progress = ledger.begin(
                gtid != null ? gtid : transaction.start().toString(), transaction.start(), transaction.timestamp());
        if (transaction.incomplete()) {
            for (TableId table : session.capturedTables()) {
                unlogged.rows(
                        table, transaction, "the binlog lacks the rows of an XA transaction or notes an incident");
            }
        }
        boolean rediscover = false;
        for (int statements = 0; entry != null; entry = transaction.next()) {
            if (entry instanceof Entry.Rows rows) {
                follow(rows, transaction, gtid, progress);
            } else if (entry instanceof Entry.Statement statement && statements++ >= progress.statements) {
                rediscover |= schemaChanges.apply(statement, transaction, progress);
            }
            progress.offset = entry.offset();
        }
        ledger.commit(transaction.end());
        if (rediscover) {
            throw new Rediscovery(null);
        }
    }

    private void follow(Entry.Rows rows, Transaction transaction, @Nullable String gtid, TransactionProgress progress) {
        TableId id = rows.table();
        TableDefinition definition = ledger.schema().tables().get(id);
        if (definition == null) {
            unknown(id, rows.layout());
            return;
        }
        if (ledger.shadows().contains(id)) {
            return;
        }
        if (!rows.fullImage()) {
            unlogged.rows(id, transaction, "a session logged a partial row image (binlog_row_image is not FULL there)");
            return;
        }
        TableAccess table = session.tables.access(definition);
        RowDecoder decoder;
        try {
            decoder = table.decoder(rows.layout());
        } catch (LayoutMismatchException e) {
            unlogged.mismatch(id, transaction, e);
            return;
        }
        Origin origin = new Origin(id, rows.offset(), gtid, transaction.timestamp(), progress.name, id, null);
        session.outbox.bookmark(ledger);
        Counter counter = ledger.counter(id);
        TableCopy copy = ledger.copyOf(id);
        List<Event> events = decode(rows, decoder, table, origin, counter);
        List<Key> keys = copy == null || !table.isPaged()
                ? null
                : table.keys()
                        .keysOf(events.stream()
                                .map(event -> requireNonNull(event.row()))
                                .toList());
        for (int i = 0; i < events.size(); i++) {
            session.halt.check();
            Event event = events.get(i);
            boolean deliver = copy == null
                    || admit(copy, changeOf(event, rows, keys == null ? null : keys.get(i)), table, transaction);
            if (!counter.isDone(event.number())) {
                if (deliver) {
                    session.outbox.submit(event, table);
                }
                counter.markDone(event.number());
            }
        }
    }

    private static List<Event> decode(
            Entry.Rows rows, RowDecoder decoder, TableAccess table, Origin origin, Counter counter) {
        List<Event> events = new ArrayList<>();
        Bytes images = rows.images();
        while (images.hasMore()) {
            @Nullable Object[] before = null;
            @Nullable Object[] after = null;
            switch (rows.kind()) {
                case INSERT -> after = decoder.decode(images);
                case DELETE -> before = decoder.decode(images);
                case UPDATE, PARTIAL_UPDATE -> {
                    RowDecoder.Update update = decoder.decodeUpdate(images, rows.kind() == Entry.Kind.PARTIAL_UPDATE);
                    before = update.before();
                    after = update.after();
                }
            }
            if (before != null && after != null && table.sameKey(before, after)) {
                events.add(new Event(Operation.UPDATE, origin, counter.next(), table.view, before, after, null));
                continue;
            }
            if (before != null) {
                events.add(new Event(Operation.DELETE, origin, counter.next(), table.view, before, null, null));
            }
            if (after != null) {
                events.add(new Event(Operation.INSERT, origin, counter.next(), table.view, null, after, null));
            }
        }
        return events;
    }

    private static Change changeOf(Event event, Entry.Rows rows, @Nullable Key key) {
        boolean left = event.operation() == Operation.DELETE && rows.kind() != Entry.Kind.DELETE;
        return new Change(
                event.operation(), left ? rows.sourcePartition() : rows.partition(), key, requireNonNull(event.row()));
    }

    /** Whether a change to a table that is being copied goes to the route; if so, waits until it may. */
    private boolean admit(TableCopy copy, Change change, TableAccess table, Transaction transaction) {
        Ledger.Verdict verdict = ledger.judge(copy, change, transaction.end(), transaction.xa());
        if (verdict instanceof Ledger.Verdict.After after) {
            Page page = after.page();
            page.awaited = true;
            session.halt.await(ledger, 1, () -> page.rows != null || ledger.isComplete(page));
            List<@Nullable Object[]> rows = page.rows;
            Key key = change.key();
            if (rows != null && key != null && !ledger.isComplete(page)) {
                int index = Fold.locate(rows, List.of(key), table.keys()).get(0).index();
                session.halt.await(ledger, 1, () -> ledger.hasDelivered(page, index));
            }
        }
        return !verdict.equals(Ledger.Verdict.WITHHOLD);
    }

    private void unknown(TableId table, RowLayout layout) {
        boolean sequence = session.source.server().dialect().mariaDb() && Arrays.equals(layout.types(), SEQUENCE_TYPES);
        if (sequence || session.isShadow(table)) {
            return;
        }
        Discovery.Result discovered = session.discovered;
        if (!discovered.awaitingDdl().contains(table) || ledger.hasReached(discovered.scannedTo())) {
            throw new Rediscovery(table);
        }
        if (session.settings.snapshotMode() == SnapshotMode.NO_DATA && warned.add(table)) {
            LOG.warn(
                    "Capture {}: the definition of {} at {} is unknown. Its changes are delivered from its last DDL on;"
                            + " use action=snapshot to get its rows",
                    session.settings.name(),
                    table,
                    ledger.position().offset());
        }
    }
}
