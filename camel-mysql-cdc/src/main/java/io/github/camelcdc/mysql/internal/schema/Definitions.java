package io.github.camelcdc.mysql.internal.schema;

import io.github.camelcdc.mysql.internal.table.ColumnId;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * All that is known about the tables at one position. Immutable.
 *
 * @param shadows the shadow tables of online migrations, which are tracked and never delivered
 * @param formerNames for each renamed column, its earlier names, by which options may still refer to it
 */
public record Definitions(Schema schema, Set<TableId> shadows, Map<ColumnId, Set<ColumnId>> formerNames) {
    public @Nullable TableDefinition of(TableId table) {
        return schema.tables().get(table);
    }

    public Definitions with(List<TableDefinition> tables, Map<ColumnId, Set<ColumnId>> names) {
        return new Definitions(schema.with(tables), shadows, names);
    }

    public Definitions without(TableId table) {
        return new Definitions(schema.without(List.of(table)), shadows, formerNames);
    }
}
