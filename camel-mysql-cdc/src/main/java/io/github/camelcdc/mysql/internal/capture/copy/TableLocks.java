package io.github.camelcdc.mysql.internal.capture.copy;

import io.github.camelcdc.mysql.internal.StopSignal;
import io.github.camelcdc.mysql.internal.read.CopySettings;
import io.github.camelcdc.mysql.internal.read.TableAccessCache;
import io.github.camelcdc.mysql.internal.source.LockTimeoutException;
import io.github.camelcdc.mysql.internal.source.Privileges;
import io.github.camelcdc.mysql.internal.source.ReadLock;
import io.github.camelcdc.mysql.internal.source.Source;
import io.github.camelcdc.mysql.internal.table.TableId;
import io.github.camelcdc.mysql.model.SnapshotLocking;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes the short read locks that keep a table from changing while it is read. */
final class TableLocks {
    private static final Logger LOG = LoggerFactory.getLogger(TableLocks.class);

    private final String name;
    private final CopySettings.Locking locking;
    private final Source source;
    private final TableAccessCache tables;
    private final StopSignal stop;

    TableLocks(String name, CopySettings.Locking locking, Source source, TableAccessCache tables, StopSignal stop) {
        this.name = name;
        this.locking = locking;
        this.source = source;
        this.tables = tables;
        this.stop = stop;
    }

    boolean mayLock(TableId table) {
        return locking.mode() != SnapshotLocking.NONE
                && tables.withCascadeSources(table).stream().allMatch(each -> Privileges.mayLock(source, each));
    }

    /**
     * Locks the table and the tables that cascade into it. On a timeout it pauses, so that blocked writers can catch
     * up, and returns null.
     */
    @Nullable
    ReadLock acquire(TableId table) {
        try {
            return ReadLock.acquire(source, tables.withCascadeSources(table), locking.timeout());
        } catch (LockTimeoutException e) {
            LOG.warn("Capture {}: {}. Trying again", name, e.getMessage());
            stop.sleep(locking.timeout().toMillis());
            return null;
        }
    }
}
