package io.github.camelcdc.mysql.model;

import io.github.camelcdc.mysql.internal.mapping.MappingException;
import io.github.camelcdc.mysql.internal.mapping.PlainRow;
import io.github.camelcdc.mysql.internal.mapping.RowMapper;
import java.io.Serializable;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * One event: an element of a batch, or what {@code getBody(ChangeEvent.class)} gives for a single event.
 *
 * @param operation READ, INSERT, UPDATE, DELETE, TRUNCATE, DDL, CASCADE, TABLE_COPIED or SNAPSHOT_COMPLETED
 * @param database null on SNAPSHOT_COMPLETED
 * @param table null on SNAPSHOT_COMPLETED
 * @param key the key columns; null for a table without a key and for events without a row
 * @param before the row before an UPDATE or DELETE; on CASCADE, the old values of the referencing columns
 * @param after the row of a READ, or after an INSERT or UPDATE; on CASCADE, the new values, or null for deleted rows
 * @param statement the text of a DDL event
 * @param chunk on READ, the chunk's number within its table
 * @param position {@code file:offset} of the change, or at which a READ's row equals the source's
 * @param gtid the transaction's GTID, where there is one
 * @param eventId unique, and the same when a change is replayed
 * @param timestamp the commit time, or when the row was read, in milliseconds since the epoch
 * @param transactionId on a change, names its transaction, with or without GTIDs
 * @param definition the table at the event's position; on DDL, after it
 */
public record ChangeEvent(
        String operation,
        @Nullable String database,
        @Nullable String table,
        @Nullable Map<String, Object> key,
        @Nullable Map<String, Object> before,
        @Nullable Map<String, Object> after,
        @Nullable String statement,
        @Nullable Integer chunk,
        String position,
        @Nullable String gtid,
        String eventId,
        long timestamp,
        @Nullable String transactionId,
        @Nullable TableDefinition definition)
        implements Serializable {
    /** Builds an event for a test. Only the operation is required. */
    public static Builder builder() {
        return new Builder();
    }

    /** Builds a changed copy of this event. */
    public Builder toBuilder() {
        return new Builder(this);
    }

    /**
     * The row of {@link #after()} as a record or a bean, or null if there is none.
     *
     * @throws IllegalArgumentException if the row does not fit the class
     */
    public <T> @Nullable T afterAs(Class<T> type) {
        return rowAs(after, type);
    }

    /**
     * The row of {@link #before()} as a record or a bean, or null if there is none.
     *
     * @throws IllegalArgumentException if the row does not fit the class
     */
    public <T> @Nullable T beforeAs(Class<T> type) {
        return rowAs(before, type);
    }

    private <T> @Nullable T rowAs(@Nullable Map<String, Object> row, Class<T> type) {
        try {
            return row == null ? null : RowMapper.map(row, type);
        } catch (MappingException e) {
            throw new MappingException(
                    e.getMessage() + ". The event is the " + operation + " with the id " + eventId, e);
        }
    }

    /** Leaves out the definition, which is long and the same for all of a table's events. */
    @Override
    public String toString() {
        return "ChangeEvent[operation=" + operation + ", database=" + database + ", table=" + table + ", key=" + key
                + ", before=" + before + ", after=" + after + ", statement=" + statement + ", chunk=" + chunk
                + ", position=" + position + ", gtid=" + gtid + ", eventId=" + eventId + ", timestamp=" + timestamp
                + ", transactionId=" + transactionId + ']';
    }

    /**
     * Builds an event. Unless they are set, the position is the start of a binlog, the timestamp is the current time,
     * and each event gets an id of its own. Rows are copied. Not thread-safe.
     */
    public static final class Builder {
        private static final List<String> OPERATIONS = List.of(
                "READ",
                "INSERT",
                "UPDATE",
                "DELETE",
                "TRUNCATE",
                "DDL",
                "CASCADE",
                "TABLE_COPIED",
                "SNAPSHOT_COMPLETED");

        private @Nullable String operation;
        private @Nullable String database;
        private @Nullable String table;
        private @Nullable Map<String, Object> key;
        private @Nullable Map<String, Object> before;
        private @Nullable Map<String, Object> after;
        private @Nullable String statement;
        private @Nullable Integer chunk;
        private String position = "binlog.000001:4";
        private @Nullable String gtid;
        private @Nullable String eventId;
        private long timestamp = System.currentTimeMillis();
        private @Nullable String transactionId;
        private @Nullable TableDefinition definition;

        private Builder() {}

        private Builder(ChangeEvent event) {
            operation = event.operation;
            database = event.database;
            table = event.table;
            key = event.key;
            before = event.before;
            after = event.after;
            statement = event.statement;
            chunk = event.chunk;
            position = event.position;
            gtid = event.gtid;
            eventId = event.eventId;
            timestamp = event.timestamp;
            transactionId = event.transactionId;
            definition = event.definition;
        }

        public Builder operation(String operation) {
            String name = operation.strip().toUpperCase(Locale.ROOT);
            if (!OPERATIONS.contains(name)) {
                throw new IllegalArgumentException("'" + operation + "' is not an operation. Use one of " + OPERATIONS);
            }
            this.operation = name;
            return this;
        }

        public Builder database(@Nullable String database) {
            this.database = database;
            return this;
        }

        public Builder table(@Nullable String table) {
            this.table = table;
            return this;
        }

        public Builder key(@Nullable Map<String, ?> key) {
            this.key = copyOf(key);
            return this;
        }

        public Builder before(@Nullable Map<String, ?> before) {
            this.before = copyOf(before);
            return this;
        }

        public Builder after(@Nullable Map<String, ?> after) {
            this.after = copyOf(after);
            return this;
        }

        public Builder statement(@Nullable String statement) {
            this.statement = statement;
            return this;
        }

        public Builder chunk(@Nullable Integer chunk) {
            this.chunk = chunk;
            return this;
        }

        public Builder position(String position) {
            this.position = position;
            return this;
        }

        public Builder gtid(@Nullable String gtid) {
            this.gtid = gtid;
            return this;
        }

        public Builder eventId(String eventId) {
            this.eventId = eventId;
            return this;
        }

        public Builder timestamp(long timestamp) {
            this.timestamp = timestamp;
            return this;
        }

        public Builder transactionId(@Nullable String transactionId) {
            this.transactionId = transactionId;
            return this;
        }

        public Builder definition(@Nullable TableDefinition definition) {
            this.definition = definition;
            return this;
        }

        public ChangeEvent build() {
            if (operation == null) {
                throw new IllegalStateException(
                        "The event has no operation. Call operation() with one of " + OPERATIONS);
            }
            String id = eventId == null ? UUID.randomUUID().toString() : eventId;
            return new ChangeEvent(
                    operation,
                    database,
                    table,
                    key,
                    before,
                    after,
                    statement,
                    chunk,
                    position,
                    gtid,
                    id,
                    timestamp,
                    transactionId,
                    definition);
        }

        private static @Nullable Map<String, Object> copyOf(@Nullable Map<String, ?> row) {
            return row == null ? null : new PlainRow(row);
        }
    }
}
