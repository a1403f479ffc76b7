package io.github.camelcdc.mysql.internal.mapping;

import static java.lang.invoke.MethodType.methodType;
import static java.util.Map.entry;

import java.lang.reflect.GenericArrayType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.Year;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Converts a column's value to a property's type, where nothing is lost and no time zone has to be guessed. */
final class Conversions {
    interface Conversion {
        /** Null if the value does not fit. */
        @Nullable
        Object apply(Object value);
    }

    private static final Pattern SEPARATORS = Pattern.compile("[_\\s-]");
    private static final Pattern JSON = Pattern.compile("(?s)\\s*(\\[.*]|\\{.*}|\".*\")\\s*");
    private static final int UUID_BYTES = 16;
    private static final int UUID_LENGTH = 36;

    private static final Map<Class<?>, Conversion> BY_TYPE = Map.ofEntries(
            entry(Boolean.class, whole(0, 1, number -> number == 1)),
            entry(Byte.class, whole(Byte.MIN_VALUE, Byte.MAX_VALUE, number -> (byte) number)),
            entry(Short.class, whole(Short.MIN_VALUE, Short.MAX_VALUE, number -> (short) number)),
            entry(Integer.class, whole(Integer.MIN_VALUE, Integer.MAX_VALUE, number -> (int) number)),
            entry(Long.class, whole(Long.MIN_VALUE, Long.MAX_VALUE, number -> number)),
            entry(Year.class, whole(0, Year.MAX_VALUE, number -> Year.of((int) number))),
            entry(BigInteger.class, Conversions::toBigInteger),
            entry(BigDecimal.class, Conversions::toDecimal),
            entry(Double.class, value -> value instanceof Number number ? ifSame(number, number.doubleValue()) : null),
            entry(Float.class, value -> value instanceof Number number ? ifSame(number, number.floatValue()) : null),
            entry(String.class, Conversions::toText),
            entry(Character.class, value -> value instanceof String text && text.length() == 1 ? text.charAt(0) : null),
            entry(UUID.class, Conversions::toUuid),
            entry(LocalDate.class, Conversions::toDate),
            entry(LocalDateTime.class, value -> value instanceof LocalDate date ? date.atStartOfDay() : null),
            entry(LocalTime.class, Conversions::toTimeOfDay),
            entry(OffsetDateTime.class, value -> value instanceof Instant time ? time.atOffset(ZoneOffset.UTC) : null),
            entry(ZonedDateTime.class, value -> value instanceof Instant time ? time.atZone(ZoneOffset.UTC) : null));

    private static final Map<Class<?>, Object> EMPTY = Map.of(
            Optional.class, Optional.empty(),
            OptionalInt.class, OptionalInt.empty(),
            OptionalLong.class, OptionalLong.empty(),
            OptionalDouble.class, OptionalDouble.empty());

    private Conversions() {}

    /** What NULL becomes in a type that is not primitive. */
    static @Nullable Object nullAs(Class<?> type) {
        return EMPTY.get(type);
    }

    /** A date, a time or a duration in ISO 8601, always with seconds. Null for any other value. */
    static @Nullable String isoText(@Nullable Object value) {
        if (value instanceof LocalDateTime time) {
            return DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time);
        }
        return value instanceof Temporal || value instanceof Duration ? value.toString() : null;
    }

    static Conversion to(Type generic) {
        Class<?> type = boxed(rawClassOf(generic));
        Type element = generic instanceof ParameterizedType typed ? typed.getActualTypeArguments()[0] : Object.class;
        if (type == Optional.class) {
            return wrapped(element, Optional::of);
        } else if (type == OptionalInt.class) {
            return wrapped(Integer.class, number -> OptionalInt.of((Integer) number));
        } else if (type == OptionalLong.class) {
            return wrapped(Long.class, number -> OptionalLong.of((Long) number));
        } else if (type == OptionalDouble.class) {
            return wrapped(Double.class, number -> OptionalDouble.of((Double) number));
        }
        if (type == Set.class || type == List.class) {
            Conversion member = to(element);
            return value -> toMembers(value, member, type == Set.class ? new LinkedHashSet<>() : new ArrayList<>());
        }
        Conversion other = type.isEnum() ? toConstantOf(type) : BY_TYPE.getOrDefault(type, value -> null);
        return value -> type.isInstance(value) ? value : other.apply(value);
    }

    static String adviceFor(Object value, Class<?> type) {
        if (value instanceof String && type.isEnum()) {
            return "Give the enum a constant for each label";
        }
        if (value instanceof String && Temporal.class.isAssignableFrom(type)) {
            return "If it is a zero or impossible date, set invalidDates=null. Otherwise declare it as String";
        }
        return "Declare it as " + value.getClass().getSimpleName();
    }

    static Class<?> boxed(Class<?> type) {
        return methodType(type).wrap().returnType();
    }

    /** The form in which the names of columns, properties, labels and constants are compared. */
    static String plainName(String name) {
        return SEPARATORS.matcher(name).replaceAll("").toLowerCase(Locale.ROOT);
    }

    static Class<?> rawClassOf(Type type) {
        if (type instanceof TypeVariable<?> variable) {
            return rawClassOf(variable.getBounds()[0]);
        }
        if (type instanceof GenericArrayType array) {
            return rawClassOf(array.getGenericComponentType()).arrayType();
        }
        if (type instanceof ParameterizedType typed) {
            return rawClassOf(typed.getRawType());
        }
        return type instanceof Class<?> plain ? plain : Object.class;
    }

    private static Conversion wrapped(Type content, Function<Object, Object> wrap) {
        Conversion inner = to(content);
        return value -> {
            Object fitting = inner.apply(value);
            return fitting == null ? null : wrap.apply(fitting);
        };
    }

    private static Conversion whole(long least, long most, LongFunction<Object> box) {
        return value -> {
            long number;
            if (value instanceof Integer || value instanceof Long) {
                number = ((Number) value).longValue();
            } else {
                BigInteger big = toBigInteger(value);
                if (big == null || big.bitLength() >= Long.SIZE) {
                    return null;
                }
                number = big.longValue();
            }
            return least <= number && number <= most ? box.apply(number) : null;
        };
    }

    private static @Nullable BigInteger toBigInteger(Object value) {
        if (value instanceof BigInteger number) {
            return number;
        }
        BigDecimal exact = exactly(value);
        return exact != null && exact.stripTrailingZeros().scale() <= 0 ? exact.toBigInteger() : null;
    }

    /** A FLOAT or DOUBLE gives the digits that it is printed with, which read back as the same value. */
    private static @Nullable BigDecimal toDecimal(Object value) {
        return isFloating(value) && Double.isFinite(((Number) value).doubleValue())
                ? new BigDecimal(value.toString())
                : exactly(value);
    }

    private static @Nullable BigDecimal exactly(Object value) {
        if (value instanceof BigDecimal number) {
            return number;
        } else if (value instanceof BigInteger number) {
            return new BigDecimal(number);
        } else if (value instanceof Boolean bit) {
            return bit ? BigDecimal.ONE : BigDecimal.ZERO;
        } else if (isFloating(value)) {
            double number = ((Number) value).doubleValue();
            return Double.isFinite(number) ? new BigDecimal(number) : null;
        }
        return value instanceof Number number ? BigDecimal.valueOf(number.longValue()) : null;
    }

    /** The float or double, if it equals the number. For a DECIMAL, it is enough that both print the same digits. */
    private static @Nullable Number ifSame(Number number, Number floating) {
        if (isFloating(number)) {
            return Double.compare(number.doubleValue(), floating.doubleValue()) == 0 ? floating : null;
        }
        boolean same = areEqual(exactly(number), exactly(floating))
                || (number instanceof BigDecimal decimal && areEqual(decimal, toDecimal(floating)));
        return same ? floating : null;
    }

    private static boolean areEqual(@Nullable BigDecimal one, @Nullable BigDecimal other) {
        return one != null && other != null && one.compareTo(other) == 0;
    }

    private static boolean isFloating(Object value) {
        return value instanceof Double || value instanceof Float;
    }

    private static @Nullable String toText(Object value) {
        if (value instanceof BigDecimal number) {
            return number.toPlainString();
        }
        return value instanceof Number || value instanceof Boolean ? value.toString() : isoText(value);
    }

    private static @Nullable UUID toUuid(Object value) {
        if (value instanceof byte[] bytes && bytes.length == UUID_BYTES) {
            ByteBuffer halves = ByteBuffer.wrap(bytes);
            return new UUID(halves.getLong(), halves.getLong());
        }
        try {
            return value instanceof String text && text.length() == UUID_LENGTH ? UUID.fromString(text) : null;
        } catch (IllegalArgumentException notAUuid) {
            return null;
        }
    }

    private static @Nullable LocalDate toDate(Object value) {
        return value instanceof LocalDateTime time && time.toLocalTime().equals(LocalTime.MIDNIGHT)
                ? time.toLocalDate()
                : null;
    }

    private static @Nullable LocalTime toTimeOfDay(Object value) {
        return value instanceof Duration time && !time.isNegative() && time.toDays() == 0
                ? LocalTime.ofNanoOfDay(time.toNanos())
                : null;
    }

    /** Splits the value of a SET column. JSON does not fit, because splitting it at commas would give fragments. */
    private static @Nullable Object toMembers(Object value, Conversion member, Collection<Object> members) {
        if (!(value instanceof String labels) || JSON.matcher(labels).matches()) {
            return null;
        }
        for (String label : labels.isEmpty() ? new String[0] : labels.split(",", -1)) {
            Object converted = member.apply(label);
            if (converted == null) {
                return null;
            }
            members.add(converted);
        }
        return members;
    }

    private static Conversion toConstantOf(Class<?> type) {
        Map<String, List<Object>> byPlainName = Stream.of((Object[]) type.getEnumConstants())
                .collect(Collectors.groupingBy(constant -> plainName(((Enum<?>) constant).name())));
        Map<String, Object> byLabel = new ConcurrentHashMap<>();
        Stream.of(type.getEnumConstants()).forEach(constant -> byLabel.put(((Enum<?>) constant).name(), constant));
        int mostLabels = byLabel.size() * 4;
        return value -> {
            Object known = byLabel.get(value);
            if (known != null || !(value instanceof String label)) {
                return known;
            }
            List<Object> matches = byPlainName.getOrDefault(plainName(label), List.of());
            if (matches.size() != 1) {
                return null;
            }
            // A text column can spell a constant in any number of ways, so only the first few are remembered.
            if (byLabel.size() < mostLabels) {
                byLabel.put(label, matches.get(0));
            }
            return matches.get(0);
        };
    }
}
