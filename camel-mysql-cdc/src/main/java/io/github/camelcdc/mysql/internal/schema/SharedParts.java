package io.github.camelcdc.mysql.internal.schema;

import java.lang.ref.WeakReference;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Makes equal definitions share their lists and strings, so that a thousand tenants' tables cost little more memory than
 * one. It walks the components of records, and so needs no change when a definition gains one. A part that no definition
 * uses any more is left to the garbage collector. Thread-safe.
 */
public final class SharedParts {
    private static final Map<List<?>, WeakReference<List<?>>> LISTS = new WeakHashMap<>();
    private static final Map<Class<?>, RecordType> RECORD_TYPES = new HashMap<>();

    private record RecordType(Constructor<?> constructor, List<Method> accessors) {}

    private SharedParts() {}

    /** An equal definition whose parts are the shared ones. */
    public static synchronized TableDefinition share(TableDefinition definition) {
        return (TableDefinition) shareRecord(definition);
    }

    private static @Nullable Object shareValue(@Nullable Object value) {
        if (value instanceof String text) {
            return text.intern();
        }
        if (value instanceof List<?> list) {
            return shareList(list);
        }
        return value instanceof Record record ? shareRecord(record) : value;
    }

    private static List<?> shareList(List<?> list) {
        WeakReference<List<?>> known = LISTS.get(list);
        List<?> shared = known == null ? null : known.get();
        if (shared == null) {
            shared = list.stream().map(SharedParts::shareValue).toList();
            // A record's constructor may call List.copyOf, which keeps only lists of its own kind.
            shared = shared.contains(null) ? shared : List.copyOf(shared);
            LISTS.put(shared, new WeakReference<>(shared));
        }
        return shared;
    }

    @SuppressWarnings("ReferenceEquality") // A record whose parts are already the shared ones is kept.
    private static Object shareRecord(Record record) {
        try {
            RecordType type = typeOf(record.getClass());
            @Nullable Object[] parts = new Object[type.accessors().size()];
            boolean replaced = false;
            for (int i = 0; i < parts.length; i++) {
                Object part = type.accessors().get(i).invoke(record);
                parts[i] = shareValue(part);
                replaced |= parts[i] != part;
            }
            return replaced ? type.constructor().newInstance(parts) : record;
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("Cannot copy a " + record.getClass().getName(), e);
        }
    }

    private static RecordType typeOf(Class<?> record) throws NoSuchMethodException {
        RecordType type = RECORD_TYPES.get(record);
        if (type == null) {
            RecordComponent[] components = record.getRecordComponents();
            type = new RecordType(
                    record.getDeclaredConstructor(Arrays.stream(components)
                            .map(RecordComponent::getType)
                            .toArray(Class<?>[]::new)),
                    Arrays.stream(components).map(RecordComponent::getAccessor).toList());
            RECORD_TYPES.put(record, type);
        }
        return type;
    }
}
