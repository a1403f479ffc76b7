package io.github.camelcdc.mysql.internal.source;

import static com.mysql.cj.exceptions.MysqlErrorNumbers.ER_ACCESS_DENIED_ERROR;
import static com.mysql.cj.exceptions.MysqlErrorNumbers.ER_ACCESS_DENIED_NO_PASSWORD_ERROR;
import static com.mysql.cj.exceptions.MysqlErrorNumbers.ER_ACCOUNT_HAS_BEEN_LOCKED;
import static com.mysql.cj.exceptions.MysqlErrorNumbers.ER_CANT_CREATE_THREAD;
import static com.mysql.cj.exceptions.MysqlErrorNumbers.ER_CLIENT_INTERACTION_TIMEOUT;
import static com.mysql.cj.exceptions.MysqlErrorNumbers.ER_COLUMNACCESS_DENIED_ERROR;
import static com.mysql.cj.exceptions.MysqlErrorNumbers.ER_CON_COUNT_ERROR;
import static com.mysql.cj.exceptions.MysqlErrorNumbers.ER_DBACCESS_DENIED_ERROR;
import static com.mysql.cj.exceptions.MysqlErrorNumbers.ER_HOST_IS_BLOCKED;
import static com.mysql.cj.exceptions.MysqlErrorNumbers.ER_HOST_NOT_PRIVILEGED;
import static com.mysql.cj.exceptions.MysqlErrorNumbers.ER_INTERNAL_ERROR;
import static com.mysql.cj.exceptions.MysqlErrorNumbers.ER_LOCK_DEADLOCK;
import static com.mysql.cj.exceptions.MysqlErrorNumbers.ER_LOCK_WAIT_TIMEOUT;
import static com.mysql.cj.exceptions.MysqlErrorNumbers.ER_MAX_PREPARED_STMT_COUNT_REACHED;
import static com.mysql.cj.exceptions.MysqlErrorNumbers.ER_MUST_CHANGE_PASSWORD;
import static com.mysql.cj.exceptions.MysqlErrorNumbers.ER_MUST_CHANGE_PASSWORD_LOGIN;
import static com.mysql.cj.exceptions.MysqlErrorNumbers.ER_NEED_REPREPARE;
import static com.mysql.cj.exceptions.MysqlErrorNumbers.ER_NET_PACKET_TOO_LARGE;
import static com.mysql.cj.exceptions.MysqlErrorNumbers.ER_NO_BINARY_LOGGING;
import static com.mysql.cj.exceptions.MysqlErrorNumbers.ER_OUT_OF_RESOURCES;
import static com.mysql.cj.exceptions.MysqlErrorNumbers.ER_PLUGIN_IS_NOT_LOADED;
import static com.mysql.cj.exceptions.MysqlErrorNumbers.ER_QUERY_INTERRUPTED;
import static com.mysql.cj.exceptions.MysqlErrorNumbers.ER_QUERY_TIMEOUT;
import static com.mysql.cj.exceptions.MysqlErrorNumbers.ER_SECURE_TRANSPORT_REQUIRED;
import static com.mysql.cj.exceptions.MysqlErrorNumbers.ER_SERVER_ISNT_AVAILABLE;
import static com.mysql.cj.exceptions.MysqlErrorNumbers.ER_SERVER_OFFLINE_MODE;
import static com.mysql.cj.exceptions.MysqlErrorNumbers.ER_SERVER_SHUTDOWN;
import static com.mysql.cj.exceptions.MysqlErrorNumbers.ER_SESSION_WAS_KILLED;
import static com.mysql.cj.exceptions.MysqlErrorNumbers.ER_SPECIFIC_ACCESS_DENIED_ERROR;
import static com.mysql.cj.exceptions.MysqlErrorNumbers.ER_TABLEACCESS_DENIED_ERROR;
import static com.mysql.cj.exceptions.MysqlErrorNumbers.ER_TABLE_DEF_CHANGED;
import static com.mysql.cj.exceptions.MysqlErrorNumbers.ER_TOO_MANY_USER_CONNECTIONS;
import static com.mysql.cj.exceptions.MysqlErrorNumbers.ER_UNKNOWN_COM_ERROR;
import static com.mysql.cj.exceptions.MysqlErrorNumbers.ER_USER_LIMIT_REACHED;

import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.RotatingPassword;
import io.github.camelcdc.mysql.internal.UnavailableException;
import io.github.camelcdc.mysql.internal.table.Names;
import java.io.IOException;
import java.net.ProtocolException;
import java.net.UnknownHostException;
import java.security.cert.CertificateException;
import java.sql.SQLException;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLPeerUnverifiedException;
import org.jspecify.annotations.Nullable;

/**
 * Turns the driver's exceptions into one message with the cause and the fix, and decides whether a failure is
 * temporary.
 *
 * @param account the account, quoted for GRANT
 */
record Diagnosis(SourceSettings settings, String account) {
    private static final int MARIADB_CONNECTION_KILLED = 1927;
    private static final int MARIADB_STATEMENT_TIMEOUT = 1969;
    private static final int MARIADB_ACCOUNT_LOCKED = 4151;

    private static final Set<Integer> TEMPORARY = Set.of(
            ER_SERVER_SHUTDOWN,
            ER_SERVER_ISNT_AVAILABLE,
            ER_UNKNOWN_COM_ERROR, // A Galera node that is not ready.
            ER_INTERNAL_ERROR, // MaxScale without a server to route to.
            ER_NO_BINARY_LOGGING, // The checks at the next connect tell a failover from a wrong setting.
            ER_SERVER_OFFLINE_MODE,
            ER_QUERY_INTERRUPTED,
            ER_SESSION_WAS_KILLED,
            ER_QUERY_TIMEOUT,
            ER_CLIENT_INTERACTION_TIMEOUT,
            ER_LOCK_WAIT_TIMEOUT,
            ER_LOCK_DEADLOCK,
            ER_TABLE_DEF_CHANGED,
            ER_NEED_REPREPARE,
            ER_CANT_CREATE_THREAD,
            ER_OUT_OF_RESOURCES,
            MARIADB_CONNECTION_KILLED,
            MARIADB_STATEMENT_TIMEOUT);

    /** The driver puts this before the text of an error that came in place of the server's greeting. */
    private static final Pattern REFUSED_GREETING = Pattern.compile("message from server: \"(.*?)\"?$");

    /** Finds the privilege in an access-denied message. If several would do, the server names the narrowest last. */
    private static final Pattern PRIVILEGE = Pattern.compile("([A-Z][A-Z_ ]+) privilege");

    private static final Pattern DENIED_TABLE =
            Pattern.compile("^([A-Z][A-Z ,]+) command denied .* table (?:'(.*)'|(`.*`))$");
    private static final Pattern DENIED_DATABASE = Pattern.compile("to database '(.*)'$");

    CaptureException of(SQLException e) {
        CaptureException explained = cause(e, CaptureException.class);
        if (explained != null) {
            return explained;
        }
        return e.getErrorCode() == 0 ? ofConnection(e) : ofServer(e);
    }

    static String grant(String privilege, String on, String account) {
        return "GRANT " + privilege + " ON " + on + " TO " + account;
    }

    private CaptureException ofServer(SQLException e) {
        Matcher greeting = REFUSED_GREETING.matcher(firstLine(e));
        boolean refusedGreeting = greeting.find();
        String said = settings.address() + " answered: " + (refusedGreeting ? greeting.group(1) : firstLine(e));
        return switch (e.getErrorCode()) {
            // For an account that does not exist MySQL picks a plugin at random, which may be one that is not loaded.
            case ER_ACCESS_DENIED_ERROR, ER_ACCESS_DENIED_NO_PASSWORD_ERROR, ER_PLUGIN_IS_NOT_LOADED -> {
                String message = said + ". Check username and password (in a URI, write password=RAW(...)),"
                        + " that the account may connect from this host, and whether it requires TLS";
                yield RotatingPassword.outlastsRefusal(settings.password())
                        ? new UnavailableException(message, e)
                        : new CaptureException(message, e);
            }
            case ER_HOST_NOT_PRIVILEGED ->
                new CaptureException(said + ". Create the account for this host: CREATE USER " + account, e);
            case ER_HOST_IS_BLOCKED ->
                new UnavailableException(said + ". Run: TRUNCATE performance_schema.host_cache", e);
            case ER_ACCOUNT_HAS_BEEN_LOCKED, MARIADB_ACCOUNT_LOCKED ->
                new CaptureException(said + ". Run: ALTER USER " + account + " ACCOUNT UNLOCK", e);
            case ER_MUST_CHANGE_PASSWORD, ER_MUST_CHANGE_PASSWORD_LOGIN ->
                new CaptureException(said + ". Run: ALTER USER " + account + " IDENTIFIED BY '<new password>'", e);
            case ER_SECURE_TRANSPORT_REQUIRED -> new CaptureException(said + ". Set sslMode=REQUIRED or stricter", e);
            case ER_SPECIFIC_ACCESS_DENIED_ERROR,
                    ER_DBACCESS_DENIED_ERROR,
                    ER_TABLEACCESS_DENIED_ERROR,
                    ER_COLUMNACCESS_DENIED_ERROR -> new CaptureException(said + missingGrant(firstLine(e)), e);
            case ER_CON_COUNT_ERROR, ER_TOO_MANY_USER_CONNECTIONS, ER_USER_LIMIT_REACHED ->
                new UnavailableException(said + ". Raise that limit on the server, or lower snapshotWorkers", e);
            case ER_MAX_PREPARED_STMT_COUNT_REACHED ->
                new UnavailableException(said + ". Raise max_prepared_stmt_count on the server", e);
            case ER_NET_PACKET_TOO_LARGE -> new CaptureException(said + ". Raise max_allowed_packet on the server", e);
            default ->
                refusedGreeting || TEMPORARY.contains(e.getErrorCode()) || isFromProxy(e) || isConnectionState(e)
                        ? new UnavailableException(said, e)
                        : new CaptureException(said + " (error " + e.getErrorCode() + ')', e);
        };
    }

    private String missingGrant(String message) {
        Matcher privilege = PRIVILEGE.matcher(message);
        if (privilege.find()) {
            return ". Run: " + grant(privilege.group(1), "*.*", account);
        }
        Matcher table = DENIED_TABLE.matcher(message);
        if (table.find()) {
            // MySQL does not say which database the table is in.
            String on = table.group(3) != null ? table.group(3) : "<database>." + Names.quote(table.group(2));
            return ". Run: " + grant(table.group(1), on, account);
        }
        Matcher database = DENIED_DATABASE.matcher(message);
        return database.find()
                ? ". Run: " + grant("SELECT", Names.quote(database.group(1)) + ".*", account)
                : ". Grant that to " + account;
    }

    private CaptureException ofConnection(SQLException e) {
        String address = settings.address();
        String detail = firstLine(rootCause(e));
        if (cause(e, UnknownHostException.class) != null) {
            return new UnavailableException("The host " + settings.host() + " is not known. Check the option host", e);
        }
        if (cause(e, SSLPeerUnverifiedException.class) != null) {
            return new CaptureException("TLS with " + address + " failed. " + detail, e);
        }
        if (cause(e, CertificateException.class) != null) {
            return new CaptureException(
                    "The certificate of " + address + " is not trusted (" + detail
                            + "). Give the authority that signed it in sslCaFile or sslContextParameters",
                    e);
        }
        if (firstLine(e).contains("SSL Connection required")) {
            return new CaptureException(
                    address + " does not offer TLS, which sslMode=" + settings.sslMode()
                            + " needs. Give the server a certificate, or set sslMode=DISABLED",
                    e);
        }
        if (rootCause(e) instanceof SSLException && detail.matches("(?i).*(protocol|fatal alert|cipher).*")) {
            return new CaptureException(
                    "TLS with " + address + " failed (" + detail + "). The server must offer TLS 1.2"
                            + " or later, and accept the client's certificate if there is one; else set sslMode=DISABLED",
                    e);
        }
        if (firstLine(e).contains("Public Key Retrieval")) {
            return new CaptureException(
                    "Logging in to " + address + " without TLS needs the server's public key."
                            + " Set sslMode=REQUIRED, or name a file with that key in jdbcProperties.serverRSAPublicKeyFile, or take allowPublicKeyRetrieval out of jdbcProperties",
                    e);
        }
        if (cause(e, ProtocolException.class) != null) {
            return new UnavailableException(
                    "Reading a page from " + address + " failed (" + detail + "). If that recurs, check the network and"
                            + " any proxy in between, or set jdbcProperties.cachePrepStmts=true, with which the"
                            + " driver reads the pages",
                    e);
        }
        if (cause(e, InterruptedException.class) != null) {
            return new UnavailableException("Interrupted while waiting for a connection to " + address, e);
        }
        if (isConnectionState(e) || cause(e, IOException.class) != null || detail.contains("statement closed")) {
            return new UnavailableException(
                    "No connection to " + address + " (" + detail
                            + "). Check host and port, that the server is running, and the network in between",
                    e);
        }
        return new CaptureException(address + ": " + firstLine(e), e);
    }

    /**
     * Whether an error comes from a proxy. Routers pass on the client library's codes, which start at 2000, and
     * ProxySQL has its own from 9000.
     */
    private static boolean isFromProxy(SQLException e) {
        int code = e.getErrorCode();
        return (code >= 2000 && code < 3000) || (code >= 9000 && code < 9100);
    }

    private static boolean isConnectionState(SQLException e) {
        return e.getSQLState() != null && e.getSQLState().startsWith("08");
    }

    private static String firstLine(Throwable e) {
        return Objects.requireNonNullElse(e.getMessage(), e.toString()).strip().replaceFirst("(?s)\\.?(\n.*)?$", "");
    }

    private static Throwable rootCause(Throwable e) {
        return e.getCause() == null ? e : rootCause(e.getCause());
    }

    private static <T extends Throwable> @Nullable T cause(@Nullable Throwable e, Class<T> type) {
        return e == null ? null : type.isInstance(e) ? type.cast(e) : cause(e.getCause(), type);
    }
}
