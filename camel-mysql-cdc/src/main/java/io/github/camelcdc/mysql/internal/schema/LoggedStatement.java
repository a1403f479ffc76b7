package io.github.camelcdc.mysql.internal.schema;

/**
 * A statement from the binlog, with the settings of the session that ran it.
 *
 * @param database the session's default database, or empty
 * @param sqlMode the server's bit mask
 * @param serverCollation the id of the session's collation_server, or 0
 * @param utf8mb4Collation the id of the session's default_collation_for_utf8mb4, or 0
 * @param explicitTimestampDefaults the session's explicit_defaults_for_timestamp, true where it is not logged
 */
public record LoggedStatement(
        String sql,
        String database,
        long sqlMode,
        int serverCollation,
        int utf8mb4Collation,
        boolean explicitTimestampDefaults) {}
