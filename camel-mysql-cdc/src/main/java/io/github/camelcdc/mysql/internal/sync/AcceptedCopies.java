package io.github.camelcdc.mysql.internal.sync;

import io.github.camelcdc.mysql.internal.capture.Checkpointer;
import io.github.camelcdc.mysql.internal.capture.Destination;
import io.github.camelcdc.mysql.internal.capture.delivery.Skips;
import io.github.camelcdc.mysql.internal.capture.ledger.TableAction;
import io.github.camelcdc.mysql.internal.capture.stream.SnapshotRequests;
import io.github.camelcdc.mysql.internal.checkpoint.JsonObject;
import io.github.camelcdc.mysql.internal.sync.connection.TargetConnection;
import io.github.camelcdc.mysql.internal.sync.records.Mailbox;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;

/**
 * Passes the copies and refreshes that other processes have asked for to one session, exactly once.
 *
 * <p>A request is answered as soon as it has a row in the target, because a stuck stream may not get to it for hours. The transaction
 * that first stores it in the checkpoint deletes that row. So after any failure, the next session finds it in one place or the other.
 * Thread-safe.
 */
final class AcceptedCopies {
    private final Mailbox mailbox;
    private final SnapshotRequests requests;
    private final Checkpointer checkpointer;
    private final Skips skips;
    private final Set<String> queued = ConcurrentHashMap.newKeySet();
    private final Queue<String> inLedger = new ConcurrentLinkedQueue<>();
    private volatile boolean superseded;

    AcceptedCopies(Mailbox mailbox, Destination.Progress session) {
        this.mailbox = mailbox;
        this.requests = session.requests();
        this.checkpointer = session.checkpointer();
        this.skips = session.skips();
    }

    /** The stored form of some actions, each a Recopy or a Refresh. */
    static JsonObject toJson(List<TableAction> actions) {
        return new JsonObject()
                .put(
                        "tables",
                        actions.stream()
                                .map(action -> new JsonObject()
                                        .put("database", action.table().database())
                                        .put("table", action.table().table())
                                        .put(
                                                "where",
                                                action instanceof TableAction.Refresh rows ? rows.condition() : null))
                                .toList());
    }

    /** Queues those of the requests that are new to this session, and whose rows are still there. */
    synchronized void queue(TargetConnection connection, List<String> ids) {
        for (String id : ids) {
            JsonObject copy = queued.contains(id) ? null : mailbox.readCopy(connection, id);
            if (copy != null) {
                queued.add(id);
                List<TableAction> actions = copy.objects("tables", AcceptedCopies::actionOf);
                actions.forEach(action -> skips.forgetReads(action.table()));
                requests.add(actions, ticketOf(id));
            }
        }
    }

    /** Deletes the rows of the requests that the checkpoint of this transaction holds. If the commit fails, the session ends. */
    void deleteStored(TargetConnection transaction) {
        for (String id = inLedger.poll(); id != null; id = inLedger.poll()) {
            mailbox.deleteCopy(transaction, id);
        }
    }

    /** Voids what is still queued, because the next session reads the rows itself. */
    void supersede() {
        superseded = true;
    }

    private SnapshotRequests.Ticket ticketOf(String id) {
        return new SnapshotRequests.Ticket() {
            @Override
            public boolean isVoid() {
                return superseded;
            }

            @Override
            public void redeem(Runnable changeOfLedger) {
                checkpointer.betweenSaves(() -> {
                    changeOfLedger.run();
                    return inLedger.add(id);
                });
            }
        };
    }

    private static TableAction actionOf(JsonObject json) {
        TableId table = new TableId(json.string("database"), json.string("table"));
        return json.has("where") ? new TableAction.Refresh(table, json.string("where")) : new TableAction.Recopy(table);
    }
}
