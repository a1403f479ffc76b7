package io.github.camelcdc.mysql.internal.schema.tracker;

import io.github.camelcdc.mysql.internal.schema.Effect;
import io.github.camelcdc.mysql.internal.schema.ShadowTables;
import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import io.github.camelcdc.mysql.internal.table.TableId;
import org.jspecify.annotations.Nullable;

/**
 * Notices an online migration that has renamed a table away and then never renames its shadow table into place. The
 * name has kept its definition, so without this a sink would keep the rows of a table that is gone. One instance serves
 * one statement.
 *
 * <p>A half-swapped table is recognised from the definitions, because those survive a restart: it has a replacement,
 * and a retired table with its own columns. The leftover of an earlier migration can look the same, so the schema
 * remembers the swaps that it has seen finished. After a restart such a leftover costs a needless copy at worst.
 */
record HalfSwaps(SchemaDraft draft) {

    /** Reports each half-swapped table whose replacement or retired table the statement has taken away. */
    void reportAbandoned() {
        for (TableId working : draft.affectedTables()) {
            for (TableId original : ShadowTables.possibleOriginalsOf(working)) {
                if (!draft.hasEffect(original) && isTakenAway(working, original) && mayBeHalfSwapped(original)) {
                    draft.report(new Effect.Unknown(original));
                }
            }
        }
    }

    /** Whether, before the statement, the table may have been waiting for the second rename of a swap. */
    boolean mayBeHalfSwapped(TableId original) {
        return !draft.hasFinishedSwap(original)
                && ShadowTables.replacementsOf(original).anyMatch(table -> draft.definition(table) != null)
                && draft.tables().stream()
                        .filter(table -> table.table().startsWith("_") && ShadowTables.retires(table, original))
                        .anyMatch(retired -> hasColumnsOf(original, draft.definition(retired)));
    }

    private boolean isTakenAway(TableId working, TableId original) {
        if (ShadowTables.replaces(working, original)) {
            return draft.definition(working) != null && draft.newDefinition(working) == null;
        }
        return ShadowTables.retires(working, original)
                && hasColumnsOf(original, draft.definition(working))
                && !hasColumnsOf(original, draft.newDefinition(working));
    }

    private boolean hasColumnsOf(TableId original, @Nullable TableDefinition other) {
        TableDefinition definition = draft.definition(original);
        return definition != null && other != null && definition.columns().equals(other.columns());
    }
}
