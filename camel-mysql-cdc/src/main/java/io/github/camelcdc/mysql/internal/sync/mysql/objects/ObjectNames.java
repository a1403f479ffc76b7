package io.github.camelcdc.mysql.internal.sync.mysql.objects;

import io.github.camelcdc.mysql.internal.schema.StoredObject;
import io.github.camelcdc.mysql.internal.sync.product.Migration;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Applies {@code targetNames} to stored objects: to their own names, and to the names in their texts. */
final class ObjectNames {

    private final Migration migration;

    /** The target's name for each table, view and sequence of the captured databases. */
    private final Map<TableId, TableId> tables = new HashMap<>();

    /** The tables that get another name, or another database than the objects of theirs, by their names in lower case. */
    private final Map<TableId, TableId> displaced = new HashMap<>();

    /** The routines, triggers and events, by their names in lower case. */
    private final Set<TableId> programs = new HashSet<>();

    /** The target's database for the objects of each captured one. */
    private final Map<String, String> homes = new HashMap<>();

    ObjectNames(Migration migration, List<TableId> sourceTables, List<StoredObject> objects) {
        this.migration = migration;
        migration.tables().stream()
                .collect(Collectors.groupingBy(
                        table -> table.id().database(),
                        Collectors.mapping(table -> table.name().database(), Collectors.toSet())))
                .forEach((database, targets) -> homes.put(
                        database,
                        targets.size() == 1
                                ? targets.iterator().next()
                                : migration
                                        .names()
                                        .apply(new TableId(database, "*"))
                                        .database()));
        migration
                .databases()
                .forEach(database -> homes.computeIfAbsent(
                        database,
                        unused -> migration
                                .names()
                                .apply(new TableId(database, "*"))
                                .database()));
        sourceTables.forEach(table -> tables.put(table, migration.names().apply(table)));
        for (StoredObject object : objects) {
            if (isLikeTable(object)) {
                tables.put(object.id(), of(object));
            } else {
                programs.add(object.id().toLowerCase());
            }
        }
        tables.forEach((table, name) -> {
            if (!name.equals(inHome(table))) {
                displaced.put(table.toLowerCase(), name);
            }
        });
    }

    /**
     * An object's name on the target. A trigger goes with its table. Any other object goes where the tables of its database go, unless
     * targetNames gives a view or sequence another name.
     */
    TableId of(StoredObject object) {
        if (object.kind() == StoredObject.Kind.TRIGGER) {
            return new TableId(
                    migration.names().apply(object.tableId()).database(),
                    object.id().table());
        }
        TableId named = isLikeTable(object) ? migration.names().apply(object.id()) : object.id();
        return named.equals(object.id()) ? inHome(object.id()) : named;
    }

    /** Replaces the names in a text that the server has printed, where each table has its database. */
    void rewriteQualified(ObjectText text, int from) {
        for (int place = from; place < text.size(); place++) {
            replace(text, place);
        }
    }

    /**
     * Replaces the names that start with a database, from a place on. Returns a name that changes on the target and
     * that cannot be replaced safely, or null if there is none.
     */
    @Nullable
    String rewrite(StoredObject object, ObjectText text, int from) {
        String database = object.id().database();
        if (object.kind() == StoredObject.Kind.VIEW) {
            rewriteQualified(text, from);
            return null;
        }
        boolean dynamic = text.find("EXECUTE", from) < text.size();
        for (int place = from; place < text.size(); place++) {
            ObjectText.Token token = text.at(place);
            TableId qualified = text.qualifiedAt(place);
            if (replace(text, place)) {
                place += 2;
            } else if (qualified != null
                    && isRenamed(token.text())
                    && !tables.containsKey(new TableId(database, token.text()))) {
                return qualified.toString();
            } else if (token.name()) {
                if (!text.at(place - 1).is(".")
                        && displaced.containsKey(new TableId(database, token.text()).toLowerCase())) {
                    return token.text();
                }
            } else if (dynamic && token.quoted()) {
                for (String word : token.text().split("(?U)[^\\w$]+", -1)) {
                    if (isRenamed(word) || displaced.containsKey(new TableId(database, word).toLowerCase())) {
                        return word;
                    }
                }
            }
        }
        return null;
    }

    /** Returns whether the name of a table or an object starts at the place, with its database. */
    private boolean replace(ObjectText text, int place) {
        TableId written = text.qualifiedAt(place);
        TableId name = written == null ? null : find(written);
        if (name != null && !name.equals(written)) {
            text.replace(place, place + 2, name.quoted());
        }
        return name != null;
    }

    private @Nullable TableId find(TableId written) {
        TableId name = migration.source().server().lowerCaseTableNames() == 1 ? written.toLowerCase() : written;
        return tables.getOrDefault(name, programs.contains(name.toLowerCase()) ? inHome(name) : null);
    }

    private boolean isRenamed(String database) {
        return !homes.getOrDefault(database, database).equals(database);
    }

    private TableId inHome(TableId name) {
        return new TableId(homes.getOrDefault(name.database(), name.database()), name.table());
    }

    private static boolean isLikeTable(StoredObject object) {
        return object.kind() == StoredObject.Kind.VIEW || object.kind() == StoredObject.Kind.SEQUENCE;
    }
}
