package io.github.camelcdc.mysql.internal.capture.stream;

import io.github.camelcdc.mysql.internal.binlog.position.Position;
import io.github.camelcdc.mysql.internal.capture.ledger.StreamSide;
import io.github.camelcdc.mysql.internal.capture.ledger.TableAction;
import io.github.camelcdc.mysql.internal.capture.ledger.TablePolicy;
import io.github.camelcdc.mysql.internal.read.CascadeGraph;
import io.github.camelcdc.mysql.internal.read.ColumnLineage;
import io.github.camelcdc.mysql.internal.read.DefinitionReader;
import io.github.camelcdc.mysql.internal.read.TableSelection;
import io.github.camelcdc.mysql.internal.schema.LoggedStatement;
import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import io.github.camelcdc.mysql.internal.table.ColumnFilter;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Gets the definitions of captured tables that the binlog does not give, such as one made LIKE a table that is not
 * captured. Meanwhile the stream goes on, and such a table's changes are left to the copy that follows.
 */
public final class UnknownTables {
    private static final Logger LOG = LoggerFactory.getLogger(UnknownTables.class);

    private final String name;
    private final TablePolicy policy;
    private final TableSelection selection;
    private final ColumnFilter columns;
    private final StreamSide ledger;
    private final DefinitionReader informationSchema;
    private final DefinitionReads readings;
    private final DefinitionLookAhead lookAhead;

    /** The tables that have had row events since their last DDL, and must therefore exist. */
    private final Set<TableId> withRows = new HashSet<>();

    private final List<TableId> foundWithCascades = new ArrayList<>();

    public UnknownTables(
            String name,
            TablePolicy policy,
            TableSelection selection,
            ColumnFilter columns,
            StreamSide ledger,
            DefinitionReader informationSchema,
            DefinitionReads readings,
            DefinitionLookAhead lookAhead) {
        this.name = name;
        this.policy = policy;
        this.selection = selection;
        this.columns = columns;
        this.ledger = ledger;
        this.informationSchema = informationSchema;
        this.readings = readings;
        this.lookAhead = lookAhead;
    }

    public void lookUp(TableId table) {
        readings.request(table);
    }

    /**
     * Remembers the columns of a definition that is being dropped, so that an excluded or masked column stays hidden if
     * information_schema then shows it under a new name.
     */
    void noteLost(@Nullable TableDefinition definition) {
        if (definition != null) {
            ledger.define(
                    List.of(),
                    new ColumnLineage(columns, ledger.definitions().formerNames())
                            .afterLosing(definition)
                            .formerNames());
        }
    }

    /**
     * The tables found since the last call through which cascades may have passed while their foreign keys were
     * unknown.
     */
    List<TableId> takeFoundWithCascades() {
        List<TableId> taken = List.copyOf(foundWithCascades);
        foundWithCascades.clear();
        return taken;
    }

    boolean isBusy() {
        return readings.isBusy();
    }

    void onStatement(LoggedStatement statement) {
        readings.withdrawRedefined(statement).forEach(readings::request);
        readings.redefinedAmong(withRows, statement).forEach(withRows::remove);
    }

    /**
     * The definition of a table that has a row event but no known definition, or null if the event must be ignored.
     *
     * @param needed as in {@link RowDecoders#tableOf}
     */
    @Nullable
    TableDefinition onRows(TableId table, Position transactionEnd, boolean needed) {
        if (!readings.isRequested(table)) {
            readings.request(table);
            ledger.apply(copyOf(table), transactionEnd);
        }
        boolean first = withRows.add(table);
        if (!needed && (policy.copiesAutomatically() || ledger.stateOf(table).scheduled())) {
            return null;
        }
        TableDefinition definition = lookAhead.definitionAt(table, transactionEnd);
        if (definition != null) {
            define(List.of(definition));
        } else if (first && !policy.copiesAutomatically()) {
            LOG.warn(
                    "Capture {}: the definition of {} at {} is unknown. Its changes are delivered from its last DDL on;"
                            + " use action=snapshot to get its rows",
                    name,
                    table,
                    ledger.position().offset());
        }
        return ledger.definitions().of(table);
    }

    /**
     * Applies the definitions whose fence the stream has reached, and starts the next reading. It is called between
     * transactions.
     */
    void runLookUps() {
        readings.finish(this::takeIn);
        readings.start(this::isStillUnknown, informationSchema::readCommitted);
    }

    private void takeIn(DefinitionReads.Answer answer) {
        List<TableDefinition> found = new ArrayList<>();
        List<TableAction> actions = new ArrayList<>();
        for (TableId table : answer.tables()) {
            TableDefinition definition = answer.definitions().get(table);
            if (!isStillUnknown(table)) {
                continue;
            }
            if (definition != null) {
                found.add(definition);
                actions.addAll(copyOf(table));
            } else if (withRows.contains(table)) {
                throw informationSchema.cannotSee(table);
            } else {
                actions.add(new TableAction.CancelCopy(table));
            }
        }
        // Schedule the copies first, so that no checkpoint has a table's definition without its copy.
        ledger.apply(actions, ledger.position());
        define(found);
    }

    private List<TableAction> copyOf(TableId table) {
        return selection.isUncapturedParent(table) ? List.of() : policy.onUnknownTable(table);
    }

    private boolean isStillUnknown(TableId table) {
        boolean unknown = ledger.definitions().of(table) == null;
        if (!unknown) {

            withRows.remove(table);
        }
        return unknown;
    }

    private void define(List<TableDefinition> found) {
        ColumnLineage lineage = new ColumnLineage(columns, ledger.definitions().formerNames());
        for (TableDefinition definition : found) {
            withRows.remove(definition.id());
            lineage = lineage.afterFinding(definition);
            if (selection.followsCascades()
                    && !CascadeGraph.actingKeysOf(definition).isEmpty()) {
                foundWithCascades.add(definition.id());
            }
        }
        ledger.define(found, lineage.formerNames());
    }
}
