package io.github.camelcdc.mysql.internal.checkpoint;

import io.github.camelcdc.mysql.internal.checkpoint.Checkpoint.Partial;
import io.github.camelcdc.mysql.internal.schema.Definitions;
import io.github.camelcdc.mysql.internal.schema.Schema;
import io.github.camelcdc.mysql.internal.schema.SharedParts;
import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** Reads checkpoint format 1, in which a single text holds everything and each table has its own definition. */
final class FormatOne {
    private FormatOne() {}

    /** The text may be tens of megabytes long, so its tables are parsed one at a time. */
    static Checkpoint read(String text) throws IOException {
        List<TableDefinition> tables = new ArrayList<>();
        JsonObject json = JsonObject.parse(
                text, "/schema/tables", table -> tables.add(SharedParts.share(SchemaJson.readTable(table))));
        return new Checkpoint(
                ProgressJson.readPosition(json),
                json.has("current") ? readPartial(json.object("current")) : null,
                json.string("selection"),
                new Definitions(
                        new Schema(
                                        Map.of(),
                                        json.object("schema")
                                                .object("databases")
                                                .toStrings())
                                .with(tables),
                        Set.copyOf(json.objects("shadows", SchemaJson::readId)),
                        Map.of()),
                json.objects("copies", copy -> ProgressJson.readCopy(SchemaJson.readId(copy), copy)),
                json.flag("snapshotOpen"),
                json.flag("clean"),
                "",
                Map.of());
    }

    private static Partial readPartial(JsonObject json) {
        Map<TableId, Long> changes = new LinkedHashMap<>();
        for (JsonObject entry : json.objects("changes", Function.identity())) {
            changes.put(SchemaJson.readId(entry), entry.number("count"));
        }
        return ProgressJson.readPartial(json, changes);
    }
}
