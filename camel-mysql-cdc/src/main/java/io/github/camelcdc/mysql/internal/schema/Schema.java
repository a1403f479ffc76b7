package io.github.camelcdc.mysql.internal.schema;

import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The tracked definitions at one position. It is immutable, and its maps are sorted by name.
 *
 * <p>A schema that is made from another by {@link #with}, {@link #without} or {@link #withCollation} shares the rest with
 * it. Making it, and comparing the two, costs time only for what differs. The constructor copies a map that did not come
 * from a schema.
 *
 * @param databaseCollations by database, the default of its new tables
 * @param temporaryTables the temporary tables that are known to hide a tracked table. Knowing them avoids needless copies, but a checkpoint need not store them
 * @param finishedSwaps the tables whose last online migration is known to have ended. A checkpoint need not store these either
 * @param triggeredCopies the tables that the triggers of pt-online-schema-change keep equal to their originals
 */
public record Schema(
        Map<TableId, TableDefinition> tables,
        Map<String, String> databaseCollations,
        Set<TemporaryTable> temporaryTables,
        Set<TableId> finishedSwaps,
        Set<TableId> triggeredCopies) {
    public static final Schema EMPTY = new Schema(Map.of(), Map.of());

    public Schema {
        tables = persistentTables(tables);
        databaseCollations = persistentCollations(databaseCollations);
        temporaryTables = Set.copyOf(temporaryTables);
        finishedSwaps = Set.copyOf(finishedSwaps);
        triggeredCopies = triggeredCopies.stream().filter(tables::containsKey).collect(Collectors.toUnmodifiableSet());
    }

    public Schema(Map<TableId, TableDefinition> tables, Map<String, String> databaseCollations) {
        this(tables, databaseCollations, Set.of(), Set.of(), Set.of());
    }

    /** With these definitions added, or put in the place of those with the same names. */
    public Schema with(Collection<TableDefinition> definitions) {
        return new Schema(
                add(persistentTables(tables), definitions),
                databaseCollations,
                temporaryTables,
                finishedSwaps,
                triggeredCopies);
    }

    public Schema without(Collection<TableId> names) {
        TableMap result = persistentTables(tables);
        for (TableId name : names) {
            result = result.without(name);
        }
        return new Schema(result, databaseCollations, temporaryTables, finishedSwaps, triggeredCopies);
    }

    /** With this default collation for a database, or without one if it is null. */
    public Schema withCollation(String database, @Nullable String collation) {
        PersistentMap<String, String> known = persistentCollations(databaseCollations);
        return new Schema(
                tables,
                collation == null ? known.without(database) : known.with(database, collation),
                temporaryTables,
                finishedSwaps,
                triggeredCopies);
    }

    public Schema withTemporaryTables(Set<TemporaryTable> replacement) {
        return new Schema(tables, databaseCollations, replacement, finishedSwaps, triggeredCopies);
    }

    public Schema withFinishedSwaps(Set<TableId> replacement) {
        return new Schema(tables, databaseCollations, temporaryTables, replacement, triggeredCopies);
    }

    public Schema withTriggeredCopies(Set<TableId> replacement) {
        return new Schema(tables, databaseCollations, temporaryTables, finishedSwaps, replacement);
    }

    /** The tracked tables, in order, with a foreign key to this name, which need not be tracked. It is one look-up. */
    public Set<TableId> childrenOf(TableId parent) {
        return persistentTables(tables).childrenOf(parent);
    }

    /** A tracked name that differs from this one at most in letter case, or null. */
    public @Nullable TableId findIgnoringCase(TableId name) {
        return persistentTables(tables).definitions().findKey(name, Schema::compareIgnoringCase);
    }

    /** The tables, in order, that only one of the schemas has or that they define differently. */
    public List<TableId> tablesDifferingFrom(Schema other) {
        return persistentTables(tables)
                .definitions()
                .differences(persistentTables(other.tables).definitions());
    }

    /** The databases, in order, whose collation only one of the schemas has or on which they disagree. */
    public List<String> databasesDifferingFrom(Schema other) {
        return persistentCollations(databaseCollations).differences(persistentCollations(other.databaseCollations));
    }

    private static TableMap persistentTables(Map<TableId, TableDefinition> tables) {
        return tables instanceof TableMap persistent ? persistent : add(TableMap.EMPTY, tables.values());
    }

    private static TableMap add(TableMap tables, Collection<TableDefinition> definitions) {
        TableMap result = tables;
        for (TableDefinition definition : definitions) {
            result = result.with(SharedParts.share(definition));
        }
        return result;
    }

    private static PersistentMap<String, String> persistentCollations(Map<String, String> collations) {
        if (collations instanceof PersistentMap<String, String> persistent) {
            return persistent;
        }
        PersistentMap<String, String> result = new PersistentMap<>(String.class, Comparator.<String>naturalOrder());
        for (Map.Entry<String, String> entry : collations.entrySet()) {
            result = result.with(entry.getKey(), entry.getValue());
        }
        return result;
    }

    public static int compareIgnoringCase(TableId one, TableId other) {
        int byDatabase = one.database().compareToIgnoreCase(other.database());
        return byDatabase != 0 ? byDatabase : one.table().compareToIgnoreCase(other.table());
    }

    /** Names that differ only in letter case are neighbours, so that one search finds any of them. */
    static int compare(TableId one, TableId other) {
        int ignoringCase = compareIgnoringCase(one, other);
        if (ignoringCase != 0) {
            return ignoringCase;
        }
        int byDatabase = one.database().compareTo(other.database());
        return byDatabase != 0 ? byDatabase : one.table().compareTo(other.table());
    }
}
