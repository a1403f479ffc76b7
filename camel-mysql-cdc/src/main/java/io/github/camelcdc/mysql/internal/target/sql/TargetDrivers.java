package io.github.camelcdc.mysql.internal.target.sql;

import static java.util.Objects.requireNonNull;

import com.mysql.cj.jdbc.NonRegisteringDriver;
import io.github.camelcdc.mysql.internal.CaptureException;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.util.Map;
import java.util.Properties;
import java.util.regex.Pattern;

/** Connects to {@code targetUrl}. Not through DriverManager, which sees only the drivers of some class loaders and quotes URLs in its faults. */
public final class TargetDrivers {
    private static final String MYSQL = "jdbc:mysql:";
    private static final String MARIADB = "jdbc:mariadb:";
    private static final String POSTGRES = "jdbc:postgresql:";

    /** PostgreSQL's driver logs a URL of another shape, with any password in it. */
    private static final Pattern POSTGRES_URL = Pattern.compile("(?s)" + POSTGRES + "(//[^/?@]*/)?[^/?@]*(\\?.*)?");

    private TargetDrivers() {}

    /** Throws unless the URL is of a known kind whose driver is there. */
    public static void requireUsable(String url) {
        if (url.startsWith(POSTGRES)) {
            postgresDriver();
        } else if (!url.startsWith(MYSQL) && !url.startsWith(MARIADB)) {
            throw new IllegalArgumentException("targetUrl must start with " + MYSQL + "//, " + MARIADB + "// or "
                    + POSTGRES + "//, as in jdbc:postgresql://dw/shop");
        }
    }

    static Connection connect(TargetSettings settings) throws SQLException {
        String url = requireNonNull(settings.url());
        boolean postgres = url.startsWith(POSTGRES);
        Properties properties = new Properties();
        (postgres ? postgresDefaults() : mySqlDefaults()).forEach((name, value) -> {
            if (!url.contains(name + '=')) {
                properties.put(name, value);
            }
        });
        if (settings.username() != null) {
            properties.put("user", settings.username());
        }
        if (settings.password() != null) {
            properties.put("password", settings.password());
        }
        Driver driver = postgres ? postgresDriver() : new NonRegisteringDriver();
        String address = url.replaceFirst("^" + MARIADB, MYSQL);
        boolean wellFormed = (!postgres || POSTGRES_URL.matcher(url).matches()) && driver.acceptsURL(address);
        Connection connection = wellFormed ? driver.connect(address, properties) : null;
        if (connection == null) {
            throw new CaptureException(
                    "targetUrl is malformed. Write it as in jdbc:postgresql://host:5432/database or jdbc:mysql://host:3306, with the account in targetUsername and targetPassword");
        }
        return connection;
    }

    private static Map<String, String> postgresDefaults() {
        return Map.of(
                "connectTimeout",
                "10",
                "socketTimeout",
                "30",
                "tcpKeepAlive",
                "true",
                "ApplicationName",
                "camel-mysql-cdc");
    }

    /** Statements that the server has prepared spare it the parsing of each row. */
    private static Map<String, String> mySqlDefaults() {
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
                // The driver escapes text for the mode that it finds when it connects.
                Map.entry("sessionVariables", "sql_mode=STRICT_ALL_TABLES"),
                // Else the driver would take braces in a name for one of JDBC's escapes.
                Map.entry("processEscapeCodesForPrepStmts", "false"));
    }

    private static Driver postgresDriver() {
        try {
            return Class.forName("org.postgresql.Driver")
                    .asSubclass(Driver.class)
                    .getConstructor()
                    .newInstance();
        } catch (ReflectiveOperationException e) {
            throw new IllegalArgumentException(
                    "targetUrl names PostgreSQL, whose JDBC driver is not on the class path. Add the dependency org.postgresql:postgresql to the application",
                    e);
        }
    }
}
