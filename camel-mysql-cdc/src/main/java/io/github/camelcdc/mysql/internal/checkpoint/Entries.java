package io.github.camelcdc.mysql.internal.checkpoint;

import io.github.camelcdc.mysql.internal.checkpoint.Checkpoint.Partial;
import io.github.camelcdc.mysql.internal.schema.Schema;
import io.github.camelcdc.mysql.internal.table.ColumnId;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.Comparator;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The latest checkpoint, seen as a set of entries. The entries hold everything that grows with the number of tables.
 * This class finds which entries a new checkpoint changes, and does not know where they are stored. An entry's JSON is
 * built on demand, because all of it together could take more memory than the rest of the capture.
 */
final class Entries {
    private final SharedDefinitions definitions;
    private @Nullable String selection;
    private String rowFilters = "";
    private Map<TableId, Long> changes = Map.of();
    private Map<TableId, QueuedCopy> copies = Map.of();
    private Map<String, Skip> skips = Map.of();
    private Set<TableId> shadows = Set.of();
    private Map<ColumnId, Set<ColumnId>> formerNames = Map.of();
    private Schema schema = Schema.EMPTY;

    /** Starts without any entries. */
    Entries() {
        this.definitions = new SharedDefinitions();
    }

    /** Starts with the entries of a checkpoint that was read from the store. */
    Entries(Checkpoint stored, SharedDefinitions definitions) {
        this.definitions = definitions;
        hold(stored, QueuedCopy.link(stored.copies()));
    }

    /**
     * Makes {@code next} the latest checkpoint, and returns the keys of the entries that it adds, changes or removes.
     */
    Set<EntryKey> update(Checkpoint next) {
        Set<EntryKey> changed = new HashSet<>();
        Map<TableId, QueuedCopy> nextCopies = QueuedCopy.link(next.copies());
        if (!next.selection().equals(selection)) {
            changed.add(EntryKey.of(Section.SELECTION));
        }
        if (!next.rowFilters().equals(rowFilters)) {
            changed.add(EntryKey.of(Section.ROW_FILTERS));
        }
        compare(changes, changesOf(next), table -> changed.add(EntryKey.of(Section.CHANGES, table)));
        compare(copies, nextCopies, table -> changed.add(EntryKey.of(Section.COPIES, table)));
        compare(skips, next.skips(), digest -> changed.add(EntryKey.of(Section.SKIPS, digest)));
        compare(asMap(shadows), asMap(next.shadows()), table -> changed.add(EntryKey.of(Section.SHADOWS, table)));
        compare(
                asMap(schema.triggeredCopies()),
                asMap(next.schema().triggeredCopies()),
                table -> changed.add(EntryKey.of(Section.TRIGGERED_COPIES, table)));
        compare(formerNames, next.formerNames(), column -> changed.add(EntryKey.of(Section.FORMER_NAMES, column)));
        for (String database : next.schema().databasesDifferingFrom(schema)) {
            changed.add(EntryKey.of(Section.DATABASES, database));
        }
        for (TableId table : next.schema().tablesDifferingFrom(schema)) {
            definitions.set(table, next.schema().tables().get(table), changed::add);
        }
        hold(next, nextCopies);
        return changed;
    }

    /** An entry's JSON value, or null if the checkpoint has no such entry. */
    @Nullable
    Object json(EntryKey key) {
        return switch (key.section()) {
            case SELECTION -> selection;
            case ROW_FILTERS -> rowFilters.isEmpty() ? null : rowFilters;
            case CHANGES -> changes.get(key.table());
            case COPIES -> {
                QueuedCopy copy = copies.get(key.table());
                yield copy == null ? null : copy.toJson();
            }
            case SKIPS -> {
                Skip skip = skips.get(key.name());
                yield skip == null ? null : skip.toJson();
            }
            case SHADOWS -> shadows.contains(key.table()) ? Boolean.TRUE : null;
            case TRIGGERED_COPIES -> schema.triggeredCopies().contains(key.table()) ? Boolean.TRUE : null;
            case FORMER_NAMES -> {
                Set<ColumnId> names = formerNames.get(key.column());
                yield names == null ? null : writeNames(names);
            }
            case DATABASES -> schema.databaseCollations().get(key.name());
            case TABLES -> definitions.idOf(key.table());
            case DEFINITIONS -> definitions.json(key.name());
        };
    }

    private void hold(Checkpoint checkpoint, Map<TableId, QueuedCopy> queue) {
        selection = checkpoint.selection();
        rowFilters = checkpoint.rowFilters();
        changes = changesOf(checkpoint);
        copies = queue;
        skips = checkpoint.skips();
        shadows = checkpoint.shadows();
        formerNames = checkpoint.formerNames();
        schema = checkpoint.schema();
    }

    private static Map<TableId, Long> changesOf(Checkpoint checkpoint) {
        Partial partial = checkpoint.partial();
        return partial == null ? Map.of() : partial.changes();
    }

    private static Map<TableId, Boolean> asMap(Set<TableId> tables) {
        return tables.stream().collect(Collectors.toMap(table -> table, table -> true));
    }

    private static JsonObject writeNames(Set<ColumnId> names) {
        return new JsonObject()
                .put(
                        "names",
                        names.stream()
                                .sorted(Comparator.comparing(ColumnId::toString))
                                .map(name -> SchemaJson.writeId(name.table()).put("column", name.column()))
                                .toList());
    }

    private static <K, V> void compare(Map<K, V> before, Map<K, V> after, Consumer<K> differing) {
        if (before.equals(after)) {
            return;
        }
        before.keySet().stream().filter(key -> !after.containsKey(key)).forEach(differing);
        after.forEach((key, value) -> {
            if (!value.equals(before.get(key))) {
                differing.accept(key);
            }
        });
    }
}
