package io.github.camelcdc.mysql.internal.sync.tables;

import io.github.camelcdc.mysql.internal.sync.connection.TargetConnection;
import io.github.camelcdc.mysql.internal.sync.layout.ExistingTable;
import io.github.camelcdc.mysql.internal.sync.product.DdlDialect;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Asks the target which tables exist, and how they are defined. */
record TableLookup(TargetConnection connection, DdlDialect ddl) {
    boolean exists(TableId table) {
        return connection.run("look for " + table, jdbc -> ddl.exists(jdbc, table));
    }

    Set<TableId> existing(Collection<TableId> tables) {
        return connection.run("list the tables", jdbc -> ddl.existing(jdbc, tables));
    }

    /** Null if there is no such table. */
    @Nullable
    ExistingTable definition(TableId table) {
        return connection
                .run("read the definition of " + table, jdbc -> ddl.inspect(jdbc, List.of(table)))
                .get(table);
    }

    /** The definitions of those of the tables that exist. */
    Map<TableId, ExistingTable> definitions(Collection<TableId> tables) {
        return tables.isEmpty()
                ? Map.of()
                : connection.run("read the tables' definitions", jdbc -> ddl.inspect(jdbc, tables));
    }
}
