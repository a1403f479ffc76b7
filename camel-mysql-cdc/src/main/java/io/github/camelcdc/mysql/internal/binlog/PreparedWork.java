package io.github.camelcdc.mysql.internal.binlog;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Keeps the rows of prepared XA transactions up to a fixed budget. Rows beyond it are read again at the commit. */
final class PreparedWork implements AutoCloseable {
    private static final long MOST_BYTES = 3 * Spool.MEMORY_BYTES;
    private static final int MOST_FILES = 2;

    private final Map<String, Spool> spools = new HashMap<>();
    private long bytes;
    private int files;

    /** Takes over the spool. */
    void keep(String xid, Spool spool) {
        discard(xid);
        if (bytes + spool.memoryBytes() > MOST_BYTES || (spool.hasFile() && files == MOST_FILES)) {
            spool.close();
            return;
        }
        spools.put(xid, spool);
        bytes += spool.memoryBytes();
        files += spool.hasFile() ? 1 : 0;
    }

    /** Hands the spool back, if it was kept. */
    @Nullable
    Spool take(String xid) {
        Spool spool = spools.remove(xid);
        if (spool != null) {
            bytes -= spool.memoryBytes();
            files -= spool.hasFile() ? 1 : 0;
        }
        return spool;
    }

    void discard(String xid) {
        Spool spool = take(xid);
        if (spool != null) {
            spool.close();
        }
    }

    @Override
    public void close() {
        List.copyOf(spools.keySet()).forEach(this::discard);
    }
}
