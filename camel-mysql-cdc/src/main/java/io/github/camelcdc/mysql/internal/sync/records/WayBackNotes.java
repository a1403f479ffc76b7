package io.github.camelcdc.mysql.internal.sync.records;

import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.binlog.position.Offset;
import io.github.camelcdc.mysql.internal.binlog.position.Position;
import io.github.camelcdc.mysql.internal.checkpoint.Checkpoint;
import io.github.camelcdc.mysql.internal.checkpoint.Checkpoints;
import io.github.camelcdc.mysql.internal.checkpoint.Digests;
import io.github.camelcdc.mysql.internal.checkpoint.JsonObject;
import io.github.camelcdc.mysql.internal.checkpoint.KeyValueStore;
import io.github.camelcdc.mysql.internal.schema.StoredObject;
import io.github.camelcdc.mysql.internal.schema.StoredObjects.Definition;
import io.github.camelcdc.mysql.internal.schema.ddl.SqlText;
import io.github.camelcdc.mysql.internal.sync.connection.TargetConnection;
import io.github.camelcdc.mysql.internal.sync.product.DdlDialect;
import io.github.camelcdc.mysql.internal.sync.product.SetAside;
import io.github.camelcdc.mysql.internal.sync.product.SqlBuilder;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The way back's rows in a records table. The cut-over writes the {@linkplain #start start} and the {@link Mirror} on the
 * new server. The reverse capture writes what it has {@link SetAside} on the old one. Nothing here commits.
 */
public final class WayBackNotes {
    private static final String START = "way-back-start";
    private static final String MIRROR = "way-back";
    private static final String SET_ASIDE = "set-aside";
    private static final String CHECKED = "way-back-checked";
    private static final String DISCARD = "way-back-discards";

    /**
     * How the new server mirrors the old one at the end of a cut-over. The three lists are options of the reverse capture.
     *
     * @param cutover identifies the cut-over
     * @param logic as {@link SetAside#carried}
     */
    public record Mirror(
            String cutover, String tables, String excludeTables, String targetNames, List<StoredObject> logic) {}

    private final TargetConnection connection;
    private final ProgressTable progress;
    private final RecordRows rows;

    public WayBackNotes(ProgressTable progress, TargetConnection connection) {
        this.connection = connection;
        this.progress = progress;
        this.rows = new RecordRows(progress.capture(), TableRecords.tableBeside(progress.location()));
    }

    /** Whether the server has a records table. The other methods need one. */
    public boolean exist() {
        DdlDialect ddl = connection.ddl();
        return connection.run("look for " + rows.table(), jdbc -> ddl.exists(jdbc, rows.table()));
    }

    public void createTable() {
        if (!exist()) {
            connection.update(
                    "create " + rows.table(), SqlBuilder.of(connection.ddl().createRecordsTable(rows.table())));
        }
    }

    /** Deletes the capture's checkpoint and all its records. */
    public void deleteAllRecords() {
        for (TableId table : progress.ownTables()) {
            connection.update(
                    "write to " + table,
                    SqlBuilder.of(
                            "DELETE FROM " + table.quoted() + " WHERE capture = ? OR capture LIKE ?",
                            rows.capture(),
                            Digests.partPrefix(rows.capture()) + '%'));
        }
    }

    /** The offset in the old server's binlog up to which the user has given up its writes, or null. */
    public @Nullable Offset discardedUpTo() {
        return rows.read(connection, DISCARD).map(Offset::parse).orElse(null);
    }

    /** The statement by which a user sets {@link #discardedUpTo}, without the offset and the closing parenthesis. */
    public String startOfStatementToDiscard() {
        return "REPLACE INTO " + rows.table().quoted() + " VALUES (" + SqlText.literal(rows.capture()) + ", '" + DISCARD
                + "', '', ";
    }

    /** On the old server, the position in its own binlog up to which no write of others is left to report. */
    public Position checkedUpTo() {
        return Objects.requireNonNull(read(CHECKED, json -> Position.fromFields(json.toStrings())));
    }

    public void noteChecked(Position position) {
        rows.write(connection, CHECKED, "", JsonObject.of(position.toFields()).toString());
    }

    public boolean hasStart() {
        return rows.read(connection, START).isPresent();
    }

    /** The new server's position and table definitions at the cut-over, or null if they have not been recorded. */
    public @Nullable Checkpoint start() {
        return starts().open();
    }

    public void write(Checkpoint start) {
        Checkpoints starts = starts();
        Checkpoint unused = starts.open();
        starts.save(start);
    }

    public @Nullable Mirror mirror() {
        return read(
                MIRROR,
                json -> new Mirror(
                        json.string("cutover"),
                        json.string("tables"),
                        json.string("excludeTables"),
                        json.string("targetNames"),
                        json.objects("logic", WayBackNotes::objectOf)));
    }

    public void write(Mirror mirror) {
        rows.write(
                connection,
                MIRROR,
                "",
                new JsonObject()
                        .put("cutover", mirror.cutover())
                        .put("tables", mirror.tables())
                        .put("excludeTables", mirror.excludeTables())
                        .put("targetNames", mirror.targetNames())
                        .put(
                                "logic",
                                mirror.logic().stream()
                                        .map(WayBackNotes::jsonOf)
                                        .toList())
                        .toString());
    }

    public SetAside setAside() {
        return Objects.requireNonNullElse(
                read(SET_ASIDE, json -> {
                    Map<StoredObject, Definition> objects = new LinkedHashMap<>();
                    json.objects("objects", Function.identity())
                            .forEach(each -> objects.put(objectOf(each), definitionOf(each)));
                    return new SetAside(
                            json.string("cutover"), objects, json.objects("carried", WayBackNotes::objectOf));
                }),
                SetAside.NONE);
    }

    public void write(SetAside setAside) {
        rows.write(
                connection,
                SET_ASIDE,
                "",
                new JsonObject()
                        .put("cutover", setAside.cutover())
                        .put(
                                "objects",
                                setAside.objects().entrySet().stream()
                                        .map(each -> jsonOf(each.getKey(), each.getValue()))
                                        .toList())
                        .put(
                                "carried",
                                setAside.carried().stream()
                                        .map(WayBackNotes::jsonOf)
                                        .toList())
                        .toString());
    }

    /** The start has the format of a checkpoint, with a row for each part. */
    private Checkpoints starts() {
        return new Checkpoints(
                START,
                new KeyValueStore(
                        START,
                        id -> rows.read(connection, id).orElse(null),
                        (id, text) -> rows.write(connection, id, "", text)));
    }

    private <T> @Nullable T read(String id, Function<JsonObject, T> reader) {
        String text = rows.read(connection, id).orElse(null);
        try {
            return text == null ? null : reader.apply(JsonObject.parse(text));
        } catch (IOException | IllegalArgumentException e) {
            throw new CaptureException(
                    "The row with the id " + id + " in the table " + rows.table()
                            + " is damaged. Restore it from a backup",
                    e);
        }
    }

    private static JsonObject jsonOf(StoredObject object) {
        return new JsonObject()
                .put("kind", object.kind().name())
                .put("database", object.id().database())
                .put("name", object.id().table())
                .put("definer", object.definer())
                .put("body", object.body())
                .put("table", object.table())
                .put("mode", object.mode());
    }

    private static JsonObject jsonOf(StoredObject object, Definition definition) {
        return jsonOf(object)
                .put("sql", definition.sql())
                .put("sqlMode", definition.sqlMode())
                .put("timeZone", definition.timeZone())
                .put("clientCharset", definition.clientCharset())
                .put("connectionCollation", definition.connectionCollation())
                .put("databaseCollation", definition.databaseCollation());
    }

    private static StoredObject objectOf(JsonObject json) {
        return new StoredObject(
                StoredObject.Kind.valueOf(json.string("kind")),
                new TableId(json.string("database"), json.string("name")),
                json.string("definer"),
                true,
                json.string("body"),
                json.string("table"),
                json.string("mode"));
    }

    private static Definition definitionOf(JsonObject json) {
        return new Definition(
                json.string("sql"),
                json.string("sqlMode"),
                json.string("timeZone"),
                json.string("clientCharset"),
                json.string("connectionCollation"),
                json.string("databaseCollation"));
    }
}
