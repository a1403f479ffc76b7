package io.github.camelcdc.mysql.examples.benchmark.targets;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/**
 * Copies a table with three secondary indexes into a fresh target that has the default cache, which holds a fraction of
 * it. Our contender is the command line, timed from its launch until it has caught up.
 */
final class IndexedCopy {
    static final String MYSQL_INDEXES =
            "ADD INDEX by_customer (customer_id, created), ADD UNIQUE by_email (email), ADD INDEX by_note (note)";

    private static final long DEFAULT_CACHE_BYTES = 128L << 20;

    private final Arguments arguments;
    private final Servers servers;
    private final Results results;
    private final Peers peers;
    private final Orders orders;

    private interface Copy {
        void run() throws IOException, SQLException;
    }

    IndexedCopy(Arguments arguments, Servers servers, Results results) throws IOException, SQLException {
        this.arguments = arguments;
        this.servers = servers;
        this.results = results;
        this.peers = new Peers(arguments.out());
        this.orders = servers.indexedOrders();
    }

    void run(Comparison comparison) throws IOException, SQLException {
        // The script builds the command line and its class archive at its first use, which is not to be timed.
        peers.run("mysql-cdc", List.of(List.of(script(), "--version")));
        if (comparison == Comparison.INDEXED_POSTGRES || comparison == Comparison.INDEXED_POSTGRES_LIMIT) {
            try (PostgresServer target = new PostgresServer(DEFAULT_CACHE_BYTES)) {
                intoPostgres(comparison, target);
            }
        } else {
            try (MySqlServer target = MySqlServer.target(servers.root(), DEFAULT_CACHE_BYTES)) {
                intoMySql(comparison, target);
            }
        }
    }

    private void intoMySql(Comparison comparison, MySqlServer target) throws IOException, SQLException {
        if (comparison == Comparison.INDEXED_MYSQL_LIMIT) {
            List<Path> files = export(Path.of(target.value("SELECT @@secure_file_priv")));
            String table =
                    orders.source().values("SHOW CREATE TABLE plain.orders", 2).get(0);
            measure(comparison.against, target, () -> {
                target.execute("CREATE DATABASE " + orders.database(), "USE " + orders.database(), table);
                sideBySide(
                        target,
                        files.stream().map(file -> "LOAD DATA INFILE '" + file + "' INTO TABLE " + orders.table()));
                target.execute("ALTER TABLE " + orders.table() + ' ' + MYSQL_INDEXES);
            });
            return;
        }
        if (comparison == Comparison.INDEXED_LOCAL_INFILE) {
            target.execute("SET GLOBAL local_infile = ON");
        } else if (!arguments.oursOnly()) {
            measure(comparison.against, target, () -> peers.dump(orders, target, orders.database()));
        }
        sync(comparison, target, "mysql://root@127.0.0.1:" + target.port() + "?sslMode=DISABLED");
    }

    private void intoPostgres(Comparison comparison, PostgresServer target) throws IOException, SQLException {
        if (comparison == Comparison.INDEXED_POSTGRES) {
            if (!arguments.oursOnly()) {
                measure(comparison.against, target, () -> peers.pgloader(orders, target));
            }
            sync(comparison, target, target.address());
            return;
        }
        Path directory = Files.createTempDirectory("mysql-cdc-files");
        Files.setPosixFilePermissions(directory, PosixFilePermissions.fromString("rwxr-xr-x"));
        List<Path> files = export(directory);
        measure(comparison.against, target, () -> {
            target.execute("CREATE SCHEMA " + orders.database(), """
                    CREATE TABLE %s (id bigint PRIMARY KEY, customer_id integer NOT NULL, status text NOT NULL,
                      total numeric(12, 2) NOT NULL, quantity smallint NOT NULL, weight double precision,
                      email varchar(80) NOT NULL, note varchar(255), created timestamp(6) NOT NULL,
                      updated timestamptz(0) NOT NULL)""".formatted(orders.table()));
            sideBySide(target, files.stream().map(file -> "COPY " + orders.table() + " FROM '" + file + "'"));
            sideBySide(
                    target,
                    Stream.of("INDEX ON %s (customer_id, created)", "UNIQUE INDEX ON %s (email)", "INDEX ON %s (note)")
                            .map(index -> "CREATE " + index.formatted(orders.table())));
        });
        for (Path file : files) {
            Files.delete(file);
        }
        Files.delete(directory);
    }

    private void sync(Comparison comparison, Database target, String address) {
        List<String> command = new ArrayList<>(List.of(
                "env",
                "SOURCE_PASSWORD=",
                "TARGET_PASSWORD=",
                "JAVA_OPTS=" + String.join(" ", arguments.jvmFlags()).replace("{run}", comparison.toString()),
                script(),
                "sync",
                "--until-caught-up",
                "--source=mysql://root@127.0.0.1:" + orders.source().port() + "?sslMode=DISABLED",
                "--tables=" + orders.database() + ".*",
                "--target=" + address));
        arguments.endpointOptions().forEach(option -> command.addAll(List.of("-o", option)));
        measure(comparison.toString(), target, () -> peers.run("mysql-cdc", List.of(command)));
    }

    private String script() {
        return servers.root().resolve("scripts/mysql-cdc").toString();
    }

    private void measure(String run, Database target, Copy copy) {
        results.measure(run, () -> {
            target.clear();
            orders.warm();
            Stopwatch stopwatch = Stopwatch.startWhenIdle(orders.source(), target);
            copy.run();
            Measurement measurement = stopwatch.stop(orders.rows());
            orders.requireEqual(target, orders.database());
            return measurement;
        });
    }

    /** Writes the table's two halves to files that any user can read. */
    private List<Path> export(Path directory) throws IOException, SQLException {
        List<Path> files = new ArrayList<>();
        for (String half : List.of("<=", ">")) {
            Path written = Path.of(orders.source().value("SELECT @@secure_file_priv"), "half" + files.size());
            orders.source()
                    .execute("SELECT * FROM %s WHERE id %s %d INTO OUTFILE '%s'"
                            .formatted(orders.table(), half, orders.rows() / 2, written));
            files.add(Files.setPosixFilePermissions(
                    Files.move(written, directory.resolve(written.getFileName())),
                    PosixFilePermissions.fromString("rw-r--r--")));
        }
        return files;
    }

    private static void sideBySide(Database target, Stream<String> statements) {
        statements
                .map(statement -> CompletableFuture.runAsync(
                        () -> {
                            try {
                                target.execute(statement);
                            } catch (SQLException e) {
                                throw new IllegalStateException(e);
                            }
                        },
                        work -> new Thread(work).start()))
                .toList()
                .forEach(CompletableFuture::join);
    }
}
