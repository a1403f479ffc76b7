package io.github.camelcdc.mysql.internal.read;

import io.github.camelcdc.mysql.internal.schema.Definitions;
import io.github.camelcdc.mysql.internal.schema.ForeignKey;
import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import io.github.camelcdc.mysql.internal.source.Source;
import io.github.camelcdc.mysql.internal.table.TableId;
import io.github.camelcdc.mysql.internal.value.Charsets;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/** Caches the {@link TableAccess} of the most recently used tables, since a capture may have too many tables to keep one for each. Thread-safe. */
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

    /**
     * Throws if a row filter, a column option or a cascade cannot be applied to a table as the given definitions
     * describe it.
     */
    public void requireUsable(Definitions there, TableId table) {
        TableDefinition definition = there.of(table);
        if (definition == null) {
            return;
        }
        if (!selection.columns().isEmpty() && selection.tables().matches(table)) {
            new HiddenValueChecks(selection).requireNothingRevealed(definitions.get(), there, definition);
        }
        List<ForeignKey> acting = selection.cascades() ? CascadeGraph.actingKeysOf(definition) : List.of();
        if (selection.rows().conditionOf(table) != null
                || (!acting.isEmpty() && !selection.columns().isEmpty())) {
            TableAccess access = new TableAccess(definition, selection, there.formerNames(), source, charsets);
            acting.forEach(access::viewOf);
            acting.forEach(key -> new HiddenValueChecks(selection).requireHiddenAlike(there, definition, key));
        }
    }

    /** The table itself, and the known tables whose changes cascade into it without row events. */
    public Set<TableId> withCascadeSources(TableId table) {
        Set<TableId> sources = new LinkedHashSet<>(List.of(table));
        if (selection.cascades()) {
            Definitions now = definitions.get();
            CascadeGraph.ancestorsOf(now, table).stream()
                    .filter(ancestor -> now.of(ancestor) != null)
                    .forEach(sources::add);
        }
        return sources;
    }

    /** Drops what is kept for a table that a statement has touched. */
    public void forget(TableId table) {
        synchronized (byLastUse) {
            byLastUse.remove(table);
        }
    }
}
