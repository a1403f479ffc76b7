package io.github.camelcdc.mysql.internal.inspect;

import io.github.camelcdc.mysql.internal.table.TableId;
import io.github.camelcdc.mysql.internal.target.sql.TargetConnection;
import io.github.camelcdc.mysql.internal.target.sql.TargetDialect;
import java.util.List;

/** Checks that the target takes writes, and that its account may make and write the tables. It tries no write. */
sealed interface TargetGrants permits MySqlGrants, PostgresGrants {
    static TargetGrants of(TargetConnection connection, Findings findings) {
        return connection.dialect().product() == TargetDialect.Product.POSTGRESQL
                ? new PostgresGrants(connection, findings)
                : new MySqlGrants(connection, findings);
    }

    void checkWritable();

    /**
     * Checks the tables of one database, or on PostgreSQL of one schema.
     *
     * @param altered whether the tables follow the source's DDL, as all but the capture's own records do
     */
    void check(String database, List<TableId> tables, boolean altered);
}
