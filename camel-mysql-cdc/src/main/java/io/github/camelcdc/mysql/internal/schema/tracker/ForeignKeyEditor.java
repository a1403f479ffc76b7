package io.github.camelcdc.mysql.internal.schema.tracker;

import io.github.camelcdc.mysql.internal.schema.ForeignKey;
import io.github.camelcdc.mysql.internal.schema.Index;
import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import io.github.camelcdc.mysql.internal.schema.ddl.Clause;
import io.github.camelcdc.mysql.internal.schema.ddl.KeyClause;
import io.github.camelcdc.mysql.internal.schema.ddl.Reference;
import io.github.camelcdc.mysql.internal.source.DefinitionDialect;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Works out a table's own foreign keys once its new columns are known. One instance serves one statement. */
final class ForeignKeyEditor {
    private static final Set<String> ENGINES_WITH_FOREIGN_KEYS = Set.of("innodb", "ndbcluster");

    private final SchemaDraft draft;
    private final DefinitionDialect dialect;
    private final String database;
    private boolean certain = true;

    /** @param database where the table is after the statement, which is also where an unqualified parent is */
    ForeignKeyEditor(SchemaDraft draft, DefinitionDialect dialect, String database) {
        this.draft = draft;
        this.dialect = dialect;
        this.database = database;
    }

    /**
     * @param table the new definition, still without foreign keys
     * @param newNames gives the new name of a column of the old table
     */
    TableDefinition edit(
            TableDefinition old, TableDefinition table, UnaryOperator<String> newNames, List<Clause> clauses) {
        if (!ENGINES_WITH_FOREIGN_KEYS.contains(table.engine())) {
            return table;
        }
        Map<String, ForeignKey> keys = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        old.foreignKeys()
                .forEach(key -> keys.put(
                        key.name(),
                        key.withColumns(key.columns().stream().map(newNames).toList())));
        Clause.only(Clause.DropForeignKey.class, clauses).forEach(drop -> keys.remove(drop.name()));
        Clause.only(Clause.DropConstraint.class, clauses).forEach(drop -> keys.remove(drop.name()));

        String stem = old.id().table() + ForeignKey.GENERATED_INFIX;
        long number = highestNumber(old, stem);
        for (Clause.AddKey add : Clause.only(Clause.AddKey.class, clauses)) {
            Reference reference = add.key().reference();
            if (reference == null) {
                continue;
            }
            String name = dialect.namesForeignKeysAfterIndexes() ? add.key().name() : reference.constraint();
            if (add.ifNotExists() && name != null && keys.containsKey(name)) {
                continue;
            }
            // Whether a conditional key without a name is skipped depends on the indexes and on its column's clause.
            certain &= !add.ifNotExists() || name != null;
            ForeignKey key = define(name == null ? stem + ++number : name, add.key(), reference, table);
            keys.put(key.name(), key);
        }
        // A column that has left the table can only have been in a foreign key that is gone too.
        certain &= !keys.values().removeIf(key -> key.columns().stream().anyMatch(column -> table.indexOf(column) < 0));
        // MySQL 5.7 lets a statement drop the index that a foreign key needs, and may then lose the key.
        certain &= keys.values().stream().allMatch(key -> isIndexed(key, table, newNames));
        certain &= !dialect.losesOwnForeignKeysWithIndex()
                || Clause.only(Clause.DropKey.class, clauses).isEmpty()
                || keys.values().stream().noneMatch(key -> key.parent().equals(table.id()));
        return table.withForeignKeys(List.copyOf(keys.values())).certainOnlyIf(certain);
    }

    private static boolean isIndexed(ForeignKey key, TableDefinition table, UnaryOperator<String> newNames) {
        return hasIndexOn(table, key.columns())
                && (!key.parent().equals(table.id())
                        || hasIndexOn(table, key.parentColumns())
                        || hasIndexOn(
                                table,
                                key.parentColumns().stream().map(newNames).toList()));
    }

    private static boolean hasIndexOn(TableDefinition table, List<String> columns) {
        return table.indexes().stream()
                .anyMatch(index -> index.parts().stream()
                        .limit(columns.size())
                        .map(Index.Part::column)
                        .toList()
                        .equals(columns));
    }

    /**
     * The highest number among the old table's generated foreign key names. The server continues from it, even if the
     * statement drops that foreign key.
     */
    private static long highestNumber(TableDefinition old, String stem) {
        return old.foreignKeys().stream()
                .map(ForeignKey::name)
                .filter(name -> name.matches(Pattern.quote(stem) + "[1-9]\\d{0,9}"))
                .mapToLong(name -> Long.parseLong(name.substring(stem.length())))
                .max()
                .orElse(0);
    }

    private ForeignKey define(String name, KeyClause key, Reference reference, TableDefinition table) {
        TableId written = reference.parent();
        TableId parentName =
                draft.name(written.database().isEmpty() ? new TableId(database, written.table()) : written);
        TableDefinition parent = parentName.equals(table.id()) ? table : draft.definition(parentName);
        List<String> columns = spelledAsIn(
                table, key.parts().stream().map(KeyClause.Part::column).toList());
        List<String> parentColumns =
                reference.columns().isEmpty() ? impliedColumns(columns, parent) : reference.columns();
        return new ForeignKey(
                name,
                columns,
                parentName,
                parent == null ? parentColumns : spelledAsIn(parent, parentColumns),
                action(reference.onDelete()),
                action(reference.onUpdate()));
    }

    private List<String> impliedColumns(List<String> own, @Nullable TableDefinition parent) {
        if (!dialect.refersToPrimaryKeyByDefault()) {
            return own;
        }
        Index key = parent == null ? null : parent.key();
        if (key == null || key.parts().size() != own.size()) {
            certain = false;
            return own;
        }
        return key.parts().stream().map(Index.Part::column).toList();
    }

    private ForeignKey.Action action(String words) {
        ForeignKey.Action action = ForeignKey.Action.of(words);
        return action == ForeignKey.Action.SET_DEFAULT && !dialect.storesSetDefault()
                ? ForeignKey.Action.RESTRICT
                : action;
    }

    private static List<String> spelledAsIn(TableDefinition table, List<String> names) {
        return names.stream()
                .map(name -> table.indexOf(name) < 0
                        ? name
                        : table.columns().get(table.indexOf(name)).name())
                .toList();
    }
}
