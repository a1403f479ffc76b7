package io.github.camelcdc.mysql.internal.source;

import io.github.camelcdc.mysql.internal.UnavailableException;
import io.github.camelcdc.mysql.model.SslMode;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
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

    /** Asks for the password. A supplier's failure counts as temporary, as when a secret's file is being replaced. */
    public String currentPassword() {
        try {
            return Objects.requireNonNullElse(password.get(), "");
        } catch (RuntimeException e) {
            throw new UnavailableException("passwordSupplier gave no password: " + e, e);
        }
    }

    public String address() {
        return (host.contains(":") && !host.startsWith("[") ? '[' + host + ']' : host) + ':' + port;
    }

    /** Leaves out the driver's properties, which may hold passwords. */
    @Override
    public String toString() {
        return username + '@' + address();
    }
}
