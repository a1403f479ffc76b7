package io.github.camelcdc.mysql.internal.schema.tracker;

import io.github.camelcdc.mysql.internal.schema.Effect;
import io.github.camelcdc.mysql.internal.schema.Move;
import io.github.camelcdc.mysql.internal.schema.Schema;
import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import io.github.camelcdc.mysql.internal.schema.TemporaryTable;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Collects what one statement does, and leaves out whatever is not tracked. Reads see the schema before it. */
final class SchemaDraft {
    private static final int MOST_TEMPORARY_TABLES = 1000;

    private final Schema before;
    private final ServerRules server;
    private final Predicate<TableId> tracked;
    private final Predicate<String> trackedDatabase;
    private final Map<TableId, TableDefinition> defined = new LinkedHashMap<>();
    private final Set<TableId> removed = new HashSet<>();
    private final Set<Effect> effects = new LinkedHashSet<>();
    private final Set<TableId> affected = new HashSet<>();
    private final List<Move> moves = new ArrayList<>();
    /** The schema before the statement, with the changes to all but the definitions. */
    private Schema after;

    SchemaDraft(Schema before, ServerRules server, Predicate<TableId> tracked, Predicate<String> trackedDatabase) {
        this.before = before;
        this.server = server;
        this.tracked = tracked;
        this.trackedDatabase = trackedDatabase;
        this.after = before;
    }

    /** The stored form of a name in the statement. */
    TableId name(TableId written) {
        TableId table = new TableId(databaseName(written.database()), written.table());
        return server.stored(table, before::findIgnoringCase);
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

    /** A table's definition with what the statement has done so far. */
    @Nullable
    TableDefinition newDefinition(TableId table) {
        return defined.getOrDefault(table, removed.contains(table) ? null : definition(table));
    }

    Set<TableId> childrenOf(TableId parent) {
        return before.childrenOf(parent);
    }

    /** The tables for which an effect has been reported so far. */
    List<TableId> affectedTables() {
        return effects.stream().map(Effect::table).distinct().toList();
    }

    boolean hasFinishedSwap(TableId table) {
        return before.finishedSwaps().contains(table);
    }

    void setFinishedSwap(TableId table, boolean finished) {
        if (after.finishedSwaps().contains(table) != finished) {
            Set<TableId> changed = new HashSet<>(after.finishedSwaps());
            if (finished) {
                changed.add(table);
            } else {
                changed.remove(table);
            }
            after = after.withFinishedSwaps(changed);
        }
    }

    Set<TableId> triggeredCopies() {
        return before.triggeredCopies();
    }

    void setTriggeredCopy(TableId table, boolean triggered) {
        Set<TableId> changed = new HashSet<>(after.triggeredCopies());
        if (triggered ? changed.add(table) : changed.remove(table)) {
            after = after.withTriggeredCopies(changed);
        }
    }

    boolean hasEffect(TableId table) {
        return affected.contains(table);
    }

    @Nullable
    String collationOf(String database) {
        return before.databaseCollations().get(database);
    }

    /** @param collation null if the database is gone or its collation is not known */
    void setCollation(String database, @Nullable String collation) {
        if (trackedDatabase.test(database)
                && !Objects.equals(collation, after.databaseCollations().get(database))) {
            after = after.withCollation(database, collation);
        }
    }

    boolean hasTemporary(TemporaryTable table) {
        return after.temporaryTables().contains(table);
    }

    /** A server that crashes logs no DROP for its temporary tables, so their number is bounded here. */
    void addTemporary(TemporaryTable table) {
        Set<TemporaryTable> known = after.temporaryTables();
        Set<TemporaryTable> changed = new HashSet<>(known.size() < MOST_TEMPORARY_TABLES ? known : Set.of());
        changed.add(table);
        after = after.withTemporaryTables(changed);
    }

    void removeTemporary(TemporaryTable table) {
        if (hasTemporary(table)) {
            Set<TemporaryTable> changed = new HashSet<>(after.temporaryTables());
            changed.remove(table);
            after = after.withTemporaryTables(changed);
        }
    }

    /** @param like the definition, under whatever name; null if it is not known */
    void define(TableId table, @Nullable TableDefinition like) {
        if (like == null) {
            forget(table);
        } else if (tracks(table)) {
            defined.put(table, like.renamedTo(table));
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
            affected.add(effect.table());
        }
    }

    void report(Move move) {
        boolean moved = !move.from().equals(move.to()) || !move.renamedColumns().isEmpty();
        if (moved && (tracks(move.from()) || tracks(move.to()))) {
            moves.add(move);
        }
    }

    Outcome outcome() {
        removed.removeAll(defined.keySet());
        defined.values().removeIf(table -> table.equals(definition(table.id())));
        Schema schema = removed.isEmpty() && defined.isEmpty()
                ? after
                : after.without(removed).with(defined.values());
        return new Outcome(schema, List.copyOf(effects), List.copyOf(moves));
    }

    private void forget(TableId table) {
        defined.remove(table);
        setFinishedSwap(table, false);
        setTriggeredCopy(table, false);
        if (definition(table) != null) {
            removed.add(table);
        }
    }
}
