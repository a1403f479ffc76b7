package io.github.camelcdc.mysql.internal.checkpoint;

import io.github.camelcdc.mysql.internal.schema.Column;
import io.github.camelcdc.mysql.internal.schema.ColumnDetails;
import io.github.camelcdc.mysql.internal.schema.ColumnExtras;
import io.github.camelcdc.mysql.internal.schema.ColumnType;
import io.github.camelcdc.mysql.internal.schema.ForeignKey;
import io.github.camelcdc.mysql.internal.schema.Index;
import io.github.camelcdc.mysql.internal.schema.Partitioning;
import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import io.github.camelcdc.mysql.internal.schema.ddl.PartitionBound;
import io.github.camelcdc.mysql.internal.table.TableId;
import io.github.camelcdc.mysql.model.TableDefinition.DefaultValue;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Reads and writes table definitions as JSON. Definitions make up most of a checkpoint, so members that are false, zero
 * or empty are left out.
 */
public final class SchemaJson {
    private SchemaJson() {}

    public static JsonObject writeId(TableId table) {
        return new JsonObject().put("database", table.database()).put("table", table.table());
    }

    public static TableId readId(JsonObject json) {
        return new TableId(json.string("database"), json.string("table"));
    }

    public static JsonObject writeTable(TableDefinition table) {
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
                .putIfSet("partitions", partitioning == null ? List.of() : partitioning.names())
                .put(
                        "partitionBounds",
                        partitioning == null || partitioning.bounds().isEmpty() ? null : writeBounds(partitioning))
                .putIfSet(
                        "foreignKeys",
                        table.relativeForeignKeys().stream()
                                .map(SchemaJson::writeForeignKey)
                                .toList())
                .putIfSet("certain", table.certain());
    }

    private static JsonObject writeBounds(Partitioning partitioning) {
        return new JsonObject()
                .put("by", partitioning.expression())
                .put(
                        "bounds",
                        partitioning.bounds().stream()
                                .map(bound -> new JsonObject()
                                        .put("name", bound.name())
                                        .put("values", bound.values()))
                                .toList());
    }

    private static Partitioning readPartitioning(JsonObject table) {
        Partitioning.Method method = Partitioning.Method.valueOf(table.string("partitioning"));
        List<String> names = Objects.requireNonNullElse(table.stringsOrNull("partitions"), List.of());
        if (!table.has("partitionBounds")) {
            return new Partitioning(method, names);
        }
        JsonObject json = table.object("partitionBounds");
        return new Partitioning(
                method,
                names,
                json.string("by"),
                json.objects("bounds", bound -> new PartitionBound(bound.string("name"), bound.string("values"))));
    }

    public static TableDefinition readTable(JsonObject json) {
        return new TableDefinition(
                readId(json),
                json.objects("columns", SchemaJson::readColumn),
                json.objects("indexes", SchemaJson::readIndex),
                json.string("collation"),
                json.string("engine"),
                json.has("partitioning") ? readPartitioning(json) : null,
                json.has("foreignKeys") ? json.objects("foreignKeys", SchemaJson::readForeignKey) : List.of(),
                json.flag("certain"));
    }

    /** Writes a foreign key. The parent table's database is left out if it is the same as the child's. */
    private static JsonObject writeForeignKey(ForeignKey key) {
        return new JsonObject()
                .put("name", key.name())
                .put("columns", key.columns())
                .put("parentDatabase", unless("", key.parent().database()))
                .put("parentTable", key.parent().table())
                .put("parentColumns", key.parentColumns())
                .put(
                        "onDelete",
                        unless(ForeignKey.Action.RESTRICT.name(), key.onDelete().name()))
                .put(
                        "onUpdate",
                        unless(ForeignKey.Action.RESTRICT.name(), key.onUpdate().name()));
    }

    private static ForeignKey readForeignKey(JsonObject json) {
        return new ForeignKey(
                json.string("name"),
                names(json, "columns"),
                new TableId(
                        Objects.requireNonNullElse(json.stringOrNull("parentDatabase"), ""),
                        json.string("parentTable")),
                names(json, "parentColumns"),
                constant(json, "onDelete", ForeignKey.Action.RESTRICT),
                constant(json, "onUpdate", ForeignKey.Action.RESTRICT));
    }

    private static List<String> names(JsonObject json, String member) {
        List<String> names = json.stringsOrNull(member);
        if (names == null) {
            throw new IllegalArgumentException("'" + member + "' is missing");
        }
        return names;
    }

    private static @Nullable String unless(String usual, String value) {
        return value.equals(usual) ? null : value;
    }

    private static <E extends Enum<E>> E constant(JsonObject json, String member, E usual) {
        return json.has(member) ? Enum.valueOf(usual.getDeclaringClass(), json.string(member)) : usual;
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
                : writeExtras(json, details.extras())
                        .put("typeName", details.typeName())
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
                json.stringOrNull("generation"),
                readExtras(json));
    }

    private static JsonObject writeExtras(JsonObject json, ColumnExtras extras) {
        DefaultValue value = extras.defaultValue();
        return json.put("printedType", extras.printedType())
                .putIfSet("compressed", extras.compressed())
                .put("srid", extras.srid() == null ? null : extras.srid().toString())
                .put("default", value == null ? null : value.text())
                .put(
                        "defaultKind",
                        value == null
                                ? null
                                : unless(
                                        DefaultValue.Kind.LITERAL.name(),
                                        value.kind().name()))
                .put("onUpdate", extras.onUpdate())
                .put("generationSql", extras.generationSql())
                .putIfSet("stored", extras.stored());
    }

    private static ColumnExtras readExtras(JsonObject json) {
        return new ColumnExtras(
                json.stringOrNull("printedType"),
                json.flag("compressed"),
                json.has("srid") ? Long.valueOf(json.string("srid")) : null,
                json.has("default")
                        ? new DefaultValue(
                                constant(json, "defaultKind", DefaultValue.Kind.LITERAL), json.string("default"))
                        : null,
                json.stringOrNull("onUpdate"),
                json.stringOrNull("generationSql"),
                json.flag("stored"));
    }

    private static JsonObject writeIndex(Index index) {
        Index.Functional functional = index.functional();
        return new JsonObject()
                .put("name", index.name())
                .putIfSet("unique", index.unique())
                .putIfSet("hashed", index.hashed())
                .put("parts", index.parts().stream().map(SchemaJson::writePart).toList())
                .put(
                        "kind",
                        unless(usualKind(index.hashed()).name(), index.kind().name()))
                .put(
                        "origin",
                        unless(Index.Origin.DECLARED.name(), index.origin().name()))
                .putIfSet("functionalUnique", functional != null && functional.unique())
                .putIfSet(
                        "functionalParts",
                        functional == null
                                ? List.of()
                                : functional.parts().stream()
                                        .map(SchemaJson::writeFunctionalPart)
                                        .toList());
    }

    private static Index readIndex(JsonObject json) {
        return new Index(
                json.string("name"),
                json.flag("unique"),
                json.flag("hashed"),
                json.objects("parts", SchemaJson::readPart),
                constant(json, "kind", usualKind(json.flag("hashed"))),
                constant(json, "origin", Index.Origin.DECLARED),
                json.has("functionalParts")
                        ? new Index.Functional(
                                json.flag("functionalUnique"),
                                json.objects("functionalParts", SchemaJson::readFunctionalPart))
                        : null);
    }

    private static Index.Kind usualKind(boolean hashed) {
        return hashed ? Index.Kind.HASH : Index.Kind.BTREE;
    }

    private static JsonObject writeFunctionalPart(Index.FunctionalPart part) {
        return new JsonObject()
                .put("text", part.text())
                .putIfSet("expression", part.expression())
                .putIfSet("prefix", part.prefix())
                .putIfSet("descending", part.descending());
    }

    private static Index.FunctionalPart readFunctionalPart(JsonObject json) {
        return new Index.FunctionalPart(
                json.string("text"), json.flag("expression"), json.integer("prefix", 0), json.flag("descending"));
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
