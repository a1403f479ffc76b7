package io.github.camelcdc.mysql;

import org.apache.camel.spi.Metadata;

/** The names of the headers. */
public final class MySqlCdcConstants {
    @Metadata(
            label = "consumer",
            javaType = "String",
            description = "READ, INSERT, UPDATE, DELETE, TRUNCATE, DDL, CASCADE, TABLE_COPIED or SNAPSHOT_COMPLETED.")
    public static final String OPERATION = "CamelMySqlCdcOperation";

    @Metadata(label = "consumer", javaType = "String", description = "The table's database.")
    public static final String DATABASE = "CamelMySqlCdcDatabase";

    @Metadata(label = "consumer", javaType = "String", description = "The table's name.")
    public static final String TABLE = "CamelMySqlCdcTable";

    @Metadata(
            label = "consumer",
            javaType = "Integer",
            description = "On READ: the chunk's number, unique within its table.")
    public static final String CHUNK = "CamelMySqlCdcChunk";

    @Metadata(
            label = "consumer",
            javaType = "String",
            description = "file:offset of the change; on READ, the position at which the row is true.")
    public static final String POSITION = "CamelMySqlCdcPosition";

    @Metadata(label = "consumer", javaType = "String", description = "The transaction's GTID, where there is one.")
    public static final String GTID = "CamelMySqlCdcGtid";

    @Metadata(
            label = "consumer",
            javaType = "java.util.Map<String, Object>",
            description = "The key columns, as JSON text in the JSON formats; absent for a table without a key.")
    public static final String KEY = "CamelMySqlCdcKey";

    @Metadata(
            label = "consumer",
            javaType = "java.util.Map<String, Object>",
            description = "On UPDATE: the row before. On CASCADE: the old values of the referencing columns.")
    public static final String BEFORE = "CamelMySqlCdcBefore";

    @Metadata(
            label = "consumer",
            javaType = "String",
            description = "Unique for each event, and the same when a change is replayed.")
    public static final String EVENT_ID = "CamelMySqlCdcEventId";

    @Metadata(
            label = "consumer",
            javaType = "String",
            description = "On a change: names its transaction, with or without GTIDs. On a batch, the last change's.")
    public static final String TRANSACTION_ID = "CamelMySqlCdcTransactionId";

    @Metadata(
            label = "consumer",
            javaType = "Boolean",
            description =
                    "On a change or a batch of changes: whether nothing more of its transaction will be delivered.")
    public static final String TRANSACTION_END = "CamelMySqlCdcTransactionEnd";

    @Metadata(
            label = "consumer",
            javaType = "io.github.camelcdc.mysql.model.TableDefinition",
            description = "The table's definition at the event's position; on DDL, the one after it.")
    public static final String DEFINITION = "CamelMySqlCdcDefinition";

    @Metadata(
            label = "consumer",
            javaType = "String",
            description = "On a TRUNCATE of a filtered table: the condition, since the event concerns only those rows.")
    public static final String ROW_FILTER = "CamelMySqlCdcRowFilter";

    @Metadata(
            label = "producer",
            javaType = "java.util.function.Consumer<io.github.camelcdc.mysql.model.Verification.Progress>",
            description = "For verify, repair and cutover: is told about once a second how far the comparison has got.")
    public static final String PROGRESS = "CamelMySqlCdcProgress";

    @Metadata(
            label = "producer",
            javaType = "java.util.function.Consumer<io.github.camelcdc.mysql.model.CutoverMilestone>",
            description =
                    "For cutover: is told when it is ready for the source to turn read-only, and when the application may use the target.")
    public static final String MILESTONES = "CamelMySqlCdcMilestones";

    private MySqlCdcConstants() {}
}
