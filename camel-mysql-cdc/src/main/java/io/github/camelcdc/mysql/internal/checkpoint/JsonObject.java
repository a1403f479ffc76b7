package io.github.camelcdc.mysql.internal.checkpoint;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import java.io.IOException;
import java.io.StringReader;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A JSON object whose members keep their order. Values are strings, whole numbers, booleans, lists and objects. Reading
 * a required member that is missing, or any member with the wrong type, throws {@link IllegalArgumentException}.
 */
public final class JsonObject {
    /**
     * Writes pure ASCII, which survives a store with any character set. Member names are not pooled, since most are
     * table names that rarely repeat.
     */
    static final JsonFactory JSON = JsonFactory.builder()
            .enable(JsonWriteFeature.ESCAPE_NON_ASCII)
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
            .build();

    private final Map<String, Object> members = new LinkedHashMap<>();

    public static JsonObject parse(String text) throws IOException {
        return parse(text, null, item -> {});
    }

    /**
     * Parses a text. The objects in the list at the JSON pointer are passed to the consumer one by one, and are not
     * kept in the result.
     */
    static JsonObject parse(String text, @Nullable String pointer, Consumer<JsonObject> consumer) throws IOException {
        try (JsonParser parser = startParsing(text)) {
            JsonObject object = (JsonObject) read(parser, pointer, consumer);
            requireEnd(parser);
            return object;
        }
    }

    /** Returns a parser that is positioned at the opening brace. */
    static JsonParser startParsing(String text) throws IOException {
        StringReader reader = new StringReader(text);
        // Some editors put a byte order mark first.
        if (text.startsWith("\uFEFF")) {
            reader.skip(1);
        }
        JsonParser parser = JSON.createParser(reader);
        if (parser.nextToken() != JsonToken.START_OBJECT) {
            throw new IllegalArgumentException("it is not a JSON object");
        }
        return parser;
    }

    static void requireEnd(JsonParser parser) throws IOException {
        if (parser.nextToken() != null) {
            throw new IllegalArgumentException("more text follows its end");
        }
    }

    public static JsonObject of(Map<String, String> strings) {
        JsonObject object = new JsonObject();
        object.members.putAll(strings);
        return object;
    }

    /** Sets a member, unless the value is null. */
    public JsonObject put(String name, @Nullable Object value) {
        if (value != null) {
            members.put(name, value);
        }
        return this;
    }

    /** Sets a member, unless the value is false, zero or an empty list. */
    public JsonObject putIfSet(String name, Object value) {
        return value.equals(false) || value.equals(0) || value.equals(List.of()) ? this : put(name, value);
    }

    JsonObject putAll(JsonObject other) {
        members.putAll(other.members);
        return this;
    }

    Set<String> names() {
        return members.keySet();
    }

    Object value(String name) {
        return as(Object.class, name, members.get(name));
    }

    public boolean has(String name) {
        return members.containsKey(name);
    }

    void remove(String name) {
        members.remove(name);
    }

    public String string(String name) {
        return as(String.class, name, members.get(name));
    }

    public @Nullable String stringOrNull(String name) {
        return has(name) ? string(name) : null;
    }

    public long number(String name) {
        return as(Long.class, name, members.get(name));
    }

    int integer(String name, int ifMissing) {
        return has(name) ? Math.toIntExact(number(name)) : ifMissing;
    }

    public boolean flag(String name) {
        return has(name) && as(Boolean.class, name, members.get(name));
    }

    public JsonObject object(String name) {
        return as(JsonObject.class, name, members.get(name));
    }

    public <T> List<T> objects(String name, Function<JsonObject, T> reader) {
        return list(name, JsonObject.class).stream().map(reader).toList();
    }

    public @Nullable List<String> stringsOrNull(String name) {
        return has(name) ? list(name, String.class) : null;
    }

    public Map<String, String> toStrings() {
        Map<String, String> strings = new LinkedHashMap<>();
        members.keySet().forEach(name -> strings.put(name, string(name)));
        return strings;
    }

    /**
     * Returns the JSON as one line without spaces. Equal objects give equal text, however they were indented or escaped
     * when read.
     */
    @Override
    public String toString() {
        return textOf(this);
    }

    static String textOf(Object value) {
        StringWriter text = new StringWriter();
        try (JsonGenerator out = JSON.createGenerator(text)) {
            write(out, value);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return text.toString();
    }

    private <T> List<T> list(String name, Class<T> type) {
        List<?> items = as(List.class, name, members.get(name));
        return items.stream().map(item -> as(type, name, item)).toList();
    }

    private static <T> T as(Class<T> type, String name, @Nullable Object value) {
        if (value == null || !type.isInstance(value)) {
            throw new IllegalArgumentException("'" + name + (value == null ? "' is missing" : "' has the wrong type"));
        }
        return type.cast(value);
    }

    private static Object read(JsonParser parser, @Nullable String pointer, Consumer<JsonObject> consumer)
            throws IOException {
        return switch (parser.currentToken()) {
            case START_OBJECT -> {
                JsonObject object = new JsonObject();
                for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
                    parser.nextToken();
                    object.put(name, read(parser, pointer, consumer));
                }
                yield object;
            }
            case START_ARRAY -> {
                List<Object> items = new ArrayList<>();
                boolean handedOver = pointer != null
                        && pointer.equals(
                                parser.getParsingContext().pathAsPointer().toString());
                while (parser.nextToken() != JsonToken.END_ARRAY) {
                    Object item = read(parser, null, consumer);
                    if (handedOver) {
                        consumer.accept((JsonObject) item);
                    } else {
                        items.add(item);
                    }
                }
                yield items;
            }
            case VALUE_STRING -> parser.getText();
            case VALUE_NUMBER_INT -> parser.getLongValue();
            case VALUE_TRUE, VALUE_FALSE -> parser.getBooleanValue();
            default -> throw new IllegalArgumentException("it holds the unexpected value " + parser.getText());
        };
    }

    private static void write(JsonGenerator out, Object value) throws IOException {
        if (value instanceof JsonObject object) {
            out.writeStartObject();
            for (Map.Entry<String, Object> member : object.members.entrySet()) {
                out.writeFieldName(member.getKey());
                write(out, member.getValue());
            }
            out.writeEndObject();
        } else if (value instanceof List<?> items) {
            out.writeStartArray();
            for (Object item : items) {
                write(out, item);
            }
            out.writeEndArray();
        } else {
            out.writeObject(value);
        }
    }
}
