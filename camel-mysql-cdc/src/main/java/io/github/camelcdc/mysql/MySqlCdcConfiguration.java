package io.github.camelcdc.mysql;

import io.github.camelcdc.mysql.internal.checkpoint.CheckpointTable;
import io.github.camelcdc.mysql.model.Action;
import io.github.camelcdc.mysql.model.BatchBy;
import io.github.camelcdc.mysql.model.InvalidDates;
import io.github.camelcdc.mysql.model.OnExistingRows;
import io.github.camelcdc.mysql.model.OnRouteFailure;
import io.github.camelcdc.mysql.model.OnUnfitValue;
import io.github.camelcdc.mysql.model.OnUnloggedChange;
import io.github.camelcdc.mysql.model.OutputFormat;
import io.github.camelcdc.mysql.model.SnapshotLocking;
import io.github.camelcdc.mysql.model.SnapshotMode;
import io.github.camelcdc.mysql.model.SslMode;
import io.github.camelcdc.mysql.model.TargetCase;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.apache.camel.spi.StateRepository;
import org.apache.camel.spi.UriParam;
import org.apache.camel.spi.UriParams;
import org.apache.camel.support.jsse.SSLContextParameters;
import org.jspecify.annotations.Nullable;

/** The options. Those set on the component are the defaults of its endpoints. */
@UriParams
public final class MySqlCdcConfiguration implements Cloneable {
    @UriParam(label = "consumer,source", defaultValue = "localhost")
    private String host = "localhost";

    @UriParam(label = "consumer,source", defaultValue = "3306")
    private int port = 3306;

    @UriParam(label = "consumer,security")
    private @Nullable String username;

    @UriParam(label = "consumer,security", secret = true)
    private @Nullable String password;

    @UriParam(label = "consumer,security")
    private @Nullable Supplier<String> passwordSupplier;

    @UriParam(label = "consumer,advanced", prefix = "jdbcProperties.", multiValue = true)
    private Map<String, Object> jdbcProperties = new HashMap<>();

    @UriParam(label = "consumer,security", defaultValue = "PREFERRED")
    private SslMode sslMode = SslMode.PREFERRED;

    @UriParam(label = "consumer,security")
    private @Nullable String sslCaFile;

    @UriParam(label = "consumer,security")
    private @Nullable SSLContextParameters sslContextParameters;

    @UriParam(label = "consumer,advanced")
    private @Nullable Long serverId;

    @UriParam(label = "consumer")
    private @Nullable String tables;

    @UriParam(label = "consumer")
    private @Nullable String excludeTables;

    @UriParam(label = "consumer")
    private @Nullable String includeColumns;

    @UriParam(label = "consumer")
    private @Nullable String excludeColumns;

    @UriParam(label = "consumer")
    private @Nullable String maskColumns;

    @UriParam(label = "consumer,security", secret = true)
    private @Nullable String maskSecret;

    @UriParam(label = "consumer")
    private @Nullable String rowFilters;

    @UriParam(label = "consumer", defaultValue = "false")
    private boolean waitForSource;

    @UriParam(label = "consumer,snapshot", defaultValue = "initial", enums = "initial,initialOnly,noData,whenNeeded")
    private SnapshotMode snapshotMode = SnapshotMode.INITIAL;

    @UriParam(label = "consumer,snapshot")
    private @Nullable String startPosition;

    @UriParam(label = "consumer,snapshot", defaultValue = "auto", enums = "auto,none,tables")
    private SnapshotLocking snapshotLocking = SnapshotLocking.AUTO;

    @UriParam(label = "consumer,snapshot", defaultValue = "5s")
    private Duration lockTimeout = Duration.ofSeconds(5);

    @UriParam(label = "consumer,snapshot", defaultValue = "4")
    private int snapshotWorkers = 4;

    @UriParam(label = "consumer,snapshot")
    private @Nullable Integer chunksPerTable;

    @UriParam(label = "consumer,snapshot", defaultValue = "10000")
    private int pageSize = 10_000;

    @UriParam(label = "consumer,snapshot", defaultValue = "0")
    private long maxRowsPerSecond;

    @UriParam(label = "consumer,snapshot", defaultValue = "0")
    private int maxSourceThreadsRunning;

    @UriParam(label = "consumer", defaultValue = "1")
    private int streamWorkers = 1;

    @UriParam(label = "consumer", defaultValue = "1")
    private int batchSize = 1;

    @UriParam(label = "consumer", defaultValue = "table", enums = "table,transaction")
    private BatchBy batchBy = BatchBy.TABLE;

    @UriParam(label = "consumer", defaultValue = "50ms")
    private Duration batchTimeout = Duration.ofMillis(50);

    @UriParam(label = "consumer", defaultValue = "map", enums = "map,json,debezium,debeziumWithSchema")
    private OutputFormat outputFormat = OutputFormat.MAP;

    @UriParam(label = "consumer", defaultValue = "text", enums = "text,null")
    private InvalidDates invalidDates = InvalidDates.TEXT;

    @UriParam(label = "consumer")
    private boolean includeDdl;

    @UriParam(label = "consumer")
    private boolean includeMarkers;

    @UriParam(label = "consumer", defaultValue = "true")
    private boolean includeCascades = true;

    @UriParam(label = "consumer", defaultValue = "retry", enums = "retry,stop,skip")
    private OnRouteFailure onRouteFailure = OnRouteFailure.RETRY;

    @UriParam(label = "consumer", defaultValue = "fail", enums = "fail,resnapshot,warn")
    private OnUnloggedChange onUnloggedChange = OnUnloggedChange.FAIL;

    @UriParam(label = "consumer,target")
    private @Nullable String targetUrl;

    @UriParam(label = "consumer,target")
    private @Nullable String targetUsername;

    @UriParam(label = "consumer,target", secret = true)
    private @Nullable String targetPassword;

    @UriParam(label = "consumer,target")
    private @Nullable Supplier<String> targetPasswordSupplier;

    @UriParam(label = "consumer,target")
    private @Nullable DataSource targetDataSource;

    @UriParam(label = "consumer,target")
    private @Nullable String targetNames;

    @UriParam(label = "consumer,target", defaultValue = "keep", enums = "keep,lower")
    private TargetCase targetCase = TargetCase.KEEP;

    @UriParam(label = "consumer,target")
    private @Nullable String targetTypes;

    @UriParam(label = "consumer,target")
    private @Nullable String datetimeZone;

    @UriParam(label = "consumer,target", defaultValue = "fail", enums = "fail,replace,repair")
    private OnExistingRows onExistingRows = OnExistingRows.FAIL;

    @UriParam(label = "consumer,target", defaultValue = "fail", enums = "fail,adjust")
    private OnUnfitValue onUnfitValue = OnUnfitValue.FAIL;

    @UriParam(label = "consumer,checkpoint")
    private @Nullable String checkpointDirectory;

    @UriParam(label = "consumer,checkpoint")
    private @Nullable DataSource checkpointDataSource;

    @UriParam(label = "consumer,checkpoint", defaultValue = "mysql_cdc_checkpoint")
    private String checkpointTable = CheckpointTable.DEFAULT_NAME;

    @UriParam(label = "consumer,checkpoint")
    private @Nullable StateRepository<String, String> checkpointRepository;

    @UriParam(label = "consumer,checkpoint", defaultValue = "1s")
    private Duration checkpointInterval = Duration.ofSeconds(1);

    @UriParam(
            label = "producer",
            defaultValue = "status",
            enums = "status,snapshot,refresh,skip,apply,verify,repair,cutover")
    private Action action = Action.STATUS;

    @UriParam(label = "consumer,target")
    private boolean reverse;

    @UriParam(label = "producer")
    private @Nullable String acceptLosses;

    @UriParam(label = "producer")
    private boolean waitForReadOnly;

    /** The options that were set explicitly, among those whose default depends on other options. */
    private Set<String> given = new HashSet<>();

    boolean isGiven(String option) {
        return given.contains(option);
    }

    MySqlCdcConfiguration copy() {
        try {
            MySqlCdcConfiguration copy = (MySqlCdcConfiguration) clone();
            copy.jdbcProperties = new HashMap<>(jdbcProperties);
            copy.given = new HashSet<>(given);
            return copy;
        } catch (CloneNotSupportedException e) {
            throw new AssertionError(e);
        }
    }

    public String getHost() {
        return host;
    }

    /** The source's host. */
    public void setHost(String host) {
        this.host = host;
    }

    public int getPort() {
        return port;
    }

    /** The source's port. */
    public void setPort(int port) {
        this.port = port;
    }

    public @Nullable String getUsername() {
        return username;
    }

    /** The account, which needs SELECT, REPLICATION SLAVE and REPLICATION CLIENT. */
    public void setUsername(@Nullable String username) {
        this.username = username;
    }

    public @Nullable String getPassword() {
        return password;
    }

    /** The account's password. In a URI, wrap it in RAW(...). */
    public void setPassword(@Nullable String password) {
        this.password = password;
    }

    public @Nullable Supplier<String> getPasswordSupplier() {
        return passwordSupplier;
    }

    /** A bean that supplies the password at each connect, for tokens that expire. It replaces password. */
    public void setPasswordSupplier(@Nullable Supplier<String> passwordSupplier) {
        this.passwordSupplier = passwordSupplier;
    }

    public Map<String, Object> getJdbcProperties() {
        return jdbcProperties;
    }

    /** Further Connector/J settings, such as jdbcProperties.connectTimeout=20000. */
    public void setJdbcProperties(Map<String, Object> jdbcProperties) {
        this.jdbcProperties = jdbcProperties;
    }

    public SslMode getSslMode() {
        return sslMode;
    }

    /** How the JDBC and binlog connections use TLS. */
    public void setSslMode(SslMode sslMode) {
        this.sslMode = sslMode;
    }

    public @Nullable String getSslCaFile() {
        return sslCaFile;
    }

    /** A PEM file of the certificate authorities that the VERIFY modes trust. */
    public void setSslCaFile(@Nullable String sslCaFile) {
        this.sslCaFile = sslCaFile;
    }

    public @Nullable SSLContextParameters getSslContextParameters() {
        return sslContextParameters;
    }

    /** Trust and client certificates, in place of sslCaFile. */
    public void setSslContextParameters(@Nullable SSLContextParameters sslContextParameters) {
        this.sslContextParameters = sslContextParameters;
    }

    public @Nullable Long getServerId() {
        return serverId;
    }

    /** The replica id of the binlog connection, unique among the source's replicas. Random if unset. */
    public void setServerId(@Nullable Long serverId) {
        this.serverId = serverId;
    }

    public @Nullable String getTables() {
        return tables;
    }

    /** The tables to capture, as a list of database.table with optional wildcards. Required for a consumer. */
    public void setTables(@Nullable String tables) {
        this.tables = tables;
    }

    public @Nullable String getExcludeTables() {
        return excludeTables;
    }

    /** Tables to leave out, in the same form. */
    public void setExcludeTables(@Nullable String excludeTables) {
        this.excludeTables = excludeTables;
    }

    public @Nullable String getIncludeColumns() {
        return includeColumns;
    }

    /** A list of database.table.column. For the tables that it names, only these columns and the key are delivered. */
    public void setIncludeColumns(@Nullable String includeColumns) {
        this.includeColumns = includeColumns;
    }

    public @Nullable String getExcludeColumns() {
        return excludeColumns;
    }

    /** A list of database.table.column whose values never leave the component. Key columns are refused. */
    public void setExcludeColumns(@Nullable String excludeColumns) {
        this.excludeColumns = excludeColumns;
    }

    public @Nullable String getMaskColumns() {
        return maskColumns;
    }

    /** A list of database.table.column whose values are replaced by their HMAC-SHA256 in hex. Key columns are refused. */
    public void setMaskColumns(@Nullable String maskColumns) {
        this.maskColumns = maskColumns;
    }

    public @Nullable String getMaskSecret() {
        return maskSecret;
    }

    /** The secret key of maskColumns. In a URI, wrap it in RAW(...). */
    public void setMaskSecret(@Nullable String maskSecret) {
        this.maskSecret = maskSecret;
    }

    public @Nullable String getRowFilters() {
        return rowFilters;
    }

    /**
     * The rows to deliver, such as shop.orders WHERE tenant_id = 7. Semicolons separate entries. In a URI, wrap it in
     * RAW(...).
     */
    public void setRowFilters(@Nullable String rowFilters) {
        this.rowFilters = rowFilters;
    }

    public SnapshotMode getSnapshotMode() {
        return snapshotMode;
    }

    /**
     * When to copy tables: once (initial), once and then stop the route (initialOnly), only on request (noData), or
     * also after the binlog is purged (whenNeeded).
     */
    public void setSnapshotMode(SnapshotMode snapshotMode) {
        this.snapshotMode = snapshotMode;
    }

    public boolean isWaitForSource() {
        return waitForSource;
    }

    /** Let the route start while the source or the target is down, or a named table is missing. The capture is not ready until they are there. */
    public void setWaitForSource(boolean waitForSource) {
        this.waitForSource = waitForSource;
    }

    public @Nullable String getStartPosition() {
        return startPosition;
    }

    /** With noData and no checkpoint, where to start: file:offset, a GTID set, or an instant such as 2026-03-01T14:00:00Z. The binlog's end if unset. */
    public void setStartPosition(@Nullable String startPosition) {
        this.startPosition = startPosition;
    }

    public SnapshotLocking getSnapshotLocking() {
        return snapshotLocking;
    }

    /**
     * What the copy may lock briefly: nothing (none), a busy table without a key (auto), or all tables, to copy them
     * as of one moment (tables).
     */
    public void setSnapshotLocking(SnapshotLocking snapshotLocking) {
        this.snapshotLocking = snapshotLocking;
    }

    public Duration getLockTimeout() {
        return lockTimeout;
    }

    /** The longest wait for a table lock, during which writers may wait too. */
    public void setLockTimeout(Duration lockTimeout) {
        this.lockTimeout = lockTimeout;
    }

    public int getSnapshotWorkers() {
        return snapshotWorkers;
    }

    /** The number of threads and connections that copy, 1 to 256. */
    public void setSnapshotWorkers(int snapshotWorkers) {
        this.snapshotWorkers = snapshotWorkers;
    }

    public @Nullable Integer getChunksPerTable() {
        return chunksPerTable;
    }

    /**
     * The number of chunks for each table, 1 to 256. If unset, it depends on the table's size, and idle workers split
     * long chunks.
     */
    public void setChunksPerTable(@Nullable Integer chunksPerTable) {
        this.chunksPerTable = chunksPerTable;
    }

    public int getPageSize() {
        return pageSize;
    }

    /** The maximum rows per query. Pages are smaller for wide rows, slow routes and a nearby source. */
    public void setPageSize(int pageSize) {
        this.pageSize = pageSize;
    }

    public long getMaxRowsPerSecond() {
        return maxRowsPerSecond;
    }

    /** Limits how fast the copy reads; 0 is no limit. */
    public void setMaxRowsPerSecond(long maxRowsPerSecond) {
        this.maxRowsPerSecond = maxRowsPerSecond;
    }

    public int getMaxSourceThreadsRunning() {
        return maxSourceThreadsRunning;
    }

    /** The copy pauses while more threads than this run on the source; 0 is no limit. */
    public void setMaxSourceThreadsRunning(int maxSourceThreadsRunning) {
        this.maxSourceThreadsRunning = maxSourceThreadsRunning;
    }

    public int getStreamWorkers() {
        return streamWorkers;
    }

    /**
     * The number of threads that run the route for changes, 1 to 256. One keeps commit order; more keep only each
     * key's order.
     */
    public void setStreamWorkers(int streamWorkers) {
        this.streamWorkers = streamWorkers;
    }

    public int getBatchSize() {
        return batchSize;
    }

    /** The maximum events per exchange. Above 1, the body is a list. */
    public void setBatchSize(int batchSize) {
        this.batchSize = batchSize;
        given.add("batchSize");
    }

    public BatchBy getBatchBy() {
        return batchBy;
    }

    /** What a batch holds: changes of one table, or whole source transactions across tables. With transaction, every body is a list. */
    public void setBatchBy(BatchBy batchBy) {
        this.batchBy = batchBy;
    }

    public Duration getBatchTimeout() {
        return batchTimeout;
    }

    /** How long a change may wait for its batch to fill. */
    public void setBatchTimeout(Duration batchTimeout) {
        this.batchTimeout = batchTimeout;
        given.add("batchTimeout");
    }

    public OutputFormat getOutputFormat() {
        return outputFormat;
    }

    /** The body: the row as a map, the event as JSON, or Debezium's envelope as JSON, without or with its schema. */
    public void setOutputFormat(OutputFormat outputFormat) {
        this.outputFormat = outputFormat;
    }

    public InvalidDates getInvalidDates() {
        return invalidDates;
    }

    /** Whether zero and impossible dates come as the server's text or as null. */
    public void setInvalidDates(InvalidDates invalidDates) {
        this.invalidDates = invalidDates;
        given.add("invalidDates");
    }

    public boolean isIncludeDdl() {
        return includeDdl;
    }

    /** Also deliver schema changes, with the statement as the body. */
    public void setIncludeDdl(boolean includeDdl) {
        this.includeDdl = includeDdl;
    }

    public boolean isIncludeMarkers() {
        return includeMarkers;
    }

    /** Also deliver TABLE_COPIED and SNAPSHOT_COMPLETED, after the route has finished the rows. */
    public void setIncludeMarkers(boolean includeMarkers) {
        this.includeMarkers = includeMarkers;
    }

    public boolean isIncludeCascades() {
        return includeCascades;
    }

    /**
     * Deliver CASCADE events for the rows that foreign keys change, where the binlog lacks them. Off by default in
     * Debezium's formats.
     */
    public void setIncludeCascades(boolean includeCascades) {
        this.includeCascades = includeCascades;
        given.add("includeCascades");
    }

    public OnRouteFailure getOnRouteFailure() {
        return onRouteFailure;
    }

    /** What to do when an exchange fails: retry with pauses of up to 30 s, stop the route, or skip the event. */
    public void setOnRouteFailure(OnRouteFailure onRouteFailure) {
        this.onRouteFailure = onRouteFailure;
    }

    public OnUnloggedChange getOnUnloggedChange() {
        return onUnloggedChange;
    }

    /**
     * What to do when rows change without full row events: stop the capture, copy the table again, or log a warning.
     */
    public void setOnUnloggedChange(OnUnloggedChange onUnloggedChange) {
        this.onUnloggedChange = onUnloggedChange;
        given.add("onUnloggedChange");
    }

    public @Nullable String getTargetUrl() {
        return targetUrl;
    }

    /**
     * The JDBC URL of a MySQL, MariaDB or PostgreSQL database to keep equal to the source. The route must end in
     * action=apply.
     */
    public void setTargetUrl(@Nullable String targetUrl) {
        this.targetUrl = targetUrl;
    }

    public @Nullable String getTargetUsername() {
        return targetUsername;
    }

    /** The account for targetUrl. */
    public void setTargetUsername(@Nullable String targetUsername) {
        this.targetUsername = targetUsername;
    }

    public @Nullable String getTargetPassword() {
        return targetPassword;
    }

    /** The password for targetUrl. In a URI, wrap it in RAW(...). */
    public void setTargetPassword(@Nullable String targetPassword) {
        this.targetPassword = targetPassword;
    }

    public @Nullable Supplier<String> getTargetPasswordSupplier() {
        return targetPasswordSupplier;
    }

    /** A bean that supplies the password for targetUrl at each connect, for tokens that expire. It replaces targetPassword. */
    public void setTargetPasswordSupplier(@Nullable Supplier<String> targetPasswordSupplier) {
        this.targetPasswordSupplier = targetPasswordSupplier;
    }

    public @Nullable DataSource getTargetDataSource() {
        return targetDataSource;
    }

    /** A connection pool for the target, instead of targetUrl. It needs four connections more than snapshotWorkers. */
    public void setTargetDataSource(@Nullable DataSource targetDataSource) {
        this.targetDataSource = targetDataSource;
    }

    public @Nullable String getTargetNames() {
        return targetNames;
    }

    /** Other names for tables on the target, as a list such as crm.people AS dw.customers. Wildcards are allowed. */
    public void setTargetNames(@Nullable String targetNames) {
        this.targetNames = targetNames;
    }

    public TargetCase getTargetCase() {
        return targetCase;
    }

    /** The letter case of the names on the target: keep the source's, or make them lower case, which PostgreSQL finds without quotes. */
    public void setTargetCase(TargetCase targetCase) {
        this.targetCase = targetCase;
        given.add("targetCase");
    }

    public @Nullable String getTargetTypes() {
        return targetTypes;
    }

    /** Other types for the columns that are created on PostgreSQL, as a list such as TINYINT(1) AS boolean, shop.users.email AS citext. */
    public void setTargetTypes(@Nullable String targetTypes) {
        this.targetTypes = targetTypes;
    }

    public @Nullable String getDatetimeZone() {
        return datetimeZone;
    }

    /** The time zone in which a DATETIME is read for a timestamptz column, such as Europe/Berlin. It is needed unless the source runs in UTC. */
    public void setDatetimeZone(@Nullable String datetimeZone) {
        this.datetimeZone = datetimeZone;
    }

    public OnExistingRows getOnExistingRows() {
        return onExistingRows;
    }

    /**
     * What to do with a target table that has rows at the first start: refuse it, empty it, or rebuild it in place (repair).
     */
    public void setOnExistingRows(OnExistingRows onExistingRows) {
        this.onExistingRows = onExistingRows;
    }

    public OnUnfitValue getOnUnfitValue() {
        return onUnfitValue;
    }

    /**
     * What to do with a value that the target cannot hold: fail, or write NULL for a zero date and the Unicode
     * replacement character for a NUL.
     */
    public void setOnUnfitValue(OnUnfitValue onUnfitValue) {
        this.onUnfitValue = onUnfitValue;
        given.add("onUnfitValue");
    }

    public @Nullable String getCheckpointDirectory() {
        return checkpointDirectory;
    }

    /** The directory for checkpoint files. If no store is set, it is mysql-cdc-checkpoints. */
    public void setCheckpointDirectory(@Nullable String checkpointDirectory) {
        this.checkpointDirectory = checkpointDirectory;
    }

    public @Nullable DataSource getCheckpointDataSource() {
        return checkpointDataSource;
    }

    /** Keeps the checkpoint in a table of this database instead. It is never autowired. */
    public void setCheckpointDataSource(@Nullable DataSource checkpointDataSource) {
        this.checkpointDataSource = checkpointDataSource;
    }

    public String getCheckpointTable() {
        return checkpointTable;
    }

    /** The checkpoint's table in checkpointDataSource or the target. It is created if missing, and never captured. */
    public void setCheckpointTable(String checkpointTable) {
        this.checkpointTable = checkpointTable;
    }

    public @Nullable StateRepository<String, String> getCheckpointRepository() {
        return checkpointRepository;
    }

    /** Keeps the checkpoint in this repository instead. A second instance then goes unnoticed. */
    public void setCheckpointRepository(@Nullable StateRepository<String, String> checkpointRepository) {
        this.checkpointRepository = checkpointRepository;
    }

    public Duration getCheckpointInterval() {
        return checkpointInterval;
    }

    /** How often progress is stored. */
    public void setCheckpointInterval(Duration checkpointInterval) {
        this.checkpointInterval = checkpointInterval;
    }

    public Action getAction() {
        return action;
    }

    /** What a producer does with the capture or its target. */
    public void setAction(Action action) {
        this.action = action;
    }

    public boolean isReverse() {
        return reverse;
    }

    /** Whether to go back after a cut-over to MySQL or MariaDB: the target's changes flow to the source, with no copy. All other options stay as they were. */
    public void setReverse(boolean reverse) {
        this.reverse = reverse;
    }

    public @Nullable String getAcceptLosses() {
        return acceptLosses;
    }

    /** The kinds of loss that action=cutover accepts, separated by commas, such as triggers,events. A refusal names those that it needs. */
    public void setAcceptLosses(@Nullable String acceptLosses) {
        this.acceptLosses = acceptLosses;
    }

    public boolean isWaitForReadOnly() {
        return waitForReadOnly;
    }

    /** Whether action=cutover verifies and prepares while the application runs, and hands over as soon as the source is read-only. */
    public void setWaitForReadOnly(boolean waitForReadOnly) {
        this.waitForReadOnly = waitForReadOnly;
    }
}
