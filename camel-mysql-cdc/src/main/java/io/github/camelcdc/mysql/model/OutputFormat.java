package io.github.camelcdc.mysql.model;

/** The form of a message's body. */
public enum OutputFormat {
    /** The row as a map of Java values. */
    MAP,
    /** The whole event as JSON text. */
    JSON,
    /** Debezium's envelope as JSON text, without its schema. */
    DEBEZIUM,
    /** Debezium's envelope and its schema as JSON text, which Kafka Connect's sinks read. */
    DEBEZIUM_WITH_SCHEMA
}
