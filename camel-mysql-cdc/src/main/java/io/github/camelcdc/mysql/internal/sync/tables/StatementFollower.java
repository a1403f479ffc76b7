package io.github.camelcdc.mysql.internal.sync.tables;

import io.github.camelcdc.mysql.internal.UnavailableException;
import io.github.camelcdc.mysql.internal.capture.ledger.LedgerView;
import io.github.camelcdc.mysql.internal.checkpoint.Digests;
import io.github.camelcdc.mysql.internal.schema.Column;
import io.github.camelcdc.mysql.internal.schema.Effect;
import io.github.camelcdc.mysql.internal.schema.Move;
import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import io.github.camelcdc.mysql.internal.schema.tracker.AddedTimes;
import io.github.camelcdc.mysql.internal.sync.records.RecordUpdate;
import io.github.camelcdc.mysql.internal.sync.records.StoredTable;
import io.github.camelcdc.mysql.internal.sync.records.TableRecord;
import io.github.camelcdc.mysql.internal.sync.records.TableRecords;
import io.github.camelcdc.mysql.internal.table.Names;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Repeats on the target what one statement did to the captured tables. After a crash the statement is replayed, so each
 * step is idempotent.
 */
record StatementFollower(TableKeeper keeper, TablePlans plans, LedgerView ledger, SourceStatement statement) {
    /**
     * Records the statement's position, and renames the tables that can keep their rows. Returns the tables that need no new copy: the
     * renamed ones, those in which only columns are renamed, and those whose removed partitions it has removed on the target too.
     */
    Set<TableId> begin() {
        DdlRunner runner = keeper.runner();
        String position = TableRecords.textOf(ledger.position());
        List<TableRecord> touched = statement.effects().keySet().stream()
                .flatMap(table -> Stream.ofNullable(runner.known().of(table)))
                .map(record -> record.withNotes(new TableRecord.Notes(
                        position,
                        record.notes().renamedAt(),
                        columnsOf(statement.after().of(record.source())))))
                .toList();
        touched.stream()
                .filter(record -> !statement.did(record.source(), Effect.Emptied.class))
                .forEach(record -> {
                    runner.undoEarlyAdditions(record);
                    plans.proven().withoutEarlyAdditions.add(record.source());
                });
        runner.saveStatement(position, new RecordUpdate(List.of(), touched));
        touched.forEach(this::awaitSharers);
        Set<TableId> kept = new HashSet<>(rename(position));
        PartitionRemover partitions = new PartitionRemover(keeper, statement);
        touched.stream()
                .filter(record -> onlyRenamesColumns(record) || partitions.remove(record))
                .forEach(record -> kept.add(record.source()));
        return kept;
    }

    /** Creates, alters and drops the tables. Returns those that must be copied again. */
    Set<TableId> end(Set<TableId> renamed) {
        KnownTables known = keeper.runner().known();
        for (TableId table : statement.effects().keySet()) {
            boolean gone = statement.did(table, Effect.Dropped.class) || statement.did(table, Effect.Created.class);
            if (gone && !renamed.contains(table) && !ledger.awaitsCopy(table)) {
                keeper.remove(table);
            }
        }
        Set<TableId> needingCopy = new LinkedHashSet<>();
        for (TableId table : statement.effects().keySet()) {
            TableDefinition definition = ledger.definitions().of(table);
            if (definition == null) {
                continue;
            }
            if (statement.did(table, Effect.Created.class) && !ledger.awaitsCopy(table)) {
                keeper.startEmpty(definition);
            } else if (known.of(table) == null) {
                keeper.admission().admit(List.of(definition), false);
            }
            boolean redefined = statement.did(table, Effect.Altered.class) || renamed.contains(table);
            if (keeper.follow(definition, lineageOf(known.require(table), renamed), redefined)) {
                needingCopy.add(table);
            }
        }
        plans.proven().withoutEarlyAdditions.clear();
        return needingCopy;
    }

    private TableAlterer.@Nullable Lineage lineageOf(TableRecord record, Set<TableId> renamed) {
        TableId table = record.source();
        TableDefinition before = statement.before().of(table);
        boolean sameRows = statement.did(table, Effect.Altered.class)
                || (renamed.contains(table) && !statement.did(table, Effect.Renamed.class));
        TableDefinition after = statement.after().of(table);
        if (before == null || after == null || !sameRows) {
            return null;
        }
        TableDefinition filled =
                new AddedTimes(statement.logged(), plans.source().source()).asDefaultsIn(before, after);
        List<Column> present = record.current().model().source().columns();
        if (!before.columns().equals(present)) {
            // A kill may have come between adding the columns and giving them their own defaults.
            return !filled.equals(after) && filled.columns().equals(present)
                    ? new TableAlterer.Lineage(Map.of(), false, filled)
                    : null;
        }
        List<Move> moves = statement.moves().stream()
                .filter(move -> move.to().equals(table))
                .toList();
        Map<String, String> newNames = new HashMap<>();
        moves.forEach(move -> newNames.putAll(move.renamedColumns()));
        return new TableAlterer.Lineage(
                newNames, moves.stream().anyMatch(move -> !move.from().equals(table)), filled);
    }

    /**
     * Whether a statement only renames columns. Other sinks need a new copy when a key column is renamed or two columns
     * swap their names, but a target can simply rename them.
     */
    private boolean onlyRenamesColumns(TableRecord record) {
        TableId table = record.source();
        TableDefinition before = statement.before().of(table);
        TableDefinition after = statement.after().of(table);
        Move move = statement.moves().size() == 1 ? statement.moves().get(0) : null;
        if (before == null
                || after == null
                || move == null
                || !move.from().equals(move.to())
                || move.renamedColumns().isEmpty()) {
            return false;
        }
        Map<String, String> newNames = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        newNames.putAll(move.renamedColumns());
        return (statement.did(table, Effect.Rekeyed.class) || statement.did(table, Effect.RowsInDoubt.class))
                && !statement.mayDropRows()
                && !ledger.hasCopy(table)
                && record.scope().columns().stream().noneMatch(newNames::containsKey)
                && before.columns().stream()
                        .map(column -> column.withName(newNames.getOrDefault(column.name(), column.name())))
                        .toList()
                        .equals(after.columns());
    }

    /**
     * Throws a temporary failure until every capture that shares the table has reached this statement. A capture that
     * is behind would write rows with the old columns.
     */
    private void awaitSharers(TableRecord record) {
        DdlRunner runner = keeper.runner();
        String awaited = record.notes().awaited();
        if (!record.scope().isFiltered()
                || awaited.equals(columnsOf(record.current().model().source()))) {
            return;
        }
        List<String> behind = runner
                .records()
                .sharers(runner.connection(), record.table().name())
                .entrySet()
                .stream()
                .filter(other -> isBehind(other.getValue(), record))
                .map(Map.Entry::getKey)
                .toList();
        if (!behind.isEmpty()) {
            throw new UnavailableException(
                    "The target's table " + record.table().name()
                            + " changes once the captures that share it have come to the same statement. These have not: "
                            + Names.some(behind) + ". Start them, or delete their rows in "
                            + runner.records().name() + " if they are no longer used",
                    null);
        }
    }

    private static boolean isBehind(TableRecord other, TableRecord record) {
        String awaited = record.notes().awaited();
        return other.source().equals(record.source())
                && !other.notes().awaited().equals(awaited)
                && !columnsOf(other.current().model().source()).equals(awaited);
    }

    private static String columnsOf(@Nullable TableDefinition table) {
        return table == null
                ? "none"
                : Digests.sha256(
                        table.columns().stream()
                                        .map(column -> column.withDetails(null))
                                        .toList()
                                + Arrays.toString(table.keyColumns()),
                        8);
    }

    /**
     * Makes either all of a statement's renames on the target or none, so that no name is left without its rows.
     * Returns the new names.
     */
    private Set<TableId> rename(String position) {
        DdlRunner runner = keeper.runner();
        Map<TableId, TableId> origins = new LinkedHashMap<>();
        statement
                .effects()
                .forEach((table, effects) -> effects.stream()
                        .filter(Effect.Renamed.class::isInstance)
                        .forEach(effect -> origins.put(table, ((Effect.Renamed) effect).from())));
        if (origins.keySet().stream()
                .map(runner.known()::of)
                .allMatch(record -> record != null && record.notes().renamedAt().equals(position))) {
            return origins.keySet();
        }
        Map<TableRecord, TableRecord> moves = new LinkedHashMap<>();
        List<TableRecord> displaced = new ArrayList<>();
        for (Map.Entry<TableId, TableId> origin : origins.entrySet()) {
            TableId table = origin.getKey();
            TableRecord from = runner.known().of(origin.getValue());
            TableDefinition after = statement.after().of(table);
            if (from == null || after == null || !keepsRows(from, after)) {
                return Set.of();
            }
            StoredTable moved = from.table()
                    .named(plans.nameOf(
                            table, origins.containsValue(table) ? runner.known().of(table) : from));
            moves.put(
                    from,
                    from.withTables(moved.withModel(moved.model().withSource(after)), null)
                            .withNotes(new TableRecord.Notes(position, position, "")));
            Optional.ofNullable(runner.known().of(table))
                    .filter(old -> !origins.containsValue(table))
                    .ifPresent(displaced::add);
        }
        Set<TableId> taken =
                moves.values().stream().map(record -> record.table().name()).collect(Collectors.toSet());
        boolean safe = taken.size() == moves.size()
                && displaced.stream()
                        .allMatch(old -> keeper.steps().isOursAlone(old) && old.rows() != TableRecord.Rows.FOREIGN)
                && Stream.concat(moves.keySet().stream(), displaced.stream())
                        .map(old -> old.table().name())
                        .noneMatch(name -> taken.contains(name) && runner.hasDependents(name))
                && keeper.admission().mayUse(taken);
        return safe && new TableRenamer(runner).rename(moves, displaced) ? origins.keySet() : Set.of();
    }

    /** Whether a renamed table can keep its rows: it is fully copied, and the same rows belong under its new name. */
    private boolean keepsRows(TableRecord from, TableDefinition after) {
        TableDefinition before = from.table().model().source();
        // A table that a swap moves aside leaves its name in use, and the target's table must stay under that name.
        return (statement.did(from.source(), Effect.Dropped.class)
                        || statement.did(from.source(), Effect.Renamed.class))
                && from.rows() == TableRecord.Rows.COMPLETE
                && from.staging() == null
                && !ledger.hasCopy(from.source())
                && !ledger.hasCopy(after.id())
                && before.columns().equals(after.columns())
                && before.indexes().equals(after.indexes())
                && before.engine().equals(after.engine())
                && statement.moves().stream()
                        .allMatch(move -> move.renamedColumns().isEmpty())
                && from.scope().equals(plans.scopeOf(after.id()))
                && keeper.steps().isOursAlone(from);
    }
}
