package io.github.camelcdc.mysql.internal.cutover;

import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.PausePoints;
import io.github.camelcdc.mysql.internal.StopSignal;
import io.github.camelcdc.mysql.internal.UnavailableException;
import io.github.camelcdc.mysql.internal.binlog.Entry;
import io.github.camelcdc.mysql.internal.binlog.Transaction;
import io.github.camelcdc.mysql.internal.binlog.position.BinlogGoneException;
import io.github.camelcdc.mysql.internal.binlog.position.Offset;
import io.github.camelcdc.mysql.internal.binlog.position.Position;
import io.github.camelcdc.mysql.internal.checkpoint.Checkpoint;
import io.github.camelcdc.mysql.internal.read.CascadeGraph;
import io.github.camelcdc.mysql.internal.read.DefinitionReader;
import io.github.camelcdc.mysql.internal.read.ShadowDetector;
import io.github.camelcdc.mysql.internal.read.SourceConnection;
import io.github.camelcdc.mysql.internal.read.StatementInterpreter;
import io.github.camelcdc.mysql.internal.schema.Definitions;
import io.github.camelcdc.mysql.internal.schema.Effect;
import io.github.camelcdc.mysql.internal.schema.StoredObject;
import io.github.camelcdc.mysql.internal.schema.StoredObjects;
import io.github.camelcdc.mysql.internal.schema.StoredObjects.Definition;
import io.github.camelcdc.mysql.internal.schema.ddl.SqlText;
import io.github.camelcdc.mysql.internal.source.Sql;
import io.github.camelcdc.mysql.internal.sync.connection.TargetConnection;
import io.github.camelcdc.mysql.internal.sync.connection.TargetDatabase;
import io.github.camelcdc.mysql.internal.sync.product.SetAside;
import io.github.camelcdc.mysql.internal.sync.records.CaptureNotes;
import io.github.camelcdc.mysql.internal.sync.records.ProgressTable;
import io.github.camelcdc.mysql.internal.sync.records.TableRecord;
import io.github.camelcdc.mysql.internal.sync.records.TableRecords;
import io.github.camelcdc.mysql.internal.sync.records.TargetStore;
import io.github.camelcdc.mysql.internal.sync.records.WayBackNotes;
import io.github.camelcdc.mysql.internal.sync.records.WayBackNotes.Mirror;
import io.github.camelcdc.mysql.internal.table.Names;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The source of a cut-over, at the first start of the way back. */
final class OldServer {
    private static final Logger LOG = LoggerFactory.getLogger(OldServer.class);

    /** What the forward capture has left in the new server's records. */
    private record Left(
            Checkpoint checkpoint,
            List<TableId> ownTables,
            Map<TableId, TableId> newNames,
            @Nullable Offset discardedUpTo,
            String howToDiscard) {}

    private final Left left;
    private final Definitions definitions;
    private final SourceConnection source;

    OldServer(WayBack.Direction forward, Executor threads, StopSignal stop) {
        this.left = forward.onTarget((progress, connection) -> {
            WayBackNotes notes = new WayBackNotes(progress, connection);
            return new Left(
                    Objects.requireNonNull(progress.read(connection)),
                    progress.ownTables(),
                    TableRecords.beside(progress.location(), progress.capture()).entries(connection).stream()
                            .collect(Collectors.toMap(
                                    TableRecord::source,
                                    record -> record.table().name())),
                    notes.discardedUpTo(),
                    notes.startOfStatementToDiscard());
        });
        this.definitions =
                new Definitions(left.checkpoint().schema(), left.checkpoint().shadows(), Map.of());
        this.source = SourceConnection.open(forward.reading(), left.ownTables(), threads, stop);
    }

    StrayWrites strayWrites(WayBack.Direction back) {
        return new StrayWrites(source, back);
    }

    /** The databases whose triggers and events the cut-over has carried over. */
    List<String> databases() {
        return source.source()
                .query(jdbc -> StoredObjects.databases(
                        jdbc,
                        source.selection().captured(definitions),
                        source.options().tables()::matches));
    }

    /**
     * The new server's names for the tables that have been written here since the cut-over. It throws unless the user has
     * given those writes up.
     */
    Set<TableId> writtenTables() {
        Map<TableId, Offset> written = lastWrites();
        Offset discarded = left.discardedUpTo();
        if (written.values().stream().anyMatch(at -> discarded == null || discarded.isBefore(at))) {
            Offset last = Collections.max(written.values());
            throw new CaptureException("Cannot go back, because the old server "
                    + source.source().settings().address() + " has been written since the cut-over: "
                    + Names.some(written.keySet()) + " changed between "
                    + left.checkpoint().position() + " and " + last + " in its binlog."
                    + " Stop that writer, and repeat on the new server what you want to keep. The statement below, on the new server,"
                    + " gives the old server's writes up, so that the next start copies those tables back. Run: "
                    + left.howToDiscard() + SqlText.literal(last.toString()) + ')');
        }
        return written.keySet().stream()
                .flatMap(table -> Stream.ofNullable(left.newNames().get(table)))
                .collect(Collectors.toSet());
    }

    /**
     * Deletes the records of a capture of the same name that has been cut over, such as an earlier way back. Its mark
     * protects tables that the application has left since.
     */
    static void forgetEarlierCapture(ProgressTable progress, TargetDatabase database, Mirror mirror) {
        try (TargetConnection connection = database.connect()) {
            WayBackNotes notes = new WayBackNotes(progress, connection);
            if (!notes.exist()
                    || progress.read(connection) == null
                    || notes.setAside().cutover().equals(mirror.cutover())) {
                return;
            } else if (!progress.isCutOver(connection)) {
                throw new CaptureException("Cannot go back, because " + database.settings()
                        + " is the target of another capture named " + progress.capture()
                        + ". If that one will never run again, " + new TargetStore(progress, database).howToRemove());
            }
            notes.deleteAllRecords();
            connection.commit();
        }
    }

    /** Drops the triggers and events, once their definitions are committed. Those that an earlier attempt has dropped stay recorded. */
    void setLogicAside(ProgressTable progress, TargetDatabase database, Mirror mirror, PausePoints pausePoints) {
        Set<TableId> tables = Set.copyOf(source.selection().captured(definitions));
        List<String> databases = databases();
        List<StoredObject> logic = source.source().query(jdbc -> OldServerChecks.logicOf(jdbc, databases, tables));
        Map<StoredObject, Definition> found = source.source().query(jdbc -> StoredObjects.definitions(jdbc, logic));
        try (TargetConnection connection = database.connect()) {
            WayBackNotes notes = new WayBackNotes(progress, connection);
            notes.createTable();
            SetAside earlier = notes.setAside();
            Map<StoredObject, Definition> objects =
                    new LinkedHashMap<>(earlier.cutover().equals(mirror.cutover()) ? earlier.objects() : Map.of());
            for (StoredObject object : logic) {
                Definition definition = found.get(object);
                if (definition == null) {
                    throw new UnavailableException(
                            "The definition of the " + object + " could not be read. Start again", null);
                }
                objects.keySet()
                        .removeIf(known ->
                                known.kind() == object.kind() && known.id().equals(object.id()));
                objects.put(object, definition);
            }
            notes.write(new SetAside(mirror.cutover(), objects, mirror.logic()));
            // Note the first start here, because the capture will find a checkpoint and take its own start for a
            // restart.
            boolean unused =
                    new CaptureNotes(progress.capture(), progress.location()).begin(connection, Map.of(), true);
            progress.requireOwner(connection);
            connection.commit();
            for (StoredObject object : logic) {
                connection.runWithoutTimeLimit("drop the " + object, jdbc -> {
                    Sql.execute(
                            jdbc,
                            "DROP " + object.kind().sql() + " IF EXISTS "
                                    + object.id().quoted());
                    return true;
                });
                pausePoints.reached(PausePoints.Point.SET_ASIDE);
            }
            if (!objects.isEmpty()) {
                LOG.warn(
                        "Capture {}: {} is without {} until the reverse cut-over",
                        progress.capture(),
                        database.settings(),
                        Names.some(objects.keySet()));
            }
        }
    }

    /** By table, where the last change of its rows or its definition ends. */
    private Map<TableId, Offset> lastWrites() {
        Map<TableId, Offset> written = new LinkedHashMap<>();
        StatementInterpreter interpreter = new StatementInterpreter(
                source,
                new ShadowDetector(
                        source.selection(),
                        table -> definitions.of(table) != null,
                        new DefinitionReader(source.source())));
        try {
            Position unused = StrayWrites.scan(
                    source,
                    left.checkpoint().position(),
                    table -> source.selection().isCaptured(table, definitions),
                    transaction -> changedBy(transaction, interpreter)
                            .forEach(table ->
                                    written.put(table, transaction.end().offset())));
        } catch (BinlogGoneException e) {
            LOG.warn(
                    "{} has lost its binlog from the cut-over on, so only verify can show whether it has been written since",
                    source.source().settings().address());
        }
        return written;
    }

    private Set<TableId> changedBy(Transaction transaction, StatementInterpreter interpreter) {
        Set<TableId> changed = new LinkedHashSet<>();
        for (Entry entry = transaction.next(); entry != null; entry = transaction.next()) {
            if (entry instanceof Entry.Rows rows) {
                changed.add(rows.table());
            } else if (entry instanceof Entry.Statement statement) {
                StatementInterpreter.Meaning meaning = interpreter.interpret(statement.statement(), definitions);
                meaning.effects().forEach((table, effects) -> {
                    // An ALTER that keeps the rows loses nothing, and may be what a refusal has asked for.
                    if (!effects.stream().allMatch(Effect.Altered.class::isInstance)) {
                        changed.add(table);
                    }
                });
                changed.addAll(meaning.writtenThrough().keySet());
            }
        }
        CascadeGraph graph = new CascadeGraph(definitions, source.selection());
        List.copyOf(changed).forEach(table -> graph.reachedFrom(table).forEach(changed::add));
        return changed;
    }
}
