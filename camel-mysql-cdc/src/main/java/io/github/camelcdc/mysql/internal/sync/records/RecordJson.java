package io.github.camelcdc.mysql.internal.sync.records;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.checkpoint.JsonObject;
import io.github.camelcdc.mysql.internal.checkpoint.SchemaJson;
import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import io.github.camelcdc.mysql.internal.sync.layout.ColumnMapping;
import io.github.camelcdc.mysql.internal.sync.layout.LiveTable;
import io.github.camelcdc.mysql.internal.sync.layout.RowScope;
import io.github.camelcdc.mysql.internal.sync.layout.TableModel;
import io.github.camelcdc.mysql.internal.sync.layout.Traits;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;

/** Reads and writes the JSON in the rows of the records table. */
final class RecordJson {
    private RecordJson() {}

    static String textOf(TableRecord entry) {
        return writeEntry(entry).toString();
    }

    static String textOf(PendingDdl intent) {
        return new JsonObject()
                .put("witness", SchemaJson.writeId(intent.witness()))
                .put("fingerprint", intent.fingerprint())
                .put(
                        "removed",
                        intent.update().removed().stream()
                                .map(SchemaJson::writeId)
                                .toList())
                .put(
                        "stored",
                        intent.update().stored().stream()
                                .map(RecordJson::writeEntry)
                                .toList())
                .toString();
    }

    static TableRecord entryOf(String text) {
        return read(text, RecordJson::readEntry);
    }

    static PendingDdl intentOf(String text) {
        return read(
                text,
                json -> new PendingDdl(
                        SchemaJson.readId(json.object("witness")),
                        json.string("fingerprint"),
                        new RecordUpdate(
                                json.objects("removed", SchemaJson::readId),
                                json.objects("stored", RecordJson::readEntry))));
    }

    private static <T> T read(String text, Function<JsonObject, T> reader) {
        try {
            return reader.apply(JsonObject.parse(text));
        } catch (IOException | IllegalArgumentException e) {
            throw new CaptureException(
                    "One of the capture's records is damaged, in the target's table that is named as checkpointTable with _tables."
                            + " Delete this capture's rows there, and start it again",
                    e);
        }
    }

    private static JsonObject writeEntry(TableRecord entry) {
        StoredTable staging = entry.staging();
        return new JsonObject()
                .put("table", writeTable(entry.table()))
                .put("staging", staging == null ? null : writeTable(staging))
                .put("rows", entry.rows().name())
                .put(
                        "leftovers",
                        entry.leftovers().stream().map(SchemaJson::writeId).toList())
                .put("rowFilter", entry.scope().isFiltered() ? entry.scope().condition() : null)
                .put("changedAt", entry.notes().changedAt())
                .put("renamedAt", entry.notes().renamedAt())
                .put("awaited", entry.notes().awaited());
    }

    private static TableRecord readEntry(JsonObject json) {
        TableRecord entry = new TableRecord(
                readTable(json.object("table")),
                json.has("staging") ? readTable(json.object("staging")) : null,
                TableRecord.Rows.valueOf(json.string("rows")),
                json.objects("leftovers", SchemaJson::readId),
                RowScope.of(json.stringOrNull("rowFilter")),
                new TableRecord.Notes(json.string("changedAt"), json.string("renamedAt"), json.string("awaited")));
        // A stored staging table that is "relaxed" lacks its unique indexes. It is dropped, and the rebuild starts
        // again.
        return json.has("staging") && json.object("staging").flag("relaxed")
                ? entry.leaving(entry.current().name())
                : entry;
    }

    private static JsonObject writeTable(StoredTable table) {
        TableModel model = table.model();
        return SchemaJson.writeId(table.name())
                .put("source", SchemaJson.writeTable(model.source()))
                .putIfSet("excluded", sorted(model.excluded()))
                .put("masks", JsonObject.of(new TreeMap<>(model.masks())))
                .putIfSet("fromMariaDb", model.fromMariaDb())
                .putIfSet("nullDates", model.nullDates())
                .putIfSet("keepsNotNull", model.nullDates() && !model.nullableDates())
                .putIfSet("cutsLongNames", !model.hashesLongNames() && hasLongName(model.source()))
                .put("live", model.live() == null ? null : writeLive(model.live()))
                .put("mapping", model.mapping().equals(ColumnMapping.NONE) ? null : writeMapping(model.mapping()))
                .putIfSet("deletesFirst", !table.traits().upserts())
                .put("tag", table.tag())
                .putIfSet("ours", table.ours())
                .putIfSet("indexesDeferred", table.indexesDeferred())
                .putIfSet("refused", sorted(table.refused()))
                .putIfSet("generated", sorted(table.traits().generated()))
                .putIfSet("selfUpdating", sorted(table.traits().selfUpdating()))
                .putIfSet("unique", sorted(table.traits().unique()))
                .putIfSet("comparingOtherwise", sorted(table.traits().comparingOtherwise()));
    }

    private static StoredTable readTable(JsonObject json) {
        TableDefinition source = SchemaJson.readTable(json.object("source"));
        TableModel model = new TableModel(
                source,
                names(json, "excluded"),
                Map.copyOf(json.object("masks").toStrings()),
                json.flag("fromMariaDb"),
                json.flag("nullDates"),
                json.flag("nullDates") && !json.flag("keepsNotNull"),
                hasLongName(source) && !json.flag("cutsLongNames"),
                json.has("live") ? readLive(json.object("live")) : null,
                json.has("mapping") ? readMapping(json.object("mapping")) : ColumnMapping.NONE);
        return new StoredTable(
                SchemaJson.readId(json),
                model,
                json.string("tag"),
                json.flag("ours"),
                names(json, "refused"),
                new Traits(
                        names(json, "generated"),
                        names(json, "selfUpdating"),
                        names(json, "unique"),
                        names(json, "comparingOtherwise"),
                        !json.flag("deletesFirst")),
                json.flag("indexesDeferred"));
    }

    private static JsonObject writeMapping(ColumnMapping mapping) {
        return new JsonObject()
                .putIfSet("lowerCase", mapping.lowerCase())
                .put("names", JsonObject.of(new TreeMap<>(mapping.names())))
                .put("types", JsonObject.of(new TreeMap<>(mapping.types())))
                .put("zone", mapping.zone());
    }

    private static ColumnMapping readMapping(JsonObject json) {
        return new ColumnMapping(
                json.flag("lowerCase"),
                Map.copyOf(json.object("names").toStrings()),
                Map.copyOf(json.object("types").toStrings()),
                json.stringOrNull("zone"));
    }

    /** Whether a column's name is longer than PostgreSQL's 63 bytes. */
    private static boolean hasLongName(TableDefinition table) {
        return table.columns().stream().anyMatch(column -> column.name().getBytes(UTF_8).length > 63);
    }

    private static JsonObject writeLive(LiveTable live) {
        return new JsonObject()
                .put("text", live.text())
                .put("version", String.valueOf(live.version()))
                .put("partitions", live.partitions())
                .putIfSet("unrounded", sorted(live.unrounded()));
    }

    private static LiveTable readLive(JsonObject json) {
        return new LiveTable(
                json.string("text"),
                Integer.parseInt(json.string("version")),
                json.string("partitions"),
                names(json, "unrounded"));
    }

    private static List<String> sorted(Set<String> names) {
        return names.stream().sorted().toList();
    }

    private static Set<String> names(JsonObject json, String member) {
        return Set.copyOf(Objects.requireNonNullElse(json.stringsOrNull(member), List.of()));
    }
}
