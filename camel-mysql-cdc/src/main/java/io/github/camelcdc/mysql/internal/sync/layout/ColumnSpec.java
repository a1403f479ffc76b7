package io.github.camelcdc.mysql.internal.sync.layout;

import io.github.camelcdc.mysql.internal.schema.Column;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A column as the capture would define it on the target. The strings are SQL.
 *
 * @param source the column as the route sees it
 * @param attributes what follows the default on MySQL
 * @param generation the clause by which the target computes it, or null
 * @param comparesAlike whether the target's = finds the same values equal as the source's
 * @param oldRows the value that existing rows get when the source adds the column; null if that is not known
 */
public record ColumnSpec(
        Column source,
        String name,
        String type,
        boolean nullable,
        @Nullable String defaultValue,
        String attributes,
        @Nullable String generation,
        boolean autoIncrement,
        boolean selfUpdating,
        boolean comparesAlike,
        @Nullable String oldRows) {

    public ColumnSpec withSource(Column other) {
        return new ColumnSpec(
                other,
                name,
                type,
                nullable,
                defaultValue,
                attributes,
                generation,
                autoIncrement,
                selfUpdating,
                comparesAlike,
                oldRows);
    }

    ColumnSpec withType(String other) {
        return new ColumnSpec(
                source,
                name,
                other,
                nullable,
                defaultValue,
                attributes,
                generation,
                autoIncrement,
                selfUpdating,
                comparesAlike,
                oldRows);
    }

    /** Whether the target needs no change, apart from the name, to turn this column into another. */
    boolean isDefinedAs(ColumnSpec other) {
        return type.equals(other.type)
                && nullable == other.nullable
                && Objects.equals(defaultValue, other.defaultValue)
                && attributes.equals(other.attributes)
                && Objects.equals(generation, other.generation)
                && autoIncrement == other.autoIncrement;
    }
}
