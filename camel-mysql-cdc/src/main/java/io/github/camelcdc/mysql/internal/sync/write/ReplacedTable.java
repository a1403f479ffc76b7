package io.github.camelcdc.mysql.internal.sync.write;

import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.sync.connection.TargetConnection;
import io.github.camelcdc.mysql.internal.sync.connection.TargetDatabase;
import io.github.camelcdc.mysql.internal.sync.product.TargetTable;
import io.github.camelcdc.mysql.internal.table.TableId;
import io.github.camelcdc.mysql.model.ChangeEvent;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The table that readers see while its staging table is filled. It gets the stream's changes as far as its old definition takes them. Its
 * rows are about to be replaced, so a change that it refuses is left out.
 */
record ReplacedTable(TargetTable table) implements TargetTables {

    private static final Logger LOG = LoggerFactory.getLogger(ReplacedTable.class);

    /** Writes in a transaction of its own, so that a refusal cannot undo other writes. */
    void write(TargetDatabase database, List<ChangeEvent> changes) {
        List<ChangeEvent> fitted = changes.stream()
                .map(change -> Rebuilds.event(
                        change.operation(),
                        table.source(),
                        known(change.before()),
                        known(change.after()),
                        change.position()))
                .toList();
        try (TargetConnection connection = database.connect()) {
            new RowWriter(connection, this, database.settings().onUnfitValue())
                    .write(fitted, false, unused -> false, Corrections.UNKNOWN);
            connection.commit();
        } catch (CaptureException e) {
            LOG.debug("{} gets {} changes only when its rebuild ends", table.name(), changes.size());
        }
    }

    @Override
    public TargetTable tableOf(TableId source) {
        return table;
    }

    @Override
    public List<TargetTable> childrenOf(TableId source) {
        return List.of();
    }

    @Override
    public void truncate(TargetConnection connection, TableId source) {
        throw new IllegalStateException("A TRUNCATE empties the table together with its staging table");
    }

    private @Nullable Map<String, Object> known(@Nullable Map<String, Object> image) {
        if (image == null) {
            return null;
        }
        Map<String, Object> row = new LinkedHashMap<>(image);
        row.keySet().removeIf(name -> table.column(name) == null);
        return row;
    }
}
