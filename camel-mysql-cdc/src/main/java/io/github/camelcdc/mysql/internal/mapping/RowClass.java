package io.github.camelcdc.mysql.internal.mapping;

import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.InaccessibleObjectException;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A record or a bean: its properties, and how to make one from their values. Thread-safe. */
final class RowClass {
    /** A record's component, or a bean's setter or field. */
    record Property(String name, Class<?> type, Class<?> boxed, Conversions.Conversion conversion) {
        static Property of(String name, Type generic) {
            Class<?> type = Conversions.rawClassOf(generic);
            return new Property(name, type, Conversions.boxed(type), Conversions.to(generic));
        }

        @Override
        public String toString() {
            return '"' + type.getSimpleName() + ' ' + name + '"';
        }
    }

    private static final MethodHandles.Lookup LOOKUP = MethodHandles.lookup();

    private static final ClassValue<Optional<RowClass>> KNOWN = new ClassValue<>() {
        @Override
        protected Optional<RowClass> computeValue(Class<?> type) {
            try {
                return Optional.ofNullable(type.isRecord() ? ofRecord(type) : ofBean(type));
            } catch (ReflectiveOperationException | InaccessibleObjectException e) {
                throw new MappingException(
                        "Cannot make a " + type.getName() + ": " + e + ". Open its package in module-info.java", e);
            }
        }
    };

    private final String name;
    private final List<Property> properties;

    /** Takes the properties' values as an array, and returns the object. */
    private final MethodHandle maker;

    /** The mapper for the last plain map, since the next one usually has the same keys. */
    private volatile @Nullable RowMapper last;

    private RowClass(Class<?> type, List<Property> properties, MethodHandle maker) {
        this.name = type.getName();
        this.properties = properties;
        this.maker = maker.asType(methodType(Object.class, Object[].class));
    }

    /** Null for a class that is neither a record nor a bean. */
    static @Nullable RowClass of(Class<?> type) {
        return KNOWN.get(type).orElse(null);
    }

    static RowClass require(Class<?> type) {
        RowClass found = of(type);
        if (found == null) {
            throw new MappingException("Cannot convert a row to " + type.getName()
                    + ". Use a record, or a class with setters and a constructor without parameters");
        }
        return found;
    }

    String name() {
        return name;
    }

    List<Property> properties() {
        return properties;
    }

    Object make(@Nullable Object[] values) throws Throwable {
        return (Object) maker.invokeExact(values);
    }

    RowMapper mapperFrom(Set<String> keys) {
        List<String> columns = List.copyOf(keys);
        RowMapper mapper = last;
        if (mapper == null || !mapper.columns().equals(columns)) {
            mapper = new RowMapper("a row", columns, this);
            last = mapper;
        }
        return mapper;
    }

    private static RowClass ofRecord(Class<?> type) throws ReflectiveOperationException {
        List<Property> properties = new ArrayList<>();
        for (RecordComponent component : type.getRecordComponents()) {
            properties.add(Property.of(component.getName(), component.getGenericType()));
        }
        Class<?>[] types = Stream.of(type.getRecordComponents())
                .map(RecordComponent::getType)
                .toArray(Class<?>[]::new);
        MethodHandle constructor = LOOKUP.unreflectConstructor(opened(type.getDeclaredConstructor(types)));
        return new RowClass(type, properties, constructor.asFixedArity().asSpreader(Object[].class, types.length));
    }

    private static @Nullable RowClass ofBean(Class<?> type) throws ReflectiveOperationException {
        Constructor<?> constructor = isOfTheJdk(type)
                        || Modifier.isAbstract(type.getModifiers())
                        || Map.class.isAssignableFrom(type)
                        || Iterable.class.isAssignableFrom(type)
                ? null
                : Stream.of(type.getDeclaredConstructors())
                        .filter(each -> each.getParameterCount() == 0)
                        .findAny()
                        .orElse(null);
        if (constructor == null) {
            return null;
        }
        List<Property> properties = new ArrayList<>();
        // The steps take the bean and the values. Each sets one property, and the last returns the bean.
        MethodHandle steps = MethodHandles.dropArguments(MethodHandles.identity(Object.class), 1, Object[].class);
        for (Map.Entry<String, Member> writer : writersOf(type).entrySet()) {
            MethodHandle set;
            if (writer.getValue() instanceof Method setter) {
                properties.add(Property.of(writer.getKey(), asSeenFrom(type, setter.getGenericParameterTypes()[0])));
                set = LOOKUP.unreflect(opened(setter)).asFixedArity();
            } else {
                Field field = (Field) writer.getValue();
                properties.add(Property.of(writer.getKey(), asSeenFrom(type, field.getGenericType())));
                set = LOOKUP.unreflectSetter(opened(field));
            }
            MethodHandle value = MethodHandles.insertArguments(
                    MethodHandles.arrayElementGetter(Object[].class), 1, properties.size() - 1);
            set = set.asType(methodType(void.class, Object.class, Object.class));
            steps = MethodHandles.foldArguments(steps, MethodHandles.filterArguments(set, 1, value));
        }
        MethodHandle create = LOOKUP.unreflectConstructor(opened(constructor)).asType(methodType(Object.class));
        return properties.isEmpty() ? null : new RowClass(type, properties, MethodHandles.foldArguments(steps, create));
    }

    /** Replaces a superclass's type variable with its argument, such as the Long in {@code extends Entity<Long>}. */
    private static Type asSeenFrom(Class<?> bean, Type type) {
        for (Class<?> owner = bean; owner != null && type instanceof TypeVariable; owner = owner.getSuperclass()) {
            if (owner.getGenericSuperclass() instanceof ParameterizedType parent) {
                int place = List.of(Conversions.rawClassOf(parent).getTypeParameters())
                        .indexOf(type);
                if (place >= 0) {
                    return asSeenFrom(bean, parent.getActualTypeArguments()[place]);
                }
            }
        }
        return type;
    }

    /** By property, its setter or else its field. A private field counts if it has a getter, and a transient one never. */
    private static Map<String, Member> writersOf(Class<?> type) {
        Map<String, Field> fields = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        Map<String, Member> writers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        Set<String> readable = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        for (Class<?> owner = type; owner != null && !isOfTheJdk(owner); owner = owner.getSuperclass()) {
            Stream.of(owner.getDeclaredFields())
                    .filter(field -> !Modifier.isStatic(field.getModifiers()))
                    .forEach(field -> fields.putIfAbsent(field.getName(), field));
            for (Method method : owner.getDeclaredMethods()) {
                if (isExposed(method) && method.getParameterCount() == 0) {
                    readable.add(method.getName().replaceFirst("^(get|is)(?=[^a-z])", ""));
                } else if (isExposed(method)
                        && method.getParameterCount() == 1
                        && method.getName().matches("set[^a-z].*")) {
                    String property = method.getName().substring(3, 4).toLowerCase(Locale.ROOT)
                            + method.getName().substring(4);
                    writers.merge(property, method, (one, other) -> better(one, method, fields.get(property)));
                }
            }
        }
        for (Field field : fields.values()) {
            if (Modifier.isTransient(field.getModifiers())) {
                writers.remove(field.getName());
            } else if ((isExposed(field) || readable.contains(field.getName()))
                    && !Modifier.isFinal(field.getModifiers())) {
                writers.putIfAbsent(field.getName(), field);
            }
        }
        return writers;
    }

    /** Of two setters with one name, the one that takes the field's type. */
    private static Member better(Member one, Method other, @Nullable Field field) {
        return field != null && other.getParameterTypes()[0] == field.getType() ? other : one;
    }

    private static boolean isExposed(Member member) {
        return !member.isSynthetic()
                && !Modifier.isStatic(member.getModifiers())
                && !Modifier.isPrivate(member.getModifiers());
    }

    private static boolean isOfTheJdk(Class<?> type) {
        ClassLoader loader = type.getClassLoader();
        return loader == null || loader.equals(ClassLoader.getPlatformClassLoader());
    }

    private static <T extends AccessibleObject> T opened(T member) {
        member.setAccessible(true);
        return member;
    }
}
