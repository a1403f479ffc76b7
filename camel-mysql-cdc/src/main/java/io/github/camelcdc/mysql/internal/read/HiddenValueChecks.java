package io.github.camelcdc.mysql.internal.read;

import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.event.HiddenColumns;
import io.github.camelcdc.mysql.internal.event.TableView;
import io.github.camelcdc.mysql.internal.schema.Column;
import io.github.camelcdc.mysql.internal.schema.Definitions;
import io.github.camelcdc.mysql.internal.schema.ForeignKey;
import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.Objects;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Refuses a table definition under which events would show values that the column options exclude or mask. */
record HiddenValueChecks(SelectionSettings selection) {

    private static final Logger LOG = LoggerFactory.getLogger(HiddenValueChecks.class);

    /**
     * Throws if a new definition would reveal hidden values. It is compared with the table's definition in {@code before}, under this name or a former one.
     */
    void requireNothingRevealed(Definitions before, Definitions there, TableDefinition table) {
        HiddenColumns hidden = selection.hiddenIn(table, there.formerNames());
        TableView.requireKeyShown(table, hidden);
        ColumnLineage lineage = new ColumnLineage(selection.columns(), there.formerNames());
        TableDefinition was = lineage.namesOf(table.id()).stream()
                .map(before::of)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
        if (was != null) {
            lineage.requireKeyWasShown(was, table);
            requireComputedValuesHidden(was, selection.hiddenIn(was, before.formerNames()), table, hidden);
        }
        selection.describeComputedColumns(table, there.formerNames()).forEach(LOG::info);
    }

    /**
     * Throws if a column may still hold values that were computed from a hidden column. A stored column keeps its
     * values when DDL removes its expression, and may be renamed too.
     */
    private static void requireComputedValuesHidden(
            TableDefinition was, HiddenColumns hiddenBefore, TableDefinition is, HiddenColumns hidden) {
        for (Column old : was.columns()) {
            String origin = hiddenBefore.originOf(old.name());
            if (origin == null || (old.generation() != null && !old.extras().stored())) {
                continue;
            }
            for (Column column : is.columns()) {
                boolean mayBeIt = is.indexOf(old.name()) < 0
                        ? was.indexOf(column.name()) < 0
                        : column.name().equalsIgnoreCase(old.name());
                if (mayBeIt && column.generation() == null && !hidden.hides(column.name())) {
                    throw new CaptureException(is.id() + "." + column.name()
                            + (column.name().equalsIgnoreCase(old.name())
                                    ? ""
                                    : " may be " + old.name() + " under a new name, which")
                            + " was computed from the hidden column " + origin
                            + ". A schema change has ended that, but its rows keep the computed values"
                            + ". List it in excludeColumns or maskColumns. Once the capture has passed"
                            + " this statement, you can take it out of that list to deliver it");
                }
            }
        }
    }

    /**
     * Throws if a foreign key's parent column is hidden and its child column is not. A CASCADE event shows the parent's
     * value under the child's column options.
     */
    void requireHiddenAlike(Definitions there, TableDefinition child, ForeignKey key) {
        TableId table = child.id();
        TableDefinition parent = there.of(key.parent());
        for (int i = 0; parent != null && i < key.columns().size(); i++) {
            String column = key.columns().get(i);
            String parentColumn = key.parentColumns().get(i);
            // Key columns are exempt: a captured parent's key is always shown, and options on an uncaptured parent's
            // key have no effect.
            if (HiddenColumns.keyOf(parent).stream().noneMatch(parentColumn::equalsIgnoreCase)
                    && selection.hiddenIn(parent, there.formerNames()).hides(parentColumn)
                    && !selection.hiddenIn(child, there.formerNames()).hides(column)) {
                throw new CaptureException(
                        "The CASCADE events of " + table + " would show values of " + key.parent()
                                + '.' + parentColumn + ", which is masked or left out. Add " + table + '.' + column
                                + " to maskColumns, or leave that table out of the capture. Without a target, you can also set includeCascades=false");
            }
        }
    }
}
