package io.github.camelcdc.mysql.testing;

import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** Sets up replicas, and stalls commits between the binlog and the engine. */
public final class Replication {
    private Replication() {}

    /** A read-only replica that logs its updates. Both servers must be new. */
    public static TestServer replicaOf(TestServer primary, boolean gtids) {
        String[] options = {"--log-slave-updates=ON"};
        TestServer replica = gtids ? TestServer.startWithGtids(options) : TestServer.start(withoutGtids(options));
        String flavour = replica.flavour();
        String source = "MASTER_HOST = '127.0.0.1', MASTER_PORT = " + primary.port() + ", MASTER_USER = 'root'";
        if (flavour.equals("5.7") || flavour.equals("mariadb")) {
            replica.execute("CHANGE MASTER TO " + source, "START SLAVE");
        } else {
            replica.execute("CHANGE REPLICATION SOURCE TO " + source.replace("MASTER", "SOURCE"), "START REPLICA");
        }
        replica.execute("SET GLOBAL " + (flavour.equals("mariadb") ? "read_only" : "super_read_only") + " = ON");
        return replica;
    }

    public static String[] withoutGtids(String... options) {
        return Stream.concat(
                        Stream.of("--loose-gtid-mode=OFF", "--loose-enforce-gtid-consistency=OFF"), Stream.of(options))
                .toArray(String[]::new);
    }

    public static void awaitApplied(TestServer primary, TestServer replica) {
        String marker = primary.newDatabase();
        TestCapture.await(() -> replica.value(
                        "SELECT COUNT(*) FROM information_schema.SCHEMATA WHERE SCHEMA_NAME = '" + marker + "'")
                .equals("1"));
    }

    public static void promote(TestServer replica) {
        replica.execute(replica.flavour().equals("5.7") ? "STOP SLAVE" : "STOP REPLICA", "SET GLOBAL read_only = OFF");
    }

    /** A commit that is in the binlog and invisible to readers until this is closed. */
    public static final class Stall implements AutoCloseable {
        private final TestServer server;
        private final String prefix;
        private final CompletableFuture<Void> commit;

        public Stall(TestServer server, String database, String... transaction) {
            this.server = server;
            String flavour = server.flavour();
            String role = flavour.equals("5.7") || flavour.equals("mariadb") ? "master" : "source";
            prefix = "rpl_semi_sync_" + role;
            if (server.value("SELECT COUNT(*) FROM information_schema.PLUGINS WHERE PLUGIN_NAME = '" + prefix + "'")
                            .equals("0")
                    && !flavour.equals("mariadb")) {
                server.execute("INSTALL PLUGIN " + prefix + " SONAME 'semisync_" + role + ".so'");
            }
            server.execute(
                    "SET GLOBAL " + prefix + "_timeout = 120000",
                    "SET GLOBAL " + prefix + "_wait_point = AFTER_SYNC",
                    "SET GLOBAL " + prefix + "_enabled = ON");
            commit = CompletableFuture.runAsync(
                    () -> server.executeIn(database, transaction), work -> new Thread(work).start());
            TestCapture.await(() -> server.value(
                            "SELECT COUNT(*) FROM information_schema.PROCESSLIST WHERE STATE LIKE 'Waiting for semi-sync ACK%'")
                    .equals("1"));
        }

        @Override
        public void close() {
            server.execute("SET GLOBAL " + prefix + "_enabled = OFF");
            commit.join();
        }
    }
}
