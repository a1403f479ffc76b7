package io.github.camelcdc.mysql.internal.sync.tables;

import io.github.camelcdc.mysql.internal.sync.records.RecordUpdate;
import io.github.camelcdc.mysql.internal.sync.records.StoredTable;
import io.github.camelcdc.mysql.internal.sync.records.TableRecord;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Renames tables on the target atomically, so that a reader sees either all the old names or all the new ones. */
record TableRenamer(DdlRunner runner) {
    private static final Logger LOG = LoggerFactory.getLogger(TableRenamer.class);
    /**
     * Returns false, with nothing changed, if the target refuses.
     *
     * @param moves each table's record before, and its record afterwards
     * @param displaced the records whose tables give up their names, and are dropped
     */
    boolean rename(Map<TableRecord, TableRecord> moves, List<TableRecord> displaced) {
        List<Map.Entry<TableId, TableId>> away = new ArrayList<>();
        List<Map.Entry<TableId, TableId>> back = new ArrayList<>();
        List<TableId> leftovers = new ArrayList<>();
        moves.forEach((before, after) -> {
            TableId spare = StoredTable.spareName(before.table().name(), StoredTable.newTag());
            runner.requireDatabase(
                    after.table().name(), after.table().model().source().collation());
            away.add(Map.entry(before.table().name(), spare));
            back.add(Map.entry(spare, after.table().name()));
        });
        for (TableRecord record : displaced) {
            TableId spare = StoredTable.spareName(record.table().name(), StoredTable.newTag());
            away.add(Map.entry(record.table().name(), spare));
            leftovers.addAll(record.withoutStaging().leaving(spare).leftovers());
        }
        TableRecord first = moves.keySet().iterator().next();
        TableId witness = away.stream()
                .flatMap(move ->
                        Stream.of(move.getKey(), move.getValue()).limit(leftovers.contains(move.getValue()) ? 2 : 1))
                .filter(name -> back.stream().noneMatch(move -> move.getValue().equals(name)))
                .findFirst()
                .orElse(null);
        if (witness == null) {
            // After a swap of names, the tables' fingerprints may be unchanged. So rename an empty table along with
            // them, to show after a crash whether the swap happened.
            witness = createWitness(first);
            TableId renamed = StoredTable.spareName(witness, StoredTable.newTag());
            away.add(Map.entry(witness, renamed));
            leftovers.add(renamed);
        }
        away.addAll(back);
        List<String> grants = new ArrayList<>();
        moves.forEach((before, after) -> grants.addAll(runner.connection()
                .run(
                        "read the grants of " + after.table().name(),
                        jdbc -> runner.ddl()
                                .grantsAfterRename(
                                        jdbc,
                                        before.table().name(),
                                        after.table().name()))));
        List<TableRecord> stored = new ArrayList<>(moves.values());
        stored.set(0, stored.get(0).withLeftovers(leftovers));
        List<TableId> removed = Stream.concat(moves.keySet().stream(), displaced.stream())
                .map(TableRecord::source)
                .toList();
        try {
            moves.keySet().forEach(runner::undoEarlyAdditions);
            moves.forEach((before, after) ->
                    dropWatchTriggers(before.table().name(), after.table().name()));
            runner.change(
                    "rename the table " + first.table().name(),
                    Stream.concat(runner.ddl().rename(away).stream(), grants.stream())
                            .toList(),
                    witness,
                    new RecordUpdate(removed, stored));
        } catch (RefusedException e) {
            runner.dropLeftovers(runner.known().require(first.source()));
            return false;
        }
        runner.dropLeftovers(stored.get(0));
        displaced.forEach(record -> LOG.warn(
                "Capture {}: dropped the former rows of the target's table {}, because another table has taken the name {} on the source",
                runner.records().capture(),
                record.table().name(),
                record.source()));
        return true;
    }

    private void dropWatchTriggers(TableId from, TableId to) {
        if (!from.database().equals(to.database())) {
            String doing = "remove the cut-over's triggers from " + from;
            runner.execute(
                    doing,
                    runner.connection()
                            .run(doing, jdbc -> runner.ddl().sql.handover().unwatchToMove(jdbc, from)));
        }
    }

    private TableId createWitness(TableRecord beside) {
        TableId witness = StoredTable.spareName(beside.table().name(), StoredTable.newTag());
        runner.save(beside.leaving(witness));
        runner.execute(
                "create the table " + witness,
                List.of("CREATE TABLE " + runner.ddl().sql.quote(witness) + " (id INT PRIMARY KEY)"));
        runner.connection().commit();
        return witness;
    }
}
