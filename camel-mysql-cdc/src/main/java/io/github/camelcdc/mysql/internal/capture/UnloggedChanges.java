package io.github.camelcdc.mysql.internal.capture;

import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.binlog.Transaction;
import io.github.camelcdc.mysql.internal.table.TableId;
import io.github.camelcdc.mysql.internal.value.LayoutMismatchException;
import io.github.camelcdc.mysql.model.OnUnloggedChange;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Applies {@code onUnloggedChange}. It runs on the stream's thread, inside a transaction. */
final class UnloggedChanges {
    private static final Logger LOG = LoggerFactory.getLogger(UnloggedChanges.class);

    private final Session session;
    private String lastLogged = "";

    UnloggedChanges(Session session) {
        this.session = session;
    }

    /** Throws, or logs and returns whether the table is to be copied again. */
    boolean decide(TableId table, Transaction transaction, String reason) {
        String found =
                "Rows of " + table + " changed at " + transaction.start() + " without full row events: " + reason;
        OnUnloggedChange policy = session.settings.onUnloggedChange();
        if (policy == OnUnloggedChange.FAIL) {
            throw new CaptureException(found + ". Start again with onUnloggedChange=resnapshot to copy the table anew,"
                    + " or with onUnloggedChange=warn to go on without these rows");
        }
        boolean again = policy == OnUnloggedChange.RESNAPSHOT;
        log(found
                + (again
                        ? ". The table is copied again"
                        : ". The sink may now differ from the source (onUnloggedChange=warn)"));
        return again;
    }

    /** Row events are missing or incomplete. */
    void rows(TableId table, Transaction transaction, String reason) {
        if (decide(table, transaction, reason)) {
            session.awaitQuiet(table);
            session.ledger.restart(table, transaction.end());
        }
    }

    /** Throws, unless the table may be read from the catalogue and copied again. */
    void requireResnapshot(TableId table, Transaction transaction, String reason) {
        String found = "The definition of " + table + " is lost at " + transaction.start() + ": " + reason;
        if (session.settings.onUnloggedChange() != OnUnloggedChange.RESNAPSHOT) {
            throw new CaptureException(found + ". Start again with onUnloggedChange=resnapshot to read the table's"
                    + " definition from the server and copy it anew, or list it in excludeTables");
        }
        log(found + ". It is read from the server, and the table is copied again");
    }

    /** Row events do not fit the tracked definition, as after DDL that was kept out of the binlog. */
    void mismatch(TableId table, Transaction transaction, LayoutMismatchException cause) {
        Ledger ledger = session.ledger;
        Discovery.Result discovered = session.discovered;
        if (discovered.adopted().contains(table)
                && ledger.copyOf(table) != null
                && transaction.start().isBefore(discovered.scannedTo())) {
            // These rows are older than the definition, and the copy that is to come holds them.
            ledger.reshape(table, transaction.end());
            return;
        }
        requireResnapshot(table, transaction, String.valueOf(cause.getMessage()));
        session.awaitQuiet(table);
        ledger.restart(table, transaction.end());
        ledger.forgetDefinition(table);
        throw new Rediscovery(table);
    }

    private void log(String message) {
        if (!message.equals(lastLogged)) {
            LOG.warn("Capture {}: {}", session.settings.name(), message);
            lastLogged = message;
        }
    }
}
