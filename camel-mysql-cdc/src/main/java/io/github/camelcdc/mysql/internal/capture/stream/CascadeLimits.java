package io.github.camelcdc.mysql.internal.capture.stream;

import io.github.camelcdc.mysql.internal.capture.ledger.LedgerView;
import io.github.camelcdc.mysql.internal.read.CascadeGraph;
import io.github.camelcdc.mysql.internal.read.FilterSettings;
import io.github.camelcdc.mysql.internal.read.TableSelection;
import io.github.camelcdc.mysql.internal.schema.ColumnReference;
import io.github.camelcdc.mysql.internal.schema.ForeignKey;
import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Recognizes the cascades that a sink cannot follow, because its own data does not let it find the affected rows or
 * compute their new values.
 */
public record CascadeLimits(CascadeSink sink, FilterSettings filters, TableSelection selection, LedgerView ledger) {
    /**
     * Why the sink cannot follow a step, as a phrase, or null if it can.
     *
     * @param first the foreign key that the parent's row has set off
     */
    @Nullable
    String obstacleTo(CascadeGraph.Link first, CascadeGraph.Step step) {
        TableDefinition table = step.table();
        for (TableId via : step.via()) {
            if (selection.isUncapturedParent(via)) {
                return "reached it through rows of " + via + ", which is not captured";
            } else if (new CascadeGraph(ledger.definitions(), selection).mayLackParentRows(via, filters)
                    || (sink.isOutdated(via) && !via.equals(table.id()))) {
                return "reached it through rows of " + via + " that the sink may lack";
            }
        }
        if (table.id().equals(first.child().id()) && !comparesAlike(table, first.key())) {
            return comparesOtherwise(first.key());
        }
        for (ForeignKey key : step.via().isEmpty() ? List.<ForeignKey>of() : table.foreignKeys()) {
            if (!CascadeGraph.acts(key) || !step.via().contains(key.parent())) {
                continue;
            }
            if (!showsBothSides(table, key)) {
                return "reached it by columns of " + key.parent() + " that are masked or left out";
            } else if (!comparesAlike(table, key)) {
                return comparesOtherwise(key);
            } else if (!follows(step, key)) {
                return spellsOtherwise(key);
            }
        }
        return step.changedColumns().stream()
                .filter(name -> table.columns().get(table.indexOf(name)).generation() != null)
                .filter(name -> isWritten(sink.presenceOf(table.id(), name)))
                .findFirst()
                .map(name -> "changed its generated column " + name + ", which the sink does not compute")
                .orElse(null);
    }

    static String spellsOtherwise(ForeignKey key) {
        return "went by foreign key " + key.name() + ", whose columns spell their values otherwise than those of "
                + key.parent();
    }

    /**
     * Whether the sink can match parent and child values through a foreign key. Masked values cannot be converted, so
     * masked columns must represent their values in the same way.
     */
    private boolean follows(CascadeGraph.Step step, ForeignKey key) {
        TableDefinition parent = ledger.definitions().of(key.parent());
        return parent != null
                && ColumnReference.of(parent, step.table(), key).stream().allMatch(reference -> {
                    String column = reference.child().name();
                    return sink.presenceOf(step.table().id(), column) == CascadeSink.ColumnPresence.MASKED
                            ? reference.isPlain()
                            : sink.follows(
                                    reference,
                                    key.onUpdate() == ForeignKey.Action.CASCADE && step.changesAny(List.of(column)));
                });
    }

    private boolean comparesAlike(TableDefinition table, ForeignKey key) {
        return key.columns().stream().allMatch(column -> sink.comparesAlike(table.id(), column));
    }

    private static String comparesOtherwise(ForeignKey key) {
        return "went by foreign key " + key.name() + ", whose text the sink does not compare as the source does";
    }

    private boolean showsBothSides(TableDefinition table, ForeignKey key) {
        return IntStream.range(0, key.columns().size()).allMatch(place -> {
            CascadeSink.ColumnPresence parent =
                    sink.presenceOf(key.parent(), key.parentColumns().get(place));
            CascadeSink.ColumnPresence child =
                    sink.presenceOf(table.id(), key.columns().get(place));
            return parent != CascadeSink.ColumnPresence.HIDDEN
                    && (parent == CascadeSink.ColumnPresence.MASKED) == (child == CascadeSink.ColumnPresence.MASKED);
        });
    }

    private static boolean isWritten(CascadeSink.ColumnPresence showing) {
        return showing == CascadeSink.ColumnPresence.WRITTEN || showing == CascadeSink.ColumnPresence.MASKED;
    }
}
