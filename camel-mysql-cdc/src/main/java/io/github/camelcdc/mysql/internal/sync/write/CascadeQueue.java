package io.github.camelcdc.mysql.internal.sync.write;

import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.schema.ColumnReference;
import io.github.camelcdc.mysql.internal.sync.connection.TargetConnection;
import io.github.camelcdc.mysql.internal.sync.product.TargetColumn;
import io.github.camelcdc.mysql.internal.sync.product.TargetTable;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Collects a batch's cascades, so that all of one kind take the same few statements.
 *
 * <p>The batch is written in three phases: the earlier row changes, the cascades, and the row changes that must wait
 * for them. An event joins a phase only if passing the events in the later phases cannot change the result. A cascade
 * that cannot do so has the queue {@linkplain #drain drained} first. Not thread-safe.
 */
final class CascadeQueue {
    /** The values that the waiting row changes have in some columns of a table. */
    private static final class Values {
        final Set<List<@Nullable Object>> keys = new HashSet<>();
        int imagesSeen;
        boolean complete;

        /** Those of the keys that are not known to refer to a waiting row, by the foreign key. */
        final Map<Link, Set<List<@Nullable Object>>> unresolved = new HashMap<>();
    }

    private final TargetTables tables;
    private final UnfitValues unfit;
    private final SourceEquality equality;
    private final Cascades cascades;
    private final Map<List<Object>, CascadeReach> reaches = new HashMap<>();

    private final Map<CascadeReach, List<Move>> groups = new LinkedHashMap<>();
    /** The old and new values of each group's moves. */
    private final Map<CascadeReach, Set<List<@Nullable Object>>> parents = new HashMap<>();

    private final Map<TableId, List<CascadeReach.Step>> stepsByTable = new HashMap<>();
    private final List<Runnable> waiting = new ArrayList<>();
    private final Map<TableId, List<Map<String, Object>>> waitingImages = new HashMap<>();
    private final Map<List<Object>, Values> waitingValues = new HashMap<>();

    /** @param flush writes a table's earlier row changes */
    CascadeQueue(TargetConnection connection, TargetTables tables, UnfitValues unfit, Consumer<TableId> flush) {
        this.tables = tables;
        this.unfit = unfit;
        this.equality = new SourceEquality(tables);
        this.cascades = new Cascades(connection, tables, unfit, equality, flush);
    }

    /** Takes a CASCADE event. {@code after} is null if the rows were deleted. */
    void add(TargetTable table, Map<String, Object> before, @Nullable Map<String, Object> after) {
        List<TargetColumn> columns = table.columns(before.keySet());
        if (columns == null || columns.isEmpty()) {
            throw new CaptureException(
                    "action=apply got a CASCADE of " + table.source() + " by the columns " + before.keySet()
                            + ", which are not the target's. A step must leave the columns of a CASCADE as they are");
        }
        RowShaper shaper = new RowShaper(table, unfit);
        @Nullable Object[] from = shaper.toFind(columns, before);
        Move move = after == null ? Move.deleting(from) : new Move(from, shaper.toFind(columns, after));
        List<TargetColumn> assigned = move.assigned(columns);
        if (Arrays.asList(from).contains(null) || (after != null && assigned.isEmpty())) {
            return;
        }
        boolean nulls =
                after != null && assigned.stream().allMatch(column -> move.to()[columns.indexOf(column)] == null);
        CascadeReach reach = reaches.computeIfAbsent(
                List.of(table.source(), columns, assigned, nulls),
                unused -> new CascadeReach(tables, table, columns, assigned, nulls));
        Set<List<@Nullable Object>> keys = new HashSet<>();
        keys.add(equality.keyOf(columns, from));
        if (after != null && !Arrays.asList(move.to()).contains(null)) {
            keys.add(equality.keyOf(columns, move.to()));
        }
        if (!mayPassCascades(reach, keys) || !reach.steps().stream().allMatch(step -> missesWaitingRows(step, keys))) {
            drain();
        }
        if (!groups.containsKey(reach)) {
            reach.steps()
                    .forEach(step -> stepsByTable
                            .computeIfAbsent(step.table().source(), unused -> new ArrayList<>())
                            .add(step));
        }
        groups.computeIfAbsent(reach, unused -> new ArrayList<>()).add(move);
        parents.computeIfAbsent(reach, unused -> new HashSet<>()).addAll(keys);
    }

    /** Whether a change to a table's row must wait for the cascades. Either image is null if there is no such row. */
    boolean holdsUp(TableId table, @Nullable Map<String, Object> before, @Nullable Map<String, Object> after) {
        List<CascadeReach.Step> steps = stepsByTable.get(table);
        if (steps == null) {
            return false;
        } else if (before == null || waitingImages.containsKey(table)) {
            return true;
        }
        // The row was there after the cascades, so none of them has deleted it.
        TargetTable target = steps.get(0).table();
        if (after == null) {
            return !steps.stream()
                    .allMatch(step -> step.deletes()
                            || (step.nulls()
                                    && step.links().isEmpty()
                                    && !target.key().isEmpty()));
        }
        Stream<String> linking = Stream.concat(
                        target.key().stream(), steps.stream().flatMap(step -> step.columns().stream()))
                .map(column -> column.source().name());
        return !steps.stream().allMatch(CascadeReach.Step::deletes)
                || !Stream.concat(linking, target.uniqueColumns().stream())
                        .allMatch(name ->
                                before.containsKey(name) && Objects.deepEquals(before.get(name), after.get(name)));
    }

    /** Has a row change made once the cascades have been carried out. */
    void holdUp(
            TableId table, @Nullable Map<String, Object> before, @Nullable Map<String, Object> after, Runnable change) {
        List<Map<String, Object>> images = waitingImages.computeIfAbsent(table, unused -> new ArrayList<>());
        Stream.of(before, after).filter(Objects::nonNull).forEach(images::add);
        waiting.add(change);
    }

    /** Carries out the cascades, and then makes the row changes that have waited. */
    void drain() {
        if (!groups.isEmpty()) {
            cascades.carryOut(groups);
            waiting.forEach(Runnable::run);
            Stream.of(groups, parents, stepsByTable, waitingImages, waitingValues)
                    .forEach(Map::clear);
            waiting.clear();
        }
    }

    private boolean mayPassCascades(CascadeReach reach, Set<List<@Nullable Object>> keys) {
        return parents.entrySet().stream().allMatch(group -> switch (reach.swappableWith(group.getKey())) {
            case ALWAYS -> true;
            case FOR_OTHER_PARENTS ->
                equality.knows(reach.first().columns()) && keys.stream().noneMatch(group.getValue()::contains);
            case NEVER -> false;
        });
    }

    /**
     * Whether a step is sure to hit no row that a waiting change concerns. Below the first level that is known only of
     * rows whose own parents are waiting too, since the step before has been found to miss those.
     */
    private boolean missesWaitingRows(CascadeReach.Step step, Set<List<@Nullable Object>> keys) {
        if (!waitingImages.containsKey(step.table().source())) {
            return true;
        }
        Values values = valuesOf(step.table(), step.columns());
        Link via = step.via();
        if (!values.complete || via == null) {
            return values.complete && keys.stream().noneMatch(values.keys::contains);
        }
        Set<List<@Nullable Object>> unresolved =
                values.unresolved.computeIfAbsent(via, unused -> new HashSet<>(values.keys));
        List<TargetColumn> parentKey = via.parent().key();
        if (!parentKey.isEmpty() && via.parentColumns().containsAll(parentKey) && isPlain(via)) {
            unresolved.removeIf(valuesOf(via.parent(), via.parentColumns()).keys::contains);
        }
        return unresolved.isEmpty();
    }

    private static boolean isPlain(Link link) {
        return IntStream.range(0, link.columns().size())
                .allMatch(place -> new ColumnReference(
                                link.parentColumns().get(place).source(),
                                link.columns().get(place).source())
                        .isPlain());
    }

    private Values valuesOf(TargetTable table, List<TargetColumn> columns) {
        Values values = waitingValues.computeIfAbsent(List.of(table.source(), columns), unused -> {
            Values none = new Values();
            none.complete = equality.knows(columns);
            return none;
        });
        List<Map<String, Object>> images = waitingImages.getOrDefault(table.source(), List.of());
        while (values.imagesSeen < images.size()) {
            Map<String, Object> image = images.get(values.imagesSeen++);
            values.complete &= columns.stream()
                    .allMatch(column -> image.containsKey(column.source().name()));
            List<@Nullable Object> key = equality.keyOf(columns, new RowShaper(table, unfit).toFind(columns, image));
            if (!key.contains(null) && values.keys.add(key)) {
                values.unresolved.values().forEach(unresolved -> unresolved.add(key));
            }
        }
        return values;
    }
}
