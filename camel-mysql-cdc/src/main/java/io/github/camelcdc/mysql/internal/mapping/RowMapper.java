package io.github.camelcdc.mysql.internal.mapping;

import io.github.camelcdc.mysql.internal.mapping.RowClass.Property;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Fills one class from rows that have the same columns. Names are matched once, in the constructor. Thread-safe. */
public final class RowMapper {
    private final String subject;
    private final List<String> columns;
    private final RowClass target;
    private final Property[] properties;

    /** For each property, the place of its column. */
    private final int[] places;

    RowMapper(String subject, List<String> columns, RowClass target) {
        this.subject = subject;
        this.columns = columns;
        this.target = target;
        this.properties = target.properties().toArray(Property[]::new);
        this.places = target.properties().stream().mapToInt(this::placeOf).toArray();
    }

    /** Whether the class is a record or a bean. */
    public static boolean canMake(Class<?> type) {
        return RowClass.of(type) != null;
    }

    /** Whether two names are equal apart from case and underscores. */
    public static boolean namesMatch(String one, String other) {
        return Conversions.plainName(one).equals(Conversions.plainName(other));
    }

    /** Throws a {@link MappingException} if the row does not fit the class. */
    public static <T> T map(Map<String, ?> row, Class<T> type) {
        if (row instanceof PositionalRow positional) {
            RowColumns shared = positional.sharedColumns();
            if (shared != null) {
                return type.cast(shared.mapperTo(type).fill(positional::valueAt));
            }
        }
        @Nullable Object[] values = row.values().toArray();
        return type.cast(RowClass.require(type).mapperFrom(row.keySet()).fill(place -> values[place]));
    }

    List<String> columns() {
        return columns;
    }

    private Object fill(IntFunction<@Nullable Object> row) {
        @Nullable Object[] values = new Object[places.length];
        for (int i = 0; i < values.length; i++) {
            Object value = row.apply(places[i]);
            values[i] = value != null && value.getClass() == properties[i].boxed() ? value : convert(i, value);
        }
        try {
            return target.make(values);
        } catch (Error e) {
            throw e;
        } catch (Throwable e) {
            throw new MappingException(failure("the class refused it with " + e), e);
        }
    }

    private @Nullable Object convert(int index, @Nullable Object value) {
        Property property = properties[index];
        if (value == null && !property.type().isPrimitive()) {
            return Conversions.nullAs(property.type());
        }
        Object converted = value == null ? null : property.conversion().apply(value);
        if (converted == null) {
            throw misfit(columns.get(places[index]), value, property);
        }
        return converted;
    }

    private MappingException misfit(String column, @Nullable Object value, Property property) {
        String found = value == null
                ? "is NULL"
                : "has a value of type " + value.getClass().getSimpleName();
        String fix = value == null
                ? "Declare it as " + property.boxed().getSimpleName()
                : Conversions.adviceFor(value, property.type());
        return new MappingException(
                failure("column " + column + ' ' + found + ", which does not fit " + property + ". " + fix));
    }

    private int placeOf(Property property) {
        if (columns.contains(property.name())) {
            return columns.indexOf(property.name());
        }
        List<String> matches = columns.stream()
                .filter(column -> namesMatch(column, property.name()))
                .toList();
        if (matches.isEmpty()) {
            throw new MappingException(failure("there is no column for " + property + ". The columns are " + columns
                    + ". Rename or remove " + property.name() + ", or check that the column options keep its column"));
        }
        if (matches.size() > 1) {
            throw new MappingException(failure(
                    "the columns " + matches + " all match " + property + ". Give it the exact name of one of them"));
        }
        return columns.indexOf(matches.get(0));
    }

    private String failure(String reason) {
        return "Cannot convert " + subject + " to " + target.name() + ": " + reason;
    }
}
