package io.github.camelcdc.mysql.internal.sync.write;

import io.github.camelcdc.mysql.internal.schema.ForeignKey;
import io.github.camelcdc.mysql.internal.sync.product.TargetColumn;
import io.github.camelcdc.mysql.internal.sync.product.TargetTable;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Everything that one kind of cascade may do, as far as the foreign keys tell. It decides which cascades may change
 * places. Not thread-safe.
 */
final class CascadeReach {
    /** When two cascades give the same result in either order. */
    enum Swappable {
        ALWAYS,
        FOR_OTHER_PARENTS,
        NEVER
    }

    /**
     * What happens to one table.
     *
     * @param columns those by which its rows are found
     * @param assigned those that get new values; empty if the rows are deleted
     * @param nulls whether all new values are NULL
     * @param via the foreign key that leads here; null at the first level
     * @param links the foreign keys that lead on
     */
    record Step(
            TargetTable table,
            List<TargetColumn> columns,
            List<TargetColumn> assigned,
            boolean nulls,
            @Nullable Link via,
            List<Link> links) {
        boolean deletes() {
            return assigned.isEmpty();
        }

        /** Whether it can change which rows the other step finds, what it passes on, or whether a unique index refuses it. */
        private boolean disturbs(Step other) {
            if (deletes() || !table.source().equals(other.table.source())) {
                return false;
            }
            boolean sameNulls =
                    nulls && other.nulls && columns.equals(other.columns) && assigned.equals(other.assigned);
            return !sameNulls
                    && (!Collections.disjoint(assigned, other.columns)
                            || !Collections.disjoint(assigned, Link.referredTo(other.links))
                            || (!nulls && other.deletes()));
        }

        /** Whether different values at this level lead to different values at the next. */
        private boolean keepsParentsApart() {
            return deletes()
                    || links.stream().allMatch(link -> link.parentColumns().containsAll(columns));
        }
    }

    private final List<Step> steps = new ArrayList<>();
    private final Map<CascadeReach, Swappable> swappable = new HashMap<>();

    CascadeReach(
            TargetTables tables,
            TargetTable table,
            List<TargetColumn> columns,
            List<TargetColumn> assigned,
            boolean nulls) {
        steps.add(new Step(table, columns, assigned, nulls, null, Link.from(tables, table, assigned)));
        Set<List<Object>> seen = new HashSet<>();
        for (int i = 0; i < steps.size(); i++) {
            Step step = steps.get(i);
            for (Link link : step.links()) {
                List<TargetColumn> changed = link.assigned(step.assigned());
                boolean toNull = step.nulls() || link.action() != ForeignKey.Action.CASCADE;
                if (seen.add(List.of(link, changed, toNull))) {
                    steps.add(new Step(
                            link.child(),
                            link.columns(),
                            changed,
                            toNull,
                            link,
                            Link.from(tables, link.child(), changed)));
                }
            }
        }
    }

    Step first() {
        return steps.get(0);
    }

    List<Step> steps() {
        return steps;
    }

    Stream<TargetTable> tables() {
        return steps.stream().map(Step::table);
    }

    Swappable swappableWith(CascadeReach other) {
        return swappable.computeIfAbsent(other, this::compare);
    }

    /** Different parents have different descendants if only one path leads to each table. */
    private Swappable compare(CascadeReach other) {
        if (steps.stream()
                .noneMatch(ours -> other.steps.stream().anyMatch(step -> ours.disturbs(step) || step.disturbs(ours)))) {
            return Swappable.ALWAYS;
        }
        Map<TableId, List<Object>> paths = new HashMap<>();
        boolean tree = Stream.concat(steps.stream(), other.steps.stream()).allMatch(step -> {
            Link via = step.via();
            List<Object> path =
                    List.of(step.columns(), via == null ? "" : via.parent().source());
            return step.keepsParentsApart()
                    && paths.computeIfAbsent(step.table().source(), unused -> path)
                            .equals(path);
        });
        return tree && first().table().source().equals(other.first().table().source())
                ? Swappable.FOR_OTHER_PARENTS
                : Swappable.NEVER;
    }
}
