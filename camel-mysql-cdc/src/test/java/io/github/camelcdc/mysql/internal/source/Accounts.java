package io.github.camelcdc.mysql.internal.source;

import io.github.camelcdc.mysql.model.SslMode;
import io.github.camelcdc.mysql.testing.TestServer;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/** Accounts and settings for tests. */
final class Accounts {
    private static final AtomicInteger COUNT = new AtomicInteger();

    private Accounts() {}

    /** Makes an account with the password "secret" and grants such as {@code SELECT ON db.*}; returns its name. */
    static String create(TestServer server, String... grants) {
        String name = "source_user" + COUNT.incrementAndGet();
        server.execute("CREATE USER " + name + "@'127.0.0.%' IDENTIFIED BY 'secret'");
        for (String grant : grants) {
            server.execute("GRANT " + grant + " TO " + name + "@'127.0.0.%'");
        }
        return name;
    }

    static SourceSettings settings(int port, String user, Supplier<String> password, Map<String, String> properties) {
        return new SourceSettings("127.0.0.1", port, user, password, SslMode.DISABLED, null, null, properties, 77_777);
    }

    static Source connect(TestServer server, String user) {
        return new Source(settings(server.port(), user, () -> "secret", Map.of()));
    }

    /** Runs the statement that a message recommends, which comes last in it. */
    static void follow(TestServer server, Throwable advice) {
        server.execute(advice.getMessage().replaceFirst("(?s).*[Rr]un: ", "").split("; ", -1));
    }
}
