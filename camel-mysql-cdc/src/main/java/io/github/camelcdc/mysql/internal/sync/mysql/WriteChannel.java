package io.github.camelcdc.mysql.internal.sync.mysql;

import com.mysql.cj.NativeSession;
import com.mysql.cj.jdbc.JdbcConnection;
import io.github.camelcdc.mysql.internal.protocol.Capabilities;
import io.github.camelcdc.mysql.internal.protocol.QueryChannel;
import io.github.camelcdc.mysql.internal.source.Sql;
import io.github.camelcdc.mysql.internal.sync.connection.TargetSession;
import io.github.camelcdc.mysql.internal.sync.product.TargetColumn;
import io.github.camelcdc.mysql.internal.sync.product.TargetDialect;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.io.IOException;
import java.math.BigDecimal;
import java.net.Socket;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.OptionalLong;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Sends a MySQL target's rows past Connector/J, whose binding of a row's values costs more than all else that the capture
 * does with the row. They go over the driver's own connection, in its transaction. For one thread at a time.
 */
public final class WriteChannel implements TargetDialect.Sender {

    /** A URL of one server, whose settings act on the login, the session or the socket, and so hold for us too. */
    private static final Pattern PLAIN_URL = Pattern.compile(
            "jdbc:(mysql|mariadb)://[^,(?]*(\\?((user|password|sslMode|useSSL|requireSSL|verifyServerCertificate|serverRSAPublicKeyFile"
                    + "|\\w+KeyStore\\w+|allowPublicKeyRetrieval|(connect|socket)Timeout)=[^&]*(&|$))*)?");

    /** The smallest default of max_allowed_packet. The driver sends what may be larger, because it can name the limit. */
    private static final int MOST_BYTES = 4 << 20;

    private static final int MOST_VALUES = 65_535;
    private static final int MOST_STATEMENTS = 32;
    private static final int TOO_MANY_STATEMENTS = 1461;

    /** More than any number takes, and than a value's type and length do. */
    private static final int BYTES_PER_VALUE = 128;

    private final QueryChannel channel;

    private final LoadData loads;

    private WriteChannel(QueryChannel channel) {
        this.channel = channel;
        this.loads = new LoadData(channel);
    }

    /** Null if the driver must send everything on this connection, which was made from the URL. */
    static @Nullable WriteChannel of(Connection connection, String url) throws SQLException {
        if (!PLAIN_URL.matcher(url).matches()
                || !(connection instanceof JdbcConnection driver
                        && driver.getSession() instanceof NativeSession session)
                || Sql.one(connection, "SELECT @@max_allowed_packet", row -> row.getLong(1)) < MOST_BYTES) {
            return null;
        }
        Capabilities capabilities = new Capabilities(session.getServerSession().getClientParam());
        try {
            Socket socket = session.getProtocol().getSocketConnection().getMysqlSocket();
            return capabilities.areSupported()
                    ? new WriteChannel(new QueryChannel(
                            socket.getInputStream(),
                            socket.getOutputStream(),
                            capabilities,
                            MOST_STATEMENTS,
                            () -> TargetSession.abort(connection)))
                    : null;
        } catch (IOException e) {
            throw new SQLException("The connection is closed", e);
        }
    }

    @Override
    public OptionalLong trySend(String sql, List<@Nullable Object> values) throws SQLException {
        if (values.size() > MOST_VALUES || 3L * sql.length() > MOST_BYTES || !areSendable(values)) {
            return OptionalLong.empty();
        }
        try {
            return OptionalLong.of(channel.update(sql, values));
        } catch (SQLException e) {
            // The driver can do without the server's preparing.
            if (e.getErrorCode() == TOO_MANY_STATEMENTS) {
                return OptionalLong.empty();
            }
            throw e;
        }
    }

    @Override
    public boolean tryLoad(TableId table, List<TargetColumn> columns, List<@Nullable Object[]> rows)
            throws SQLException {
        return loads.tryLoad(table, columns, rows);
    }

    /** A step in the route can put a value of any type into a row. */
    private static boolean areSendable(List<@Nullable Object> values) {
        long bytes = (long) BYTES_PER_VALUE * values.size();
        for (int place = 0; place < values.size(); place++) {
            Object value = values.get(place);
            if (value instanceof String text) {
                bytes += 3L * text.length();
            } else if (value instanceof byte[] binary) {
                bytes += binary.length;
            } else if (value instanceof BigDecimal number) {
                bytes += number.precision() + Math.abs((long) number.scale());
            } else if (!(value == null
                    || value instanceof Long
                    || (value instanceof Double number && Double.isFinite(number)))) {
                return false;
            }
        }
        return bytes <= MOST_BYTES;
    }
}
