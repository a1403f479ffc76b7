package io.github.camelcdc.mysql.internal.cutover;

import io.github.camelcdc.mysql.internal.binlog.Binlog;
import io.github.camelcdc.mysql.internal.binlog.position.GtidSet;
import io.github.camelcdc.mysql.internal.binlog.position.GtidTrail;
import io.github.camelcdc.mysql.internal.binlog.position.Offset;
import io.github.camelcdc.mysql.internal.binlog.position.Position;
import io.github.camelcdc.mysql.internal.checkpoint.Checkpoint;
import io.github.camelcdc.mysql.internal.schema.Definitions;
import io.github.camelcdc.mysql.internal.schema.InformationSchema;
import io.github.camelcdc.mysql.internal.schema.Schema;
import io.github.camelcdc.mysql.internal.schema.StoredObject;
import io.github.camelcdc.mysql.internal.schema.StoredObjects;
import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import io.github.camelcdc.mysql.internal.source.Server;
import io.github.camelcdc.mysql.internal.source.Sql;
import io.github.camelcdc.mysql.internal.sync.connection.TargetConnection;
import io.github.camelcdc.mysql.internal.sync.product.Migration;
import io.github.camelcdc.mysql.internal.sync.product.SetAside;
import io.github.camelcdc.mysql.internal.sync.product.TargetSettings;
import io.github.camelcdc.mysql.internal.sync.records.ProgressTable;
import io.github.camelcdc.mysql.internal.sync.records.WayBackNotes;
import io.github.camelcdc.mysql.internal.table.ReverseNames;
import io.github.camelcdc.mysql.internal.table.TableFilter;
import io.github.camelcdc.mysql.internal.table.TableId;
import io.github.camelcdc.mysql.internal.verify.ComparisonConnections;
import io.github.camelcdc.mysql.model.Cutover;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Records during a cut-over all that {@link WayBack} will need. Each note is written once, so that a cut-over which is
 * run again does not move the start past the application's writes.
 */
public final class WayBackRecorder {
    private final ComparisonConnections connections;
    private final Migration migration;
    private @Nullable String obstacle;

    WayBackRecorder(ComparisonConnections connections, Migration migration) {
        this.connections = connections;
        this.migration = migration;
    }

    /**
     * Records the target's position and definitions, and commits. Call it after the last DDL on the tables, which must
     * not be repeated on the source, and before the events are created, which write at once.
     */
    void noteStart(TargetConnection connection) {
        WayBackNotes notes = new WayBackNotes(connections.progressTable(), connection);
        if (connections.database().settings().reverse() || notes.hasStart()) {
            return;
        }
        obstacle = NoWayBack.reason(
                connection,
                connections.progressTable(),
                connections.connection().options(),
                migration);
        if (obstacle == null) {
            notes.write(connection.runWithoutTimeLimit("record the binlog position", this::startOn));
        }
        connection.commit();
    }

    /** Records the names, triggers and events, and commits. Returns null for a cut-over that is itself the way back. */
    Cutover.@Nullable WayBack finish(TargetConnection connection) {
        if (connections.database().settings().reverse()) {
            return null;
        } else if (obstacle != null) {
            return new Cutover.WayBack(null, NoWayBack.PREFIX + obstacle);
        }
        WayBackNotes notes = new WayBackNotes(connections.progressTable(), connection);
        if (notes.mirror() == null) {
            notes.write(mirrorOf(
                    connection,
                    connections.progressTable(),
                    connections.connection().options().tables(),
                    connections.database().settings(),
                    migration));
        }
        String position = Objects.requireNonNull(notes.start()).position().toString();
        connection.commit();
        return new Cutover.WayBack(position, null);
    }

    /** How the target mirrors the source at this moment. It changes nothing. */
    public static WayBackNotes.Mirror mirrorOf(
            TargetConnection connection,
            ProgressTable progress,
            TableFilter captured,
            TargetSettings settings,
            Migration migration) {
        List<TableId> views = migration.source().query(jdbc -> StoredObjects.list(jdbc, migration.databases())).stream()
                .filter(object ->
                        object.kind() == StoredObject.Kind.VIEW || object.kind() == StoredObject.Kind.SEQUENCE)
                .map(StoredObject::id)
                .toList();
        ReverseNames names = ReverseNames.of(
                captured,
                settings.names(),
                migration.names(),
                migration.tables().stream().map(Migration.Table::id).toList(),
                views,
                filter ->
                        connection
                                .run("list the tables", jdbc -> InformationSchema.tables(jdbc, filter::mayMatchIn))
                                .stream()
                                .filter(table -> !progress.ownTables().contains(table))
                                .toList());
        // The records on the source have the same name, but they may be in another database.
        String excluded = Stream.concat(
                        Stream.of(names.excludeTables()),
                        progress.ownTables().stream().map(TableId::quoted))
                .collect(Collectors.joining(","));
        List<StoredObject> logic = connection.run(
                "list the triggers and events", jdbc -> fingerprintsIn(jdbc, databasesOnTarget(migration)));
        return new WayBackNotes.Mirror(
                UUID.randomUUID().toString(), names.tables(), excluded, names.targetNames(), logic);
    }

    /** The target's databases that hold the migration's tables and stored objects. */
    public static List<String> databasesOnTarget(Migration migration) {
        return Stream.concat(
                        migration.tables().stream().map(Migration.Table::name),
                        migration.databases().stream()
                                .map(database -> migration.names().apply(new TableId(database, "*"))))
                .map(TableId::database)
                .distinct()
                .toList();
    }

    private static List<StoredObject> fingerprintsIn(Connection target, List<String> databases) throws SQLException {
        return StoredObjects.definitions(
                        target,
                        StoredObjects.list(target, databases).stream()
                                .filter(SetAside::concerns)
                                .toList())
                .entrySet()
                .stream()
                .map(each -> SetAside.fingerprint(each.getKey(), each.getValue()))
                .toList();
    }

    private Checkpoint startOn(Connection target) throws SQLException {
        Server server = Server.read(target);
        List<TableDefinition> tables = InformationSchema.definitions(
                target,
                server.dialect(),
                migration.tables().stream().map(Migration.Table::name).toList());
        Schema schema = new Schema(
                        Map.of(), InformationSchema.databaseCollations(target, databasesOnTarget(migration)::contains))
                .with(tables);
        return Checkpoint.of(positionOf(target, server), "", new Definitions(schema, Set.of(), Map.of()), "");
    }

    /** Asks by SQL alone, because finding a stream's exact position can mean reading a whole binlog file while the application waits. */
    private static Position positionOf(Connection target, Server server) throws SQLException {
        GtidTrail gtids = !server.gtids()
                ? null
                : new GtidTrail(GtidSet.parse(Sql.one(
                        target,
                        "SELECT @@global." + (server.dialect().mariaDb() ? "gtid_binlog_pos" : "gtid_executed"),
                        row -> row.getString(1))));
        Offset end = Binlog.end(target, server.dialect());
        long now = Sql.one(target, "SELECT FLOOR(UNIX_TIMESTAMP(NOW(3)) * 1000)", row -> row.getLong(1));
        return new Position(end, now, server.identity(), 0, gtids, GtidSet.EMPTY, Map.of());
    }
}
