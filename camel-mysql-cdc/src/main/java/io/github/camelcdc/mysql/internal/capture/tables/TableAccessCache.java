package io.github.camelcdc.mysql.internal.capture.tables;

import io.github.camelcdc.mysql.internal.capture.ledger.Definitions;
import io.github.camelcdc.mysql.internal.schema.ForeignKey;
import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import io.github.camelcdc.mysql.internal.source.Source;
import io.github.camelcdc.mysql.internal.table.TableId;
import io.github.camelcdc.mysql.internal.value.Charsets;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Keeps the {@link TableAccess} of the tables that were used last. A capture may have too many to keep them all. */
public final class TableAccessCache {
    private static final int CAPACITY = 2048;

    private final Map<TableId, TableAccess> byLastUse = new LinkedHashMap<>(16, 0.75f, true);
    private final SelectionSettings selection;
    private final Source source;
    private final Charsets charsets;
    private final Supplier<Definitions> definitions;

    public TableAccessCache(
            SelectionSettings selection, Source source, Charsets charsets, Supplier<Definitions> definitions) {
        this.selection = selection;
        this.source = source;
        this.charsets = charsets;
        this.definitions = definitions;
    }

    @SuppressWarnings("ReferenceEquality") // A definition keeps its instance until DDL changes it.
    public TableAccess of(TableDefinition definition) {
        synchronized (byLastUse) {
            TableAccess known = byLastUse.get(definition.id());
            if (known != null && known.definition() == definition) {
                return known;
            }
        }
        // Made outside the lock, because it may have to ask the server.
        TableAccess access =
                new TableAccess(definition, selection, definitions.get().formerNames(), source, charsets);
        synchronized (byLastUse) {
            byLastUse.put(definition.id(), access);
            if (byLastUse.size() > CAPACITY) {
                byLastUse.remove(byLastUse.keySet().iterator().next());
            }
        }
        return access;
    }

    /** Throws if a filter, a mask or a cascade cannot be applied to a table as it is defined there. */
    public void requireUsable(Definitions there, TableId table) {
        TableDefinition definition = there.of(table);
        if (definition == null) {
            return;
        }
        List<ForeignKey> acting = selection.cascades()
                ? definition.foreignKeys().stream().filter(CascadeGraph::acts).toList()
                : List.of();
        if (selection.columns().hasMasks()
                || selection.rows().conditionOf(table) != null
                || (!acting.isEmpty() && !selection.columns().isEmpty())) {
            TableAccess access = new TableAccess(definition, selection, there.formerNames(), source, charsets);
            acting.forEach(access::viewOf);
        }
    }

    /** Drops what is kept for a table that a statement has touched. */
    public void forget(TableId table) {
        synchronized (byLastUse) {
            byLastUse.remove(table);
        }
    }
}
