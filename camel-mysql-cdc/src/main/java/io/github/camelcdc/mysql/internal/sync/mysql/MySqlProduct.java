package io.github.camelcdc.mysql.internal.sync.mysql;

import com.mysql.cj.exceptions.MysqlErrorNumbers;
import com.mysql.cj.jdbc.NonRegisteringDriver;
import io.github.camelcdc.mysql.internal.source.PropertyNames;
import io.github.camelcdc.mysql.internal.sync.product.Product;
import io.github.camelcdc.mysql.internal.sync.product.TargetDialect;
import io.github.camelcdc.mysql.internal.sync.product.TargetDriver;
import io.github.camelcdc.mysql.internal.sync.product.TargetUrl;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** MySQL and MariaDB as a target, both through Connector/J. */
public final class MySqlProduct implements Product {
    private static final String MYSQL = "jdbc:mysql:";
    private static final String MARIADB = "jdbc:mariadb:";

    @Override
    public List<String> urlPrefixes() {
        return List.of(MYSQL, MARIADB);
    }

    @Override
    public TargetDriver driverFor(String url) {
        Map<String, String> given = TargetUrl.propertiesOf(url, PropertyNames.ofConnectorJ(), true);
        try {
            return new TargetDriver(
                    new NonRegisteringDriver(),
                    url.replaceFirst("^" + MARIADB, MYSQL),
                    true,
                    defaults(),
                    given,
                    MySqlTls.of(given));
        } catch (SQLException e) {
            throw new IllegalStateException("Connector/J cannot be loaded", e);
        }
    }

    @Override
    public @Nullable TargetDialect dialectOf(DatabaseMetaData server) throws SQLException {
        String name = server.getDatabaseProductName();
        return name.matches("MySQL|MariaDB")
                ? new MySqlDialect(name.equals("MariaDB")
                        || server.getDatabaseProductVersion().contains("MariaDB"))
                : null;
    }

    /** For an account that does not exist MySQL picks a plugin at random, which may be one that is not loaded. */
    @Override
    public boolean refusesLogin(SQLException fault) {
        return String.valueOf(fault.getSQLState()).matches("(28|42)...")
                || fault.getErrorCode() == MysqlErrorNumbers.ER_PLUGIN_IS_NOT_LOADED;
    }

    /** The driver's properties, unless the URL sets them. Server-side prepared statements save parsing each row. */
    private static Map<String, String> defaults() {
        return Map.ofEntries(
                Map.entry("connectTimeout", "10000"),
                Map.entry("socketTimeout", "30000"),
                Map.entry("characterEncoding", "UTF-8"),
                Map.entry("allowPublicKeyRetrieval", "true"),
                Map.entry("useServerPrepStmts", "true"),
                Map.entry("cachePrepStmts", "true"),
                Map.entry("prepStmtCacheSize", "32"),
                Map.entry("prepStmtCacheSqlLimit", "65536"),
                Map.entry("useLocalSessionState", "true"),
                // This lets LoadData send its rows. The driver itself can send no file, since none lies under this
                // path.
                Map.entry("allowLoadLocalInfileInPath", "/dev/null/none"),
                // The driver escapes text for the mode that it finds when it connects.
                Map.entry("sessionVariables", "sql_mode=STRICT_ALL_TABLES"),
                // Else the driver would take braces in a name for one of JDBC's escapes.
                Map.entry("processEscapeCodesForPrepStmts", "false"));
    }
}
