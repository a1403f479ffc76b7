package io.github.camelcdc.mysql.model;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The JSON form of a {@link CaptureStatus}. It follows the records' components, so a new field needs no code here. Another release
 * may have written the text, so reading ignores unknown fields and leaves missing ones empty.
 */
final class StatusJson {
    private static final JsonFactory JSON =
            JsonFactory.builder().enable(JsonWriteFeature.ESCAPE_NON_ASCII).build();

    private static final ClassValue<List<RecordComponent>> FIELDS = new ClassValue<>() {
        @Override
        protected List<RecordComponent> computeValue(Class<?> type) {
            return List.of(type.getRecordComponents());
        }
    };

    private static final Map<Class<?>, Object> EMPTY =
            Map.of(long.class, 0L, int.class, 0, boolean.class, false, List.class, List.of(), Map.class, Map.of());

    private StatusJson() {}

    static String write(CaptureStatus status) {
        StringWriter text = new StringWriter();
        try (JsonGenerator out = JSON.createGenerator(text)) {
            write(out, status);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("A status's fields are public", e);
        }
        return text.toString();
    }

    static CaptureStatus read(String text) {
        try (JsonParser in = JSON.createParser(text)) {
            in.nextToken();
            CaptureStatus status = (CaptureStatus) readRecord(in, CaptureStatus.class);
            if (status.name() == null || status.phase() == null) {
                throw new IOException("it has no name or no phase");
            }
            return status;
        } catch (IOException | ReflectiveOperationException e) {
            throw new IllegalArgumentException("This is not the JSON of a capture's status: " + e.getMessage(), e);
        }
    }

    private static void write(JsonGenerator out, @Nullable Object value)
            throws IOException, ReflectiveOperationException {
        if (value instanceof Record) {
            out.writeStartObject();
            for (RecordComponent field : FIELDS.get(value.getClass())) {
                out.writeFieldName(field.getName());
                write(out, field.getAccessor().invoke(value));
            }
            out.writeEndObject();
        } else if (value instanceof Map<?, ?> members) {
            out.writeStartObject();
            for (Map.Entry<?, ?> member : members.entrySet()) {
                out.writeFieldName(String.valueOf(member.getKey()));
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
            out.writeObject(value instanceof Enum<?> constant ? constant.name() : value);
        }
    }

    private static @Nullable Object read(JsonParser in, Type type) throws IOException, ReflectiveOperationException {
        if (in.currentToken() == JsonToken.VALUE_NULL) {
            return null;
        } else if (type instanceof ParameterizedType generic) {
            Type[] arguments = generic.getActualTypeArguments();
            return arguments.length == 1 ? readList(in, arguments[0]) : readMap(in, arguments[1]);
        } else if (type == String.class) {
            return in.getText();
        } else if (type == boolean.class) {
            return in.getBooleanValue();
        } else if (type == int.class) {
            return in.getIntValue();
        } else if (type == CaptureStatus.Phase.class) {
            return CaptureStatus.Phase.valueOf(in.getText());
        }
        return type instanceof Class<?> plain && plain.isRecord() ? readRecord(in, plain) : (Object) in.getLongValue();
    }

    private static List<@Nullable Object> readList(JsonParser in, Type type)
            throws IOException, ReflectiveOperationException {
        List<@Nullable Object> items = new ArrayList<>();
        while (in.nextToken() != JsonToken.END_ARRAY) {
            items.add(read(in, type));
        }
        return items;
    }

    private static Map<String, @Nullable Object> readMap(JsonParser in, Type type)
            throws IOException, ReflectiveOperationException {
        Map<String, @Nullable Object> members = new LinkedHashMap<>();
        for (String name = in.nextFieldName(); name != null; name = in.nextFieldName()) {
            in.nextToken();
            members.put(name, read(in, type));
        }
        return members;
    }

    private static Object readRecord(JsonParser in, Class<?> type) throws IOException, ReflectiveOperationException {
        List<RecordComponent> fields = FIELDS.get(type);
        List<String> names = fields.stream().map(RecordComponent::getName).toList();
        Class<?>[] types = fields.stream().map(RecordComponent::getType).toArray(Class<?>[]::new);
        @Nullable Object[] values = Arrays.stream(types).map(EMPTY::get).toArray();
        for (String name = in.nextFieldName(); name != null; name = in.nextFieldName()) {
            in.nextToken();
            int index = names.indexOf(name);
            if (index < 0) {
                in.skipChildren();
            } else {
                values[index] = read(in, fields.get(index).getGenericType());
            }
        }
        return type.getConstructor(types).newInstance(values);
    }
}
