package io.github.camelcdc.mysql.internal.source;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;

/** The cloud services that purge the binlog by other rules than the server's own. */
public enum ManagedService {
    NONE,
    /** RDS and Aurora. */
    AMAZON,
    AZURE;

    static ManagedService of(Connection connection) throws SQLException {
        Map<String, String> variables = Sql.pairs(
                connection,
                "SHOW GLOBAL VARIABLES WHERE Variable_name IN ('basedir', 'version', 'aurora_version', 'aad_auth_only')");
        boolean seesRdsProcedure = Sql.one(
                connection,
                "SELECT COUNT(*) FROM information_schema.ROUTINES WHERE ROUTINE_SCHEMA = 'mysql' AND ROUTINE_NAME = 'rds_show_configuration'",
                row -> row.getInt(1) > 0);
        return seesRdsProcedure ? AMAZON : of(variables);
    }

    /** Recognizes the service by the server's variables, which an account can read without any privilege. */
    static ManagedService of(Map<String, String> variables) {
        if (variables.containsKey("aurora_version")
                || variables.getOrDefault("basedir", "").contains("/rdsdbbin/")) {
            return AMAZON;
        }
        return variables.containsKey("aad_auth_only")
                        || variables.getOrDefault("version", "").contains("-azure")
                ? AZURE
                : NONE;
    }
}
