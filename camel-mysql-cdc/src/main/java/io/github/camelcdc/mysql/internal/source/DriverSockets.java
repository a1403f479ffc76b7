package io.github.camelcdc.mysql.internal.source;

import com.mysql.cj.conf.PropertySet;
import com.mysql.cj.log.Log;
import com.mysql.cj.protocol.ServerSession;
import com.mysql.cj.protocol.SocketConnection;
import com.mysql.cj.protocol.StandardSocketFactory;
import io.github.camelcdc.mysql.internal.CaptureException;
import java.io.Closeable;
import java.io.IOException;
import java.net.Socket;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Gives Connector/J a {@link WatchedSocket}, and the same TLS as the binlog connection has. The driver makes one
 * instance for each connection, by class name, which is why this class is public.
 */
@SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"}) // The driver's signatures.
public final class DriverSockets extends StandardSocketFactory {
    private @Nullable Connector connector;
    private @Nullable WatchedSocket socket;
    private @Nullable Socket secured;

    /** The driver looks for this class only in its own class loader, and offers no other way to pass a factory. */
    static void requireVisibleTo(@Nullable ClassLoader driversLoader) {
        try {
            if (Class.forName(DriverSockets.class.getName(), false, driversLoader) == DriverSockets.class) {
                return;
            }
        } catch (ClassNotFoundException expected) {
            // Reported below, as is another copy of this class.
        }
        throw new CaptureException("MySQL Connector/J was loaded by a class loader that cannot see camel-mysql-cdc."
                + " Put mysql-connector-j beside the component's jar, and not only in a container's shared libraries");
    }

    @Override
    public <T extends Closeable> T connect(String hostname, int portNumber, PropertySet properties, int loginTimeout)
            throws IOException {
        connector = Connector.of(properties);
        try {
            return super.connect(hostname, portNumber, properties, loginTimeout);
        } catch (IOException e) {
            discardSocket();
            throw e;
        }
    }

    /** Called once for each of the host's addresses, until one answers. */
    @Override
    protected Socket createSocket(PropertySet properties) {
        discardSocket();
        socket = Objects.requireNonNull(connector).newSocket();
        return socket;
    }

    @Override
    public <T extends Closeable> T performTlsHandshake(SocketConnection connection, ServerSession session, Log log)
            throws IOException {
        return performTlsHandshake(connection, session);
    }

    @Override
    public <T extends Closeable> T performTlsHandshake(SocketConnection connection, ServerSession session)
            throws IOException {
        secured = Objects.requireNonNull(connector).secure(socket());
        return (T) secured;
    }

    WatchedSocket socket() {
        return Objects.requireNonNull(socket);
    }

    /** The socket that carries the session's packets, which under TLS is not the plain one. */
    Socket sessionSocket() {
        return secured != null ? secured : socket();
    }

    private void discardSocket() {
        if (socket != null) {
            socket.cut();
        }
    }
}
