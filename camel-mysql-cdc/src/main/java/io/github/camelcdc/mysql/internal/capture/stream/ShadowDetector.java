package io.github.camelcdc.mysql.internal.capture.stream;

import io.github.camelcdc.mysql.internal.capture.ledger.Ledger;
import io.github.camelcdc.mysql.internal.capture.tables.TableSelection;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.HashMap;
import java.util.Map;

/** Says whether a table that is new to the stream belongs to an online migration. */
public final class ShadowDetector {
    private final TableSelection selection;
    private final Ledger ledger;
    private final CatalogueReader catalogue;
    private final Map<TableId, Boolean> untrackedExists = new HashMap<>();

    public ShadowDetector(TableSelection selection, Ledger ledger, CatalogueReader catalogue) {
        this.selection = selection;
        this.ledger = ledger;
        this.catalogue = catalogue;
    }

    boolean isShadow(TableId table) {
        return TableSelection.isShadow(table, this::exists);
    }

    private boolean exists(TableId original) {
        return selection.tracks(original)
                ? ledger.definitions().of(original) != null || ledger.hasCopy(original)
                : untrackedExists.computeIfAbsent(original, catalogue::exists);
    }
}
