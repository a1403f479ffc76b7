package io.github.camelcdc.mysql.internal.checkpoint;

import io.github.camelcdc.mysql.internal.schema.Column;
import io.github.camelcdc.mysql.internal.schema.ColumnDetails;
import io.github.camelcdc.mysql.internal.schema.ColumnType;
import io.github.camelcdc.mysql.internal.schema.Index;
import io.github.camelcdc.mysql.internal.schema.Partitioning;
import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.List;
import java.util.Objects;

/** Table definitions as JSON. They are most of a checkpoint, so whatever is false, zero or empty is left out. */
final class SchemaJson {
    private SchemaJson() {}

    static JsonObject writeId(TableId table) {
        return new JsonObject().put("database", table.database()).put("table", table.table());
    }

    static TableId readId(JsonObject json) {
        return new TableId(json.string("database"), json.string("table"));
    }

    static JsonObject writeTable(TableDefinition table) {
        Partitioning partitioning = table.partitioning();
        return writeId(table.id())
                .put("engine", table.engine())
                .put("collation", table.collation())
                .put(
                        "columns",
                        table.columns().stream().map(SchemaJson::writeColumn).toList())
                .put(
                        "indexes",
                        table.indexes().stream().map(SchemaJson::writeIndex).toList())
                .put(
                        "partitioning",
                        partitioning == null ? null : partitioning.method().name())
                .putIfSet("partitions", partitioning == null ? List.of() : partitioning.names());
    }

    static TableDefinition readTable(JsonObject json) {
        return new TableDefinition(
                readId(json),
                json.objects("columns", SchemaJson::readColumn),
                json.objects("indexes", SchemaJson::readIndex),
                json.string("collation"),
                json.string("engine"),
                json.has("partitioning")
                        ? new Partitioning(
                                Partitioning.Method.valueOf(json.string("partitioning")),
                                Objects.requireNonNullElse(json.stringsOrNull("partitions"), List.of()))
                        : null);
    }

    private static JsonObject writeColumn(Column column) {
        JsonObject json = new JsonObject()
                .put("name", column.name())
                .put("type", column.type().name())
                .putIfSet("length", column.length())
                .putIfSet("scale", column.scale())
                .putIfSet("unsigned", column.unsigned())
                .putIfSet("nullable", column.nullable())
                .put("charset", column.charset())
                .put("collation", column.collation())
                .putIfSet("members", column.members());
        ColumnDetails details = column.details();
        return details == null
                ? json
                : json.put("typeName", details.typeName())
                        .putIfSet("precision", details.precision())
                        .putIfSet("decimals", details.decimals())
                        .putIfSet("nonNegative", details.nonNegative())
                        .putIfSet("autoIncrement", details.autoIncrement())
                        .putIfSet("invisible", details.invisible())
                        .put("generation", details.generation());
    }

    private static Column readColumn(JsonObject json) {
        return new Column(
                json.string("name"),
                ColumnType.valueOf(json.string("type")),
                json.integer("length", 0),
                json.integer("scale", 0),
                json.flag("unsigned"),
                json.flag("nullable"),
                json.stringOrNull("charset"),
                json.stringOrNull("collation"),
                Objects.requireNonNullElse(json.stringsOrNull("members"), List.of()),
                json.has("typeName") ? readDetails(json) : null);
    }

    private static ColumnDetails readDetails(JsonObject json) {
        return new ColumnDetails(
                json.string("typeName"),
                json.integer("precision", 0),
                json.integer("decimals", 0),
                json.flag("nonNegative"),
                json.flag("autoIncrement"),
                json.flag("invisible"),
                json.stringOrNull("generation"));
    }

    private static JsonObject writeIndex(Index index) {
        return new JsonObject()
                .put("name", index.name())
                .putIfSet("unique", index.unique())
                .putIfSet("hashed", index.hashed())
                .put("parts", index.parts().stream().map(SchemaJson::writePart).toList());
    }

    private static Index readIndex(JsonObject json) {
        return new Index(
                json.string("name"),
                json.flag("unique"),
                json.flag("hashed"),
                json.objects("parts", SchemaJson::readPart));
    }

    private static JsonObject writePart(Index.Part part) {
        return new JsonObject()
                .put("column", part.column())
                .putIfSet("prefix", part.prefix())
                .putIfSet("descending", part.descending());
    }

    private static Index.Part readPart(JsonObject json) {
        return new Index.Part(json.string("column"), json.integer("prefix", 0), json.flag("descending"));
    }
}
