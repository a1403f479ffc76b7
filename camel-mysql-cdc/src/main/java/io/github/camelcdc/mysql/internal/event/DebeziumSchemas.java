package io.github.camelcdc.mysql.internal.event;

import static io.github.camelcdc.mysql.internal.event.ConnectSchema.BOOLEAN;
import static io.github.camelcdc.mysql.internal.event.ConnectSchema.INT32;
import static io.github.camelcdc.mysql.internal.event.ConnectSchema.INT64;
import static io.github.camelcdc.mysql.internal.event.ConnectSchema.STRING;
import static io.github.camelcdc.mysql.internal.event.ConnectSchema.array;
import static io.github.camelcdc.mysql.internal.event.ConnectSchema.struct;

import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The schemas of Debezium's keys, envelopes and schema changes, as JSON text. */
final class DebeziumSchemas {
    private static final Pattern NOT_IN_A_TOPIC_NAME = Pattern.compile("[^A-Za-z0-9._-]");

    private static final String SOURCE = struct(
                    STRING.field("version"),
                    STRING.field("connector"),
                    STRING.field("name"),
                    INT64.field("ts_ms"),
                    STRING.optional()
                            .named("io.debezium.data.Enum", 1)
                            .parameters(
                                    "allowed",
                                    "true,first,first_in_data_collection,last_in_data_collection,last,false,incremental")
                            .withDefault("\"false\"")
                            .field("snapshot"),
                    STRING.field("db"),
                    STRING.optional().field("sequence"),
                    INT64.optional().field("ts_us"),
                    INT64.optional().field("ts_ns"),
                    STRING.optional().field("table"),
                    INT64.field("server_id"),
                    STRING.optional().field("gtid"),
                    STRING.field("file"),
                    INT64.field("pos"),
                    INT32.field("row"),
                    INT64.optional().field("thread"),
                    STRING.optional().field("query"))
            .named("io.debezium.connector.mysql.Source", 1)
            .field("source");

    private static final String TRANSACTION = struct(
                    STRING.field("id"), INT64.field("total_order"), INT64.field("data_collection_order"))
            .optional()
            .named("event.block", 1)
            .field("transaction");

    static final String SCHEMA_CHANGE = struct(
                    SOURCE,
                    INT64.field("ts_ms"),
                    STRING.optional().field("databaseName"),
                    STRING.optional().field("schemaName"),
                    STRING.optional().field("ddl"),
                    array(tableChange()).field("tableChanges"))
            .named("io.debezium.connector.mysql.SchemaChangeValue", 1)
            .json();

    private final String capture;

    DebeziumSchemas(String capture) {
        this.capture = capture;
    }

    String key(@Nullable TableId table, Projection key) {
        return rowOf(key).named(name(table, "Key")).json();
    }

    /**
     * The schema of an envelope.
     *
     * @param columns null for an event that concerns no rows
     */
    String envelope(@Nullable TableId table, @Nullable Projection columns, boolean marker) {
        ConnectSchema row =
                (columns == null ? struct() : rowOf(columns)).optional().named(name(table, "Value"));
        List<String> fields = new ArrayList<>(List.of(
                row.field("before"),
                row.field("after"),
                SOURCE,
                TRANSACTION,
                STRING.field("op"),
                INT64.optional().field("ts_ms"),
                INT64.optional().field("ts_us"),
                INT64.optional().field("ts_ns")));
        if (marker) {
            fields.add(STRING.field("marker"));
        }
        return struct(fields).named(name(table, "Envelope"), 2).json();
    }

    private static ConnectSchema rowOf(Projection columns) {
        return struct(IntStream.range(0, columns.size())
                .mapToObj(place -> DebeziumTypes.field(columns, place))
                .toList());
    }

    /** Debezium names a schema after the table's topic. */
    private String name(@Nullable TableId table, String suffix) {
        String topic = table == null ? capture : capture + '.' + table.database() + '.' + table.table();
        return NOT_IN_A_TOPIC_NAME.matcher(topic).replaceAll("_") + '.' + suffix;
    }

    private static ConnectSchema tableChange() {
        ConnectSchema column = struct(
                        STRING.field("name"),
                        INT32.field("jdbcType"),
                        INT32.optional().field("nativeType"),
                        STRING.field("typeName"),
                        STRING.optional().field("typeExpression"),
                        STRING.optional().field("charsetName"),
                        INT32.optional().field("length"),
                        INT32.optional().field("scale"),
                        INT32.field("position"),
                        BOOLEAN.optional().field("optional"),
                        BOOLEAN.optional().field("autoIncremented"),
                        BOOLEAN.optional().field("generated"),
                        STRING.optional().field("comment"),
                        STRING.optional().field("defaultValueExpression"),
                        array(STRING).optional().field("enumValues"))
                .named("io.debezium.connector.schema.Column", 1);
        ConnectSchema table = struct(
                        STRING.optional().field("defaultCharsetName"),
                        array(STRING).optional().field("primaryKeyColumnNames"),
                        array(column).field("columns"),
                        STRING.optional().field("comment"))
                .named("io.debezium.connector.schema.Table", 1);
        return struct(STRING.field("type"), STRING.field("id"), table.optional().field("table"))
                .named("io.debezium.connector.schema.Change", 1);
    }
}
