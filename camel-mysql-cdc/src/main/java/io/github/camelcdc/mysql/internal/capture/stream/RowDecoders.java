package io.github.camelcdc.mysql.internal.capture.stream;

import io.github.camelcdc.mysql.internal.binlog.Entry;
import io.github.camelcdc.mysql.internal.binlog.Transaction;
import io.github.camelcdc.mysql.internal.binlog.position.Offset;
import io.github.camelcdc.mysql.internal.capture.ledger.StreamSide;
import io.github.camelcdc.mysql.internal.capture.ledger.TableAction;
import io.github.camelcdc.mysql.internal.read.ShadowDetector;
import io.github.camelcdc.mysql.internal.read.TableAccess;
import io.github.camelcdc.mysql.internal.read.TableAccessCache;
import io.github.camelcdc.mysql.internal.schema.Definitions;
import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import io.github.camelcdc.mysql.internal.source.Dialect;
import io.github.camelcdc.mysql.internal.table.TableId;
import io.github.camelcdc.mysql.internal.value.LayoutMismatchException;
import io.github.camelcdc.mysql.internal.value.RowLayout;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds the definition and decoder for a row event, and handles the cases in which there is none. */
public final class RowDecoders {
    /** MariaDB logs a sequence as a table of seven BIGINTs and a TINYINT. */
    private static final byte[] SEQUENCE_TYPES = {8, 8, 8, 8, 8, 8, 1, 8};

    /**
     * What the session's start found.
     *
     * @param tables the tables whose definitions it read from information_schema
     * @param at where the binlog ended then
     */
    public record Adoption(Set<TableId> tables, Offset at) {}

    /**
     * The cached result for one table map. A layout belongs to one table map, and so to one table. The result is valid
     * while the layout and the definitions stay the same, and the audit need not be told again.
     */
    private record Found(RowLayout layout, Definitions definitions, TableAccess table) {
        @SuppressWarnings("ReferenceEquality") // Layouts and definitions keep their instance until changed.
        boolean holdsFor(Entry.Rows rows, Definitions now) {
            return layout == rows.layout() && definitions == now;
        }
    }

    private final boolean hasSequences;
    private final Adoption adoption;
    private final StreamSide ledger;
    private final TableAccessCache tables;
    private final ShadowDetector shadows;
    private final UnknownTables unknownTables;
    private final DefinitionAudit audit;
    private final UnloggedRows unlogged;
    private @Nullable Found last;

    public RowDecoders(
            Dialect dialect,
            Adoption adoption,
            StreamSide ledger,
            TableAccessCache tables,
            ShadowDetector shadows,
            UnknownTables unknownTables,
            DefinitionAudit audit,
            UnloggedRows unlogged) {
        this.hasSequences = dialect.mariaDb();
        this.adoption = adoption;
        this.ledger = ledger;
        this.tables = tables;
        this.shadows = shadows;
        this.unknownTables = unknownTables;
        this.audit = audit;
        this.unlogged = unlogged;
    }

    /**
     * The table whose decoder fits the rows, or null if they cannot be decoded or belong to an online migration.
     *
     * @param needed whether the rows trigger cascades, which a later copy of their own table would not make up for
     */
    @Nullable
    TableAccess tableOf(Entry.Rows rows, Transaction transaction, boolean needed) {
        Definitions definitions = ledger.definitions();
        if (last != null && last.holdsFor(rows, definitions)) {
            return last.table;
        }
        TableAccess table = find(rows, transaction, needed);
        last = table == null ? null : new Found(rows.layout(), definitions, table);
        return table;
    }

    private @Nullable TableAccess find(Entry.Rows rows, Transaction transaction, boolean needed) {
        TableDefinition definition = definitionOf(rows, transaction, needed);
        if (definition == null) {
            return null;
        }

        TableAccess table = tables.of(definition);
        try {
            table.decoder(rows.layout());
        } catch (LayoutMismatchException e) {
            mismatch(rows.table(), transaction, e);
            return null;
        }
        audit.onRows(rows.table(), rows.layout());
        return table;
    }

    private @Nullable TableDefinition definitionOf(Entry.Rows rows, Transaction transaction, boolean needed) {
        TableId table = rows.table();
        Definitions definitions = ledger.definitions();
        TableDefinition definition = definitions.of(table);
        if (definition != null) {
            return definitions.shadows().contains(table) ? null : definition;
        }
        boolean sequence = hasSequences && Arrays.equals(rows.layout().types(), SEQUENCE_TYPES);
        return sequence || shadows.isShadow(table) ? null : unknownTables.onRows(table, transaction.end(), needed);
    }

    private void mismatch(TableId table, Transaction transaction, LayoutMismatchException cause) {
        if (adoption.tables().contains(table)
                && ledger.stateOf(table).scheduled()
                && transaction.start().isBefore(adoption.at())) {
            // These rows were logged before the definition was read. Pass over them: the scheduled copy includes their
            // changes.
            ledger.apply(List.of(new TableAction.RereadPages(table)), transaction.end());
        } else {
            unlogged.otherLayout(table, transaction, cause);
        }
    }
}
