package io.github.camelcdc.mysql.internal.target;

import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.checkpoint.Checkpoint;
import io.github.camelcdc.mysql.internal.checkpoint.Checkpoints;
import io.github.camelcdc.mysql.internal.checkpoint.Digests;
import io.github.camelcdc.mysql.internal.checkpoint.JdbcStore;
import io.github.camelcdc.mysql.internal.source.Sql;
import io.github.camelcdc.mysql.internal.table.TableId;
import io.github.camelcdc.mysql.internal.target.sql.SqlBuilder;
import io.github.camelcdc.mysql.internal.target.sql.TargetConnection;
import io.github.camelcdc.mysql.internal.target.sql.TargetDatabase;
import io.github.camelcdc.mysql.internal.target.sql.TargetDialect;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A capture's rows in the target's checkpoint table: the checkpoint's root, which also names the owner, its parts, and a row
 * that exists only to be locked. The table has the columns of one in {@code checkpointDataSource}. Thread-safe.
 */
public final class ProgressTable {
    /** Where the table is if a MySQL URL names no database. */
    private static final String OWN_DATABASE = "mysql_cdc";

    /** In place of an owner's token. */
    static final String CUT_OVER = "cut-over";

    private final String capture;
    private final String partPrefix;
    private final TargetDatabase database;
    private volatile @Nullable TableId location;

    public ProgressTable(String capture, TargetDatabase database) {
        JdbcStore.requireUsable(database.settings().checkpointTable(), capture);
        this.capture = capture;
        this.partPrefix = Digests.partPrefix(capture);
        this.database = database;
    }

    /** The first call may connect. */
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
        TableId table = locate(connection);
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

    /** The stored checkpoint, which is not taken over, or null if there is none. Its parts fit together only in a read view or under the position's lock. */
    public @Nullable Checkpoint read(TargetConnection connection) {
        return Checkpoints.read(capture, new TargetStore(this, database, connection), text(connection, capture));
    }

    /** Keeps the stream from writing until this transaction ends, and waits for what it is writing. */
    public void lockPosition(TargetConnection connection) {
        connection.list(
                "lock the position in " + locate(connection),
                SqlBuilder.of("SELECT 1 FROM " + quoted(connection) + " WHERE capture = ? FOR UPDATE", keyOfPart(0)),
                row -> true);
    }

    /** Throws unless this instance owns the checkpoint. */
    public void requireOwner(TargetConnection connection) {
        String owner = owner(connection);
        if (!database.owner().equals(owner)) {
            throw lostTo(owner);
        }
    }

    /** Whether the instance that owns the checkpoint has a session on the target. One with a {@code targetDataSource} has none while it is idle. */
    public boolean hasConnectedOwner(TargetConnection connection) {
        String owner = owner(connection);
        return owner != null && database.hasSessionsOf(owner, connection);
    }

    /** A number that changes whenever the checkpoint is stored. */
    public long revision(TargetConnection connection) {
        return select(connection, "revision", capture).stream()
                .mapToLong(Long::parseLong)
                .sum();
    }

    public boolean isCutOver(TargetConnection connection) {
        return CUT_OVER.equals(owner(connection));
    }

    /** Once this is committed, no capture of this name writes to the target again. */
    public void markCutOver(TargetConnection connection) {
        connection.update(
                "mark the cut-over in " + locate(connection),
                SqlBuilder.of("UPDATE " + quoted(connection) + " SET owner = ? WHERE capture = ?", CUT_OVER, capture));
    }

    /** Makes the table and the capture's rows, unless they are there, and commits. An account that finds them needs no CREATE. */
    void create(TargetConnection connection) {
        if (!exists(connection)) {
            createTable(connection);
        }
        for (String key : List.of(capture, keyOfPart(0))) {
            if (select(connection, "owner", key).isEmpty()) {
                connection.update(
                        "write to " + locate(connection),
                        SqlBuilder.of(
                                "INSERT INTO " + quoted(connection)
                                        + " (capture, owner, revision) VALUES (?, '', 0)"
                                        + (isPostgres(connection)
                                                ? " ON CONFLICT DO NOTHING"
                                                : " ON DUPLICATE KEY UPDATE capture = capture"),
                                key));
            }
        }
        connection.commit();
    }

    /** Null if the capture has no row. */
    @Nullable
    String owner(TargetConnection connection) {
        return select(connection, "owner", capture).stream().findFirst().orElse(null);
    }

    @Nullable
    String text(TargetConnection connection, String key) {
        return select(connection, "checkpoint", key).stream()
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
    }

    CaptureException lostTo(@Nullable String owner) {
        return new CaptureException(
                CUT_OVER.equals(owner)
                        ? "The target " + database.settings() + " has been cut over, so the capture " + capture
                                + " writes to it no more."
                                + " To copy into it anew, give the capture another name and set onExistingRows"
                        : "Another instance has taken over the checkpoint in " + describe()
                                + ", or its row was deleted, so this one stops."
                                + " Run one instance at a time, for example with master:, and give different captures different names");
    }

    String describe() {
        return "the target's table " + database.settings().checkpointTable() + " under the name '" + capture + "'";
    }

    String rootKey() {
        return capture;
    }

    /** Parts are numbered from 1, and 0 is the row that is locked. */
    String keyOfPart(int number) {
        return partPrefix + number;
    }

    String partPrefix() {
        return partPrefix;
    }

    String quoted(TargetConnection connection) {
        return connection.dialect().quote(locate(connection));
    }

    private List<String> select(TargetConnection connection, String column, String key) {
        return connection.list(
                "read " + locate(connection),
                SqlBuilder.of("SELECT " + column + " FROM " + quoted(connection) + " WHERE capture = ?", key),
                row -> row.getString(1));
    }

    private TableId locate(TargetConnection connection) {
        TableId known = location;
        if (known == null) {
            String name = database.settings().checkpointTable();
            int dot = name.indexOf('.');
            String home = dot >= 0
                    ? name.substring(0, dot)
                    : connection.run(
                            "find the default database",
                            jdbc -> Sql.one(
                                    jdbc,
                                    isPostgres(connection) ? "SELECT current_schema()" : "SELECT DATABASE()",
                                    row -> Objects.requireNonNullElse(row.getString(1), OWN_DATABASE)));
            known = new TableId(home, name.substring(dot + 1));
            location = known;
        }
        return known;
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
                        "CREATE TABLE IF NOT EXISTS " + quoted(connection)
                                + " (capture VARCHAR(191) PRIMARY KEY, owner VARCHAR(36) NOT NULL, revision BIGINT NOT NULL, saved_at "
                                + (isPostgres(connection)
                                        ? "TIMESTAMP WITH TIME ZONE, checkpoint TEXT)"
                                        : "TIMESTAMP NULL, checkpoint LONGTEXT) ENGINE = InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_bin"));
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

    private static boolean isPostgres(TargetConnection connection) {
        return connection.dialect().product() == TargetDialect.Product.POSTGRESQL;
    }
}
