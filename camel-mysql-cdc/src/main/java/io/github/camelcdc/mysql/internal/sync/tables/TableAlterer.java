package io.github.camelcdc.mysql.internal.sync.tables;

import static java.util.Objects.requireNonNull;

import io.github.camelcdc.mysql.internal.schema.Column;
import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import io.github.camelcdc.mysql.internal.sync.layout.ColumnMapping;
import io.github.camelcdc.mysql.internal.sync.layout.ColumnSpec;
import io.github.camelcdc.mysql.internal.sync.layout.TableChange;
import io.github.camelcdc.mysql.internal.sync.layout.TableLayout;
import io.github.camelcdc.mysql.internal.sync.layout.TableModel;
import io.github.camelcdc.mysql.internal.sync.product.Conversion;
import io.github.camelcdc.mysql.internal.sync.product.DdlDialect;
import io.github.camelcdc.mysql.internal.sync.records.RecordUpdate;
import io.github.camelcdc.mysql.internal.sync.records.StoredTable;
import io.github.camelcdc.mysql.internal.sync.records.TableRecord;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Alters a table in place, where that leaves every row as the source has it. */
record TableAlterer(DdlRunner runner, TableMaker maker, TableRows rows) {
    private static final Logger LOG = LoggerFactory.getLogger(TableAlterer.class);

    /**
     * How a statement has turned a table's old columns into its new ones.
     *
     * @param newNames the new name of each renamed column, by its old name
     * @param swapped whether another table was put in its place, in which a renamed column looks like a new one
     * @param filled the new definition, with the statement's time in place of each new default that is the current time
     */
    record Lineage(Map<String, String> newNames, boolean swapped, TableDefinition filled) {}

    /**
     * Alters the table that currently gets the rows. Returns false, with nothing changed, if the rows must be copied
     * again instead.
     *
     * @param lineage null if no statement made the change
     */
    boolean alter(TableRecord record, TableModel model, @Nullable Lineage lineage, boolean shared) {
        if (lineage == null || lineage.filled().columns().equals(model.source().columns())) {
            return alterOnce(record, model, lineage, shared);
        }
        TableModel filled = model.withSource(lineage.filled());
        return alterOnce(record, filled, lineage, shared)
                && restoreDefaults(runner.known().require(record.source()), model, shared);
    }

    /**
     * Gives the columns that were added with a statement's time as their default the source's own default. Returns
     * false if a capture of another server has added them to a shared table, with the time of its own statement.
     */
    private boolean restoreDefaults(TableRecord record, TableModel model, boolean shared) {
        DdlDialect ddl = runner.ddl();
        StoredTable before = record.current();
        StoredTable after = altered(before, model, before.refused());
        TableLayout layout = after.layout(ddl);
        List<TableChange.Step> steps =
                TableChange.between(before.layout(ddl), layout, Map.of(), false, ddl.sql::quote).columns().stream()
                        .filter(TableChange.Step::redefined)
                        .filter(step ->
                                TableModel.DATES.contains(step.after().source().type()))
                        .toList();
        List<String> statements = ddl.alter(
                before.name(),
                new TableChange(layout, layout, steps, List.of(), List.of(), List.of(), false, false, true));
        if (shared && steps.stream().anyMatch(step -> lacksDefault(record, requireNonNull(step.before())))) {
            runner.execute("alter the table " + before.name(), statements);
            runner.connection().commit();
            return refuse(before, "another capture has filled its new column with another time");
        }
        try {
            runner.change(
                    "alter the table " + before.name(),
                    statements,
                    before.name(),
                    RecordUpdate.of(record.withCurrent(after)));
        } catch (RefusedException e) {
            return alterOnce(record, model, null, shared);
        }
        noteTraits(record.source());
        return true;
    }

    private boolean lacksDefault(TableRecord record, ColumnSpec column) {
        String name = runner.ddl().sql.quote(column.name());
        return rows.hasAny(
                record.current(), record.scope(), name + " IS NULL OR " + name + " <> " + column.defaultValue());
    }

    private boolean alterOnce(TableRecord record, TableModel model, @Nullable Lineage lineage, boolean shared) {
        StoredTable before = record.current();
        runner.prepareTypes(model, before.model());
        Set<String> refused = before.refused().isEmpty() ? Set.of() : maker.refusedFeatures(before.name(), model);
        try {
            return attempt(record, model, refused, lineage, shared);
        } catch (RefusedException first) {
            Set<String> found = maker.refusedFeatures(before.name(), model);
            try {
                return found.equals(refused)
                        ? refuse(before, "the target refuses the ALTER")
                        : attempt(record, model, found, lineage, shared);
            } catch (RefusedException second) {
                // The server's message is not logged, since it may quote a row.
                return refuse(before, "the target refuses the ALTER");
            }
        }
    }

    /** The change from a table as it is to a table for another model. */
    TableChange change(StoredTable before, StoredTable after, Map<String, String> newNames, boolean emptied) {
        DdlDialect ddl = runner.ddl();
        TableChange change =
                TableChange.between(before.layout(ddl), after.layout(ddl), newNames, emptied, ddl.sql::quote);
        if (!before.ours()) {
            return change.limitedTo(runner.inspect(before.name()), after.fit(ddl));
        }
        return before.indexesDeferred() ? change.withIndexesOf(runner.inspect(before.name())) : change;
    }

    /**
     * The table's description after it has been altered for a model. If the capture did not create it, its traits must
     * then be {@linkplain #noteTraits read} from the target.
     */
    StoredTable altered(StoredTable before, TableModel model, Set<String> refused) {
        StoredTable ours = StoredTable.ours(runner.ddl(), before.name(), model, before.tag(), refused);
        return new StoredTable(
                ours.name(), model, ours.tag(), before.ours(), refused, ours.traits(), before.indexesDeferred());
    }

    void noteTraits(TableId source) {
        TableRecord record = runner.known().require(source);
        StoredTable table = record.current();
        if (!table.ours()) {
            runner.save(record.withCurrent(table.asFound(runner.ddl(), runner.inspect(table.name()))));
        }
    }

    private boolean attempt(
            TableRecord record, TableModel model, Set<String> refused, @Nullable Lineage lineage, boolean shared) {
        DdlDialect ddl = runner.ddl();
        StoredTable before = record.current();
        StoredTable after = altered(before, model, refused);
        Map<String, String> newNames = lineage == null ? Map.of() : lineage.newNames();
        TableLayout old = before.layout(ddl);
        TableChange whole = TableChange.between(old, after.layout(ddl), newNames, false, ddl.sql::quote);
        TableChange change = change(before, after, newNames, false);
        String obstacle = old.surrogateKey() != whole.after().surrogateKey()
                ? "its key changes"
                : convertsOtherwise(before, model, whole)
                        ? "the type or the time zone of a column changes"
                        : obstacle(before.model(), model, whole, lineage);
        if (obstacle != null) {
            return refuse(before, obstacle);
        } else if (!shared && countNew(change) != countNew(whole)) {
            return refuse(before, "it already has a column that the source adds, or lacks one");
        }
        List<String> statements = ddl.alter(before.name(), change);
        if (!statements.isEmpty()) {
            LOG.info(
                    "Capture {}: altering the target's table {}",
                    runner.records().capture(),
                    before.name());
        }
        runner.change(
                "alter the table " + before.name(),
                statements,
                before.name(),
                RecordUpdate.of(record.withCurrent(after)));
        noteTraits(record.source());
        if (after.ours()) {
            maker.logLeftOut(after, old.leftOut());
        }
        return true;
    }

    /** Whether a column's conversion changes. An ALTER cannot follow that: the server's cast could round a value, or use another zone. */
    private boolean convertsOtherwise(StoredTable table, TableModel after, TableChange change) {
        ColumnMapping was = table.model().mapping();
        ColumnMapping is = after.mapping();
        return change.columns().stream().anyMatch(step -> {
            Column column = step.after().source();
            Conversion earlier = step.before() == null
                    ? null
                    : runner.ddl().conversionOf(table.model(), step.before().source());
            if (earlier != null && !earlier.survives(column)) {
                return true;
            }
            Conversion conversion = runner.ddl().conversionOf(after, column);
            return step.before() != null
                    && ((table.ours()
                                    && !Objects.equals(
                                            was.types()
                                                    .get(step.before().source().name()),
                                            is.types().get(column.name())))
                            || (conversion != null
                                    && conversion.needsZone()
                                    && !Objects.equals(was.zone(), is.zone())));
        });
    }

    private static long countNew(TableChange change) {
        return change.columns().stream().filter(step -> step.before() == null).count();
    }

    /**
     * Why the existing rows would differ from the source's after the change, as a phrase, or null if they would not.
     */
    private static @Nullable String obstacle(
            TableModel before, TableModel after, TableChange change, @Nullable Lineage lineage) {
        Map<String, String> origins = new HashMap<>();
        for (TableChange.Step step : change.columns()) {
            String name = step.after().source().name();
            ColumnSpec origin = step.before();
            if (origin == null
                    && (!isFilled(before, after, name, lineage) || step.after().oldRows() == null)) {
                return "the values of column " + name + " are not known";
            } else if (origin != null && !keepsValues(before, origin.source().name(), after, name, lineage != null)) {
                return "the values of column " + name + " may have changed";
            }
            origins.put(name, origin == null ? "" : origin.source().name());
        }
        return after.key().stream().map(origins::get).toList().equals(before.key()) ? null : "its key changes";
    }

    /** Whether a column is new on the source too, so that the source filled it as its definition says. */
    private static boolean isFilled(TableModel before, TableModel after, String name, @Nullable Lineage lineage) {
        return lineage != null
                && after.source().isComplete()
                && before.source().indexOf(name) < 0
                && lineage.newNames().values().stream().noneMatch(name::equalsIgnoreCase)
                && !(lineage.swapped()
                        && before.source().columns().stream()
                                .anyMatch(column -> after.source().indexOf(column.name()) < 0));
    }

    /**
     * Whether a column keeps its values on the target. A statement that can change values never gets here, because it
     * has the table copied again. But a masked value changes whenever the value's text does.
     */
    private static boolean keepsValues(
            TableModel before, String oldName, TableModel after, String name, boolean byStatement) {
        Column was = before.stored(oldName);
        Column is = after.stored(name);
        boolean sameForm = (was.type() == is.type() || (was.charset() != null && is.charset() != null))
                && was.scale() == is.scale();
        boolean sameType = sameForm
                && was.type() == is.type()
                && was.length() == is.length()
                && was.unsigned() == is.unsigned()
                && Objects.equals(was.charset(), is.charset());
        return Objects.equals(before.masks().get(was.name()), after.masks().get(is.name()))
                && (byStatement ? sameForm || !after.isMasked(name) : sameType);
    }

    private boolean refuse(StoredTable table, String reason) {
        LOG.warn(
                "Capture {}: the target's table {} cannot be altered in place, because {}. It is rebuilt by a new copy",
                runner.records().capture(),
                table.name(),
                reason);
        return false;
    }
}
