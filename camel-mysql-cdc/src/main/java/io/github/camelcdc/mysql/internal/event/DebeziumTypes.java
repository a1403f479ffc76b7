package io.github.camelcdc.mysql.internal.event;

import static io.github.camelcdc.mysql.internal.event.ConnectSchema.BOOLEAN;
import static io.github.camelcdc.mysql.internal.event.ConnectSchema.BYTES;
import static io.github.camelcdc.mysql.internal.event.ConnectSchema.DOUBLE;
import static io.github.camelcdc.mysql.internal.event.ConnectSchema.FLOAT;
import static io.github.camelcdc.mysql.internal.event.ConnectSchema.INT16;
import static io.github.camelcdc.mysql.internal.event.ConnectSchema.INT32;
import static io.github.camelcdc.mysql.internal.event.ConnectSchema.INT64;
import static io.github.camelcdc.mysql.internal.event.ConnectSchema.INT8;
import static io.github.camelcdc.mysql.internal.event.ConnectSchema.STRING;

import io.github.camelcdc.mysql.internal.schema.Column;
import java.util.UUID;
import java.util.stream.Collectors;

/** The Kafka Connect type that Debezium's default settings give a column. {@link DebeziumValues} writes its values. */
final class DebeziumTypes {
    private static final ConnectSchema POINT = ConnectSchema.struct(
                    DOUBLE.field("x"),
                    DOUBLE.field("y"),
                    BYTES.optional().field("wkb"),
                    INT32.optional().field("srid"))
            .named("io.debezium.data.geometry.Point", 1)
            .doc("Geometry (POINT)");

    private static final ConnectSchema GEOMETRY = ConnectSchema.struct(
                    BYTES.field("wkb"),
                    INT32.optional().field("srid"),
                    ConnectSchema.map(STRING, STRING).optional().field("extensions"))
            .named("io.debezium.data.geometry.Geometry", 2)
            .doc("Geometry");

    private DebeziumTypes() {}

    /** A column as a field of its row's struct. */
    static String field(Projection columns, int place) {
        Column column = columns.column(place);
        ConnectSchema type = columns.isMasked(place) ? STRING.parameters("masked", "true") : of(column);
        boolean optional = columns.canBeNull(place);
        return (optional ? type.optional() : type)
                .withDefault(DebeziumDefaults.of(column, optional))
                .field(column.name());
    }

    private static ConnectSchema of(Column column) {
        return switch (column.type()) {
            case TINYINT -> column.unsigned() ? INT16 : INT8;
            case SMALLINT -> column.unsigned() ? INT32 : INT16;
            case MEDIUMINT -> INT32;
            case INT -> column.unsigned() ? INT64 : INT32;
            case BIGINT -> INT64;
            case DECIMAL ->
                BYTES.named("org.apache.kafka.connect.data.Decimal", 1)
                        .parameters(
                                "scale",
                                Integer.toString(column.scale()),
                                "connect.decimal.precision",
                                Integer.toString(column.length()));
            case FLOAT -> column.precision() > 0 ? DOUBLE : FLOAT;
            case DOUBLE -> DOUBLE;
            case BIT ->
                column.length() == 1
                        ? BOOLEAN
                        : BYTES.named("io.debezium.data.Bits", 1)
                                .parameters("length", Integer.toString(column.length()));
            case YEAR -> INT32.named("io.debezium.time.Year", 1);
            case DATE -> INT32.named("io.debezium.time.Date", 1);
            case TIME -> INT64.named("io.debezium.time.MicroTime", 1);
            case DATETIME ->
                INT64.named(column.scale() <= 3 ? "io.debezium.time.Timestamp" : "io.debezium.time.MicroTimestamp", 1);
            case TIMESTAMP -> STRING.named("io.debezium.time.ZonedTimestamp", 1);
            case CHAR, VARCHAR, TEXT, UUID, INET4, INET6 -> STRING;
            case BINARY, VARBINARY, BLOB -> BYTES;
            case ENUM -> labels("io.debezium.data.Enum", column);
            case SET -> labels("io.debezium.data.EnumSet", column);
            case JSON -> STRING.named("io.debezium.data.Json", 1);
            case GEOMETRY -> column.isPoint() ? POINT : GEOMETRY;
            case VECTOR -> ConnectSchema.array(FLOAT).named("io.debezium.data.FloatVector", 1);
        };
    }

    private static ConnectSchema labels(String name, Column column) {
        return STRING.named(name, 1)
                .parameters(
                        "allowed",
                        column.members().stream()
                                .map(label -> label.replace(",", "\\,"))
                                .collect(Collectors.joining(",")));
    }
}
