package io.github.camelcdc.mysql.internal.schema.tracker;

import io.github.camelcdc.mysql.internal.schema.Effect;
import io.github.camelcdc.mysql.internal.schema.ForeignKey;
import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Updates foreign keys when one statement renames their parent tables or the parents' columns. A parent need not be
 * tracked. As on the server, children stay with the original table when a migration swaps in its copy.
 *
 * @param newNames by its name before the statement, each such table's name after it
 * @param renamedColumns the new name of each of the parent's columns that has one, by its old name
 * @param certain whether the server is known to have done the same
 */
record ParentRenames(Map<TableId, TableId> newNames, Map<String, String> renamedColumns, boolean certain) {

    /** Must run after the statement's own tables have been defined in the draft. */
    void apply(SchemaDraft draft) {
        Set<TableId> candidates = new LinkedHashSet<>(newNames.values());
        newNames.keySet()
                .forEach(parent ->
                        draft.childrenOf(parent).forEach(child -> candidates.add(newNames.getOrDefault(child, child))));
        for (TableId name : candidates) {
            TableDefinition child = draft.newDefinition(name);
            if (child == null) {
                continue;
            }
            List<ForeignKey> keys =
                    child.foreignKeys().stream().map(this::follow).toList();
            if (!keys.equals(child.foreignKeys())) {
                draft.define(name, child.withForeignKeys(keys).certainOnlyIf(certain));
                if (!draft.hasEffect(name)) {
                    draft.report(new Effect.Altered(name, false));
                }
            }
        }
    }

    private ForeignKey follow(ForeignKey key) {
        TableId parent = newNames.get(key.parent());
        return parent == null
                ? key
                : key.withParent(
                        parent,
                        key.parentColumns().stream().map(this::newColumnName).toList());
    }

    private String newColumnName(String name) {
        return renamedColumns.entrySet().stream()
                .filter(rename -> rename.getKey().equalsIgnoreCase(name))
                .map(Map.Entry::getValue)
                .findFirst()
                .orElse(name);
    }
}
