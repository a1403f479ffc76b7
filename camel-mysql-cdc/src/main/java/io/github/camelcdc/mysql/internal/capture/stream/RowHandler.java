package io.github.camelcdc.mysql.internal.capture.stream;

import io.github.camelcdc.mysql.internal.binlog.Entry;
import io.github.camelcdc.mysql.internal.binlog.Transaction;
import io.github.camelcdc.mysql.internal.binlog.position.Offset;
import io.github.camelcdc.mysql.internal.capture.ledger.Definitions;
import io.github.camelcdc.mysql.internal.capture.ledger.Ledger;
import io.github.camelcdc.mysql.internal.capture.ledger.TableAction;
import io.github.camelcdc.mysql.internal.capture.ledger.TransactionProgress;
import io.github.camelcdc.mysql.internal.capture.tables.TableAccess;
import io.github.camelcdc.mysql.internal.capture.tables.TableAccessCache;
import io.github.camelcdc.mysql.internal.event.Origin;
import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import io.github.camelcdc.mysql.internal.source.Dialect;
import io.github.camelcdc.mysql.internal.table.TableId;
import io.github.camelcdc.mysql.internal.value.LayoutMismatchException;
import io.github.camelcdc.mysql.internal.value.RowDecoder;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds the definition that a row event must be decoded with, and decodes it, or else says what is to happen instead. */
public final class RowHandler {
    /** MariaDB logs a sequence as a table of seven BIGINTs and a TINYINT. */
    private static final byte[] SEQUENCE_TYPES = {8, 8, 8, 8, 8, 8, 1, 8};

    /**
     * What the session's start found.
     *
     * @param tables those whose definitions it read from the catalogue
     * @param at where the binlog ended then
     */
    public record Adoption(Set<TableId> tables, Offset at) {}

    private final boolean hasSequences;
    private final Adoption adoption;
    private final Ledger ledger;
    private final TableAccessCache tables;
    private final ShadowDetector shadows;
    private final UnknownTables unknownTables;
    private final DefinitionAudit audit;
    private final UnloggedRows unlogged;
    private final ChangeGate gate;

    public RowHandler(
            Dialect dialect,
            Adoption adoption,
            Ledger ledger,
            TableAccessCache tables,
            ShadowDetector shadows,
            UnknownTables unknownTables,
            DefinitionAudit audit,
            UnloggedRows unlogged,
            ChangeGate gate) {
        this.hasSequences = dialect.mariaDb();
        this.adoption = adoption;
        this.ledger = ledger;
        this.tables = tables;
        this.shadows = shadows;
        this.unknownTables = unknownTables;
        this.audit = audit;
        this.unlogged = unlogged;
        this.gate = gate;
    }

    void handle(Entry.Rows rows, OpenTransaction open) {
        Transaction transaction = open.logged();
        TableId id = rows.table();
        TableDefinition definition = definitionOf(rows, transaction);
        if (definition == null) {
            return;
        }
        if (!rows.fullImage()) {
            unlogged.partialImage(id, transaction);
            return;
        }
        TableAccess table = tables.of(definition);
        RowDecoder decoder;
        try {
            decoder = table.decoder(rows.layout());
        } catch (LayoutMismatchException e) {
            mismatch(id, transaction, e);
            return;
        }
        audit.onRows(id, rows.layout());
        Origin origin = Origin.inBinlog(id, rows.offset(), open.commit(), id);
        TransactionProgress.Counter counter = ledger.counter(id);
        gate.pass(RowEventDecoder.decode(rows, decoder, table, origin, counter), rows, table, transaction, counter);
    }

    /** Null if the rows are not to be delivered. */
    private @Nullable TableDefinition definitionOf(Entry.Rows rows, Transaction transaction) {
        TableId table = rows.table();
        Definitions definitions = ledger.definitions();
        TableDefinition definition = definitions.of(table);
        if (definition != null) {
            return definitions.shadows().contains(table) ? null : definition;
        }
        boolean sequence = hasSequences && Arrays.equals(rows.layout().types(), SEQUENCE_TYPES);
        return sequence || shadows.isShadow(table) ? null : unknownTables.onRows(table, transaction.end());
    }

    private void mismatch(TableId table, Transaction transaction, LayoutMismatchException cause) {
        if (adoption.tables().contains(table)
                && ledger.hasCopy(table)
                && transaction.start().isBefore(adoption.at())) {
            // These rows are older than the definition, and the copy that is to come holds them.
            ledger.apply(List.of(new TableAction.RereadPages(table)), transaction.end());
        } else {
            unlogged.otherLayout(table, transaction, cause);
        }
    }
}
