package io.github.camelcdc.mysql.internal.read;

import io.github.camelcdc.mysql.internal.schema.Definitions;
import io.github.camelcdc.mysql.internal.schema.Effect;
import io.github.camelcdc.mysql.internal.schema.LoggedStatement;
import io.github.camelcdc.mysql.internal.schema.Move;
import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import io.github.camelcdc.mysql.internal.schema.tracker.Outcome;
import io.github.camelcdc.mysql.internal.schema.tracker.SchemaTracker;
import io.github.camelcdc.mysql.internal.table.ColumnFilter;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Works out what a statement in the binlog did to the definitions and to the tables' rows. The capture and the verifier
 * both ask it, so they cannot disagree. Each has an instance of its own, which one thread uses.
 */
public final class StatementInterpreter {
    /**
     * What a statement did.
     *
     * @param outcome its effects on every tracked table, and the tables that it renamed
     * @param effects its effects on each captured table
     * @param written the tables, captured or not, whose rows it may have changed as DML in statement format
     * @param writtenThrough for each captured table that it may have written without naming it, the view, function or
     *     table with triggers that it wrote through
     */
    public record Meaning(
            Outcome outcome,
            Map<TableId, List<Effect>> effects,
            Set<TableId> written,
            Map<TableId, TableId> writtenThrough,
            Definitions after) {}

    private final SchemaTracker tracker;
    private final TableSelection selection;
    private final ColumnFilter columns;
    private final ShadowDetector shadowDetector;
    private final IndirectWrites indirectWrites;

    public StatementInterpreter(SourceConnection connection, ShadowDetector shadowDetector) {
        this.tracker = connection.tracker();
        this.selection = connection.selection();
        this.columns = connection.options().columns();
        this.shadowDetector = shadowDetector;
        this.indirectWrites = new IndirectWrites(tracker, selection, new DefinitionReader(connection.source()));
    }

    public Meaning interpret(LoggedStatement statement, Definitions before) {
        Outcome outcome = tracker.apply(before.schema(), statement);
        Set<TableId> shadows = new HashSet<>(before.shadows());
        Map<TableId, List<Effect>> effects = new LinkedHashMap<>();
        Set<TableId> written = new HashSet<>();
        for (Effect effect : outcome.effects()) {
            TableId table = effect.table();
            if (before.of(table) == null && shadowDetector.isShadow(table)) {
                shadows.add(table);
            }
            if (!shadows.contains(table) && selection.matches(table)) {
                effects.computeIfAbsent(table, unused -> new ArrayList<>()).add(effect);
            }
            if (effect instanceof Effect.Unlogged && !isDdl(statement, table)) {
                written.add(table);
            }
        }
        Map<TableId, TableId> writtenThrough = new LinkedHashMap<>();
        for (TableId passage : indirectWrites.indirectWriteSourcesOf(statement)) {
            for (TableId table : before.schema().tables().keySet()) {
                if (table.database().equals(passage.database())
                        && written.add(table)
                        && selection.isCaptured(table, before)) {
                    writtenThrough.put(table, passage);
                }
            }
        }
        shadows.retainAll(outcome.schema().tables().keySet());
        ColumnLineage lineage = lineageAfter(outcome, effects.keySet(), before);
        return new Meaning(
                outcome,
                effects,
                written,
                writtenThrough,
                new Definitions(outcome.schema(), Set.copyOf(shadows), lineage.formerNames()));
    }

    /**
     * No statement says how the columns of a table came from those of the table whose name it takes, in a swap or after a DROP. So
     * the former table's definition counts as lost, and the arriving one's as found.
     */
    private ColumnLineage lineageAfter(Outcome outcome, Set<TableId> touched, Definitions before) {
        ColumnLineage lineage =
                new ColumnLineage(columns, before.formerNames()).after(outcome.moves(), before.shadows());
        Set<TableId> arrivals = outcome.moves().stream()
                .filter(move -> !move.from().equals(move.to()))
                .map(Move::to)
                .collect(Collectors.toSet());
        for (TableId table : touched) {
            TableDefinition was = before.of(table);
            TableDefinition is = outcome.schema().tables().get(table);
            if (was != null && (is == null || arrivals.contains(table))) {
                lineage = lineage.afterLosing(was);
            }
            if (is != null && arrivals.contains(table)) {
                lineage = lineage.afterFinding(is);
            } else if (is != null && was == null) {
                lineage = lineage.afterCreating(table);
            }
        }
        return lineage;
    }

    /** Whether the statement is DDL on this table, as opposed to a write. */
    public boolean isDdl(LoggedStatement statement, TableId table) {
        return !tracker.redefines(statement, Set.of(table)).isEmpty();
    }
}
