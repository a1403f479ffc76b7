package io.github.camelcdc.mysql.internal.capture;

import static java.util.Objects.requireNonNull;

import io.github.camelcdc.mysql.internal.Batches;
import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.binlog.Binlog;
import io.github.camelcdc.mysql.internal.binlog.position.Offset;
import io.github.camelcdc.mysql.internal.binlog.position.Position;
import io.github.camelcdc.mysql.internal.capture.copy.LockedWindow;
import io.github.camelcdc.mysql.internal.capture.stream.StatementPlanner;
import io.github.camelcdc.mysql.internal.capture.stream.StatementScan;
import io.github.camelcdc.mysql.internal.checkpoint.Checkpoint;
import io.github.camelcdc.mysql.internal.read.ColumnLineage;
import io.github.camelcdc.mysql.internal.read.DefinitionDifference;
import io.github.camelcdc.mysql.internal.read.DefinitionReader;
import io.github.camelcdc.mysql.internal.read.SelectionSettings;
import io.github.camelcdc.mysql.internal.read.SourceConnection;
import io.github.camelcdc.mysql.internal.read.TableSelection;
import io.github.camelcdc.mysql.internal.schema.Definitions;
import io.github.camelcdc.mysql.internal.schema.Effect;
import io.github.camelcdc.mysql.internal.schema.InformationSchema;
import io.github.camelcdc.mysql.internal.schema.LoggedStatement;
import io.github.camelcdc.mysql.internal.schema.Schema;
import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import io.github.camelcdc.mysql.internal.schema.tracker.SchemaTracker;
import io.github.camelcdc.mysql.internal.source.Privileges;
import io.github.camelcdc.mysql.internal.source.Source;
import io.github.camelcdc.mysql.internal.table.ColumnId;
import io.github.camelcdc.mysql.internal.table.TableId;
import io.github.camelcdc.mysql.model.SnapshotLocking;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the tables that a session should follow and does not know yet, and reads their definitions.
 *
 * <p>information_schema gives a table's current definition, but the capture needs the definition at its own position.
 * So the binlog is read ahead from that position to its end. If no DDL there touches a table, its current definition is
 * used, and the table is called <i>adopted</i>. Any other table stays unknown until the stream reaches its CREATE, or
 * has passed its last DDL.
 */
final class Discovery {
    private static final int TABLES_PER_READING = 1000;

    /**
     * The definitions as information_schema gives them now.
     *
     * @param listed the checkpoint's definitions, and those of the tables that are new to it
     * @param completed whole definitions of the tables that an older checkpoint describes only in part
     */
    private record Reading(Schema listed, Schema completed, Map<ColumnId, Set<ColumnId>> formerNames) {}

    /**
     * What reading the binlog ahead has found. {@code redefined} are the tables that DDL touches, and {@code altered}
     * are those of them that existed before that DDL.
     */
    private record Scan(Position reached, Set<TableId> redefined, Set<TableId> altered) {}

    private final CaptureSettings settings;
    private final Source source;
    private final SchemaTracker tracker;
    private final TableSelection selection;
    private final SelectionSettings options;
    private final SelectionChecks checks;
    private final StatementScan statements;

    Discovery(CaptureSettings settings, SourceConnection connection, SelectionChecks checks, StatementScan statements) {
        this.settings = settings;
        this.source = connection.source();
        this.tracker = connection.tracker();
        this.selection = connection.selection();
        this.options = connection.options();
        this.checks = checks;
        this.statements = statements;
    }

    /**
     * Plans a start from a new position. If a locked window is opened, the start moves forward to the window's
     * position.
     *
     * @param lost the definitions of a checkpoint whose binlog is gone, if there was one
     */
    SessionStart begin(Checkpoint from, Schema lost, boolean starting) {
        return discover(from, true, lost, starting);
    }

    SessionStart resume(Checkpoint from, boolean starting) {
        OptionChanges changes = new OptionChanges(settings.name(), options, selection, copiesTables());
        return discover(changes.applyTo(from), false, from.schema(), starting);
    }

    /**
     * Plans a start.
     *
     * @param fresh whether the position is new, and not that of a stored checkpoint
     * @param starting whether the route is being started, rather than the source reconnected
     */
    private SessionStart discover(Checkpoint from, boolean fresh, Schema lost, boolean starting) {
        TableInventory tables = TableInventory.take(source, selection, from);
        checkTables(from, tables, fresh, starting);
        Reading reading = readDefinitions(from, tables, lost, starting);
        checkDefinitions(tables, reading, fresh, starting);
        Schema listed = withParents(reading.listed(), tables.unknown());

        LockedWindow window = fresh ? openWindow(tables.joining(), listed) : null;
        Offset end = window != null ? window.offset() : Binlog.end(source);
        Set<TableId> candidates = new HashSet<>(tables.unknown());
        candidates.addAll(reading.completed().tables().keySet());
        Scan scan = scan(
                from.position(),
                candidates.isEmpty() && window == null ? from.position().offset() : end,
                candidates);
        if (fresh && settings.startPosition() != null) {
            refuseAltered(scan.altered().stream().filter(tables.captured()).toList());
        }

        Schema schema = trueAtStart(listed, reading.completed(), tables, scan);
        selection.trackParentsIn(schema);
        if (starting) {
            checks.checkParents(schema);
        }
        Set<TableId> adopted =
                tables.unknown().stream().filter(schema.tables()::containsKey).collect(Collectors.toSet());
        // With unchanged options, a new table that DDL touches was created after the checkpoint. The stream follows it
        // from its CREATE, so it needs no copy.
        boolean allJoin = fresh || !settings.selection().text().equals(from.selection());
        List<Checkpoint.Copy> copies = tables.copies(from, id -> copiesTables() && (allJoin || adopted.contains(id)));
        Set<TableId> unknown = Stream.concat(
                        scan.redefined().stream().filter(tables.captured()),
                        copies.stream().map(Checkpoint.Copy::table))
                .filter(id -> !schema.tables().containsKey(id))
                .collect(Collectors.toSet());
        Definitions definitions = new Definitions(
                schema,
                tables.shadows().stream().filter(schema.tables()::containsKey).collect(Collectors.toUnmodifiableSet()),
                reading.formerNames());
        Checkpoint start = startAt(window != null ? scan.reached() : from.position(), from, definitions, copies, fresh);
        return new SessionStart(start, adopted, unknown, end, window);
    }

    private void checkTables(Checkpoint from, TableInventory tables, boolean fresh, boolean starting) {
        if (starting) {
            boolean newFilters =
                    fresh || !from.rowFilters().equals(options.rows().text());
            checks.checkTables(tables.visible(), tables.known(), tables.captured(), newFilters);
        }
        checks.checkLogged(tables.present(), starting);
        Privileges.requireReadable(source, tables.joining());
        // Open the MEMORY tables: a server restart empties them, and the server logs that only when a table is next
        // opened.
        Privileges.requireReadable(
                source,
                tables.present().stream()
                        .map(tables.known().tables()::get)
                        .filter(table -> table != null && table.engine().equals("memory"))
                        .map(TableDefinition::id)
                        .toList());
    }

    private Reading readDefinitions(Checkpoint from, TableInventory tables, Schema lost, boolean starting) {
        Schema listed = withDefinitions(tables.known(), List.copyOf(tables.unknown()));
        Schema completed = withDefinitions(
                Schema.EMPTY,
                tables.known().tables().values().stream()
                        .filter(table -> starting && !table.isComplete())
                        .map(TableDefinition::id)
                        .toList());
        ColumnLineage lineage = new ColumnLineage(options.columns(), from.formerNames());
        for (TableId table : tables.unknown()) {
            TableDefinition before = lost.tables().get(table);
            TableDefinition found = listed.tables().get(table);
            lineage = before == null ? lineage : lineage.afterLosing(before);
            lineage = found == null ? lineage : lineage.afterFinding(found);
        }
        return new Reading(listed, completed, lineage.formerNames());
    }

    private void checkDefinitions(TableInventory tables, Reading reading, boolean fresh, boolean starting) {
        List<TableId> present = tables.present();
        // Check after a gap in the binlog too: a table with excluded or masked columns may have been renamed in the
        // gap.
        if (starting || fresh) {
            checks.checkColumns(reading.listed(), present, reading.formerNames());
        }
        Definitions now = new Definitions(
                reading.listed().with(reading.completed().tables().values()), tables.shadows(), reading.formerNames());
        if (starting) {
            checks.checkUsable(now, present);
        }
        checks.warnOfUnloggedChanges(now, present);
    }

    /**
     * The definitions that hold at the session's start: those from information_schema that no DDL has touched since
     * that position.
     */
    private Schema trueAtStart(Schema listed, Schema completed, TableInventory tables, Scan scan) {
        List<TableId> tooNew =
                scan.redefined().stream().filter(tables.unknown()::contains).toList();
        List<TableDefinition> fuller = completed.tables().values().stream()
                .filter(table -> !scan.redefined().contains(table.id()))
                .filter(table -> DefinitionDifference.completes(
                        requireNonNull(tables.known().tables().get(table.id())), table))
                .toList();
        return withDatabases(listed.without(tooNew).with(fuller));
    }

    private Checkpoint startAt(
            Position position, Checkpoint from, Definitions definitions, List<Checkpoint.Copy> copies, boolean fresh) {
        return new Checkpoint(
                position,
                from.partial(),
                settings.selection().text(),
                definitions,
                copies,
                from.snapshotOpen() || copies.stream().anyMatch(copy -> !copy.isRefresh()) || (fresh && copiesTables()),
                true,
                copies.stream().anyMatch(Checkpoint.Copy::truncateFirst)
                        ? from.rowFilters()
                        : options.rows().text(),
                Map.of());
    }

    /**
     * Adds the definitions of the uncaptured tables whose foreign keys cascade into captured ones, then those of their
     * parents, and so on, and adds their names to {@code unknown}. A table that cannot be read is left out; {@link
     * SelectionChecks#checkParents} or the stream deals with it.
     */
    private Schema withParents(Schema children, Set<TableId> unknown) {
        selection.trackParentsIn(children);
        List<TableId> parents = new ArrayList<>(selection.uncapturedParents());
        parents.removeIf(children.tables()::containsKey);
        if (parents.isEmpty()) {
            return children;
        }
        parents.removeAll(Privileges.unreadable(source, parents));
        Schema schema = checks.readParents(() -> withDefinitions(children, parents));
        parents.removeIf(parent -> !schema.tables().containsKey(parent));
        unknown.addAll(parents);
        return parents.isEmpty() ? schema : withParents(schema, unknown);
    }

    private boolean copiesTables() {
        return settings.stream().policy().copiesAutomatically();
    }

    private @Nullable LockedWindow openWindow(List<TableId> tables, Schema schema) {
        return copiesTables() && settings.copy().locking().mode() == SnapshotLocking.TABLES
                ? LockedWindow.open(
                        settings.name(),
                        settings.copy(),
                        source,
                        tables.stream()
                                .map(schema.tables()::get)
                                .filter(Objects::nonNull)
                                .toList())
                : null;
    }

    /**
     * Adds the tables' definitions to a schema. They are read in batches to save memory, because equal definitions
     * share their memory only once they are in a schema.
     */
    private Schema withDefinitions(Schema known, List<TableId> tables) {
        Schema schema = known;
        for (List<TableId> batch : Batches.of(tables, TABLES_PER_READING)) {
            schema = schema.with(new DefinitionReader(source).read(batch));
        }
        return schema;
    }

    private Schema withDatabases(Schema schema) {
        Map<String, String> collations = new HashMap<>(
                source.query(connection -> InformationSchema.databaseCollations(connection, selection::mayMatchIn)));
        collations.putAll(schema.databaseCollations());
        return new Schema(schema.tables(), collations).withTriggeredCopies(schema.triggeredCopies());
    }

    private void refuseAltered(List<TableId> altered) {
        if (!altered.isEmpty()) {
            throw new CaptureException("startPosition " + settings.startPosition() + " cannot be used: " + altered
                    + " has been altered since, so its definition there is unknown. Choose a position after that DDL,"
                    + " or copy the tables with snapshotMode=initial");
        }
    }

    private Scan scan(Position from, Offset until, Set<TableId> candidates) {
        Set<TableId> redefined = new HashSet<>();
        Set<TableId> altered = new HashSet<>();
        Schema databases = settings.startPosition() == null ? null : withDatabases(Schema.EMPTY);
        Position reached = statements.scan(from, until, (statement, end) -> {
            for (TableId table : tracker.redefines(statement, candidates)) {
                if (redefined.add(table) && databases != null && !creates(statement, table, databases)) {
                    altered.add(table);
                }
            }
        });
        return new Scan(reached, redefined, altered);
    }

    private boolean creates(LoggedStatement statement, TableId table, Schema databases) {
        return !StatementPlanner.mayFindExisting(statement)
                && tracker.apply(databases, statement).effects().contains(new Effect.Created(table));
    }
}
