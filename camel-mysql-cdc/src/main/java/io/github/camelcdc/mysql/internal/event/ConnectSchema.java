package io.github.camelcdc.mysql.internal.event;

import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A Kafka Connect schema. It prints its properties in the order of Kafka's JSON converter, because Kafka partitions and
 * compacts by a key's bytes, and those include the key's schema.
 *
 * @param type the JSON properties that come before {@code optional}
 * @param details those that come after it, each with a leading comma
 */
record ConnectSchema(String type, boolean isOptional, String details) {
    static final ConnectSchema BOOLEAN = primitive("boolean");
    static final ConnectSchema INT8 = primitive("int8");
    static final ConnectSchema INT16 = primitive("int16");
    static final ConnectSchema INT32 = primitive("int32");
    static final ConnectSchema INT64 = primitive("int64");
    static final ConnectSchema FLOAT = primitive("float");
    static final ConnectSchema DOUBLE = primitive("double");
    static final ConnectSchema STRING = primitive("string");
    static final ConnectSchema BYTES = primitive("bytes");

    private static ConnectSchema primitive(String type) {
        return required(type, "");
    }

    /** A struct of fields that {@link #field} has printed. */
    static ConnectSchema struct(List<String> fields) {
        return required("struct", fields.stream().collect(Collectors.joining(",", ",\"fields\":[", "]")));
    }

    static ConnectSchema struct(String... fields) {
        return struct(List.of(fields));
    }

    static ConnectSchema array(ConnectSchema items) {
        return required("array", ",\"items\":" + items.json());
    }

    static ConnectSchema map(ConnectSchema keys, ConnectSchema values) {
        return required("map", ",\"keys\":" + keys.json() + ",\"values\":" + values.json());
    }

    private static ConnectSchema required(String type, String parts) {
        return new ConnectSchema("\"type\":" + quoted(type) + parts, false, "");
    }

    ConnectSchema optional() {
        return new ConnectSchema(type, true, details);
    }

    // Call the next five in this order.

    ConnectSchema named(String name) {
        return with("name", quoted(name));
    }

    ConnectSchema named(String name, int version) {
        return named(name).with("version", Integer.toString(version));
    }

    ConnectSchema doc(String text) {
        return with("doc", quoted(text));
    }

    ConnectSchema parameters(String... namesAndValues) {
        JsonBuilder json = new JsonBuilder(0);
        for (int i = 0; i < namesAndValues.length; i += 2) {
            json.raw(i == 0 ? '{' : ',').string(namesAndValues[i]).raw(':').string(namesAndValues[i + 1]);
        }
        return with("parameters", json.raw('}').toString());
    }

    ConnectSchema withDefault(@Nullable String json) {
        return json == null ? this : with("default", json);
    }

    /** The schema as a field of a struct. */
    String field(String name) {
        return with("field", quoted(name)).json();
    }

    String json() {
        return '{' + type + ",\"optional\":" + isOptional + details + '}';
    }

    private ConnectSchema with(String property, String json) {
        return new ConnectSchema(type, isOptional, details + ',' + quoted(property) + ':' + json);
    }

    private static String quoted(String text) {
        return new JsonBuilder(text.length() + 2).string(text).toString();
    }
}
