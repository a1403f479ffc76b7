package io.github.camelcdc.mysql.internal.source;

import com.mysql.cj.NativeSession;
import com.mysql.cj.conf.PropertyKey;
import com.mysql.cj.conf.PropertySet;
import com.mysql.cj.jdbc.JdbcConnection;
import com.mysql.cj.jdbc.NonRegisteringDriver;
import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.RotatingPassword;
import io.github.camelcdc.mysql.internal.UnavailableException;
import io.github.camelcdc.mysql.internal.protocol.Capabilities;
import io.github.camelcdc.mysql.internal.protocol.QueryChannel;
import java.io.IOException;
import java.net.Socket;
import java.net.SocketException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;
import org.jspecify.annotations.Nullable;

/** Opens connections with known session settings, all to one server, and can abort every one of them. Thread-safe. */
final class Connector implements AutoCloseable {
    private static final String ID = "mysqlCdcConnector";
    private static final int LARGEST_PACKET = 1 << 30;

    /**
     * The open connectors by id. The driver passes only text to a socket factory, so the factory finds its connector
     * here.
     */
    private static final Map<String, Connector> OPEN = new ConcurrentHashMap<>();

    private final String id = UUID.randomUUID().toString();
    private final SourceSettings settings;
    private final Map<String, String> properties;
    private final @Nullable SSLContext tls;
    private final int connectTimeout;
    private final Set<WatchedSocket> sockets = ConcurrentHashMap.newKeySet();
    private final Map<WatchedSocket, Connection> connections = new ConcurrentHashMap<>();
    private final Map<Connection, SharedSocket> sharedSockets = new ConcurrentHashMap<>();
    private final AtomicReference<@Nullable Server> first = new AtomicReference<>();
    private volatile String account;
    private volatile boolean closed;

    private record Login(Dialect dialect, long connectionId, String account) {}

    Connector(SourceSettings settings) {
        if (!settings.host().matches("[\\p{L}\\w.-]+|\\[?[\\p{XDigit}.]*(:[\\p{XDigit}.]*){2,}(%\\w+)?]?")) {
            throw new CaptureException("host is '" + settings.host().replaceFirst("(?s).*@|\\?.*", "...")
                    + "'; it must be one host name or IP address, with the port in the option port");
        }
        DriverSockets.requireVisibleTo(NonRegisteringDriver.class.getClassLoader());
        this.settings = settings;
        this.properties = DriverProperties.of(settings);
        this.tls = Tls.context(settings);
        this.connectTimeout = Integer.parseInt(properties.get(DriverProperties.CONNECT_TIMEOUT));
        this.account = quoteAccount(settings.username() + "@%");
        OPEN.put(id, this);
    }

    static Connector of(PropertySet properties) throws SocketException {
        Connector connector = OPEN.get(properties.getStringProperty(ID).getValue());
        if (connector == null) {
            throw new SocketException("The source is closed");
        }
        return connector;
    }

    /** The server that the first connection reached. */
    Server server() {
        return Objects.requireNonNull(first.get());
    }

    /** The account that the server matched, quoted for GRANT. */
    String account() {
        return account;
    }

    boolean isClosed() {
        return closed;
    }

    Connection connect() throws SQLException {
        JdbcConnection connection = logIn();
        RotatingPassword.noteLogin(settings.password());
        try {
            WatchedSocket socket = socketsOf(connection).socket();
            connections.put(socket, connection);
            share(connection);
            Login login = Sql.one(
                    connection,
                    "SELECT VERSION(), CONNECTION_ID(), CURRENT_USER() LIMIT 1",
                    row -> new Login(Dialect.of(row.getString(1)), row.getLong(2), row.getString(3)));
            login.dialect().requireSupported(settings.address());
            account = quoteAccount(login.account());
            Sql.execute(connection, sessionSettings(login.dialect()));
            requireFirstServer(Server.read(connection, login.dialect()));
            // The driver refuses rows above the server's max_allowed_packet, although the server sends them.
            connection
                    .getPropertySet()
                    .getIntegerProperty(PropertyKey.maxAllowedPacket)
                    .setValue(LARGEST_PACKET);
            socket.watch(2 * connectTimeout, () -> isAtWork(login.connectionId()));
            return connection;
        } catch (SQLException | RuntimeException e) {
            abort(connection);
            throw e;
        }
    }

    /** The channel of an open connection from {@link #connect}, or null if its queries must go through the driver. */
    @Nullable
    QueryChannel channelOf(Connection connection) throws SQLException {
        SharedSocket shared = sharedSockets.get(connection);
        return shared == null ? null : shared.channel();
    }

    /** Lets a channel use the connection's socket too, unless a driver setting would then be ignored. */
    private void share(JdbcConnection connection) {
        Capabilities capabilities =
                new Capabilities(connection.getSession().getServerSession().getClientParam());
        if (DriverProperties.allowChannel(settings) && capabilities.areSupported()) {
            sharedSockets.put(
                    connection,
                    new SharedSocket(socketsOf(connection).sessionSocket(), capabilities, () -> abort(connection)));
        }
    }

    private JdbcConnection logIn() throws SQLException {
        Properties all = new Properties();
        all.putAll(properties);
        all.put("socketFactory", DriverSockets.class.getName());
        all.put(ID, id);
        try {
            all.put("password", settings.currentPassword());
        } catch (UnavailableException e) {
            throw new SQLException(e);
        }
        // Not through DriverManager, which sees only the drivers of some class loaders.
        return (JdbcConnection) new NonRegisteringDriver().connect("jdbc:mysql://" + settings.address() + '/', all);
    }

    /**
     * The SET statement for a new connection. It overrides every server default or init_connect setting that could
     * affect a read.
     */
    private static String sessionSettings(Dialect dialect) {
        return "SET NAMES utf8mb4, time_zone = '+00:00', sql_mode = '', autocommit = 1, completion_type = 'NO_CHAIN',"
                + " sql_select_limit = 18446744073709551615, max_join_size = 18446744073709551615,"
                + " sql_big_selects = 1, sql_buffer_result = 0, sql_auto_is_null = 0, sql_quote_show_create = 1,"
                + " max_sort_length = 32768, sort_buffer_size = 4194304,"
                // A slow route may stall a read for any length of time. 24 days is the highest timeout that every
                // platform accepts.
                + " wait_timeout = 2147483, net_write_timeout = 2147483, "
                + dialect.isolationAndTimeLimits();
    }

    private void requireFirstServer(Server found) throws SQLException {
        first.compareAndSet(null, found);
        if (!found.equals(server())) {
            throw new SQLException(new UnavailableException(
                    "The server at " + settings.address() + " has changed from " + server() + " to " + found
                            + ". That is expected after a failover; otherwise set host to one server,"
                            + " not to a load balancer",
                    null));
        }
    }

    /** Whether the server is running a query for that connection, other than by waiting to send its result. */
    private boolean isAtWork(long connectionId) {
        try (Connection probe = logIn()) {
            return Server.read(probe).equals(server())
                    && Sql.one(
                            probe,
                            "SELECT COUNT(*) FROM information_schema.PROCESSLIST WHERE ID = ?"
                                    + " AND ID <> CONNECTION_ID() AND COMMAND <> 'Sleep'"
                                    + " AND IFNULL(STATE, '') NOT IN ('Sending to client', 'Writing to net')",
                            row -> row.getInt(1) > 0,
                            connectionId);
        } catch (SQLException e) {
            // A server that refuses the probe, say for too many connections, is alive and may well be running the
            // query.
            return e.getErrorCode() != 0;
        }
    }

    WatchedSocket newSocket() {
        WatchedSocket socket = new WatchedSocket(connectTimeout, gone -> {
            sockets.remove(gone);
            Connection owner = connections.remove(gone);
            if (owner != null) {
                sharedSockets.remove(owner);
            }
        });
        sockets.add(socket);
        if (closed) {
            socket.cut();
        }
        return socket;
    }

    Socket secure(Socket plain) throws IOException {
        SSLSocket socket = (SSLSocket) Objects.requireNonNull(tls)
                .getSocketFactory()
                .createSocket(plain, settings.host(), settings.port(), true);
        socket.startHandshake();
        Tls.verifyHost(settings, socket.getSession());
        return socket;
    }

    /**
     * Aborts a connection. The plain socket is closed first, because closing a TLS socket waits for any thread that is
     * reading.
     */
    @SuppressWarnings("ReferenceEquality")
    void abort(Connection connection) {
        connections.forEach((socket, owner) -> {
            if (owner == connection) {
                socket.cut();
            }
        });
        try {
            connection.abort(Runnable::run);
        } catch (SQLException ignored) {
            // It was closed already.
        }
    }

    @Override
    public void close() {
        closed = true;
        OPEN.remove(id);
        connections.values().forEach(this::abort);
        sockets.forEach(WatchedSocket::cut);
    }

    private static DriverSockets socketsOf(JdbcConnection connection) {
        NativeSession session = (NativeSession) connection.getSession();
        return (DriverSockets) session.getProtocol().getSocketConnection().getSocketFactory();
    }

    private static String quoteAccount(String userAtHost) {
        String escaped = userAtHost.replace("\\", "\\\\").replace("'", "''");
        int at = escaped.lastIndexOf('@');
        return "'" + escaped.substring(0, at) + "'@'" + escaped.substring(at + 1) + "'";
    }
}
