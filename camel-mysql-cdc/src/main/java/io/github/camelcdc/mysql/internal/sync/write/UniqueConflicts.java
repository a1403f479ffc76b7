package io.github.camelcdc.mysql.internal.sync.write;

import static java.util.Objects.requireNonNull;

import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.schema.Index;
import io.github.camelcdc.mysql.internal.sync.connection.TargetConnection;
import io.github.camelcdc.mysql.internal.sync.product.SqlBuilder;
import io.github.camelcdc.mysql.internal.sync.product.TargetColumn;
import io.github.camelcdc.mysql.internal.sync.product.TargetDialect;
import io.github.camelcdc.mysql.internal.sync.product.TargetTable;
import io.github.camelcdc.mysql.internal.table.TableId;
import io.github.camelcdc.mysql.model.ChangeEvent;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Writes events to tables in which a stale row may hold a unique value that another row needs. The stale row is then deleted. If it cannot
 * be found, as behind a functional index, the other row is left out instead.
 *
 * <p>Either way a further pass follows, in which neither is allowed. That pass brings back what is missing, or fails if two of the source's
 * rows do collide on the target.
 *
 * @param stale the tables that may hold stale rows
 * @param writer writes events with a writer that has seen none yet
 */
record UniqueConflicts(
        TargetConnection connection,
        TargetTables tables,
        UnfitValues unfit,
        Rebuilds rebuilds,
        Set<TableId> stale,
        Consumer<List<ChangeEvent>> writer) {

    void write(List<ChangeEvent> events) {
        if (connection.undoOnDuplicate(() -> writer.accept(events)) != null) {
            for (TableId table : stale) {
                deleteHolders(requireNonNull(tables.tableOf(table)), events);
            }
            writeOrLeaveOut(events);
        }
    }

    private void writeOrLeaveOut(List<ChangeEvent> events) {
        CaptureException refusal = connection.undoOnDuplicate(() -> writer.accept(events));
        if (refusal != null && events.size() > 1) {
            writeOrLeaveOut(events.subList(0, events.size() / 2));
            writeOrLeaveOut(events.subList(events.size() / 2, events.size()));
        } else if (refusal != null) {
            leaveOut(events.get(0), refusal);
        }
    }

    /** The row's old version is deleted, because it may in turn be in another row's way. */
    private void leaveOut(ChangeEvent event, CaptureException refusal) {
        TableId table = RowWriter.idOf(event);
        if (!stale.contains(table) || event.operation().equals("CASCADE")) {
            throw refusal;
        }
        rebuilds.check(table);
        boolean ownsKey = !requireNonNull(tables.tableOf(table)).key().isEmpty() && tables.sharingOf(table) == null;
        writer.accept(Stream.of(event.before(), ownsKey ? event.after() : null)
                .filter(Objects::nonNull)
                .map(image -> Rebuilds.change(table, image, null, event.position()))
                .toList());
    }

    /** Deletes this capture's rows that have a value which another row needs in one of the source's unique indexes. */
    private void deleteHolders(TargetTable table, List<ChangeEvent> events) {
        Sharing sharing = tables.sharingOf(table.source());
        Sharing.Filter own = sharing == null ? new Sharing.Filter(List.of(), row -> true) : sharing.own();
        int keySize = table.key().size();
        List<TargetColumn> read =
                Stream.concat(table.key().stream(), own.columns().stream()).toList();
        RowShaper shaper = new RowShaper(table, unfit);
        List<@Nullable Object[]> holders = new ArrayList<>();
        for (Index index : keySize == 0 ? List.<Index>of() : rebuilds.sourceIndexesOf(table.source())) {
            List<TargetColumn> unique = index.parts().stream()
                    .map(part -> table.column(part.column()))
                    .filter(Objects::nonNull)
                    .toList();
            if (!index.unique()
                    || unique.size() < index.parts().size()
                    || unique.equals(table.key())
                    || !unique.stream()
                            .allMatch(column -> table.uniqueColumns()
                                    .contains(column.source().name()))) {
                continue;
            }
            List<TargetColumn> both =
                    Stream.concat(unique.stream(), table.key().stream()).toList();
            List<@Nullable Object[]> needs = events.stream()
                    .filter(event -> event.after() != null
                            && !event.operation().equals("CASCADE")
                            && RowWriter.idOf(event).equals(table.source()))
                    .<@Nullable Object[]>map(event -> shaper.toFind(both, requireNonNull(event.after())))
                    .filter(values -> !Arrays.asList(values).contains(null))
                    .toList();
            RowStatements.inPieces(
                    RowStatements.storable(both, needs),
                    piece -> lockHolders(table, index, both, piece, read).stream()
                            .filter(row -> own.matches().test(Arrays.copyOfRange(row, keySize, row.length)))
                            .forEach(row -> holders.add(Arrays.copyOf(row, keySize))));
        }
        if (!holders.isEmpty()) {
            rebuilds.check(table.source());
            new RowStatements(connection, table).delete(table.key(), holders);
        }
    }

    /** @param columns the index's columns and then the key's, whose values each need has */
    private List<@Nullable Object[]> lockHolders(
            TargetTable table,
            Index index,
            List<TargetColumn> columns,
            List<@Nullable Object[]> needs,
            List<TargetColumn> read) {
        TargetDialect dialect = connection.dialect();
        int size = index.parts().size();
        SqlBuilder sql = TargetQueries.select(dialect, table, read).append(" WHERE FALSE");
        for (@Nullable Object[] need : needs) {
            for (int place = 0; place < need.length; place++) {
                sql.append(place == 0 ? " OR " : place == size ? " AND NOT (" : " AND ");
                dialect.appendSameInIndex(
                        sql,
                        columns.get(place),
                        place < size ? index.parts().get(place).prefix() : 0,
                        need[place]);
            }
            sql.append(")");
        }
        return connection.list(
                "read " + table.name(), sql.append(" FOR UPDATE"), found -> TargetQueries.read(dialect, found, read));
    }
}
