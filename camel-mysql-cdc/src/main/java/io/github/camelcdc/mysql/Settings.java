package io.github.camelcdc.mysql;

import static java.util.Objects.requireNonNull;

import io.github.camelcdc.mysql.internal.RotatingPassword;
import io.github.camelcdc.mysql.internal.capture.CaptureSettings;
import io.github.camelcdc.mysql.internal.capture.delivery.DeliverySettings;
import io.github.camelcdc.mysql.internal.capture.stream.StreamSettings;
import io.github.camelcdc.mysql.internal.checkpoint.CheckpointStore;
import io.github.camelcdc.mysql.internal.checkpoint.CheckpointTable;
import io.github.camelcdc.mysql.internal.checkpoint.FileStore;
import io.github.camelcdc.mysql.internal.checkpoint.JdbcStore;
import io.github.camelcdc.mysql.internal.checkpoint.KeyValueStore;
import io.github.camelcdc.mysql.internal.event.Mask;
import io.github.camelcdc.mysql.internal.read.CopySettings;
import io.github.camelcdc.mysql.internal.read.FilterSettings;
import io.github.camelcdc.mysql.internal.read.SelectionSettings;
import io.github.camelcdc.mysql.internal.source.SourceSettings;
import io.github.camelcdc.mysql.internal.sync.Products;
import io.github.camelcdc.mysql.internal.table.ColumnFilter;
import io.github.camelcdc.mysql.internal.table.TableFilter;
import io.github.camelcdc.mysql.model.BatchBy;
import io.github.camelcdc.mysql.model.SnapshotMode;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.apache.camel.CamelContext;
import org.apache.camel.spi.StateRepository;
import org.apache.camel.support.jsse.SSLContextParameters;
import org.jspecify.annotations.Nullable;

/** Checks a consumer's options and turns them into what the capture needs. */
final class Settings {
    private static final int MAX_THREADS = 256;
    private static final int MAX_CHUNKS = 256;
    private static final long MAX_SERVER_ID = 0xFFFF_FFFFL;
    private static final String DEFAULT_DIRECTORY = "mysql-cdc-checkpoints";

    private Settings() {}

    static CaptureSettings of(String name, MySqlCdcConfiguration given, CamelContext context)
            throws GeneralSecurityException, IOException {
        MySqlCdcConfiguration options = TargetOptions.inEffect(given);
        String tables = required("tables", options.getTables(), "such as tables=shop.*");
        checkModeAndStore(options);
        return new CaptureSettings(
                name,
                source(options, context),
                selection(tables, options),
                isSet(options.getStartPosition())
                        ? requireNonNull(options.getStartPosition()).strip()
                        : null,
                options.isWaitForSource(),
                new StreamSettings(options.getSnapshotMode(), options.isIncludeDdl(), options.getOnUnloggedChange()),
                copy(options),
                delivery(options),
                positive("checkpointInterval", options.getCheckpointInterval()));
    }

    private static SelectionSettings selection(String tables, MySqlCdcConfiguration options) {
        ColumnFilter columns =
                ColumnFilter.parse(options.getIncludeColumns(), options.getExcludeColumns(), options.getMaskColumns());
        Mask mask = columns.hasMasks()
                ? new Mask(required(
                        "maskSecret",
                        options.getMaskSecret(),
                        "the secret from which the values of maskColumns are derived"))
                : null;
        return new SelectionSettings(
                TableFilter.parse(tables, options.getExcludeTables()),
                SelectionSettings.textOf(tables, options.getExcludeTables()),
                columns,
                mask,
                FilterSettings.parse(options.getRowFilters()),
                includesCascades(options),
                options.getInvalidDates());
    }

    /**
     * Whether CASCADE events are delivered. Consumers of Debezium's formats do not know them, so those formats have them
     * only if the option is set explicitly.
     */
    private static boolean includesCascades(MySqlCdcConfiguration options) {
        boolean debezium = switch (options.getOutputFormat()) {
            case MAP, JSON -> false;
            case DEBEZIUM, DEBEZIUM_WITH_SCHEMA -> true;
        };
        return options.isIncludeCascades() && (options.isGiven("includeCascades") || !debezium);
    }

    private static CopySettings copy(MySqlCdcConfiguration options) {
        Integer chunks = options.getChunksPerTable();
        return new CopySettings(
                within("snapshotWorkers", options.getSnapshotWorkers(), 1, MAX_THREADS),
                chunks == null ? 0 : within("chunksPerTable", chunks, 1, MAX_CHUNKS),
                within("pageSize", options.getPageSize(), 1, Integer.MAX_VALUE),
                new CopySettings.Limits(
                        within("maxRowsPerSecond", options.getMaxRowsPerSecond(), 0L, Long.MAX_VALUE),
                        within("maxSourceThreadsRunning", options.getMaxSourceThreadsRunning(), 0, Integer.MAX_VALUE)),
                new CopySettings.Locking(
                        options.getSnapshotLocking(), positive("lockTimeout", options.getLockTimeout())),
                options.isIncludeMarkers());
    }

    private static DeliverySettings delivery(MySqlCdcConfiguration options) {
        if (options.getBatchBy() == BatchBy.TRANSACTION && options.getStreamWorkers() > 1) {
            throw new IllegalArgumentException(
                    "batchBy=transaction delivers transactions in commit order, which streamWorkers="
                            + options.getStreamWorkers()
                            + " would break. Set streamWorkers=1, and raise batchSize for speed");
        }
        return new DeliverySettings(
                options.getBatchBy(),
                within("streamWorkers", options.getStreamWorkers(), 1, MAX_THREADS),
                within("batchSize", options.getBatchSize(), 1, 1_000_000),
                Duration.ofMillis(
                        within("batchTimeout", options.getBatchTimeout().toMillis(), 0L, 86_400_000L)),
                options.getOnRouteFailure());
    }

    static CheckpointStore store(String name, MySqlCdcConfiguration options) {
        DataSource dataSource = options.getCheckpointDataSource();
        StateRepository<String, String> repository = options.getCheckpointRepository();
        if (dataSource != null) {
            return new JdbcStore(dataSource, options.getCheckpointTable(), name, Products::checkpointColumns);
        }
        if (repository != null) {
            return new KeyValueStore(name, repository::getState, repository::setState);
        }
        String directory = options.getCheckpointDirectory();
        return new FileStore(Path.of(directory == null || directory.isBlank() ? DEFAULT_DIRECTORY : directory), name);
    }

    static SourceSettings source(MySqlCdcConfiguration options, CamelContext context)
            throws GeneralSecurityException, IOException {
        String password = Objects.requireNonNullElse(options.getPassword(), "");
        Supplier<String> supplier = options.getPasswordSupplier();
        SSLContextParameters tls = options.getSslContextParameters();
        String caFile = options.getSslCaFile();
        Long serverId = options.getServerId();
        Map<String, String> properties = new HashMap<>();
        options.getJdbcProperties().forEach((key, value) -> properties.put(key, String.valueOf(value)));
        return new SourceSettings(
                required("host", options.getHost(), "such as host=db").strip(),
                within("port", options.getPort(), 1, 65_535),
                required("username", options.getUsername(), "the account that reads the source"),
                supplier != null ? new RotatingPassword(supplier) : () -> password,
                options.getSslMode(),
                caFile == null || caFile.isBlank() ? null : Path.of(caFile),
                tls == null ? null : tls.createSSLContext(context),
                properties,
                serverId == null
                        ? ThreadLocalRandom.current().nextLong(1L << 20, 1L << 31)
                        : within("serverId", serverId, 1L, MAX_SERVER_ID));
    }

    private static void checkModeAndStore(MySqlCdcConfiguration options) {
        boolean jdbc = options.getCheckpointDataSource() != null;
        boolean repository = options.getCheckpointRepository() != null;
        boolean target = TargetOptions.settings(options) != null;
        boolean noData = options.getSnapshotMode() == SnapshotMode.NO_DATA;
        if (jdbc && repository) {
            throw new IllegalArgumentException(
                    "checkpointDataSource and checkpointRepository are both set; a capture has one store, so remove one");
        }
        if (!jdbc && !target && !options.getCheckpointTable().equals(CheckpointTable.DEFAULT_NAME)) {
            throw new IllegalArgumentException(
                    "checkpointTable is set without checkpointDataSource; name the DataSource too, as in checkpointDataSource=#myDataSource");
        }
        if (noData && !jdbc && !target && !repository && !isSet(options.getCheckpointDirectory())) {
            throw new IllegalArgumentException(
                    "snapshotMode=noData needs a store that you have chosen, because with a lost checkpoint it would skip changes unnoticed. Set checkpointDirectory, checkpointDataSource or checkpointRepository");
        }
        if (!noData && isSet(options.getStartPosition())) {
            throw new IllegalArgumentException(
                    "startPosition is set, but a copy finds its own position. Set snapshotMode=noData, or remove startPosition");
        }
    }

    static boolean isSet(@Nullable String value) {
        return value != null && !value.isBlank();
    }

    private static String required(String option, @Nullable String value, String hint) {
        if (value == null || value.isBlank()) {
            throw new IllegalArgumentException("A mysql-cdc consumer needs the option " + option + ", " + hint);
        }
        return value;
    }

    private static <T extends Number> T within(String option, T value, T least, T most) {
        if (value.longValue() < least.longValue() || value.longValue() > most.longValue()) {
            boolean open = most.longValue() == Integer.MAX_VALUE || most.longValue() == Long.MAX_VALUE;
            throw new IllegalArgumentException(option + " is " + value + "; it must be "
                    + (open ? "at least " + least : "from " + least + " to " + most));
        }
        return value;
    }

    private static Duration positive(String option, Duration value) {
        if (value.toMillis() < 1) {
            throw new IllegalArgumentException(option + " is " + value.toMillis() + " ms; it must be at least 1 ms");
        }
        return value;
    }
}
