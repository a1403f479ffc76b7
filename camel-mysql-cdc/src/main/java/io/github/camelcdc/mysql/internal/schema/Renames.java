package io.github.camelcdc.mysql.internal.schema;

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
    /** By name, the name that its table had before the statement. */
    private final Map<TableId, TableId> origins = new LinkedHashMap<>();

    private final Set<TableId> vacated = new LinkedHashSet<>();

    Renames(SchemaDraft draft) {
        this.draft = draft;
    }

    void add(TableId from, TableId to, boolean ifExists) {
        if (ifExists && draft.tracks(from) && draft.definition(from) == null && !origins.containsKey(from)) {
            return;
        }
        TableId origin = Objects.requireNonNullElse(origins.remove(from), from);
        vacated.add(from);
        origins.put(to, origin);
    }

    /** @param definitions by its old name, a table's definition after the statement, or null */
    void apply(Function<TableId, @Nullable TableDefinition> definitions) {
        for (TableId name : vacated) {
            if (!origins.containsKey(name) && !isHalfSwapped(name)) {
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
     * Whether a migration has moved the table aside, to put its copy in place with a second statement. Nothing can
     * write to the name in between, so it keeps its definition.
     */
    private boolean isHalfSwapped(TableId name) {
        return origins.entrySet().stream()
                        .anyMatch(move -> move.getValue().equals(name) && ShadowTables.retires(move.getKey(), name))
                && draft.tables().stream().anyMatch(table -> ShadowTables.replaces(table, name));
    }

    private void arrive(TableId name, TableId origin, @Nullable TableDefinition arriving) {
        TableDefinition previous = draft.definition(name);
        boolean swapUndone = !vacated.contains(name) && ShadowTables.retires(origin, name);
        if (previous != null && (swapUndone || ShadowTables.replaces(origin, name))) {
            draft.define(name, arriving);
            draft.report(
                    arriving == null
                            ? new Effect.Unknown(name)
                            : new Effect.Altered(name, !TableEditor.sameKey(previous, arriving, column -> column)));
            return;
        }
        draft.drop(name);
        draft.define(name, arriving);
        // What has a tracked name and no definition may be a view or a sequence.
        boolean mayBeNoTable = arriving == null && previous == null && draft.tracks(origin);
        draft.report(mayBeNoTable ? new Effect.Unknown(name) : new Effect.Renamed(name, origin));
    }
}
