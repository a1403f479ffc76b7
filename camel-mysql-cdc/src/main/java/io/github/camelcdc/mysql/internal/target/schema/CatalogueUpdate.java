package io.github.camelcdc.mysql.internal.target.schema;

import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.List;

/** Entries to remove and then entries to store, in one transaction. */
record CatalogueUpdate(List<TableId> removed, List<CatalogueEntry> stored) {
    static CatalogueUpdate of(CatalogueEntry entry) {
        return new CatalogueUpdate(List.of(), List.of(entry));
    }

    static CatalogueUpdate removing(TableId source) {
        return new CatalogueUpdate(List.of(source), List.of());
    }

    boolean concerns(TableId source) {
        return removed.contains(source)
                || stored.stream().anyMatch(entry -> entry.source().equals(source));
    }
}
