package io.github.camelcdc.mysql.internal.sync.layout;

import static java.util.Objects.requireNonNull;

import io.github.camelcdc.mysql.internal.schema.Index;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The columns and indexes that an ALTER TABLE must add, change or drop to turn one layout into another.
 *
 * @param columns all of the new layout's, in order
 * @param emptied whether the table has no rows, so that none need converting or filling
 * @param reordered whether the columns that stay have changed places
 * @param ours whether the capture created the table, and so keeps its columns in the source's order
 */
public record TableChange(
        TableLayout before,
        TableLayout after,
        List<Step> columns,
        List<ColumnSpec> droppedColumns,
        List<DroppedIndex> droppedIndexes,
        List<IndexSpec> addedIndexes,
        boolean emptied,
        boolean reordered,
        boolean ours) {

    /**
     * One column's change. {@code before} is null for a new column, and {@code redefined} is false if the target's
     * column needs no change of definition.
     */
    public record Step(@Nullable ColumnSpec before, ColumnSpec after, boolean redefined) {
        public boolean renamed() {
            return before != null && !before.name().equals(after.name());
        }
    }

    public record DroppedIndex(String name, boolean primary, boolean constraint) {}

    /**
     * The change from one layout to another.
     *
     * @param newNames the new name of each renamed column, by its old name
     */
    public static TableChange between(
            TableLayout before,
            TableLayout after,
            Map<String, String> newNames,
            boolean emptied,
            UnaryOperator<String> quote) {
        Map<String, ColumnSpec> origins = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        before.columns().forEach(column -> origins.put(column.source().name(), column));
        Map<String, ColumnSpec> renamed = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        newNames.forEach(
                (old, name) -> Optional.ofNullable(origins.remove(old)).ifPresent(column -> renamed.put(name, column)));
        origins.putAll(renamed);

        List<Step> steps = after.columns().stream()
                .map(column -> {
                    ColumnSpec origin = origins.get(column.source().name());
                    return new Step(origin, column, origin == null || !origin.isDefinedAs(column));
                })
                .toList();
        List<ColumnSpec> kept =
                steps.stream().flatMap(step -> Stream.ofNullable(step.before())).toList();
        Map<String, String> quoted = new HashMap<>();
        steps.stream()
                .filter(Step::renamed)
                .forEach(step -> quoted.put(
                        quote.apply(requireNonNull(step.before()).name()),
                        quote.apply(step.after().name())));
        // An index is dropped with its column, even if a new column takes that name.
        Predicate<IndexSpec> survives =
                index -> index.columns().stream().allMatch(name -> kept.contains(before.column(name)));
        return new TableChange(
                before,
                after,
                steps,
                before.columns().stream()
                        .filter(column -> !kept.contains(column))
                        .toList(),
                before.indexes().stream()
                        .filter(old -> !survives.test(old)
                                || after.indexes().stream().noneMatch(index -> isSame(old, index, quoted)))
                        .map(old -> new DroppedIndex(old.name(), old.primary(), old.primary()))
                        .toList(),
                after.indexes().stream()
                        .filter(index ->
                                before.indexes().stream().filter(survives).noneMatch(old -> isSame(old, index, quoted)))
                        .toList(),
                emptied,
                !kept.equals(before.columns().stream().filter(kept::contains).toList()),
                true);
    }

    /** The same change for a table whose indexes may be deferred. Those that it lacks are neither dropped nor redefined. */
    public TableChange withIndexesOf(ExistingTable table) {
        return new TableChange(
                before,
                after.withoutIndexes(
                        index -> !index.key() && !table.hasIndexNamed(index.name()) && !addedIndexes.contains(index)),
                columns,
                droppedColumns,
                droppedIndexes.stream()
                        .filter(index -> index.primary() || table.hasIndexNamed(index.name()))
                        .toList(),
                addedIndexes,
                emptied,
                reordered,
                ours);
    }

    /** The same change for a table that someone else made: what is there and fits stays as it is. */
    public TableChange limitedTo(ExistingTable table, TableFit fit) {
        List<Step> steps = columns.stream()
                .map(step -> {
                    ColumnSpec before = step.before();
                    ExistingTable.Field old = before == null ? null : table.column(before.name());
                    ExistingTable.Field found =
                            old != null ? old : table.columnLike(step.after().name());
                    if (found == null) {
                        return new Step(null, step.after(), true);
                    }
                    ColumnSpec origin = old != null ? requireNonNull(before) : step.after();
                    boolean typeFits = fit.hasFittingType(old != null ? before : null, step.after(), found);
                    boolean newlyNullable = !origin.nullable() && step.after().nullable() && !found.nullable();
                    return new Step(
                            origin.withType(found.type()),
                            typeFits ? step.after().withType(found.type()) : step.after(),
                            !typeFits
                                    || newlyNullable
                                    || !fit.misfitsOf(step.after(), found).isEmpty());
                })
                .toList();
        List<ExistingTable.Key> dropped = table.indexes().stream()
                .filter(index -> droppedIndexes.stream()
                                .anyMatch(old -> !old.primary() && after.isSameIndex(old.name(), index.name(), table))
                        || fit.isStricter(renamed(index, steps, table), table))
                .toList();
        List<ExistingTable.Key> left = table.indexes().stream()
                .filter(index -> !dropped.contains(index))
                .toList();
        boolean hasKey = left.stream().anyMatch(index -> fit.coversKey(renamed(index, steps, table), table));
        boolean hasPrimary = left.stream().anyMatch(ExistingTable.Key::primary);
        List<IndexSpec> added = after.indexes().stream()
                .filter(index -> index.key()
                        ? !hasKey
                        : (addedIndexes.contains(index)
                                        || dropped.stream().anyMatch(old -> table.isSame(old.name(), index.name())))
                                && left.stream().noneMatch(old -> table.isSame(old.name(), index.name())))
                .map(index -> index.primary() && hasPrimary
                        ? new IndexSpec("key_" + after.tag(), false, true, true, index.columns(), "", index.parts())
                        : index)
                .toList();
        return new TableChange(
                before,
                after,
                steps,
                droppedColumns.stream()
                        .filter(column -> table.column(column.name()) != null)
                        .toList(),
                dropped.stream()
                        .map(index -> new DroppedIndex(index.name(), index.primary(), index.constraint()))
                        .toList(),
                added,
                emptied,
                false,
                false);
    }

    private static ExistingTable.Key renamed(ExistingTable.Key index, List<Step> steps, ExistingTable table) {
        List<Index.Part> parts = index.parts().stream()
                .map(part -> steps.stream()
                        .filter(step -> step.renamed()
                                && table.isSame(requireNonNull(step.before()).name(), part.column()))
                        .findFirst()
                        .map(step -> new Index.Part(step.after().name(), part.prefix(), part.descending()))
                        .orElse(part))
                .toList();
        return new ExistingTable.Key(
                index.name(),
                index.primary(),
                index.unique(),
                parts,
                index.expression(),
                index.constraint(),
                index.arbiter(),
                index.nullsClash());
    }

    private static boolean isSame(IndexSpec old, IndexSpec index, Map<String, String> newQuotedNames) {
        List<String> parts = old.parts().stream()
                .map(part -> newQuotedNames.entrySet().stream()
                        .filter(name -> part.contains(name.getKey()))
                        .findFirst()
                        .map(name -> part.replace(name.getKey(), name.getValue()))
                        .orElse(part))
                .toList();
        return old.name().equals(index.name())
                && old.unique() == index.unique()
                && old.method().equals(index.method())
                && parts.equals(index.parts());
    }
}
