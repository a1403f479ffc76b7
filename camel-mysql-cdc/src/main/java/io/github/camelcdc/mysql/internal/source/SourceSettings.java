package io.github.camelcdc.mysql.internal.source;

import io.github.camelcdc.mysql.model.SslMode;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Supplier;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/**
 * How to reach the source.
 *
 * @param password asked at each connect
 * @param replicaId the server id of the binlog connection
 */
public record SourceSettings(
        String host,
        int port,
        String username,
        Supplier<String> password,
        SslMode sslMode,
        @Nullable Path sslCaFile,
        @Nullable SSLContext sslContext,
        Map<String, String> jdbcProperties,
        long replicaId) {

    public String address() {
        return (host.contains(":") && !host.startsWith("[") ? '[' + host + ']' : host) + ':' + port;
    }

    /** Leaves out the driver's properties, which may hold passwords. */
    @Override
    public String toString() {
        return username + '@' + address();
    }
}
