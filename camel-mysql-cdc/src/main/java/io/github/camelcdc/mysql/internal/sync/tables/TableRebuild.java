package io.github.camelcdc.mysql.internal.sync.tables;

import static java.util.Objects.requireNonNull;

import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.sync.layout.ColumnSpec;
import io.github.camelcdc.mysql.internal.sync.layout.ExistingTable;
import io.github.camelcdc.mysql.internal.sync.layout.RowScope;
import io.github.camelcdc.mysql.internal.sync.layout.TableChange;
import io.github.camelcdc.mysql.internal.sync.layout.TableModel;
import io.github.camelcdc.mysql.internal.sync.product.DdlDialect;
import io.github.camelcdc.mysql.internal.sync.records.RecordUpdate;
import io.github.camelcdc.mysql.internal.sync.records.StoredTable;
import io.github.camelcdc.mysql.internal.sync.records.TableRecord;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Gives a table that is being rebuilt its new definition, without readers ever seeing it empty. The table is altered in place, and the
 * passes then correct its rows. If that is not possible, they fill a staging table, which takes its place.
 */
record TableRebuild(DdlRunner runner, TableMaker maker, TableAlterer alterer, TableRows rows) {

    /** Stores the record, with its table altered for a model. Returns false, with nothing changed, if that takes a staging table. */
    boolean alterInPlace(TableRecord record, TableModel model) {
        StoredTable before = record.table();
        if (model.equals(before.model())) {
            runner.save(record);
            return true;
        }
        runner.prepareTypes(model, before.model());
        StoredTable after = alterer.altered(
                before, model, before.refused().isEmpty() ? Set.of() : maker.refusedFeatures(before.name(), model));
        TableChange change = alterer.change(before, after, Map.of(), false);
        if (!keepsRowsUsable(before.model(), model, change)) {
            return false;
        }
        try {
            runner.change(
                    "alter the table " + before.name(),
                    runner.ddl().alter(before.name(), change),
                    before.name(),
                    RecordUpdate.of(record.withTables(after, null)));
        } catch (RefusedException e) {
            return false;
        }
        alterer.noteTraits(record.source());
        if (after.ours()) {
            maker.logLeftOut(after, change.before().leftOut());
        }
        return true;
    }

    /**
     * Whether the old rows can be corrected in place: they must have the new key's values. A change that both drops and adds columns does
     * not qualify either, since it may be a rename.
     */
    private static boolean keepsRowsUsable(TableModel before, TableModel after, TableChange change) {
        boolean addsColumn = change.columns().stream().anyMatch(step -> step.before() == null);
        return change.before().surrogateKey() == change.after().surrogateKey()
                && (before.live() == null) == (after.live() == null)
                && !(addsColumn && !change.droppedColumns().isEmpty())
                && after.key().stream()
                        .allMatch(column -> before.sees(column)
                                && Objects.equals(
                                        before.masks().get(column),
                                        after.masks().get(column)));
    }

    void createStaging(TableRecord record, TableModel model) {
        StoredTable real = record.table();
        String tag = StoredTable.newTag();
        TableId name = StoredTable.spareName(real.name(), tag);
        if (real.ours()) {
            maker.create(name, model, staging -> record.withTables(real, staging));
            return;
        }
        // For a table that someone else made, create the staging table LIKE it, so that their types and extra columns
        // are kept.
        runner.prepareTypes(model, real.model());
        runner.save(record.leaving(name));
        runner.execute("create the staging table " + name, List.of(runner.ddl().createLike(name, real.name())));
        runner.connection().commit();
        StoredTable like =
                new StoredTable(name, real.model(), tag, false, real.refused(), real.traits(), real.indexesDeferred());
        StoredTable staging =
                model.equals(real.model()) ? like : alterer.altered(like, model, maker.refusedFeatures(name, model));
        runner.execute(
                "alter a copy of " + real.name(),
                runner.ddl().alter(name, alterer.change(like, staging, Map.of(), true)));
        runner.save(record.withTables(real, staging));
        alterer.noteTraits(record.source());
    }

    /**
     * Moves the staging table's rows into the real one, in one step.
     *
     * @param scope the real table's rows that are ours
     */
    void finish(TableRecord record, RowScope scope) {
        DdlDialect ddl = runner.ddl();
        StoredTable real = record.table();
        StoredTable staging = requireNonNull(record.staging());
        StoredTable after = alterer.altered(real, staging.model(), staging.refused());
        TableRecord done = record.withoutStaging().withTables(after, null).withRows(TableRecord.Rows.COMPLETE);
        boolean exists = runner.exists(real.name());
        boolean holdsOthersRows = exists && scope.isFiltered() && rows.hasAny(real, RowScope.ALL);
        List<String> alter =
                exists ? ddl.alter(real.name(), alterer.change(real, after, Map.of(), !holdsOthersRows)) : List.of();
        if (exists
                && (scope.isFiltered()
                        || (alter.isEmpty()
                                && real.layout(ddl).surrogateKey()
                                        == after.layout(ddl).surrogateKey()))) {
            if (!alter.isEmpty()) {
                alterWithItsRows(record.withTables(after, staging), alter);
            }
            requireSameTypes(after, staging);
            runner.execute("analyze " + staging.name(), ddl.analyze(staging.name()));
            runner.execute("let " + real.name() + " take NULL", relaxations(after, staging, true));
            rows.merge(after, staging, scope);
            runner.save(done);
        } else if (exists && ddl.isTransactional()) {
            // Altering the table itself keeps its grants and the views on it.
            rows.deleteAll(real, RowScope.ALL);
            List<String> statements = Stream.of(
                            alter, relaxations(after, staging, false), List.of(rows.insertAll(after, staging)))
                    .flatMap(List::stream)
                    .toList();
            runner.change("alter and refill " + real.name(), statements, real.name(), RecordUpdate.of(done));
        } else {
            swapIn(record, exists);
        }
        runner.dropLeftovers(runner.known().require(record.source()));
        alterer.noteTraits(record.source());
        if (real.ours()) {
            maker.logLeftOut(
                    runner.known().require(record.source()).table(),
                    real.layout(ddl).leftOut());
        }
    }

    /**
     * Alters a table together with its rows, because a table that may hold other captures' rows must never be replaced.
     */
    private void alterWithItsRows(TableRecord altered, List<String> statements) {
        TableId name = altered.table().name();
        try {
            runner.change("alter the table " + name, statements, name, RecordUpdate.of(altered));
        } catch (RefusedException e) {
            throw new CaptureException(
                    "The target's table " + name
                            + " may hold rows outside this capture's row filter, so it cannot be replaced, and the target refuses to alter it for the new definition of "
                            + altered.source()
                            + ". Alter it yourself, or empty it and have each capture that writes to it copy it again",
                    e);
        }
    }

    /**
     * The statements that drop NOT NULL from the real table's columns in which {@code onUnfitValue=adjust} has dropped it in the staging
     * table.
     *
     * @param altered whether the real table has its new definition, so that it shows which columns take NULL already
     */
    private List<String> relaxations(StoredTable real, StoredTable staging, boolean altered) {
        DdlDialect ddl = runner.ddl();
        if (ddl.hasInvalidDates() || !staging.model().nullDates()) {
            return List.of();
        }
        ExistingTable filled = runner.inspect(staging.name());
        ExistingTable present = altered ? runner.inspect(real.name()) : null;
        return real.layout(ddl).columns().stream()
                .filter(column -> !column.source().nullable()
                        && TableModel.DATES.contains(column.source().type()))
                .map(ColumnSpec::name)
                .filter(name -> takesNull(filled, name) && (present == null || !takesNull(present, name)))
                .map(name -> "ALTER TABLE " + ddl.sql.quote(real.name()) + " ALTER " + ddl.sql.quote(name)
                        + " DROP NOT NULL")
                .toList();
    }

    /** A user may have widened a column of the staging table alone. The server would then round its values in the merge. */
    private void requireSameTypes(StoredTable real, StoredTable staging) {
        if (real.ours()) {
            return;
        }
        Map<String, String> filled = staging.asFound(runner.ddl(), runner.inspect(staging.name()))
                .model()
                .mapping()
                .types();
        real.asFound(runner.ddl(), runner.inspect(real.name()))
                .model()
                .mapping()
                .types()
                .forEach((column, type) -> {
                    if (!type.equals(filled.get(column))) {
                        throw new CaptureException(
                                "Column " + column + " has another type in the target's table " + real.name()
                                        + " than in " + staging.name()
                                        + ", which holds its new rows. Give it the same type in both, and start the capture again");
                    }
                });
    }

    private static boolean takesNull(ExistingTable table, String column) {
        ExistingTable.Field found = table.column(column);
        return found != null && found.nullable();
    }

    private void swapIn(TableRecord record, boolean exists) {
        DdlDialect ddl = runner.ddl();
        TableId real = record.table().name();
        StoredTable staging = requireNonNull(record.staging());

        TableRecord done = record.withTables(staging.named(real), null).withRows(TableRecord.Rows.COMPLETE);
        List<Map.Entry<TableId, TableId>> moves = new ArrayList<>();
        if (exists && runner.hasDependents(real)) {
            // Drop instead of renaming: foreign keys would follow a rename to the old table, but after a drop they find
            // the new one by its name.
            runner.execute("replace " + real, List.of("DROP TABLE " + ddl.sql.quote(real)));
        } else if (exists) {
            TableId retired = StoredTable.spareName(real, StoredTable.newTag());
            moves.add(Map.entry(real, retired));
            done = done.leaving(retired);
        }
        moves.add(Map.entry(staging.name(), real));
        runner.change("replace " + real, ddl.rename(moves), staging.name(), RecordUpdate.of(done));
    }
}
