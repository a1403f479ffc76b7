package io.github.camelcdc.mysql.internal.schema;

import io.github.camelcdc.mysql.model.TableDefinition.DefaultValue;
import org.jspecify.annotations.Nullable;

/**
 * The parts of a column's definition that matter only for creating it elsewhere. Rows are decoded without them.
 *
 * @param printedType the COLUMN_TYPE in information_schema, if {@link SqlTypes} cannot derive it from the rest of the
 *     column
 * @param compressed whether the column has MariaDB's COMPRESSED attribute
 * @param generationSql the expression of a generated column as SQL that a server accepts
 */
public record ColumnExtras(
        @Nullable String printedType,
        boolean compressed,
        @Nullable Long srid,
        @Nullable DefaultValue defaultValue,
        @Nullable String onUpdate,
        @Nullable String generationSql,
        boolean stored) {
    public static final ColumnExtras NONE = new ColumnExtras(null, false, null, null, null, null, false);

    ColumnExtras withDefault(@Nullable DefaultValue value) {
        return withAutomaticValues(value, onUpdate, generationSql);
    }

    public ColumnExtras withAutomaticValues(
            @Nullable DefaultValue value, @Nullable String newOnUpdate, @Nullable String newGenerationSql) {
        return new ColumnExtras(printedType, compressed, srid, value, newOnUpdate, newGenerationSql, stored);
    }
}
