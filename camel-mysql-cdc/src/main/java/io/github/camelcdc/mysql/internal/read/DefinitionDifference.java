package io.github.camelcdc.mysql.internal.read;

import io.github.camelcdc.mysql.internal.schema.Column;
import io.github.camelcdc.mysql.internal.schema.ForeignKey;
import io.github.camelcdc.mysql.internal.schema.Index;
import io.github.camelcdc.mysql.internal.schema.Partitioning;
import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Compares a tracked definition with the one that information_schema lists, in everything that affects a row's events.
 */
public final class DefinitionDifference {
    private DefinitionDifference() {}

    /**
     * Whether the listed definition can replace an incomplete tracked one, which came from a checkpoint of an earlier
     * format.
     */
    public static boolean completes(TableDefinition tracked, TableDefinition listed) {
        Partitioning was = tracked.partitioning();
        Partitioning is = listed.partitioning();
        boolean lacksBounds = was != null
                && is != null
                && was.bounds().isEmpty()
                && !is.bounds().isEmpty()
                && was.names().equals(is.names());
        return (!tracked.isComplete() || lacksBounds)
                && inRows(tracked, listed) == null
                && Objects.equals(tracked.key(), listed.key());
    }

    /**
     * The first difference in the columns, the key or the foreign keys as a phrase, or null if there is none. Foreign
     * keys are compared only if both definitions are certain of them.
     */
    public static @Nullable String find(TableDefinition tracked, TableDefinition listed) {
        String difference = inRows(tracked, listed);
        return difference == null && tracked.certain() && listed.certain()
                ? inForeignKeys(tracked.foreignKeys(), listed.foreignKeys())
                : difference;
    }

    /** The first difference among the foreign keys that change rows, or null. */
    public static @Nullable String inCascades(TableDefinition tracked, TableDefinition listed) {
        return inForeignKeys(CascadeGraph.actingKeysOf(tracked), CascadeGraph.actingKeysOf(listed));
    }

    /** The first foreign key that only one side has, or null. Names are not compared, since they change no row. */
    public static @Nullable String inForeignKeys(List<ForeignKey> tracked, List<ForeignKey> listed) {
        ForeignKey gone = firstNotIn(tracked, listed);
        if (gone != null) {
            return "its foreign key " + gone.name() + " is gone or has changed";
        }
        ForeignKey added = firstNotIn(listed, tracked);
        return added == null ? null : "it has a new foreign key " + added.name();
    }

    private static @Nullable ForeignKey firstNotIn(List<ForeignKey> keys, List<ForeignKey> others) {
        List<ForeignKey> known =
                others.stream().map(DefinitionDifference::comparable).toList();
        return keys.stream()
                .filter(key -> !known.contains(comparable(key)))
                .findFirst()
                .orElse(null);
    }

    /**
     * Normalizes a foreign key. Servers differ in the letter case in which they show a parent, and in whether they keep
     * SET DEFAULT.
     */
    private static ForeignKey comparable(ForeignKey key) {
        return new ForeignKey(
                "",
                key.columns().stream().map(DefinitionDifference::lowerCase).toList(),
                new TableId(
                        lowerCase(key.parent().database()),
                        lowerCase(key.parent().table())),
                key.parentColumns().stream()
                        .map(DefinitionDifference::lowerCase)
                        .toList(),
                CascadeGraph.acts(key.onDelete()) ? key.onDelete() : ForeignKey.Action.RESTRICT,
                CascadeGraph.acts(key.onUpdate()) ? key.onUpdate() : ForeignKey.Action.RESTRICT);
    }

    private static String lowerCase(String name) {
        return name.toLowerCase(Locale.ROOT);
    }

    /** The first difference in the columns or the key, or null. */
    public static @Nullable String inRows(TableDefinition tracked, TableDefinition listed) {
        if (tracked.columns().size() != listed.columns().size()) {
            return "it has " + listed.columns().size() + " columns, not "
                    + tracked.columns().size();
        }
        for (int i = 0; i < tracked.columns().size(); i++) {
            Column was = tracked.columns().get(i);
            Column is = listed.columns().get(i);
            if (!was.name().equalsIgnoreCase(is.name())) {
                return "column " + (i + 1) + " is " + is.name() + ", not " + was.name();
            }
            if (was.type() != is.type()
                    || was.length() != is.length()
                    || was.scale() != is.scale()
                    || was.unsigned() != is.unsigned()) {
                return "column " + is.name() + " has another type";
            }
            if (!Objects.equals(was.charset(), is.charset())) {
                return "column " + is.name() + " is in " + is.charset() + ", not " + was.charset();
            }
            if (!sameMembers(was.members(), is.members())) {
                return "column " + is.name() + " has other members";
            }
        }
        return keepsKey(tracked, listed) ? null : "its key is gone";
    }

    /**
     * Compares ENUM or SET labels. information_schema garbles some labels that are not ASCII, so those are only
     * counted.
     */
    private static boolean sameMembers(List<String> tracked, List<String> listed) {
        return tracked.size() == listed.size()
                && IntStream.range(0, tracked.size())
                        .allMatch(i -> tracked.get(i).equals(listed.get(i))
                                || !isPlain(tracked.get(i))
                                || !isPlain(listed.get(i)));
    }

    private static boolean isPlain(String label) {
        return label.chars().allMatch(c -> c >= ' ' && c < 0x7f && c != '?');
    }

    /**
     * Whether the tracked key is still unique. It does not matter which of several unique indexes would be chosen as
     * the key now.
     */
    private static boolean keepsKey(TableDefinition tracked, TableDefinition listed) {
        Index key = tracked.key();
        return key == null
                || listed.indexes().stream()
                        .anyMatch(index -> index.unique() && columnsOf(key).containsAll(columnsOf(index)));
    }

    private static Set<String> columnsOf(Index index) {
        return index.parts().stream().map(part -> lowerCase(part.column())).collect(Collectors.toSet());
    }
}
