package io.github.camelcdc.mysql.internal.schema;

import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Collects what one statement does, and leaves out whatever is not tracked. Reads see the schema before it. */
final class SchemaDraft {
    private final Schema before;
    private final ServerRules server;
    private final Predicate<TableId> tracked;
    private final Predicate<String> trackedDatabase;
    private final Map<TableId, TableDefinition> defined = new LinkedHashMap<>();
    private final Set<TableId> removed = new HashSet<>();
    private final Set<Effect> effects = new LinkedHashSet<>();
    private Map<String, String> databaseCollations;

    SchemaDraft(Schema before, ServerRules server, Predicate<TableId> tracked, Predicate<String> trackedDatabase) {
        this.before = before;
        this.server = server;
        this.tracked = tracked;
        this.trackedDatabase = trackedDatabase;
        this.databaseCollations = before.databaseCollations();
    }

    /** The stored form of a name in the statement. */
    TableId name(TableId written) {
        TableId table = new TableId(databaseName(written.database()), written.table());
        return server.stored(table, tables());
    }

    String databaseName(String written) {
        return server.stored(written, before.databaseCollations().keySet());
    }

    Set<TableId> tables() {
        return before.tables().keySet();
    }

    boolean tracks(TableId table) {
        return tracked.test(table);
    }

    @Nullable
    TableDefinition definition(TableId table) {
        return before.tables().get(table);
    }

    @Nullable
    String collationOf(String database) {
        return before.databaseCollations().get(database);
    }

    /** @param collation null if the database is gone or its collation is not known */
    void setCollation(String database, @Nullable String collation) {
        if (trackedDatabase.test(database)) {
            databaseCollations = new LinkedHashMap<>(databaseCollations);
            databaseCollations.compute(database, (name, previous) -> collation);
        }
    }

    /** @param like the definition, under whatever name; null if it is not known */
    void define(TableId table, @Nullable TableDefinition like) {
        if (like == null) {
            forget(table);
        } else if (tracks(table)) {
            defined.put(
                    table, new TableDefinition(table, like.columns(), like.indexes(), like.collation(), like.engine()));
        }
    }

    void drop(TableId table) {
        if (definition(table) != null) {
            forget(table);
            report(new Effect.Dropped(table));
        }
    }

    void report(Effect effect) {
        if (effect instanceof Effect.Unknown || effect instanceof Effect.NotUnderstood) {
            forget(effect.table());
        }
        if (tracks(effect.table())) {
            effects.add(effect);
        }
    }

    Outcome outcome() {
        removed.removeAll(defined.keySet());
        defined.values().removeIf(table -> table.equals(definition(table.id())));
        if (removed.isEmpty() && defined.isEmpty() && databaseCollations.equals(before.databaseCollations())) {
            return new Outcome(before, List.copyOf(effects), List.of());
        }
        Map<TableId, TableDefinition> tables = new LinkedHashMap<>(before.tables());
        removed.forEach(tables::remove);
        tables.putAll(defined);
        return new Outcome(new Schema(tables, databaseCollations), List.copyOf(effects), List.of());
    }

    private void forget(TableId table) {
        defined.remove(table);
        if (definition(table) != null) {
            removed.add(table);
        }
    }
}
