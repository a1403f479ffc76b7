package io.github.camelcdc.mysql.internal.verify;

import static java.util.Objects.requireNonNull;

import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.UnavailableException;
import io.github.camelcdc.mysql.internal.binlog.Entry;
import io.github.camelcdc.mysql.internal.binlog.Transaction;
import io.github.camelcdc.mysql.internal.binlog.position.Offset;
import io.github.camelcdc.mysql.internal.read.CascadeGraph;
import io.github.camelcdc.mysql.internal.read.CascadeValues;
import io.github.camelcdc.mysql.internal.read.DefinitionReader;
import io.github.camelcdc.mysql.internal.read.RowChange;
import io.github.camelcdc.mysql.internal.read.ShadowDetector;
import io.github.camelcdc.mysql.internal.read.SourceConnection;
import io.github.camelcdc.mysql.internal.read.StatementInterpreter;
import io.github.camelcdc.mysql.internal.read.TableAccess;
import io.github.camelcdc.mysql.internal.read.TableAccessCache;
import io.github.camelcdc.mysql.internal.read.TableSelection;
import io.github.camelcdc.mysql.internal.schema.Column;
import io.github.camelcdc.mysql.internal.schema.ColumnReference;
import io.github.camelcdc.mysql.internal.schema.Definitions;
import io.github.camelcdc.mysql.internal.schema.Effect;
import io.github.camelcdc.mysql.internal.schema.ForeignKey;
import io.github.camelcdc.mysql.internal.schema.LoggedStatement;
import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import io.github.camelcdc.mysql.internal.table.TableId;
import io.github.camelcdc.mysql.internal.value.RowDecoder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Enters in the {@link ChangeLog} what each transaction did to the captured tables. One thread at a time uses it. */
final class ChangeRecorder {
    private static final Pattern SCHEMA_VERB = Pattern.compile("\\b(create|alter|drop|rename|grant|revoke)\\b");

    private final TableSelection selection;
    private final ChangeLog log;
    private final Predicate<TableId> underComparison;
    private final Function<TableAccess, RowForm> formOf;
    private final ChangeObserver observer;
    private final TableAccessCache tables;
    private final StatementInterpreter interpreter;
    private final Map<TableAccess, RowForm> forms = new HashMap<>();
    private Definitions definitions;

    ChangeRecorder(
            SourceConnection connection,
            Definitions definitions,
            ChangeLog log,
            Predicate<TableId> underComparison,
            Function<TableAccess, RowForm> formOf,
            ChangeObserver observer) {
        this.observer = observer;
        this.selection = connection.selection();
        this.definitions = definitions;
        this.log = log;
        this.underComparison = underComparison;
        this.formOf = formOf;
        this.tables = new TableAccessCache(
                connection.options(), connection.source(), connection.charsets(), () -> this.definitions);
        this.interpreter = new StatementInterpreter(
                connection,
                new ShadowDetector(
                        selection,
                        table -> this.definitions.of(table) != null,
                        new DefinitionReader(connection.source())));
    }

    /** Returns a captured table that the transaction changed or may have changed, or null if there is none. */
    @Nullable
    TableId record(Transaction transaction) {
        Offset at = transaction.end().offset();
        List<TableId> changed = new ArrayList<>();
        if (transaction.incomplete()) {
            selection
                    .captured(definitions)
                    .forEach(table -> addBarrier(table, at, "a transaction whose rows the binlog lacks", changed));
        }
        for (Entry entry = transaction.next(); entry != null; entry = transaction.next()) {
            if (entry instanceof Entry.Rows rows) {
                record(rows, at, changed);
            } else if (entry instanceof Entry.Statement statement) {
                record(statement.statement(), at, changed);
            }
        }
        return changed.isEmpty() ? null : changed.get(0);
    }

    /**
     * Switches to the capture's definition of a table, unless it decodes rows just as ours does. They can differ
     * because the capture may have read it from information_schema. The table's changes up to the offset are then
     * unusable, so a barrier is added.
     */
    void adopt(TableId table, Definitions captures, Offset at) {
        TableDefinition theirs = captures.of(table);
        TableDefinition ours = definitions.of(table);
        if (theirs != null && (ours == null || !RowForm.alike(ours, theirs))) {
            definitions = new Definitions(
                    definitions.schema().with(List.of(theirs)), definitions.shadows(), captures.formerNames());
            log.add(table, new Barrier(at, "a change of its definition"));
            observer.tableChanged(table, at);
            requireParentsFollowed(table);
        }
    }

    private void record(LoggedStatement statement, Offset at, List<TableId> changed) {
        StatementInterpreter.Meaning meaning = interpreter.interpret(statement, definitions);
        Stream.concat(meaning.effects().keySet().stream(), meaning.writtenThrough().keySet().stream())
                .forEach(
                        table -> addBarrier(table, at, "a statement that changes its definition or its rows", changed));
        meaning.written().forEach(table -> addBarrierToChildren(table, at, changed));
        meaning.effects().forEach((table, effects) -> {
            if (!effects.stream().allMatch(Effect.Unlogged.class::isInstance)) {
                observer.tableChanged(table, at);
            }
        });
        if (mayConcernSchema(statement, meaning)) {
            observer.schemaChanged(at);
        }
        definitions = meaning.after();
        for (Effect effect : meaning.outcome().effects()) {
            if (effect instanceof Effect.Renamed) {
                log.moves().addRename(effect.table(), at);
            }
            requireParentsFollowed(effect.table());
        }
    }

    /** Stored objects and grants are not tracked, so any such statement in or about a captured database counts. */
    private boolean mayConcernSchema(LoggedStatement statement, StatementInterpreter.Meaning meaning) {
        String sql = statement.sql().toLowerCase(Locale.ROOT);
        return SCHEMA_VERB.matcher(sql).find()
                && (!meaning.effects().isEmpty()
                        || selection.mayMatchIn(statement.database())
                        || definitions.schema().tables().keySet().stream()
                                .map(TableId::database)
                                .distinct()
                                .anyMatch(database -> sql.contains(database.toLowerCase(Locale.ROOT))));
    }

    private void requireParentsFollowed(TableId table) {
        TableDefinition definition = definitions.of(table);
        if (definition != null && !selection.untrackedParentsOf(definition).isEmpty()) {
            throw new UnavailableException(
                    table
                            + " has got a foreign key to a table that is not captured, which the target has not yet applied",
                    null);
        }
    }

    private void record(Entry.Rows rows, Offset at, List<TableId> changed) {
        TableId id = rows.table();
        TableAccess table;
        RowDecoder decoder;
        try {
            TableDefinition definition = definitions.of(id);
            table = definition == null || !rows.fullImage() ? null : tables.of(definition);
            decoder = table == null ? null : table.decoder(rows.layout());
        } catch (UnavailableException e) {
            throw e;
        } catch (CaptureException e) {
            // The definition does not fit the rows or the options. The capture reports that when it gets here.
            table = null;
            decoder = null;
        }
        if (table == null || decoder == null) {
            addBarrier(id, at, "a change whose rows cannot be read from the binlog", changed);
            addBarrierToChildren(id, at, changed);
            return;
        }
        CascadeGraph graph = new CascadeGraph(definitions, selection);
        List<CascadeGraph.Link> links = graph.linksSetOffBy(rows);
        boolean captured = selection.isCaptured(id, definitions);
        RowForm form = captured && underComparison.test(id) ? formOf(table) : null;
        if (rows.cascades() == Entry.Cascades.NOT_RUN) {
            observer.writtenUnchecked(id, at);
        }
        while (rows.images().hasMore()) {
            RowChange change = RowChange.read(rows, decoder);
            if (captured && changed.isEmpty() && (passes(table, change.before()) || passes(table, change.after()))) {
                changed.add(id);
            }
            if (form != null) {
                record(form, change, at);
            }
            observeNewParent(graph, table.definition(), change, at);
            for (CascadeGraph.Link link : links) {
                recordCascade(graph, link, table.definition(), change, at, changed);
            }
        }
    }

    /**
     * A row that moves to another parent takes its children along. A cascade from the new parent can then reach them, although
     * a {@link CascadeTracer} still sees the row under the old one. So they count as changed.
     */
    private void observeNewParent(CascadeGraph graph, TableDefinition table, RowChange change, Offset at) {
        @Nullable Object[] before = change.before();
        @Nullable Object[] after = change.after();
        if (before != null
                && after != null
                && CascadeGraph.actingKeysOf(table).stream()
                        .flatMap(key -> key.columns().stream())
                        .mapToInt(table::indexOf)
                        .anyMatch(slot -> !Objects.deepEquals(before[slot], after[slot]))) {
            for (CascadeGraph.Link link : graph.linksFrom(table.id())) {
                CascadeValues values = CascadeValues.of(link, table, new RowChange(before, null));
                if (values != null) {
                    observer.cascaded(link, values.known() ? values.before() : null, at);
                }
            }
        }
    }

    private RowForm formOf(TableAccess table) {
        if (!forms.containsKey(table)) {
            forms.keySet().removeIf(known -> known.id().equals(table.id()) || !underComparison.test(known.id()));
        }
        return forms.computeIfAbsent(table, formOf);
    }

    private static boolean passes(TableAccess table, @Nullable Object @Nullable [] row) {
        return row != null && table.passesFilter(row);
    }

    private void record(RowForm form, RowChange change, Offset at) {
        TableId table = form.definition().id();
        @Nullable Object[] before = change.before();
        @Nullable Object[] after = change.after();
        Object was = before == null ? null : form.identityOf(before);
        Object is = after == null ? null : form.identityOf(after);
        Stream.of(was, is).filter(Objects::nonNull).forEach(identity -> observer.rowChanged(form, identity, at));
        if (form.isKeyed() && was != null && was.equals(is)) {
            log.add(table, new LoggedChange(at, was, before, after));
            return;
        }
        if (was != null) {
            log.add(table, new LoggedChange(at, was, before, null));
        }
        if (is != null) {
            log.add(table, new LoggedChange(at, is, null, after));
        }
    }

    private void recordCascade(
            CascadeGraph graph,
            CascadeGraph.Link link,
            TableDefinition parent,
            RowChange change,
            Offset at,
            List<TableId> changed) {
        CascadeValues values = CascadeValues.of(link, parent, change);
        if (values == null) {
            return;
        }
        @Nullable Object[] before = requireNonNull(change.before());
        @Nullable Object[] after = change.after();
        List<String> updated = values.updated();
        List<Object> newValues = updated.stream()
                .flatMap(column -> Stream.ofNullable(requireNonNull(after)[parent.indexOf(column)]))
                .toList();
        Map<Integer, Object> oldValues = new HashMap<>();
        for (int slot = 0; values.known() && slot < values.before().length; slot++) {
            Object was = values.before()[slot];
            // Leave text out: under a collation, a child's text can match its parent's without being identical.
            if (was != null && !(was instanceof String)) {
                oldValues.put(slot, was);
            }
        }
        List<CascadeGraph.Step> steps = graph.stepsOf(link, after == null, updated);
        boolean traceable = values.known() && steps.stream().noneMatch(ChangeRecorder::changesKey);
        observer.cascaded(link, traceable ? values.before() : null, at);
        for (CascadeGraph.Step step : steps) {
            TableDefinition child = step.table();
            if (changed.isEmpty()) {
                changed.add(child.id());
            }
            if (after != null && respells(step)) {
                addBarrier(child.id(), at, "a cascade between columns that spell their values differently", changed);
                if (changesKey(step)) {
                    log.moves().addUnknown(child.id(), at);
                }
            } else if (underComparison.test(child.id())) {
                log.add(
                        child.id(),
                        new UnloggedCascade(
                                at,
                                step.changedColumns().stream()
                                        .map(child::indexOf)
                                        .toList(),
                                newValues,
                                step.via().isEmpty() ? oldValues : Map.of()));
                if (after != null) {
                    updated.forEach(column -> {
                        int slot = parent.indexOf(column);
                        recordMoves(step, parent.columns().get(slot), before[slot], after[slot], at);
                    });
                }
            }
        }
    }

    /**
     * Whether a cascade may have converted the values between column types, so that the child's new values cannot be
     * taken from the parent's.
     */
    private boolean respells(CascadeGraph.Step step) {
        return Stream.concat(Stream.of(step.table().id()), step.via().stream())
                .map(definitions::of)
                .filter(Objects::nonNull)
                .anyMatch(table -> table.foreignKeys().stream()
                        .filter(key -> key.onUpdate() == ForeignKey.Action.CASCADE)
                        .anyMatch(key -> !isPlain(new CascadeGraph.Link(table, key), definitions.of(key.parent()))));
    }

    private static boolean changesKey(CascadeGraph.Step step) {
        return step.changesAny(IntStream.of(step.table().keyColumns())
                .mapToObj(slot -> step.table().columns().get(slot).name())
                .toList());
    }

    private static boolean isPlain(CascadeGraph.Link link, @Nullable TableDefinition parent) {
        return parent == null
                || ColumnReference.of(parent, link.child(), link.key()).stream().allMatch(ColumnReference::isPlain);
    }

    /**
     * Records a cascade's changes to primary keys. A step does not say which child column gets which parent value, so a
     * move is recorded for every key column that could hold the value.
     */
    private void recordMoves(
            CascadeGraph.Step step, Column updated, @Nullable Object from, @Nullable Object to, Offset at) {
        int[] key = step.table().keyColumns();
        for (int part = 0; part < key.length && from != null && to != null; part++) {
            Column column = step.table().columns().get(key[part]);
            if (step.changesAny(List.of(column.name())) && new ColumnReference(updated, column).isPlain()) {
                log.moves().add(step.table().id(), new Moves.OfKey(at, part, from, to));
            }
        }
    }

    private void addBarrierToChildren(TableId parent, Offset at, List<TableId> changed) {
        new CascadeGraph(definitions, selection)
                .reachedFrom(parent)
                .forEach(table ->
                        addBarrier(table, at, "a change of " + parent + " whose cascades are not known", changed));
    }

    private void addBarrier(TableId table, Offset at, String what, List<TableId> changed) {
        if (selection.isCaptured(table, definitions)) {
            log.add(table, new Barrier(at, what));
            observer.rowsChanged(table, at);
            if (changed.isEmpty()) {
                changed.add(table);
            }
        }
    }
}
