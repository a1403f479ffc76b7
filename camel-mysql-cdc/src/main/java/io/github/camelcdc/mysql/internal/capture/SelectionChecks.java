package io.github.camelcdc.mysql.internal.capture;

import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.UnavailableException;
import io.github.camelcdc.mysql.internal.capture.stream.DefinitionWarnings;
import io.github.camelcdc.mysql.internal.read.ColumnLineage;
import io.github.camelcdc.mysql.internal.read.DefinitionReader;
import io.github.camelcdc.mysql.internal.read.SelectionSettings;
import io.github.camelcdc.mysql.internal.read.SourceConnection;
import io.github.camelcdc.mysql.internal.read.TableAccessCache;
import io.github.camelcdc.mysql.internal.read.TableSelection;
import io.github.camelcdc.mysql.internal.schema.Definitions;
import io.github.camelcdc.mysql.internal.schema.MergeTables;
import io.github.camelcdc.mysql.internal.schema.Schema;
import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import io.github.camelcdc.mysql.internal.source.Privileges;
import io.github.camelcdc.mysql.internal.source.Source;
import io.github.camelcdc.mysql.internal.source.SourceHost;
import io.github.camelcdc.mysql.internal.source.StartupChecks;
import io.github.camelcdc.mysql.internal.table.ColumnId;
import io.github.camelcdc.mysql.internal.table.Names;
import io.github.camelcdc.mysql.internal.table.TableId;
import io.github.camelcdc.mysql.internal.value.Charsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Checks the selected tables before a session starts. It refuses options that match nothing and a server that does not
 * log the tables, and warns of changes that the server cannot log.
 */
public final class SelectionChecks {
    private static final Logger LOG = LoggerFactory.getLogger(SelectionChecks.class);

    private static final String WITHOUT_CASCADES =
            "leave out the tables that it cascades into or, if there is no target, set includeCascades=false and do without the rows that foreign keys change";

    private final String name;
    private final TableSelection selection;
    private final Source source;
    private final SelectionSettings options;
    private final Charsets charsets;
    private final DefinitionWarnings risks;
    private final boolean serverChanged;

    /**
     * @param serverChanged whether the server, or its settings, differ from the last session's
     */
    SelectionChecks(String name, SourceConnection connection, boolean serverChanged) {
        this(
                name,
                connection.source(),
                connection.options(),
                connection.selection(),
                connection.charsets(),
                serverChanged);
    }

    public SelectionChecks(
            String name,
            Source source,
            SelectionSettings options,
            TableSelection selection,
            Charsets charsets,
            boolean serverChanged) {
        this.serverChanged = serverChanged;
        this.name = name;
        this.selection = selection;
        this.source = source;
        this.options = options;
        this.charsets = charsets;
        this.risks = new DefinitionWarnings(name, source.server(), options, selection);
    }

    /**
     * Checks the table options. They may name a table that was dropped while the capture was stopped, because that
     * table's changes must still be delivered.
     *
     * @param newFilters false if an earlier start has accepted these row filters; their tables may have been dropped
     *     since
     */
    void checkTables(Set<TableId> visible, Schema known, Predicate<TableId> captured, boolean newFilters) {
        Set<TableId> all = new LinkedHashSet<>(visible);
        all.addAll(known.tables().keySet());
        options.tables().requireMatches(all, new SourceHost(source));
        if (newFilters) {
            options.rows()
                    .filters()
                    .requireMatches(all.stream().filter(captured).toList());
        }
        visible.stream()
                .filter(id -> options.tables().matches(id) && !captured.test(id))
                .forEach(id -> LOG.warn("Capture {}: {}", name, TableSelection.describeShadow(id)));
    }

    /**
     * Checks that each entry of the column options matches a column, by its name at the position, a former name or its
     * current name.
     */
    public void checkColumns(Schema known, List<TableId> present, Map<ColumnId, Set<ColumnId>> formerNames) {
        if (options.columns().isEmpty()) {
            return;
        }
        ColumnLineage lineage = new ColumnLineage(options.columns(), formerNames);
        Map<TableId, List<String>> columns = new HashMap<>();
        Consumer<TableDefinition> collect = table -> {
            for (TableId tableName : lineage.namesOf(table.id())) {
                List<String> names = columns.computeIfAbsent(tableName, unused -> new ArrayList<>());
                table.columns().forEach(column -> names.addAll(lineage.namesOf(table.id(), column.name())));
            }
        };
        known.tables().values().forEach(collect);
        try {
            options.columns().requireMatches(columns);
        } catch (CaptureException unmatched) {
            // The entry may be for a column that was added while the capture was stopped.
            new DefinitionReader(source).read(present).forEach(collect);
            options.columns().requireMatches(columns);
        }
    }

    /** Refuses at the start what would otherwise stop the capture at a table's first row. */
    public void checkUsable(Definitions definitions, List<TableId> present) {
        TableAccessCache tables = new TableAccessCache(options, source, charsets, () -> definitions);
        present.forEach(table -> tables.requireUsable(definitions, table));
    }

    /** Fails the start if the capture cannot read the changes of a table that cascades into captured tables. */
    public void checkParents(Schema schema) {
        List<TableId> denied = Privileges.unreadable(source, selection.uncapturedParents());
        if (!denied.isEmpty()) {
            TableId parent = denied.get(0);
            throw new CaptureException("Foreign keys cascade from " + parent + " into "
                    + Names.some(List.copyOf(schema.childrenOf(parent)))
                    + ", so the capture must read its changes, but the account may not read every column of it. You can "
                    + WITHOUT_CASCADES + ". Or run: "
                    + denied.stream()
                            .map(each -> Privileges.grant(source, "SELECT", each.quoted()))
                            .collect(Collectors.joining("; ")));
        }
        if (!selection.uncapturedParents().isEmpty()) {
            readParents(() -> {
                StartupChecks.logged(source, selection.uncapturedParents(), false);
                return schema;
            });
        }
    }

    /**
     * Runs a step on the tables that cascade into captured tables. If the step refuses a table, the error also explains
     * why that table is needed.
     */
    Schema readParents(Supplier<Schema> step) {
        try {
            return step.get();
        } catch (UnavailableException e) {
            throw e;
        } catch (CaptureException e) {
            throw new CaptureException(
                    e.getMessage()
                            + ". That table is read, also if it is excluded, because foreign keys cascade from it into captured tables. So "
                            + WITHOUT_CASCADES,
                    e);
        }
    }

    /**
     * Checks that the server logs the tables' changes. This is repeated at each reconnect, because a server may restart
     * with other settings.
     */
    void checkLogged(List<TableId> present, boolean starting) {
        try {
            StartupChecks.logged(source, present, starting);
        } catch (UnavailableException e) {
            throw e;
        } catch (CaptureException e) {
            throw starting
                    ? e
                    : new CaptureException(
                            e.getMessage()
                                    + ". Changes made meanwhile are not in the binlog, so then copy these tables again with action=snapshot",
                            e);
        }
    }

    void warnOfUnloggedChanges(Definitions known, List<TableId> present) {
        if (!serverChanged) {
            return;
        }
        Definitions none = new Definitions(Schema.EMPTY, Set.of(), Map.of());
        known.schema().tables().keySet().forEach(table -> risks.warn(table, none, known));
        List<TableDefinition> definitions =
                present.stream().map(known::of).filter(Objects::nonNull).toList();
        mergeRisks(definitions).forEach(risk -> LOG.warn("Capture {}: {}", name, risk));
    }

    /** A warning for each of the tables that is a member of a MERGE table. */
    public List<String> mergeRisks(List<TableDefinition> definitions) {
        List<TableId> myIsam = definitions.stream()
                .filter(table -> table.engine().equals("myisam"))
                .map(TableDefinition::id)
                .toList();
        return source.query(connection -> MergeTables.containing(connection, myIsam)).entrySet().stream()
                .map(member -> member.getKey() + " is a member of the MERGE table " + member.getValue()
                        + ". A write through that table is logged under its name, so the route misses it here."
                        + " Write only to the members")
                .toList();
    }
}
