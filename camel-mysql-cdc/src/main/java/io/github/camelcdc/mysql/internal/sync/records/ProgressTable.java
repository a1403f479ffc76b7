package io.github.camelcdc.mysql.internal.sync.records;

import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.UnavailableException;
import io.github.camelcdc.mysql.internal.checkpoint.Checkpoint;
import io.github.camelcdc.mysql.internal.checkpoint.CheckpointTable;
import io.github.camelcdc.mysql.internal.checkpoint.Checkpoints;
import io.github.camelcdc.mysql.internal.checkpoint.Digests;
import io.github.camelcdc.mysql.internal.source.Sql;
import io.github.camelcdc.mysql.internal.sync.connection.TargetConnection;
import io.github.camelcdc.mysql.internal.sync.connection.TargetDatabase;
import io.github.camelcdc.mysql.internal.sync.product.SqlBuilder;
import io.github.camelcdc.mysql.internal.sync.product.TargetDialect;
import io.github.camelcdc.mysql.internal.table.Names;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A capture's {@link CheckpointTable} in its target: where it is, who owns it, and whether the target has been cut over. Besides the
 * root and the parts there is a row that exists only to be locked. Thread-safe.
 */
public final class ProgressTable {

    /** The owner's token of a target that has been cut over. */
    private static final String CUT_OVER = "cut-over";

    /** The number of the row that exists only to be locked. Parts are numbered from 1. */
    private static final int LOCKED_ROW = 0;

    private final String capture;
    private final TargetDatabase database;
    private volatile @Nullable TableId location;

    /** The root's revision right after this instance took it over; 0 before that. */
    private volatile long takenOverAt;

    /** Work on the capture's rows. */
    interface Work<T> {
        T run(CheckpointTable rows, Connection connection) throws SQLException;
    }

    public ProgressTable(String capture, TargetDatabase database) {
        CheckpointTable.requireUsable(database.settings().checkpointTable(), capture);
        this.capture = capture;
        this.database = database;
    }

    /** The rows of another capture on the same target. */
    public static ProgressTable of(String capture, TableId location, TargetDatabase database) {
        ProgressTable table = new ProgressTable(capture, database);
        table.location = location;
        return table;
    }

    /** The checkpoint table and the records table, which together hold all that captures keep in a target. */
    public List<TableId> ownTables() {
        return List.of(location(), TableRecords.tableBeside(location()));
    }

    public String capture() {
        return capture;
    }

    /** Where the checkpoint table is. The first call may connect. */
    public TableId location() {
        TableId known = location;
        if (known != null) {
            return known;
        }
        try (TargetConnection connection = database.connect()) {
            return locate(connection);
        }
    }

    public boolean exists(TargetConnection connection) {
        return exists(connection, locate(connection));
    }

    static boolean exists(TargetConnection connection, TableId table) {
        return !connection
                .list(
                        "look for " + table,
                        SqlBuilder.of(
                                "SELECT 1 FROM information_schema.tables WHERE table_schema = ? AND table_name = ?",
                                table.database(),
                                table.table()),
                        row -> true)
                .isEmpty();
    }

    /** Reads the stored checkpoint without taking it over, or returns null if there is none. */
    public @Nullable Checkpoint read(TargetConnection connection) {
        return Checkpoints.read(capture, new TargetStore(this, database), reading(connection, CheckpointTable::texts));
    }

    /**
     * Locks the target's position: it waits for the stream's current write, and blocks further ones until this
     * transaction ends.
     */
    public void lockPosition(TargetConnection connection) {
        run(
                "lock the position in ",
                connection,
                (rows, jdbc) -> Optional.ofNullable(rows.lock(jdbc, rows.keyOfPart(LOCKED_ROW))));
    }

    public boolean isOwner(TargetConnection connection) {
        return root(connection)
                .filter(root -> root.owner().equals(database.owner()))
                .isPresent();
    }

    /** When the checkpoint was last stored, in epoch milliseconds by the target's clock; 0 if it never was. */
    public long savedAt(TargetConnection connection) {
        TableId table = locate(connection);
        SqlBuilder query = SqlBuilder.of(
                "SELECT MAX(" + connection.dialect().epochMillisOf("saved_at") + ") FROM "
                        + connection.dialect().quote(table) + " WHERE capture = ?",
                capture);
        return connection.list("read " + table, query, row -> row.getLong(1)).get(0);
    }

    /** Throws unless this instance owns the checkpoint. */
    public void requireOwner(TargetConnection connection) {
        ownRoot(root(connection));
    }

    /** Waits for a commit that is under way, and returns the revision. It throws unless this instance owns the checkpoint. */
    long lockRoot(TargetConnection connection) {
        return ownRoot(reading(connection, (rows, jdbc) -> Optional.ofNullable(rows.lock(jdbc, capture))))
                .revision();
    }

    /** Makes this instance the owner, unless the target has been cut over, and commits. */
    void takeOver(TargetConnection connection) {
        setOwner(connection, database.owner());
        long revision = revision(connection);
        connection.commit();
        takenOverAt = revision;
    }

    /**
     * Whether the root is older than this instance's take-over, as on a standby that was promoted before the take-over
     * reached it. The root's owner is then an earlier instance, and not a competing one.
     */
    boolean isFromBeforeTakeOver(CheckpointTable.Root root) {
        return !root.owner().equals(CUT_OVER) && root.revision() < takenOverAt;
    }

    /** Clears the checkpoint's owner, so that the owning instance stops at its next write. It does not commit. */
    public void dismissOwner(TargetConnection connection) {
        setOwner(connection, "");
    }

    /**
     * Whether the instance that owns the checkpoint has a session on the target. One with a {@code targetDataSource} has
     * none while it is idle.
     */
    public boolean hasConnectedOwner(TargetConnection connection) {
        return root(connection)
                .filter(root -> database.hasSessionsOf(root.owner(), connection))
                .isPresent();
    }

    /** A number that changes whenever the checkpoint is stored. */
    public long revision(TargetConnection connection) {
        return root(connection).map(CheckpointTable.Root::revision).orElse(0L);
    }

    public boolean isCutOver(TargetConnection connection) {
        return root(connection).filter(root -> root.owner().equals(CUT_OVER)).isPresent();
    }

    /** Once this is committed, no capture of this name writes to the target again. */
    public void markCutOver(TargetConnection connection) {
        setOwner(connection, CUT_OVER);
    }

    /**
     * Creates the table and the capture's rows if they are missing, and commits. If they exist, the account needs no
     * CREATE.
     */
    void create(TargetConnection connection) {
        if (!exists(connection)) {
            createTable(connection);
            connection.commit();
        }
        for (String key : List.of(capture, keyOfPart(LOCKED_ROW))) {
            if (writing(connection, (rows, jdbc) -> rows.addIfAbsent(jdbc, key))) {
                connection.commit();
            } else {
                connection.rollback();
            }
        }
    }

    Optional<CheckpointTable.Root> root(TargetConnection connection) {
        return reading(connection, (rows, jdbc) -> Optional.ofNullable(rows.root(jdbc)));
    }

    Optional<String> text(TargetConnection connection, String key) {
        return reading(connection, (rows, jdbc) -> Optional.ofNullable(rows.text(jdbc, key)));
    }

    <T> T reading(TargetConnection connection, Work<T> work) {
        return run("read ", connection, work);
    }

    <T> T writing(TargetConnection connection, Work<T> work) {
        return run("write to ", connection, work);
    }

    UnavailableException lostCommits() {
        return new UnavailableException(
                "The target " + database.settings()
                        + " has lost commits, as in a crash or a failover. They will be written again",
                null);
    }

    /** Why a capture may not write to a target that has been cut over. */
    public String cutOverRefusal() {
        return "The target " + database.settings()
                + " has been cut over, so its tables are the application's, and the capture " + capture
                + " writes to them no more. To migrate anew, copy into other tables under another capture name";
    }

    String describe() {
        return "the target's table " + database.settings().checkpointTable() + " under the name '" + capture + "'";
    }

    String keyOfPart(int number) {
        return Digests.partPrefix(capture) + number;
    }

    private CheckpointTable.Root ownRoot(Optional<CheckpointTable.Root> found) {
        CheckpointTable.Root root = found.orElseThrow(() -> CheckpointTable.deposed(describe()));
        if (root.owner().equals(database.owner())) {
            return root;
        } else if (root.owner().equals(CUT_OVER)) {
            throw new CaptureException(cutOverRefusal());
        }
        throw isFromBeforeTakeOver(root) ? lostCommits() : CheckpointTable.deposed(describe());
    }

    private void setOwner(TargetConnection connection, String owner) {
        writing(connection, (rows, jdbc) -> {
            rows.setOwner(jdbc, owner, CUT_OVER);
            return true;
        });
    }

    private <T> T run(String verb, TargetConnection connection, Work<T> work) {
        TableId table = locate(connection);
        return connection.run(
                verb + table,
                jdbc -> work.run(new CheckpointTable(connection.dialect().quote(table), capture, 0), jdbc));
    }

    private TableId locate(TargetConnection connection) {
        TableId known = location;
        if (known == null) {
            String name = database.settings().checkpointTable();
            int dot = name.indexOf('.');
            known = dot >= 0
                    ? new TableId(name.substring(0, dot), name.substring(dot + 1))
                    : new TableId(homeOf(name, connection), name);
            location = known;
        }
        return known;
    }

    /**
     * The database or schema for a {@code checkpointTable} that names none. The session's default schema can change
     * from one start to the next, so a schema that already has this capture's checkpoint takes precedence.
     */
    private String homeOf(String name, TargetConnection connection) {
        TargetDialect dialect = connection.dialect();
        String usual = Objects.requireNonNullElse(
                connection
                        .list(
                                "find the default database",
                                SqlBuilder.of(dialect.defaultSchemaQuery()),
                                row -> row.getString(1))
                        .get(0),
                CheckpointTable.DEFAULT_DATABASE);
        List<String> schemas = connection.run("look for " + name, jdbc -> dialect.schemasToSearchFor(jdbc, name));
        List<String> withCheckpoint = schemas.stream()
                .filter(schema -> of(capture, new TableId(schema, name), database)
                        .text(connection, capture)
                        .isPresent())
                .toList();
        List<String> candidates = withCheckpoint.isEmpty() ? schemas : withCheckpoint;
        if (withCheckpoint.size() > 1 && !withCheckpoint.contains(usual)) {
            throw new CaptureException("The target has checkpoints of the capture " + capture + " in the schemas "
                    + Names.some(withCheckpoint) + ". Name the one to use, as in checkpointTable="
                    + withCheckpoint.get(0) + '.'
                    + name);
        }
        return candidates.isEmpty() || candidates.contains(usual) ? usual : candidates.get(0);
    }

    private void createTable(TargetConnection connection) {
        TableId table = locate(connection);
        boolean homeExists = !connection
                .list(
                        "look for " + table.database(),
                        SqlBuilder.of(
                                "SELECT 1 FROM information_schema.schemata WHERE schema_name = ?", table.database()),
                        row -> true)
                .isEmpty();
        try {
            connection.run("create the checkpoint's table " + table + ", which checkpointTable names,", jdbc -> {
                if (!homeExists) {
                    Sql.execute(
                            jdbc,
                            "CREATE SCHEMA IF NOT EXISTS "
                                    + connection.dialect().quote(table.database()));
                }
                Sql.execute(
                        jdbc,
                        "CREATE TABLE IF NOT EXISTS " + connection.dialect().quote(table) + ' '
                                + connection.dialect().checkpointColumns());
                return true;
            });
        } catch (CaptureException e) {
            // Another instance may have been quicker.
            connection.rollback();
            if (!exists(connection)) {
                throw e;
            }
        }
    }
}
