package io.github.camelcdc.mysql.internal.schema;

import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * The tracked definitions at one position. Immutable; the maps keep their order.
 *
 * @param databaseCollations by database, the default of its new tables
 */
public record Schema(Map<TableId, TableDefinition> tables, Map<String, String> databaseCollations) {
    public static final Schema EMPTY = new Schema(Map.of(), Map.of());

    public Schema {
        tables = Collections.unmodifiableMap(new LinkedHashMap<>(tables));
        databaseCollations = Collections.unmodifiableMap(new LinkedHashMap<>(databaseCollations));
    }

    /** With these definitions added, or put in the place of those with the same names. */
    public Schema with(Collection<TableDefinition> definitions) {
        Map<TableId, TableDefinition> result = new LinkedHashMap<>(tables);
        definitions.forEach(definition -> result.put(definition.id(), definition));
        return new Schema(result, databaseCollations);
    }

    public Schema without(Collection<TableId> names) {
        Map<TableId, TableDefinition> result = new LinkedHashMap<>(tables);
        names.forEach(result::remove);
        return new Schema(result, databaseCollations);
    }
}
