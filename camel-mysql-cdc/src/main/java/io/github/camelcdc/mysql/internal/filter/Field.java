package io.github.camelcdc.mysql.internal.filter;

import static java.util.Objects.requireNonNull;

import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.schema.Column;
import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import io.github.camelcdc.mysql.internal.table.Names;
import io.github.camelcdc.mysql.internal.value.RowCodec;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A column that a condition names, and its index in the rows that the codec produces. */
record Field(RowCodec codec, int slot) {

    /** Finds a column by name, or throws if the table has none of that name. */
    static Field named(RowCodec codec, String name) {
        TableDefinition table = codec.table();
        int slot = table.indexOf(name);
        if (slot < 0) {
            String near = Names.nearest(
                    name, table.columns().stream().map(Column::name).toList());
            throw new CaptureException("The row filter of " + table.id() + " names the column " + name
                    + ", which the table does not have. " + (near == null ? "" : "Did you mean " + near + "? ")
                    + "Change rowFilters; if text was meant, put it in single quotes");
        }
        return new Field(codec, slot);
    }

    Column column() {
        return codec.table().columns().get(slot);
    }

    /** Returns the column's index within the table's key, or -1 if it is not a key column. */
    int keyPart() {
        return Arrays.stream(codec.table().keyColumns()).boxed().toList().indexOf(slot);
    }

    /** Whether the type was declared with a number of digits, as FLOAT(7,2) and YEAR(2) are. */
    boolean hasFixedDigits() {
        if (column().details() == null) {
            throw refuse("its full type is not known. Start the capture once without this filter");
        }
        return column().precision() > 0;
    }

    boolean isNull(@Nullable Object[] row) {
        return row[slot] == null;
    }

    Object value(@Nullable Object[] row) {
        return requireNonNull(row[slot]);
    }

    CaptureException refuse(String cause) {
        return new CaptureException(
                "The row filter of " + codec.table().id() + " in rowFilters cannot be evaluated exactly on the "
                        + column().type() + " column " + column().name() + ": " + cause);
    }

    CaptureException refuse(Literal literal, String advice) {
        return refuse("it is compared with " + literal.text() + ". " + advice);
    }
}
