package io.github.camelcdc.mysql.internal.sync;

import io.github.camelcdc.mysql.internal.capture.Destination;
import io.github.camelcdc.mysql.internal.capture.delivery.BatchLimit;
import io.github.camelcdc.mysql.internal.capture.delivery.Commits;
import io.github.camelcdc.mysql.internal.capture.stream.TableUpkeep;
import io.github.camelcdc.mysql.internal.read.SourceTables;
import io.github.camelcdc.mysql.internal.sync.connection.TargetConnection;
import io.github.camelcdc.mysql.internal.sync.connection.TargetDatabase;
import io.github.camelcdc.mysql.internal.sync.product.TargetSettings;
import io.github.camelcdc.mysql.internal.sync.records.CaptureNotes;
import io.github.camelcdc.mysql.internal.sync.records.Mailbox;
import io.github.camelcdc.mysql.internal.sync.records.ProgressTable;
import io.github.camelcdc.mysql.internal.sync.records.TargetStore;
import io.github.camelcdc.mysql.internal.sync.tables.TargetCheck;
import io.github.camelcdc.mysql.internal.sync.tables.TargetSchema;
import io.github.camelcdc.mysql.internal.sync.write.RebuildWriter;
import io.github.camelcdc.mysql.internal.sync.write.Rebuilds;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * A target as a capture's destination, from the route's start to its stop. Closing its checkpoint store closes all its
 * connections. Thread-safe.
 */
public final class Target implements Destination {
    private final TargetDatabase database;
    private final ProgressTable progress;
    private final TargetStore store;
    private final Map<String, String> rowOptions;
    private final AtomicBoolean routeHasSteps = new AtomicBoolean();
    private final BatchLimit batchLimit = new BatchLimit();
    /** Null until the first session, since only the open store knows where the capture's records are. */
    private volatile @Nullable TargetSchema schema;

    /** The latest session's; null before the first. */
    private volatile @Nullable AcceptedCopies accepted;

    /**
     * It does not connect yet.
     *
     * @param rowOptions by name, the options that decide which values the target's rows hold
     */
    public Target(String capture, TargetSettings settings, Map<String, String> rowOptions) {
        this.rowOptions = rowOptions;
        this.database = Products.database(settings);
        this.progress = new ProgressTable(capture, database);
        this.store = new TargetStore(progress, database);
    }

    @Override
    public TargetStore store() {
        return store;
    }

    @Override
    public List<TableId> ownTables() {
        return progress.ownTables();
    }

    @Override
    public void rehearse(SourceTables source) {
        new TargetCheck(progress, database).requireAccepted(source);
    }

    @Override
    public Commits commits(Progress session) {
        Rebuilds rebuilds = new Rebuilds(session.ledger(), session.ledger()::rebuildAgain, database.dialect());
        AcceptedCopies copies = new AcceptedCopies(new Mailbox(progress), session);
        Optional.ofNullable(accepted).ifPresent(AcceptedCopies::supersede);
        accepted = copies;
        return new TargetCommits(
                purpose -> begin(purpose, rebuilds, copies),
                new OversizedBatches(batchLimit, database::dialect),
                session,
                writer -> new RebuildPasses(rebuilds, database, this::schema, session, writer));
    }

    @Override
    public TableUpkeep openTables(Tables session) {
        TableUpkeep upkeep = TargetTableUpkeep.open(schema(), session);
        // Queue them before the session runs, so that it never counts as caught up without them.
        try (TargetConnection connection = database.connect()) {
            queueCopies(connection, new Mailbox(progress).read(connection).copies());
        }
        return upkeep;
    }

    @Override
    public boolean recopiesAfterSkip() {
        return true;
    }

    @Override
    public List<TableId> tablesAwaitingRebuild() {
        TargetSchema known = schema;
        return known == null ? List.of() : known.tablesAwaitingRebuild();
    }

    TargetDatabase database() {
        return database;
    }

    ProgressTable progress() {
        return progress;
    }

    /** As {@link AcceptedCopies#queue}, for the latest session. */
    void queueCopies(TargetConnection connection, List<String> ids) {
        Optional.ofNullable(accepted).ifPresent(copies -> copies.queue(connection, ids));
    }

    private synchronized TargetSchema schema() {
        TargetSchema known = schema;
        if (known == null) {
            known = new TargetSchema(progress, database, rowOptions);
            schema = known;
        }
        return known;
    }

    private TargetTransaction begin(TargetTransaction.Purpose purpose, Rebuilds rebuilds, AcceptedCopies copies) {
        TargetConnection connection = database.connect();
        try {
            if (purpose == TargetTransaction.Purpose.CHANGES || purpose == TargetTransaction.Purpose.DIFFERENCES) {
                progress.lockPosition(connection);
            }
            return new TargetTransaction(
                    connection,
                    purpose,
                    schema(),
                    store,
                    copies,
                    new CaptureNotes(progress.capture(), progress.location()),
                    new RebuildWriter(
                            connection, database, schema(), rebuilds, purpose != TargetTransaction.Purpose.DIFFERENCES),
                    routeHasSteps);
        } catch (RuntimeException e) {
            connection.close();
            throw e;
        }
    }
}
