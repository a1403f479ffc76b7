package io.github.camelcdc.mysql.internal.sync.write;

import static java.util.Objects.requireNonNull;

import io.github.camelcdc.mysql.internal.sync.product.TargetColumn;
import io.github.camelcdc.mysql.internal.sync.product.TargetTable;
import io.github.camelcdc.mysql.model.ChangeEvent;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Compares READs with the rows that a table with a key has already, so that only those which differ are written. */
record PageComparison(
        RowStatements statements, TargetTable table, RowShaper shaper, Rebuilds rebuilds, boolean shared) {

    /**
     * The events that make the target's rows equal to the READs: those READs whose rows it lacks, and then changes.
     *
     * @param keyFound gets the key of each row that the target has
     */
    List<ChangeEvent> differences(List<ChangeEvent> reads, Consumer<@Nullable Object[]> keyFound) {
        Map<Digest, ChangeEvent> wanted = new LinkedHashMap<>();
        List<@Nullable Object[]> keys = new ArrayList<>();
        Set<TargetColumn> columns = new LinkedHashSet<>(table.key());
        for (ChangeEvent read : reads) {
            @Nullable Object[] key = shaper.toFind(table.key(), requireNonNull(read.after()));
            keys.add(key);
            wanted.put(rebuilds.digestOf(table.key(), key), read);
            columns.addAll(shaper.toFind(requireNonNull(read.after())).columns());
        }
        if (wanted.size() < reads.size()
                || keys.stream().anyMatch(key -> Arrays.asList(key).contains(null))) {
            // A step has changed the keys in a way that the writer must resolve or report.
            return reads.stream()
                    .map(read -> Rebuilds.change(table.source(), null, read.after(), read.position()))
                    .toList();
        }
        List<TargetColumn> selected = List.copyOf(columns);
        List<ChangeEvent> changes = new ArrayList<>();
        String position = reads.get(0).position();
        statements.readByKey(selected, keys, found -> {
            @Nullable Object[] key = Arrays.copyOf(found, table.key().size());
            keyFound.accept(key);
            Map<String, Object> before = Rebuilds.imageOf(selected, found);
            // There is no READ if the target's key is spelled differently, such as in another letter case.
            ChangeEvent read = wanted.remove(rebuilds.digestOf(table.key(), key));
            if (read == null || !isSame(requireNonNull(read.after()), before)) {
                // In a shared table, the writer must not take the row for ours just because it has the key.
                changes.add(Rebuilds.change(
                        table.source(),
                        read != null && shared ? null : before,
                        read == null ? null : read.after(),
                        position));
            }
        });
        boolean respelled = changes.stream().anyMatch(change -> change.after() == null);
        return Stream.concat(
                        wanted.values().stream()
                                .map(read -> respelled
                                        ? Rebuilds.change(table.source(), null, read.after(), position)
                                        : read),
                        changes.stream())
                .toList();
    }

    private boolean isSame(Map<String, Object> image, Map<String, Object> found) {
        // A value that does not fit must fail here too, and not pass for the stand-in that the target holds for it.
        Row wanted = shaper.toWrite(image);
        for (int place = 0; place < wanted.values().length; place++) {
            TargetColumn column = wanted.columns().get(place);
            if (!rebuilds.values()
                    .same(
                            column,
                            wanted.values()[place],
                            found.get(column.source().name()))) {
                return false;
            }
        }
        return true;
    }
}
