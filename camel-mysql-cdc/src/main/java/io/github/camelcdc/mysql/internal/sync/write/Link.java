package io.github.camelcdc.mysql.internal.sync.write;

import static java.util.Objects.requireNonNull;

import io.github.camelcdc.mysql.internal.read.CascadeGraph;
import io.github.camelcdc.mysql.internal.schema.ColumnReference;
import io.github.camelcdc.mysql.internal.schema.ForeignKey;
import io.github.camelcdc.mysql.internal.sync.product.TargetColumn;
import io.github.camelcdc.mysql.internal.sync.product.TargetTable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A foreign key between two tables of a target, with its columns there. */
record Link(
        TargetTable parent,
        TargetTable child,
        ForeignKey.Action action,
        boolean onDelete,
        List<TargetColumn> columns,
        List<TargetColumn> parentColumns) {
    /**
     * The foreign keys that act when rows of a table change. Those with a column that the target lacks are left out,
     * because their tables are copied again.
     *
     * @param assigned the columns that change; empty if the rows are deleted
     */
    static List<Link> from(TargetTables tables, TargetTable parent, List<TargetColumn> assigned) {
        List<Link> links = new ArrayList<>();
        for (TargetTable child : tables.childrenOf(parent.source())) {
            for (ForeignKey key : child.foreignKeys()) {
                ForeignKey.Action action = assigned.isEmpty() ? key.onDelete() : key.onUpdate();
                List<TargetColumn> columns = child.columns(key.columns());
                List<TargetColumn> parentColumns = parent.columns(key.parentColumns());
                if (key.parent().equals(parent.source())
                        && CascadeGraph.acts(action)
                        && columns != null
                        && parentColumns != null
                        && (assigned.isEmpty() || !Collections.disjoint(parentColumns, assigned))) {
                    links.add(new Link(parent, child, action, assigned.isEmpty(), columns, parentColumns));
                }
            }
        }
        return links;
    }

    static List<TargetColumn> referredTo(List<Link> links) {
        return links.stream()
                .flatMap(link -> link.parentColumns().stream())
                .distinct()
                .toList();
    }

    /** The child's columns that change when these of the parent do. Empty if the child's rows are deleted. */
    List<TargetColumn> assigned(List<TargetColumn> ofParent) {
        return IntStream.range(0, columns.size())
                .filter(place -> action != ForeignKey.Action.CASCADE || ofParent.contains(parentColumns.get(place)))
                .mapToObj(columns::get)
                .toList();
    }

    /**
     * What happens to the children of a parent whose referenced columns change. Null if nothing does, or if a value
     * cannot be converted to the child's column, in which case the child is copied again.
     */
    @Nullable
    Move follow(Move ofParent) {
        @Nullable Object[] was = ofParent.from();
        @Nullable Object[] is = ofParent.to();
        if (Arrays.asList(was).contains(null) || (!onDelete && Arrays.deepEquals(was, is))) {
            return null;
        }
        @Nullable Object[] from = new Object[was.length];
        @Nullable Object[] to = new Object[was.length];
        for (int i = 0; i < was.length; i++) {
            ColumnReference reference = new ColumnReference(
                    parentColumns.get(i).source(), columns.get(i).source());
            from[i] = reference.toFind(requireNonNull(was[i]));
            Object value = action == ForeignKey.Action.CASCADE ? is[i] : null;
            if (value != null) {
                to[i] = Objects.deepEquals(was[i], value) ? from[i] : reference.toWrite(value);
            }
            if (from[i] == null || (value != null && to[i] == null)) {
                return null;
            }
        }
        return onDelete || !Arrays.deepEquals(from, to) ? new Move(from, to) : null;
    }
}
