package io.github.camelcdc.mysql.internal.verify;

import static java.util.Objects.requireNonNull;

import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.checkpoint.Checkpoint;
import io.github.camelcdc.mysql.internal.read.SourceConnection;
import io.github.camelcdc.mysql.internal.read.TableAccess;
import io.github.camelcdc.mysql.internal.read.TableAccessCache;
import io.github.camelcdc.mysql.internal.schema.Column;
import io.github.camelcdc.mysql.internal.schema.Definitions;
import io.github.camelcdc.mysql.internal.sync.connection.TargetConnection;
import io.github.camelcdc.mysql.internal.sync.connection.TargetDatabase;
import io.github.camelcdc.mysql.internal.sync.product.Conversion;
import io.github.camelcdc.mysql.internal.sync.product.TargetColumn;
import io.github.camelcdc.mysql.internal.sync.records.ProgressTable;
import io.github.camelcdc.mysql.internal.sync.tables.ComparedTables;
import io.github.camelcdc.mysql.internal.table.ColumnId;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Finds the target's table for each of the source's, in the records that the capture keeps on the target. Thread-safe. */
public final class TablePairs {
    private static final Logger LOG = LoggerFactory.getLogger(TablePairs.class);

    private final String capture;
    private final SourceConnection source;
    private final TargetDatabase database;
    private final ComparedTables tables;
    private final TableId checkpointTable;
    private final Map<TableId, Map<String, Conversion>> conversions = new ConcurrentHashMap<>();

    TablePairs(String capture, SourceConnection source, TargetDatabase database, ProgressTable progress) {
        this.capture = capture;
        this.source = source;
        this.database = database;
        this.checkpointTable = progress.location();
        try (TargetConnection connection = database.connect()) {
            this.tables = new ComparedTables(capture, progress.location(), connection);
        }
    }

    RowForm formOf(TableAccess table) {
        Map<String, Conversion> ofTable = conversions.computeIfAbsent(
                table.id(), id -> conversionsOf(find(List.of(id), Map.of()).get(id)));
        return new RowForm(table, database.dialect(), database.settings().onUnfitValue(), ofTable);
    }

    private static Map<String, Conversion> conversionsOf(ComparedTables.@Nullable Found found) {
        Map<String, Conversion> byColumn = new HashMap<>();
        for (TargetColumn column :
                found == null ? List.<TargetColumn>of() : found.table().columns()) {
            Optional.ofNullable(column.conversion())
                    .ifPresent(conversion -> byColumn.put(column.source().name(), conversion));
        }
        return byColumn;
    }

    /** By source table, the name of its table on the target. */
    public Map<TableId, TableId> onTarget() {
        try (TargetConnection connection = database.connect()) {
            return tables.names(connection);
        }
    }

    /** As {@link ComparedTables#beingIndexed}. */
    public List<TableId> beingIndexed(Collection<TableId> sources) {
        try (TargetConnection connection = database.connect()) {
            return tables.beingIndexed(connection, sources);
        }
    }

    Set<String> comparingOtherwise(TableId table) {
        try (TargetConnection connection = database.connect()) {
            return tables.comparingOtherwise(connection, table);
        }
    }

    /**
     * Another capture that copies other rows of the same source tables, as the parts of a split do.
     *
     * @param tables the tables that both captures write
     */
    public record OtherPart(String capture, Set<TableId> tables, boolean cutOver) {}

    public List<OtherPart> otherParts() {
        String server = source.source().server().identity();
        List<OtherPart> parts = new ArrayList<>();
        try (TargetConnection connection = database.connect()) {
            tables.otherParts(connection).forEach((name, shared) -> {
                ProgressTable theirs = ProgressTable.of(name, checkpointTable, database);
                Checkpoint stored = theirs.read(connection);
                if (stored != null && stored.position().server().equals(server)) {
                    parts.add(new OtherPart(name, shared, theirs.isCutOver(connection)));
                }
            });
        }
        return parts;
    }

    /**
     * Pairs a source table, which the state must define, with its target table. Throws if the target's table has been
     * altered since that state.
     */
    public TablePair pairOf(TargetState state, TableId id) {
        return pairOf(
                state, id, find(List.of(id), state.definitions().formerNames()).get(id));
    }

    /** As {@link #pairOf}, for many tables in a few queries. It leaves out each table for which that method would throw. */
    List<TablePair> pairsOf(TargetState state, List<TableId> ids) {
        List<TablePair> pairs = new ArrayList<>();
        find(ids, state.definitions().formerNames()).forEach((id, found) -> {
            try {
                pairs.add(pairOf(state, id, found));
            } catch (CaptureException e) {
                LOG.debug("Cannot pair {} with its table on the target", id, e);
            }
        });
        return pairs;
    }

    private Map<TableId, ComparedTables.Found> find(List<TableId> ids, Map<ColumnId, Set<ColumnId>> formerNames) {
        try (TargetConnection connection = database.connect()) {
            return tables.find(connection, ids, id -> source.options().rulesFor(id, formerNames));
        }
    }

    private TablePair pairOf(TargetState state, TableId id, ComparedTables.@Nullable Found found) {
        Definitions definitions = state.definitions();
        if (found == null) {
            throw new CaptureException("The capture " + capture + " has no table for " + id
                    + " on the target. Give tables and excludeTables as the capture has them");
        } else if (!found.otherOptions().isEmpty()) {
            throw new CaptureException(
                    "The capture " + capture + " masks or leaves out the columns " + found.otherOptions() + " of " + id
                            + " otherwise than this request. Give maskSecret and the column options as the capture has them");
        }
        conversions.put(id, conversionsOf(found));
        RowForm form =
                formOf(new TableAccessCache(source.options(), source.source(), source.charsets(), () -> definitions)
                        .of(requireNonNull(definitions.of(id))));
        if (!namesOf(form.columns())
                .equals(namesOf(found.table().columns().stream()
                        .map(TargetColumn::source)
                        .toList()))) {
            throw new CaptureException("The target's table " + found.table().name() + " has other columns than " + id
                    + " had at the capture's position. Let the capture catch up, and ask again");
        }
        return new TablePair(form, found.table(), state.position(), found.complete(), found.shared(), found.lacking());
    }

    /** Puts back the table or the columns that the target lacks, and returns whether it could. */
    boolean restore(TablePair pair) {
        try (TargetConnection connection = database.connect()) {
            boolean restored = tables.restore(connection, pair.id());
            if (restored) {
                LOG.warn(
                        "Capture {}: the target lacked {}. That has been put back, and is now filled",
                        capture,
                        pair.describeLack());
            }
            return restored;
        }
    }

    private static List<String> namesOf(List<Column> columns) {
        return columns.stream().map(Column::name).toList();
    }
}
