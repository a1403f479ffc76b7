package io.github.camelcdc.mysql.internal.capture.stream;

import io.github.camelcdc.mysql.internal.binlog.Binlog;
import io.github.camelcdc.mysql.internal.binlog.position.Offset;
import io.github.camelcdc.mysql.internal.binlog.position.Position;
import io.github.camelcdc.mysql.internal.read.DefinitionReader;
import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import io.github.camelcdc.mysql.internal.schema.tracker.SchemaTracker;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds a table's definition at the stream's own position, by reading the binlog ahead to see that no DDL follows. That
 * is needed only where no copy will make up for changes that cannot be decoded. No range of the binlog is read ahead
 * twice.
 */
public final class DefinitionLookAhead {
    private final DefinitionReader informationSchema;
    private final StatementScan scan;
    private final SchemaTracker tracker;

    /**
     * For each table, the end of the last transaction ahead of the stream that redefines it. DROP DATABASE is stored
     * under an empty table name.
     */
    private final Map<TableId, Offset> lastDdl = new HashMap<>();

    private @Nullable Position scannedTo;

    public DefinitionLookAhead(DefinitionReader informationSchema, StatementScan scan, SchemaTracker tracker) {
        this.informationSchema = informationSchema;
        this.scan = scan;
        this.tracker = tracker;
    }

    /** The definition at the end of a transaction with rows of the table, or null if DDL has changed it since. */
    @Nullable
    TableDefinition definitionAt(TableId table, Position position) {
        if (isRedefinedAfter(table, position.offset())) {
            return null;
        }
        List<TableDefinition> found = informationSchema.readCommitted(List.of(table));
        if (isAnyRedefinedAfter(List.of(table), position)) {
            return null;
        }
        if (found.isEmpty()) {
            throw informationSchema.cannotSee(table);
        }
        return found.get(0);
    }

    /** Whether the binlog, as far as it goes now, has DDL on any of the tables after a position. */
    boolean isAnyRedefinedAfter(Collection<TableId> tables, Position position) {
        if (scannedTo == null || scannedTo.offset().isBefore(position.offset())) {
            scannedTo = position;
            lastDdl.clear();
        }
        scannedTo = scan.scan(
                scannedTo,
                Binlog.end(informationSchema.source()),
                (statement, end) ->
                        tracker.namesRedefinedBy(statement).forEach(name -> lastDdl.put(folded(name), end)));
        return tables.stream().anyMatch(table -> isRedefinedAfter(table, position.offset()));
    }

    private boolean isRedefinedAfter(TableId table, Offset offset) {
        return Stream.of(table, new TableId(table.database(), ""))
                .map(name -> lastDdl.get(folded(name)))
                .anyMatch(end -> end != null && offset.isBefore(end));
    }

    private TableId folded(TableId name) {
        return informationSchema.source().server().lowerCaseTableNames() == 0
                ? name
                : new TableId(
                        name.database().toLowerCase(Locale.ROOT), name.table().toLowerCase(Locale.ROOT));
    }
}
