package io.github.camelcdc.mysql.internal.capture.stream;

import io.github.camelcdc.mysql.internal.binlog.Entry;
import io.github.camelcdc.mysql.internal.binlog.Transaction;
import io.github.camelcdc.mysql.internal.capture.ledger.Ledger;
import io.github.camelcdc.mysql.internal.capture.ledger.TransactionProgress;

/** Takes one transaction through the ledger: its begin, each of its row events and statements, and its commit. */
public final class TransactionHandler {
    private final Ledger ledger;
    private final RowHandler rows;
    private final StatementHandler statements;
    private final UnloggedRows unlogged;

    public TransactionHandler(Ledger ledger, RowHandler rows, StatementHandler statements, UnloggedRows unlogged) {
        this.ledger = ledger;
        this.rows = rows;
        this.statements = statements;
        this.unlogged = unlogged;
    }

    void handle(Transaction transaction) {
        Entry entry = transaction.next();
        if (entry == null && !transaction.incomplete() && ledger.interruptedTransaction() == null) {
            ledger.commit(transaction.end());
            return;
        }
        String gtid = transaction.gtid();
        TransactionProgress progress = ledger.begin(
                gtid != null ? gtid : transaction.start().toString(), transaction.start(), transaction.timestamp());
        if (transaction.incomplete()) {
            unlogged.missing(transaction);
        }
        for (int seen = 0; entry != null; entry = transaction.next()) {
            if (entry instanceof Entry.Rows changed) {
                rows.handle(changed, transaction, gtid, progress);
            } else if (entry instanceof Entry.Statement statement && seen++ >= progress.statements()) {
                statements.handle(statement, transaction, progress);
            }
            progress.setOffset(entry.offset());
        }
        ledger.commit(transaction.end());
    }
}
