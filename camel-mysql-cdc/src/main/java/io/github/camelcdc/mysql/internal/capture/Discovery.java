package io.github.camelcdc.mysql.internal.capture;

import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.binlog.Binlog;
import io.github.camelcdc.mysql.internal.binlog.BinlogStream;
import io.github.camelcdc.mysql.internal.binlog.Transaction;
import io.github.camelcdc.mysql.internal.binlog.position.Offset;
import io.github.camelcdc.mysql.internal.binlog.position.Position;
import io.github.camelcdc.mysql.internal.checkpoint.Checkpoint;
import io.github.camelcdc.mysql.internal.schema.Catalogue;
import io.github.camelcdc.mysql.internal.schema.Effect;
import io.github.camelcdc.mysql.internal.schema.LoggedStatement;
import io.github.camelcdc.mysql.internal.schema.Schema;
import io.github.camelcdc.mysql.internal.schema.SchemaTracker;
import io.github.camelcdc.mysql.internal.schema.ShadowTables;
import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import io.github.camelcdc.mysql.internal.source.Source;
import io.github.camelcdc.mysql.internal.source.SourceHost;
import io.github.camelcdc.mysql.internal.source.StartupChecks;
import io.github.camelcdc.mysql.internal.table.TableId;
import io.github.camelcdc.mysql.model.SnapshotLocking;
import io.github.camelcdc.mysql.model.SnapshotMode;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Finds the tables that a session should follow and does not know yet, and reads their definitions.
 *
 * <p>The catalogue tells a table's definition now, and the capture needs it at its own position. So the binlog is
 * read ahead from that position to its end. A table that no DDL touches there is adopted. Any other stays unknown
 * until the stream meets its CREATE, or passes its last DDL and asks again.
 */
final class Discovery {
    private static final Logger LOG = LoggerFactory.getLogger(Discovery.class);
    private static final Pattern IF_NOT_EXISTS = Pattern.compile("(?is)\\bIF\\b.*\\bNOT\\b.*\\bEXISTS\\b");

    /**
     * @param start what the session starts from
     * @param adopted the tables whose definitions were read from the catalogue
     * @param awaitingDdl the tables that stay unknown because of DDL before {@code scannedTo}
     */
    record Result(
            Checkpoint start,
            Set<TableId> adopted,
            Set<TableId> awaitingDdl,
            Offset scannedTo,
            @Nullable LockedWindow window) {

        /** Whether a table that exists is still unknown, and so may yet need its copy. */
        boolean awaitsDdl(Ledger ledger) {
            return window == null
                    && !awaitingDdl.isEmpty()
                    && !ledger.schema().tables().keySet().containsAll(awaitingDdl);
        }
    }

    /** @param altered those of the redefined tables that existed before */
    private record Scan(Position reached, Set<TableId> redefined, Set<TableId> altered) {}

    private final CaptureSettings settings;
    private final Source source;
    private final Binlog binlog;
    private final SchemaTracker tracker;
    private final Tables tables;
    private final Halt halt;

    Discovery(CaptureSettings settings, Source source, Binlog binlog, SchemaTracker tracker, Tables tables, Halt halt) {
        this.settings = settings;
        this.source = source;
        this.binlog = binlog;
        this.tracker = tracker;
        this.tables = tables;
        this.halt = halt;
    }

    /** The servers log CREATE TABLE IF NOT EXISTS also when the table was there, so it proves nothing. */
    static boolean mayFindExisting(LoggedStatement statement) {
        return IF_NOT_EXISTS.matcher(statement.sql()).find();
    }

    /**
     * @param fresh whether the position is new, and may move on to a locked window's
     * @param checkOptions whether to refuse patterns that match nothing, as a start does and a reconnect does not
     * @param sought a table whose rows the last session met without knowing it
     */
    Result discover(Checkpoint from, boolean fresh, boolean checkOptions, @Nullable TableId sought) {
        Set<TableId> visible = new LinkedHashSet<>(
                source.query(connection -> Catalogue.tables(connection, tables.filter::mayMatchIn)));
        Schema known = from.schema()
                .without(from.schema().tables().keySet().stream()
                        .filter(id -> !tables.tracks(id))
                        .toList());
        Set<TableId> unknown = new LinkedHashSet<>(visible);
        unknown.removeIf(id -> !tables.tracks(id) || known.tables().containsKey(id));
        Set<TableId> shadows = new HashSet<>(from.shadows());
        shadows.retainAll(known.tables().keySet());
        unknown.stream().filter(id -> Tables.isShadow(id, visible::contains)).forEach(shadows::add);
        Predicate<TableId> captured = id -> tables.filter.matches(id) && !shadows.contains(id);
        List<TableId> joining = unknown.stream().filter(captured).toList();
        if (checkOptions) {
            checkOptions(visible, known, captured);
        }
        StartupChecks.readable(source, joining);
        List<TableDefinition> definitions = new ArrayList<>(definitions(unknown));

        boolean copy = settings.snapshotMode() != SnapshotMode.NO_DATA;
        LockedWindow window = fresh && copy && settings.snapshotLocking() == SnapshotLocking.TABLES
                ? LockedWindow.open(
                        settings,
                        source,
                        definitions.stream()
                                .filter(each -> captured.test(each.id()))
                                .toList())
                : null;
        Offset end = window != null
                ? window.offset()
                : source.query(
                        connection -> Binlog.end(connection, source.server().dialect()));
        if (sought != null) {
            unknown.add(sought);
        }
        Scan scan = scan(
                from.position(),
                unknown.isEmpty() && window == null ? from.position().offset() : end,
                unknown);
        if (fresh && settings.startPosition() != null) {
            refuseAltered(scan.altered().stream().filter(captured).toList());
        }
        definitions.removeIf(each -> scan.redefined().contains(each.id()));
        Set<TableId> adopted = definitions.stream().map(TableDefinition::id).collect(Collectors.toSet());
        if (sought != null && !adopted.contains(sought) && !scan.redefined().contains(sought)) {
            throw new CaptureException(
                    "The binlog has rows of " + sought + ", which matches tables but which this account"
                            + " cannot see. List it in excludeTables, or run: "
                            + StartupChecks.grant(source, "SELECT", sought.quoted()));
        }

        Map<TableId, Checkpoint.Copy> copies = new LinkedHashMap<>();
        for (Checkpoint.Copy each : from.copies()) {
            TableId id = each.table();
            if (captured.test(id) && (each.truncateFirst() || known.tables().containsKey(id) || visible.contains(id))) {
                copies.put(id, each);
            }
        }
        boolean optionsChanged = !settings.selection().equals(from.selection());
        for (TableId id : joining) {
            // With the same options, a table that DDL touches was made since, and is followed from its CREATE.
            if (copy && (adopted.contains(id) || fresh || optionsChanged)) {
                copies.putIfAbsent(id, TableCopy.unstarted(id, false, false));
            }
        }
        Schema schema = withDatabases(known.with(definitions));
        Set<TableId> awaiting = scan.redefined().stream().filter(captured).collect(Collectors.toSet());
        shadows.retainAll(schema.tables().keySet());
        Checkpoint start = new Checkpoint(
                window != null ? scan.reached() : from.position(),
                from.partial(),
                settings.selection(),
                schema,
                Set.copyOf(shadows),
                List.copyOf(copies.values()),
                from.snapshotOpen() || !copies.isEmpty() || (fresh && copy),
                true);
        return new Result(start, adopted, awaiting, end, window);
    }

    private void checkOptions(Set<TableId> visible, Schema known, Predicate<TableId> captured) {
        // A table that was dropped while the capture was stopped still has changes to deliver.
        Set<TableId> all = new LinkedHashSet<>(visible);
        all.addAll(known.tables().keySet());
        tables.filter.requireMatches(all, new SourceHost(source));
        List<TableId> present = visible.stream().filter(captured).toList();
        StartupChecks.logged(source, present);
        if (!tables.columns.isEmpty()) {
            Map<TableId, List<String>> columns = new HashMap<>();
            Stream.concat(known.tables().values().stream(), definitions(present).stream())
                    .forEach(table -> table.columns()
                            .forEach(column -> columns.computeIfAbsent(table.id(), id -> new ArrayList<>())
                                    .add(column.name())));
            tables.columns.requireMatches(columns);
        }
        if (!source.server().dialect().logsCascades()) {
            source.query(connection -> Catalogue.cascades(connection, present))
                    .forEach(warning -> LOG.warn("Capture {}: {}", settings.name(), warning));
        }
        visible.stream()
                .filter(id -> tables.filter.matches(id) && !captured.test(id))
                .forEach(id -> LOG.warn(
                        "Capture {}: {} is named as an online migration's copy of {}, and is not delivered",
                        settings.name(),
                        id,
                        ShadowTables.originalOf(id)));
    }

    private List<TableDefinition> definitions(Collection<TableId> ids) {
        return ids.isEmpty()
                ? List.of()
                : source.query(connection ->
                        Catalogue.definitions(connection, source.server().dialect(), ids));
    }

    private Schema withDatabases(Schema schema) {
        Map<String, String> collations = new HashMap<>(
                source.query(connection -> Catalogue.databaseCollations(connection, tables.filter::mayMatchIn)));
        collations.putAll(schema.databaseCollations());
        return new Schema(schema.tables(), collations);
    }

    private void refuseAltered(List<TableId> altered) {
        if (!altered.isEmpty()) {
            throw new CaptureException("startPosition " + settings.startPosition() + " cannot be used: " + altered
                    + " has been altered since, so its definition there is unknown. Choose a position after that DDL,"
                    + " or copy the tables with snapshotMode=initial");
        }
    }

    private Scan scan(Position from, Offset until, Set<TableId> candidates) {
        Position reached = from;
        Set<TableId> redefined = new HashSet<>();
        Set<TableId> altered = new HashSet<>();
        if (!from.offset().isBefore(until)) {
            return new Scan(reached, redefined, altered);
        }
        try (BinlogStream stream = binlog.open(from, table -> false)) {
            while (reached.offset().isBefore(until)) {
                Transaction transaction = Session.poll(stream, 50, halt);
                if (transaction == null) {
                    continue;
                }
                for (LoggedStatement statement : Session.statementsOf(transaction)) {
                    for (TableId table : tracker.redefines(statement, candidates)) {
                        if (redefined.add(table) && settings.startPosition() != null && !creates(statement, table)) {
                            altered.add(table);
                        }
                    }
                }
                reached = transaction.end();
            }
        } catch (RuntimeException e) {
            halt.check();
            throw e;
        }
        return new Scan(reached, redefined, altered);
    }

    private boolean creates(LoggedStatement statement, TableId table) {
        return !mayFindExisting(statement)
                && tracker.apply(withDatabases(Schema.EMPTY), statement)
                        .effects()
                        .contains(new Effect.Created(table));
    }
}
