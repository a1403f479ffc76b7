package io.github.camelcdc.mysql.internal.schema.tracker;

import io.github.camelcdc.mysql.internal.schema.Effect;
import io.github.camelcdc.mysql.internal.schema.Move;
import io.github.camelcdc.mysql.internal.schema.ShadowTables;
import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The net effect of the renames in one statement, which may pass tables through any number of names. */
final class Renames {
    private final SchemaDraft draft;
    private final ServerRules server;
    /** By name, the name that its table had before the statement. */
    private final Map<TableId, TableId> origins = new LinkedHashMap<>();

    private final Set<TableId> vacated = new LinkedHashSet<>();

    Renames(SchemaDraft draft, ServerRules server) {
        this.draft = draft;
        this.server = server;
    }

    void add(TableId from, TableId to, boolean ifExists) {
        if (ifExists && draft.tracks(from) && draft.definition(from) == null && !origins.containsKey(from)) {
            return;
        }
        TableId origin = Objects.requireNonNullElse(origins.remove(from), from);
        vacated.add(from);
        origins.put(to, origin);
    }

    void reportMoves() {
        origins.forEach((name, origin) -> draft.report(new Move(origin, name, Map.of())));
    }

    /** By its name before the statement, each table's name after it. */
    Map<TableId, TableId> newNames() {
        Map<TableId, TableId> names = new LinkedHashMap<>();
        origins.forEach((name, origin) -> names.put(origin, name));
        return names;
    }

    /** Whether the names are those of an online migration. */
    boolean isMigration() {
        return origins.entrySet().stream()
                .anyMatch(move -> ShadowTables.replaces(move.getValue(), move.getKey())
                        || ShadowTables.retires(move.getValue(), move.getKey())
                        || isHalfSwapped(move.getValue()));
    }

    /** @param definitions by its old name, a table's definition after the statement, or null */
    void apply(Function<TableId, @Nullable TableDefinition> definitions) {
        for (TableId name : vacated) {
            if (origins.containsKey(name)) {
                continue;
            }
            if (isHalfSwapped(name)) {
                draft.setFinishedSwap(name, false);
            } else {
                draft.drop(name);
            }
        }
        origins.forEach((name, origin) -> {
            if (!name.equals(origin)) {
                arrive(name, origin, definitions.apply(origin));
            }
        });
    }

    /**
     * Applies renames that may have concerned temporary tables, and so may have changed nothing. information_schema
     * must then show which of the names exist.
     */
    void applyInDoubt() {
        for (TableId name : vacated) {
            if (!origins.containsKey(name) && draft.definition(name) != null) {
                draft.drop(name);
                draft.report(new Effect.Unknown(name));
            }
        }
        origins.forEach((name, origin) -> {
            if (draft.definition(name) != null && !vacated.contains(name)) {
                // Only a temporary table can take a name that is in use.
                draft.report(new Effect.Unknown(name));
            } else if (!name.equals(origin)) {
                arrive(name, origin, null);
            }
        });
    }

    /**
     * Whether a migration has moved the table aside, to put its copy in place with a second statement. Nothing can
     * write to the name in between, so it keeps its definition.
     */
    private boolean isHalfSwapped(TableId name) {
        return origins.entrySet().stream()
                        .anyMatch(move -> move.getValue().equals(name) && ShadowTables.retires(move.getKey(), name))
                && ShadowTables.replacementsOf(name)
                        .anyMatch(table -> draft.definition(table) != null && !vacated.contains(table));
    }

    private void arrive(TableId name, TableId origin, @Nullable TableDefinition arriving) {
        TableDefinition previous = draft.definition(name);
        boolean swapUndone = !vacated.contains(name) && ShadowTables.retires(origin, name);
        if (previous != null && (swapUndone || ShadowTables.replaces(origin, name))) {
            draft.define(name, arriving);
            draft.setFinishedSwap(name, true);
            MigrationMarks marks = new MigrationMarks(draft);
            if (arriving == null) {
                draft.report(new Effect.Unknown(name));
            } else if (swapUndone ? marks.isBeingMigrated(name) : marks.isMigrationsCopy(origin)) {
                draft.report(Alteration.byName(previous, arriving).effectOfSwap(server));
            } else {
                draft.report(new Effect.RowsInDoubt(name));
            }
            return;
        }
        draft.drop(name);
        draft.define(name, arriving);
        // A tracked name without a definition may be a view or a sequence.
        boolean mayBeNoTable = previous == null && draft.tracks(origin) && draft.definition(origin) == null;
        draft.report(mayBeNoTable ? new Effect.Unknown(name) : new Effect.Renamed(name, origin));
    }
}
