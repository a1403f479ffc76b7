package io.github.camelcdc.mysql.internal.cutover;

import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.PausePoints;
import io.github.camelcdc.mysql.internal.StopSignal;
import io.github.camelcdc.mysql.internal.binlog.position.BinlogGoneException;
import io.github.camelcdc.mysql.internal.binlog.position.Position;
import io.github.camelcdc.mysql.internal.checkpoint.Checkpoint;
import io.github.camelcdc.mysql.internal.checkpoint.Checkpoints;
import io.github.camelcdc.mysql.internal.read.ReadSettings;
import io.github.camelcdc.mysql.internal.read.SourceConnection;
import io.github.camelcdc.mysql.internal.read.SourceTables;
import io.github.camelcdc.mysql.internal.schema.Definitions;
import io.github.camelcdc.mysql.internal.sync.Products;
import io.github.camelcdc.mysql.internal.sync.connection.TargetConnection;
import io.github.camelcdc.mysql.internal.sync.connection.TargetDatabase;
import io.github.camelcdc.mysql.internal.sync.product.Problem;
import io.github.camelcdc.mysql.internal.sync.product.TargetSettings;
import io.github.camelcdc.mysql.internal.sync.records.ProgressTable;
import io.github.camelcdc.mysql.internal.sync.records.TargetStore;
import io.github.camelcdc.mysql.internal.sync.records.WayBackNotes;
import io.github.camelcdc.mysql.internal.sync.records.WayBackNotes.Mirror;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Lets the changes of the new server flow back to the old one. That is an ordinary capture with source and target
 * exchanged, which copies nothing and adopts the tables that are there. This class only gives it its first checkpoint:
 * the position and definitions that {@link WayBackRecorder} has recorded. Before that, it proves that the old server is
 * still as the cut-over left it, and sets its triggers and events aside.
 *
 * <p>The checkpoint is stored last, so after a kill the next start finds none and repeats the rest.
 *
 * @param forward the capture from the old server to the new one
 * @param back the capture from the new server to the old one
 */
public record WayBack(Direction forward, Direction back, Mirror mirror, Executor threads, PausePoints pausePoints) {
    private static final Logger LOG = LoggerFactory.getLogger(WayBack.class);

    /** What one of the two captures reads, and where it writes. */
    public record Direction(ReadSettings reading, TargetSettings target) {
        /** Runs work on a new connection to the target. */
        public <T> T onTarget(BiFunction<ProgressTable, TargetConnection, T> work) {
            try (TargetDatabase database = Products.database(target);
                    TargetConnection connection = database.connect()) {
                return work.apply(new ProgressTable(reading.name(), database), connection);
            }
        }
    }

    /** What the cut-over has recorded. If there is no way back, it throws the reason. */
    public static Mirror recordedBy(Direction forward) {
        return forward.onTarget((progress, connection) -> {
            String reason =
                    NoWayBack.ofCapture(connection, progress, forward.reading().selection());
            if (reason != null) {
                throw new CaptureException(NoWayBack.PREFIX + reason);
            } else if (!progress.exists(connection) || !progress.isCutOver(connection)) {
                throw new CaptureException(
                        "The target " + forward.target() + " has not been cut over by a capture named "
                                + progress.capture()
                                + ", so there is nothing to go back from. Give the name, source, target and checkpointTable of the cut-over, in the same order");
            }
            Mirror mirror = new WayBackNotes(progress, connection).mirror();
            if (mirror == null) {
                throw new CaptureException(NoWayBack.PREFIX
                        + "the cut-over has not recorded one. If it was interrupted, run it again without"
                        + " reverse. Otherwise it has said why, and you can only migrate from " + forward.target()
                        + " into empty tables");
            }
            return mirror;
        });
    }

    /** Whether the old server has a checkpoint of this way back, and not just that of an earlier one. */
    public boolean hasBegun() {
        return back.onTarget(this::hasBegun);
    }

    /** Makes the reverse capture ready to start. If it is refused at its first start, nothing has changed. */
    public void prepare() {
        boolean begun = back.onTarget((progress, connection) -> {
            boolean found = hasBegun(progress, connection);
            if (found && progress.isCutOver(connection)) {
                throw new CaptureException(hasEnded());
            }
            requireNone(
                    OldServerChecks.readOnly(connection, oldAddress()).stream().toList());
            return found;
        });
        if (!begun) {
            whileConnected(this::begin);
        }
    }

    /** Throws if the way back has ended, if its binlog is gone, or if the old server has been written. It changes nothing. */
    public void requireOpen() {
        if (!hasBegun()) {
            whileConnected((old, current) -> {
                Position unused = positionOn(current);
                Set<TableId> unusedToo = old.writtenTables();
            });
        } else if (back.onTarget(ProgressTable::isCutOver)) {
            throw new CaptureException(hasEnded());
        }
    }

    /** Throws the refusal of the reverse cut-over if others have written to the old server since the way back began, or since its last repair. */
    public void requireNoStrayWrite() {
        if (!back.onTarget(ProgressTable::isCutOver)) {
            whileConnected((old, current) -> old.strayWrites(back).requireNone());
        }
    }

    /** Notes that a repair has made the old server's rows the new one's, whoever had written them. */
    public void noteRepair() {
        whileConnected((old, current) -> old.strayWrites(back).giveUp());
    }

    private void begin(OldServer old, SourceConnection current) {
        Position position = positionOn(current);
        Definitions atStart = new Definitions(start().schema(), Set.of(), Map.of());
        Set<TableId> written = new HashSet<>(old.writtenTables());
        try (TargetDatabase database = Products.database(back.target())) {
            ProgressTable progress = new ProgressTable(back.reading().name(), database);
            requireNone(new OldServerChecks(progress, database)
                            .of(
                                    new SourceTables(current.source(), current.options(), () -> atStart, false),
                                    old.databases())
                            .stream()
                            .filter(Problem::refused)
                            .map(Problem::text)
                            .toList());
            OldServer.forgetEarlierCapture(progress, database, mirror);
            Checkpoints checkpoints = new Checkpoints(progress.capture(), new TargetStore(progress, database));
            // If there is a checkpoint, another instance has been quicker.
            if (checkpoints.open() == null) {
                old.setLogicAside(progress, database, mirror, pausePoints);
                old.strayWrites(back).giveUp();
                // This covers all writes up to that position. An event may have fired just before it was dropped.
                written.addAll(old.writtenTables());
                checkpoints.save(Checkpoint.of(
                                position, back.reading().selection().text(), atStart, "")
                        .withCopies(written.stream().map(Checkpoint.Copy::again).toList()));
                LOG.info("Capture {}: going back from {} at {}", progress.capture(), forward.target(), position);
            }
        }
    }

    private String oldAddress() {
        return forward.reading().source().address();
    }

    private boolean hasBegun(ProgressTable progress, TargetConnection connection) {
        WayBackNotes notes = new WayBackNotes(progress, connection);
        return notes.exist()
                && notes.setAside().cutover().equals(mirror.cutover())
                && progress.read(connection) != null;
    }

    private String hasEnded() {
        return "The way back has been cut over, so " + oldAddress()
                + " is the application's again. To migrate anew, drop the tables on " + forward.target()
                + " and sync under another capture name";
    }

    private Checkpoint start() {
        return forward.onTarget(
                (progress, connection) -> Objects.requireNonNull(new WayBackNotes(progress, connection).start()));
    }

    /** The recorded position, with all that a stream needs to know of it. */
    private Position positionOn(SourceConnection current) {
        Position recorded = start().position();
        try {
            Position resumed = current.binlog().resume(recorded);
            Position exact = resumed.equals(recorded)
                    ? current.binlog().parse(recorded.offset().toString())
                    : resumed;
            if (resumed.equals(recorded) && exact.fileCreated() > recorded.timestamp()) {
                throw new BinlogGoneException("The binlog has been reset since");
            }
            return exact;
        } catch (BinlogGoneException e) {
            throw new CaptureException(
                    NoWayBack.PREFIX + forward.target() + " has lost the binlog from the cut-over on, which began at "
                            + recorded + ". You can only migrate from it into empty tables",
                    e);
        }
    }

    private void whileConnected(BiConsumer<OldServer, SourceConnection> work) {
        StopSignal stop = new StopSignal();
        try {
            work.accept(
                    new OldServer(forward, threads, stop),
                    SourceConnection.open(back.reading(), List.of(), threads, stop));
        } finally {
            stop.request();
        }
    }

    private static void requireNone(List<String> refusals) {
        if (!refusals.isEmpty()) {
            throw new CaptureException(String.join(".\n", refusals));
        }
    }
}
