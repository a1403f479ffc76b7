package io.github.camelcdc.mysql.internal.event;

import io.github.camelcdc.mysql.internal.table.TableId;
import io.github.camelcdc.mysql.internal.value.RowCodec;
import io.github.camelcdc.mysql.model.ChangeEvent;
import io.github.camelcdc.mysql.model.TableDefinition;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One event on its way to the route. Each call for a row returns a new map, so a route that changes its body does not
 * affect a retry.
 *
 * @param view present on events with a row
 * @param details present on all other events
 */
@SuppressWarnings("ArrayRecordComponent") // Rows are shared for speed, and events are never compared.
public record Event(
        Operation operation,
        Origin origin,
        long number,
        @Nullable TableView view,
        @Nullable Object @Nullable [] beforeRow,
        @Nullable Object @Nullable [] afterRow,
        @Nullable Details details) {
    /**
     * The content of an event that has no row.
     *
     * @param statement the text of DDL
     * @param rowFilter on the TRUNCATE of a filtered table, the condition of the rows that it concerns
     * @param view on a TRUNCATE or a table's marker, makes the view of the table's rows. Only a format with schemas asks for it
     */
    public record Details(
            @Nullable TableDefinition definition,
            @Nullable String statement,
            @Nullable String rowFilter,
            @Nullable Supplier<TableView> view) {
        public static final Details NONE = new Details(null, null, null, null);
    }

    /** The number of an event whose origin holds its whole id. */
    static final long UNNUMBERED = -1;

    public static Event withoutRow(Operation operation, Origin origin, long number, Details details) {
        return new Event(operation, origin, number, null, null, null, details);
    }

    public @Nullable String statement() {
        return details == null ? null : details.statement();
    }

    public @Nullable String rowFilter() {
        return details == null ? null : details.rowFilter();
    }

    public @Nullable TableDefinition definition() {
        return view != null ? view.definition() : details == null ? null : details.definition();
    }

    /** The columns of its rows or, for an event without a row, of its table. */
    @Nullable
    Projection columns() {
        if (view != null) {
            return view.body();
        }
        Supplier<TableView> ofTable = details == null ? null : details.view();
        return ofTable == null ? null : ofTable.get().body();
    }

    public String id() {
        return number == UNNUMBERED ? origin.idPrefix() : origin.idPrefix().concat(Long.toString(number));
    }

    /** The row after the change, or the deleted row. */
    public @Nullable Object @Nullable [] row() {
        return afterRow != null ? afterRow : beforeRow;
    }

    /** About how many bytes of heap its rows take. */
    public long size() {
        return (beforeRow == null ? 0L : RowCodec.sizeOf(beforeRow))
                + (afterRow == null ? 0 : RowCodec.sizeOf(afterRow));
    }

    public @Nullable Map<String, Object> before() {
        return view == null || beforeRow == null ? null : new RowMap(view.body(), beforeRow);
    }

    public @Nullable Map<String, Object> after() {
        return view == null || afterRow == null ? null : new RowMap(view.body(), afterRow);
    }

    public @Nullable Map<String, Object> key() {
        @Nullable Object[] row = row();
        return view == null || row == null || view.key().size() == 0 ? null : new RowMap(view.key(), row);
    }

    public ChangeEvent toChangeEvent() {
        TableId table = origin.table();
        return new ChangeEvent(
                operation.name(),
                table == null ? null : table.database(),
                table == null ? null : table.table(),
                key(),
                before(),
                after(),
                statement(),
                origin.chunk(),
                origin.position(),
                origin.gtid(),
                id(),
                origin.timestamp(),
                origin.transactionId(),
                definition());
    }
}
