package io.github.camelcdc.mysql.examples.benchmark.targets;

import com.sun.management.OperatingSystemMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** The targets, and a source for each. A server starts when it is first needed. */
final class Servers implements AutoCloseable {
    private static final long STORED_BYTES_PER_ROW = 260;
    private static final long SPARE_BYTES = 1L << 30;

    private final Path root;
    private final int rows;
    private final Optional<Path> data;
    private final long bufferBytes;
    private final Map<Database, MySqlServer> sourceByTarget = new LinkedHashMap<>();
    private MySqlServer oldSource;
    private MySqlServer mysql;
    private PostgresServer postgres;

    Servers(Path root, Arguments arguments) {
        this.root = root;
        this.rows = arguments.rows();
        this.data = arguments.data().map(kept -> kept.resolve("targets-" + arguments.rows() + "-rows"));
        long allRows = rows * (arguments.comparisons().contains(Comparison.TENFOLD) ? 11L : 1L);
        long memory =
                ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize();
        this.bufferBytes = Math.min(allRows * STORED_BYTES_PER_ROW + SPARE_BYTES, memory / 6);
    }

    /** The plain table, on the source from which every contender writes to this target. */
    Orders ordersFor(Database target) throws IOException, SQLException {
        if (!sourceByTarget.containsKey(target)) {
            sourceByTarget.put(
                    target,
                    target instanceof PostgresServer ? oldSource() : MySqlServer.source(root, data, bufferBytes));
        }
        return Orders.plain(sourceByTarget.get(target), rows);
    }

    /** The indexed table, on the source that pgloader can read. */
    Orders indexedOrders() throws IOException, SQLException {
        return Orders.plain(oldSource(), rows).indexed();
    }

    Path root() {
        return root;
    }

    private MySqlServer oldSource() throws IOException {
        if (oldSource == null) {
            oldSource = MySqlServer.sourceForPgloader(root, data, bufferBytes);
        }
        return oldSource;
    }

    MySqlServer mysql() throws IOException {
        if (mysql == null) {
            mysql = MySqlServer.target(root, bufferBytes);
        }
        return mysql;
    }

    PostgresServer postgres() throws IOException, SQLException {
        if (postgres == null) {
            postgres = new PostgresServer(bufferBytes);
        }
        return postgres;
    }

    String describe() {
        return sourceByTarget.entrySet().stream()
                .map(pair -> "From " + pair.getValue().describe() + " into "
                        + pair.getKey().describe() + ".\n")
                .collect(Collectors.joining());
    }

    @Override
    public void close() throws IOException {
        for (Database source : sourceByTarget.values()) {
            source.close();
        }
        for (Database server : new Database[] {oldSource, postgres, mysql}) {
            if (server != null) {
                server.close();
            }
        }
    }
}
