package io.github.camelcdc.mysql.internal.binlog.wire;

import com.github.shyiko.mysql.binlog.network.protocol.PacketChannel;
import io.github.camelcdc.mysql.internal.source.SourceSettings;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;

/** Logs in as the binlog connection does, without the JDBC connections that come before it in a capture. */
public final class Logins {
    private Logins() {}

    public static void logIn(SourceSettings settings) throws IOException {
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), settings.port())) {
            Login.perform(settings, new PacketChannel(socket), socket);
        }
    }
}
