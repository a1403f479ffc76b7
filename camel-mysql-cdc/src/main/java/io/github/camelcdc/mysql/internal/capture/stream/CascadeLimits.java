package io.github.camelcdc.mysql.internal.capture.stream;

import io.github.camelcdc.mysql.internal.capture.copy.TargetCopies;
import io.github.camelcdc.mysql.internal.capture.tables.CascadeGraph;
import io.github.camelcdc.mysql.internal.capture.tables.FilterSettings;
import io.github.camelcdc.mysql.internal.capture.tables.TableSelection;
import io.github.camelcdc.mysql.internal.capture.tables.TargetStructure;
import io.github.camelcdc.mysql.internal.schema.ColumnDetails;
import io.github.camelcdc.mysql.internal.schema.ForeignKey;
import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Knows the cascades whose rows a target cannot find, or whose values it cannot work out, from what it has. */
record CascadeLimits(TargetStructure target, TargetCopies copies, FilterSettings filters, TableSelection selection) {
    /**
     * Why the target cannot follow a step, as a phrase, or null if it can.
     *
     * @param first the foreign key that the parent's row has set off
     */
    @Nullable
    String obstacleTo(CascadeGraph.Link first, CascadeGraph.Step step) {
        TableDefinition table = step.table();
        for (TableId via : step.via()) {
            if (selection.isLevelBetween(via) || filters.conditionOf(via) != null || copies.isOutdated(via)) {
                return "reached it through rows of " + via + " that the target may lack";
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
            }
        }
        return step.changedColumns().stream()
                .filter(name -> isGenerated(table, name))
                .filter(name -> isWritten(target.showingOf(table.id(), name)))
                .findFirst()
                .map(name -> "changed its generated column " + name + ", which the target does not compute")
                .orElse(null);
    }

    private boolean comparesAlike(TableDefinition table, ForeignKey key) {
        return key.columns().stream().allMatch(column -> target.comparesAlike(table.id(), column));
    }

    private static String comparesOtherwise(ForeignKey key) {
        return "went by foreign key " + key.name() + ", whose text the target does not compare as the source does";
    }

    private boolean showsBothSides(TableDefinition table, ForeignKey key) {
        return IntStream.range(0, key.columns().size()).allMatch(place -> {
            TargetStructure.Showing parent =
                    target.showingOf(key.parent(), key.parentColumns().get(place));
            TargetStructure.Showing child =
                    target.showingOf(table.id(), key.columns().get(place));
            return parent != TargetStructure.Showing.HIDDEN
                    && (parent == TargetStructure.Showing.MASKED) == (child == TargetStructure.Showing.MASKED);
        });
    }

    private static boolean isGenerated(TableDefinition table, String name) {
        ColumnDetails details = table.columns().get(table.indexOf(name)).details();
        return details != null && details.generation() != null;
    }

    private static boolean isWritten(TargetStructure.Showing showing) {
        return showing == TargetStructure.Showing.WRITTEN || showing == TargetStructure.Showing.MASKED;
    }
}
