package io.github.camelcdc.mysql.internal.checkpoint;

import io.github.camelcdc.mysql.internal.schema.SharedParts;
import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The distinct table definitions in a checkpoint. A definition's id is a hash of its JSON without the table's name. So
 * tables with equal definitions share one id, and the definition is stored once, for as long as any of those tables
 * exists.
 */
final class SharedDefinitions {
    private static final int ID_BYTES = 16;

    private final Map<TableId, Shared> byTable = new HashMap<>();
    private final Map<String, Shared> byId = new HashMap<>();

    private static final class Shared {
        final String id;
        final TableDefinition example;
        int tables;

        Shared(String id, TableDefinition example) {
            this.id = id;
            this.example = example;
        }
    }

    /**
     * Sets a table's definition, or removes it if {@code definition} is null. Reports each checkpoint entry that this
     * changes.
     */
    void set(TableId table, @Nullable TableDefinition definition, Consumer<EntryKey> changed) {
        Shared former = byTable.remove(table);
        if (definition != null) {
            String id = Digests.sha256(withoutName(definition).toString(), ID_BYTES);
            if (!byId.containsKey(id)) {
                changed.accept(EntryKey.of(Section.DEFINITIONS, id));
            }
            add(id, definition);
        }
        if (former != null && --former.tables == 0) {
            byId.remove(former.id);
            changed.accept(EntryKey.of(Section.DEFINITIONS, former.id));
        }
        changed.accept(EntryKey.of(Section.TABLES, table));
    }

    /**
     * Registers a table whose definition was stored under this id, and returns that definition with the table's name
     * filled in.
     */
    TableDefinition load(TableId table, String id, JsonObject stored) {
        TableDefinition definition =
                SharedParts.share(SchemaJson.readTable(SchemaJson.writeId(table).putAll(stored)));
        add(id, definition);
        return definition;
    }

    @Nullable
    String idOf(TableId table) {
        Shared shared = byTable.get(table);
        return shared == null ? null : shared.id;
    }

    @Nullable
    JsonObject json(String id) {
        Shared shared = byId.get(id);
        return shared == null ? null : withoutName(shared.example);
    }

    private void add(String id, TableDefinition definition) {
        Shared shared = byId.computeIfAbsent(id, unused -> new Shared(id, definition));
        shared.tables++;
        byTable.put(definition.id(), shared);
    }

    private static JsonObject withoutName(TableDefinition definition) {
        JsonObject json = SchemaJson.writeTable(definition);
        json.remove("database");
        json.remove("table");
        return json;
    }
}
