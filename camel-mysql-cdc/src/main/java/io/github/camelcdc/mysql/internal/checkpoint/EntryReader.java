package io.github.camelcdc.mysql.internal.checkpoint;

import io.github.camelcdc.mysql.internal.schema.Definitions;
import io.github.camelcdc.mysql.internal.schema.Schema;
import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import io.github.camelcdc.mysql.internal.table.ColumnId;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Puts a checkpoint together from its entries, which may come in any order. */
final class EntryReader {
    private final Map<TableId, Long> changes = new LinkedHashMap<>();
    private final List<QueuedCopy> copies = new ArrayList<>();
    private final Map<String, Skip> skips = new HashMap<>();
    private final Set<TableId> shadows = new HashSet<>();
    private final Set<TableId> triggeredCopies = new HashSet<>();
    private final Map<ColumnId, Set<ColumnId>> formerNames = new HashMap<>();
    private final Map<String, String> databases = new HashMap<>();
    private final Map<String, List<TableId>> tablesByDefinition = new HashMap<>();

    /**
     * Definitions are kept as text until all entries are read, because text takes a tenth of the memory of parsed JSON.
     */
    private final Map<String, String> definitionTexts = new HashMap<>();

    private @Nullable String selection;
    private String rowFilters = "";

    void add(EntryKey key, Object json) {
        switch (key.section()) {
            case SELECTION -> selection = (String) json;
            case ROW_FILTERS -> rowFilters = json == null ? "" : (String) json;
            case CHANGES -> changes.put(key.table(), (Long) json);
            case COPIES -> copies.add(QueuedCopy.read(key.table(), (JsonObject) json));
            case SKIPS -> skips.put(key.name(), Skip.read((JsonObject) json));
            case SHADOWS -> shadows.add(key.table());
            case TRIGGERED_COPIES -> triggeredCopies.add(key.table());
            case FORMER_NAMES -> formerNames.put(key.column(), readNames((JsonObject) json));
            case DATABASES -> databases.put(key.name(), (String) json);
            case TABLES ->
                tablesByDefinition
                        .computeIfAbsent((String) json, id -> new ArrayList<>(1))
                        .add(key.table());
            case DEFINITIONS -> definitionTexts.put(key.name(), json.toString());
        }
    }

    /**
     * Builds the checkpoint, and registers in {@code definitions} the id under which each table's definition is stored.
     */
    Checkpoint finish(JsonObject head, SharedDefinitions definitions) throws IOException {
        if (selection == null) {
            throw new IllegalArgumentException("'selection' is missing");
        }
        return new Checkpoint(
                ProgressJson.readPosition(head),
                head.has("current") ? ProgressJson.readPartial(head.object("current"), changes) : null,
                selection,
                new Definitions(
                        readSchema(definitions),
                        Collections.unmodifiableSet(shadows),
                        Collections.unmodifiableMap(formerNames)),
                QueuedCopy.inOrder(copies),
                head.flag("snapshotOpen"),
                head.flag("clean"),
                rowFilters,
                Collections.unmodifiableMap(skips));
    }

    private Schema readSchema(SharedDefinitions definitions) throws IOException {
        List<TableDefinition> tables = new ArrayList<>();
        for (Map.Entry<String, List<TableId>> group : tablesByDefinition.entrySet()) {
            String text = definitionTexts.remove(group.getKey());
            if (text == null) {
                throw new IllegalArgumentException(
                        "the definition of " + group.getValue().get(0) + " is missing");
            }
            JsonObject json = JsonObject.parse(text);
            group.getValue().forEach(table -> tables.add(definitions.load(table, group.getKey(), json)));
        }
        return new Schema(Map.of(), databases).with(tables).withTriggeredCopies(triggeredCopies);
    }

    private static Set<ColumnId> readNames(JsonObject json) {
        return Set.copyOf(json.objects("names", name -> new ColumnId(SchemaJson.readId(name), name.string("column"))));
    }
}
