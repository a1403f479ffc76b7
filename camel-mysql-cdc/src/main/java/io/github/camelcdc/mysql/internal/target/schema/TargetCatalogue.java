package io.github.camelcdc.mysql.internal.target.schema;

import io.github.camelcdc.mysql.internal.binlog.position.Position;
import io.github.camelcdc.mysql.internal.checkpoint.Digests;
import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import io.github.camelcdc.mysql.internal.table.TableId;
import io.github.camelcdc.mysql.internal.target.sql.TargetConnection;
import io.github.camelcdc.mysql.internal.target.sql.TargetTable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads what a capture has recorded about its target tables. It changes nothing, and may run in another process. Thread-safe. */
public final class TargetCatalogue {
    /**
     * One table in a read view. Two are equal only if no statement, DDL or repair has touched the table in between. A read
     * view is no protection against DDL, so whoever finds a difference should read this again in a new one.
     *
     * @param table the real table, and never its staging table
     * @param madeFor the source's definition that it follows
     * @param complete whether it has once had all rows, and is not being repaired
     * @param underDdl whether it may be ahead of the checkpoint, by a statement or by DDL under way
     * @param leftOut the features of the source's table that we did not give it, each as a phrase
     */
    public record Status(
            TargetTable table,
            TableDefinition madeFor,
            boolean complete,
            boolean underRepair,
            boolean underDdl,
            List<String> leftOut,
            String version) {}

    private final CatalogueTable catalogue;
    private volatile @Nullable DdlDialect dialect;

    public TargetCatalogue(String capture, TableId checkpointTable) {
        this.catalogue = CatalogueTable.beside(checkpointTable, capture);
    }

    /** Where the catalogue table is. */
    public TableId location() {
        return catalogue.name();
    }

    /**
     * Null if the capture has no table for it. The catalogue table exists once there is a checkpoint.
     *
     * @param position the checkpoint's in the same read view
     */
    public @Nullable Status read(TargetConnection connection, TableId source, Position position) {
        CatalogueEntry entry = catalogue.entry(connection, source);
        if (entry == null) {
            return null;
        }
        DdlDialect known = dialect;
        DdlDialect ddl = known != null ? known : DdlDialect.of(connection);
        dialect = ddl;
        Intent intent = catalogue.intent(connection);
        boolean underDdl = entry.notes().changedAt().equals(CatalogueTable.textOf(position))
                || (intent != null && intent.update().concerns(source));
        StoredTable table = entry.table();
        return new Status(
                table.forWriting(ddl),
                table.model().source(),
                entry.rows() == CatalogueEntry.Rows.COMPLETE && entry.staging() == null,
                entry.staging() != null,
                underDdl,
                table.ours() ? table.layout(ddl).leftOut() : List.of(),
                Digests.sha256(CatalogueJson.textOf(entry), 16));
    }
}
