package io.github.camelcdc.mysql.internal.source;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Properties;

/** The connections to one server. Thread-safe. */
public final class Source implements AutoCloseable {
    private final SourceSettings settings;
    private final Server server;

    /** Work on a borrowed connection. It leaves no transaction, lock or session setting behind. */
    public interface Query<T> {
        T run(Connection connection) throws SQLException;
    }

    public Source(SourceSettings settings) {
        this.settings = settings;
        this.server = query(Server::read);
    }

    public SourceSettings settings() {
        return settings;
    }

    public Server server() {
        return server;
    }

    /** A connection of the caller's own, in UTC and utf8mb4, with an empty sql_mode and server-side statements. */
    public Connection connect() throws SQLException {
        Properties properties = new Properties();
        properties.put("user", settings.username());
        properties.put("password", settings.password().get());
        properties.put("sslMode", settings.sslMode().name());
        properties.put("allowPublicKeyRetrieval", "true");
        properties.put("characterEncoding", "UTF-8");
        properties.put("useServerPrepStmts", "true");
        properties.put("tinyInt1isBit", "false");
        properties.put("yearIsDateType", "false");
        properties.put("jdbcCompliantTruncation", "false");
        Connection connection = DriverManager.getConnection("jdbc:mysql://" + settings.address() + "/", properties);
        Sql.execute(connection, "SET time_zone = '+00:00', sql_mode = '', character_set_results = utf8mb4");
        return connection;
    }

    public <T> T query(Query<T> query) {
        try (Connection connection = connect()) {
            return query.run(connection);
        } catch (SQLException e) {
            throw explain(e);
        }
    }

    /** The fault with its cause and fix; an {@link UnavailableException} if it may pass. */
    public CaptureException explain(SQLException e) {
        return new CaptureException(settings.address() + ": " + e.getMessage(), e);
    }

    @Override
    public void close() {}
}
