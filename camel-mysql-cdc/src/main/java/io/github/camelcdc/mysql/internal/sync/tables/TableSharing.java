package io.github.camelcdc.mysql.internal.sync.tables;

import io.github.camelcdc.mysql.internal.binlog.position.Offset;
import io.github.camelcdc.mysql.internal.binlog.position.Position;
import io.github.camelcdc.mysql.internal.checkpoint.Checkpoint;
import io.github.camelcdc.mysql.internal.sync.connection.TargetConnection;
import io.github.camelcdc.mysql.internal.sync.connection.TargetDatabase;
import io.github.camelcdc.mysql.internal.sync.layout.RowScope;
import io.github.camelcdc.mysql.internal.sync.product.TargetColumn;
import io.github.camelcdc.mysql.internal.sync.records.ProgressTable;
import io.github.camelcdc.mysql.internal.sync.records.TableRecord;
import io.github.camelcdc.mysql.internal.sync.records.TableRecords;
import io.github.camelcdc.mysql.internal.sync.write.Sharing;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Tells a writer which other captures have rows in its table, according to their records. */
record TableSharing(
        TableRecord record,
        Filter own,
        TableRecords records,
        ProgressTable progress,
        TargetDatabase database,
        TablePlans plans)
        implements Sharing {
    /**
     * Null if the capture writes all of the table's rows, writes to a staging table, or cannot identify its rows on the
     * target.
     */
    static @Nullable TableSharing of(
            TableRecord record,
            TableRecords records,
            ProgressTable progress,
            TargetDatabase database,
            TablePlans plans) {
        Filter own = record.staging() == null ? filterOf(record, plans) : null;
        return own == null ? null : new TableSharing(record, own, records, progress, database, plans);
    }

    @Override
    public boolean createdTable() {
        return record.table().ours();
    }

    @Override
    public List<Sharer> others(TargetConnection connection) {
        List<Sharer> others = new ArrayList<>();
        records.sharers(connection, record.table().name()).forEach((capture, theirs) -> {
            Filter filter = filterOf(theirs, plans);
            others.add(new Sharer(
                    capture,
                    filter != null ? filter : new Filter(List.of(), row -> true),
                    () -> positionOf(capture, theirs, connection)));
        });
        return others;
    }

    private Optional<Offset> positionOf(String capture, TableRecord theirs, TargetConnection connection) {
        String server = plans.source().source().server().identity();
        return Optional.ofNullable(
                        ProgressTable.of(capture, progress.location(), database).read(connection))
                .map(Checkpoint::position)
                .filter(position ->
                        position.server().equals(server) && theirs.source().equals(record.source()))
                .map(Position::offset);
    }

    private static @Nullable Filter filterOf(TableRecord record, TablePlans plans) {
        RowScope condition = record.scope();
        if (!condition.isFiltered() || condition.obstacleIn(record.table().model()) != null) {
            return null;
        }
        List<TargetColumn> columns =
                TableRows.columnsOf(condition, record.table().forWriting(plans.ddl()));
        return new Filter(
                columns,
                TableRows.bind(
                        condition, record.table(), columns, plans.source().source())::matches);
    }
}
