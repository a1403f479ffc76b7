package io.github.camelcdc.mysql.internal.schema;

import org.jspecify.annotations.Nullable;

/**
 * A statement from the binlog, with the settings of the session that ran it.
 *
 * @param database the session's default database, or empty
 * @param sqlMode the server's bit mask
 * @param serverCollation the id of the session's collation_server, or 0
 * @param utf8mb4Collation the id of the session's default_collation_for_utf8mb4, or 0
 * @param connectionCollation the id of the collation that the server converted the literals to, or 0 if it did not
 * @param explicitTimestampDefaults the session's explicit_defaults_for_timestamp, true where it is not logged
 * @param timeZone the session's time_zone, which is logged only if the statement used it; else null
 */
public record LoggedStatement(
        String sql,
        String database,
        long sqlMode,
        int serverCollation,
        int utf8mb4Collation,
        int connectionCollation,
        boolean explicitTimestampDefaults,
        @Nullable String timeZone,
        Execution execution) {

    /**
     * What the event says about how the statement ran.
     *
     * @param threadSpecific whether it may have used a temporary table. The server also sets this for other reasons,
     *     and then leaves it set for the rest of a stored procedure
     * @param atomic whether MySQL committed it as atomic DDL, which it never does for an ALTER of a temporary table
     * @param errorCode the error that it ended with after it had changed something, or 0
     * @param seconds the statement's NOW(), in seconds since 1970
     * @param micros the fraction of that, which is logged only if the statement used it; else null
     */
    public record Execution(
            long threadId,
            boolean threadSpecific,
            boolean atomic,
            int errorCode,
            long seconds,
            @Nullable Integer micros) {}
}
