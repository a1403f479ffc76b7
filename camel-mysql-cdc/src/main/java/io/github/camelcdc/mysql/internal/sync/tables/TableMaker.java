package io.github.camelcdc.mysql.internal.sync.tables;

import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.checkpoint.Digests;
import io.github.camelcdc.mysql.internal.sync.layout.TableModel;
import io.github.camelcdc.mysql.internal.sync.records.RecordUpdate;
import io.github.camelcdc.mysql.internal.sync.records.StoredTable;
import io.github.camelcdc.mysql.internal.sync.records.TableRecord;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Creates tables. Where the target refuses one, it finds by trial which of the optional features to leave out. */
record TableMaker(DdlRunner runner) {
    private static final Logger LOG = LoggerFactory.getLogger(TableMaker.class);

    /**
     * @param recordOf gives the record to store once the table exists
     */
    void create(TableId name, TableModel model, Function<StoredTable, TableRecord> recordOf) {
        runner.requireDatabase(name, model.source().collation());
        runner.prepareTypes(model, null);
        String tag = StoredTable.newTag();
        StoredTable table = StoredTable.ours(runner.ddl(), name, model, tag, Set.of());
        try {
            create(table, recordOf);
        } catch (RefusedException e) {
            create(StoredTable.ours(runner.ddl(), name, model, tag, refusedFeatures(name, model)), recordOf);
        }
    }

    /** The features of a model that the target refuses. It tries them on a trial table in the same database. */
    Set<String> refusedFeatures(TableId beside, TableModel model) {
        TableId trial =
                StoredTable.spareName(beside, Digests.sha256(runner.records().capture(), 8));
        List<String> optional = runner.ddl().layout(model, "", Set.of()).optional();
        Set<String> refused = new HashSet<>();
        if (refusalOf(trial, model, refused) == null) {
            return Set.of();
        }
        refused.addAll(optional);
        RefusedException bare = refusalOf(trial, model, refused);
        if (bare != null) {
            throw new CaptureException(
                    bare.getMessage() + ". Or make " + beside
                            + " yourself, or list the column in excludeColumns or the table in excludeTables",
                    bare.getCause());
        }
        for (String feature : optional) {
            refused.remove(feature);
            if (refusalOf(trial, model, refused) != null) {
                refused.add(feature);
            }
        }
        return Set.copyOf(refused);
    }

    /** Logs the features that a table lacks and did not lack before. */
    void logLeftOut(StoredTable table, List<String> known) {
        List<String> leftOut = table.layout(runner.ddl()).leftOut().stream()
                .filter(feature -> !known.contains(feature))
                .toList();
        if (!leftOut.isEmpty()) {
            LOG.warn(
                    "Capture {}: the target's table {} lacks {}. Its rows are not affected",
                    runner.records().capture(),
                    table.name(),
                    String.join(", ", leftOut));
        }
    }

    private void create(StoredTable table, Function<StoredTable, TableRecord> recordOf) {
        TableId name = table.name();
        runner.change(
                "create the table " + name,
                runner.ddl().create(name, table.layout(runner.ddl())),
                name,
                RecordUpdate.of(recordOf.apply(table)));
    }

    private @Nullable RefusedException refusalOf(TableId trial, TableModel model, Set<String> without) {
        String drop = "DROP TABLE IF EXISTS " + runner.ddl().sql.quote(trial);
        List<String> statements = new ArrayList<>(List.of(drop));
        statements.addAll(runner.ddl().create(trial, runner.ddl().layout(model, StoredTable.newTag(), without)));
        statements.add(drop);
        try {
            runner.execute("create a table for " + model.source().id(), statements);
            runner.connection().commit();
            return null;
        } catch (RefusedException e) {
            return e;
        }
    }
}
