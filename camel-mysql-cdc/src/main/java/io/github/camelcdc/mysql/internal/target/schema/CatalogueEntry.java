package io.github.camelcdc.mysql.internal.target.schema;

import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the catalogue table holds about one source table.
 *
 * @param staging where its rows go while it is repaired
 * @param leftovers tables that are to be dropped
 * @param rowFilter the condition of the rows that we have written, or null for all
 * @param notes where the stream stood when it last changed the table
 */
record CatalogueEntry(
        StoredTable table,
        @Nullable StoredTable staging,
        Rows rows,
        List<TableId> leftovers,
        @Nullable String rowFilter,
        Notes notes) {
    /** Whose the table's rows are, and how many of the source's it has. The catalogue stores these names. */
    enum Rows {
        /** No copy has begun, so any rows are someone else's. */
        FOREIGN,
        /** Its first copy is under way. */
        PARTIAL,
        /** It has, or once had, all of them. */
        COMPLETE
    }

    /**
     * Each is empty until there is something to note.
     *
     * @param changedAt the position before the last statement about the table
     * @param renamedAt the position before the statement that gave it its name
     * @param awaited a digest of the columns that it gets once the other captures that share it are as far
     */
    record Notes(String changedAt, String renamedAt, String awaited) {
        static final Notes NONE = new Notes("", "", "");
    }

    TableId source() {
        return table.model().source().id();
    }

    /** The table that gets the rows now. */
    StoredTable current() {
        return staging != null ? staging : table;
    }

    CatalogueEntry withCurrent(StoredTable other) {
        return staging != null ? withTables(table, other) : withTables(other, null);
    }

    CatalogueEntry withTables(StoredTable real, @Nullable StoredTable newStaging) {
        return new CatalogueEntry(real, newStaging, rows, leftovers, rowFilter, notes);
    }

    CatalogueEntry withRows(Rows other) {
        return new CatalogueEntry(table, staging, other, leftovers, rowFilter, notes);
    }

    CatalogueEntry withLeftovers(List<TableId> others) {
        return new CatalogueEntry(table, staging, rows, others, rowFilter, notes);
    }

    CatalogueEntry withRowFilter(@Nullable String other) {
        return new CatalogueEntry(table, staging, rows, leftovers, other, notes);
    }

    CatalogueEntry withNotes(Notes other) {
        return new CatalogueEntry(table, staging, rows, leftovers, rowFilter, other);
    }

    /** With the staging table, if there is one, among the leftovers. */
    CatalogueEntry withoutStaging() {
        return staging == null ? this : withTables(table, null).leaving(staging.name());
    }

    CatalogueEntry leaving(TableId leftover) {
        return withLeftovers(
                Stream.concat(leftovers.stream(), Stream.of(leftover)).toList());
    }
}
