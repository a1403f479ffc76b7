package io.github.camelcdc.mysql.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import io.github.camelcdc.mysql.internal.source.SourceSettings;
import io.github.camelcdc.mysql.internal.source.Sql;
import io.github.camelcdc.mysql.model.SslMode;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** A real server from {@code scripts/mysql-server}, in an odd time zone and with latin1 as its default. */
public final class TestServer implements AutoCloseable {
    public static final Path ROOT = Path.of(System.getProperty("project.root", ".."));
    private static final AtomicInteger DATABASES = new AtomicInteger();
    private static TestServer shared;
    private static TestServer sharedWithGtids;

    private final String kind;
    private final List<String> options;
    private final Path directory;
    private Process launcher;
    private long pid;
    private int port;

    private TestServer(String kind, List<String> options) throws IOException {
        this.kind = kind;
        this.options = new ArrayList<>(options);
        this.directory = Files.createTempDirectory(scratch(), "mysql-cdc-test");
        Runtime.getRuntime().addShutdownHook(new Thread(this::close));
        try {
            launch();
        } catch (IOException e) {
            close(); // or each test that asks again would leave another data directory
            throw e;
        }
    }

    /** In memory where there is room, because each DDL statement waits for the disk several times. */
    private static Path scratch() {
        File memory = new File("/dev/shm");
        boolean roomy = memory.canWrite() && memory.getUsableSpace() > 12L << 30;
        return roomy ? memory.toPath() : Path.of(System.getProperty("java.io.tmpdir"));
    }

    /** A server of the caller's own. */
    public static TestServer start(String... options) {
        return startOfKind(null, options);
    }

    /** The kind is a value of MYSQL_CDC_SERVER, or null for the one that the tests run with. */
    public static TestServer startOfKind(String kind, String... options) {
        try {
            return new TestServer(kind, List.of(options));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static TestServer startWithGtids(String... options) {
        return start(Stream.concat(
                        Stream.of("--loose-gtid-mode=ON", "--loose-enforce-gtid-consistency=ON"), Stream.of(options))
                .toArray(String[]::new));
    }

    /** The JVM's common server, without GTIDs unless it is MariaDB. Tests leave its global settings as they were. */
    public static synchronized TestServer shared() {
        if (shared == null) {
            shared = start("--loose-gtid-mode=OFF", "--loose-enforce-gtid-consistency=OFF");
        }
        return shared;
    }

    public static synchronized TestServer sharedWithGtids() {
        if (sharedWithGtids == null) {
            sharedWithGtids = startWithGtids();
        }
        return sharedWithGtids;
    }

    public int port() {
        return port;
    }

    public Path dataDirectory() {
        return directory.resolve("data");
    }

    /** One of 5.7, 8.0, 8.4, 9 and mariadb. */
    public String flavour() {
        String version = value("SELECT VERSION()");
        return version.contains("MariaDB") ? "mariadb" : version.startsWith("9") ? "9" : version.substring(0, 3);
    }

    /** Settings for root. */
    public SourceSettings settings() {
        long replicaId = ThreadLocalRandom.current().nextLong(100_000, 1L << 31);
        return new SourceSettings(
                "127.0.0.1", port, "root", () -> "", SslMode.DISABLED, null, null, Map.of(), replicaId);
    }

    public String jdbcUrl(String database) {
        return "jdbc:mysql://127.0.0.1:" + port + "/" + database
                + "?user=root&sslMode=DISABLED&allowPublicKeyRetrieval=true&characterEncoding=UTF-8";
    }

    /** A connection as root; the database may be empty. */
    public Connection connect(String database) throws SQLException {
        return DriverManager.getConnection(jdbcUrl(database));
    }

    /** Has the server estimate a table at a million rows, whatever it holds. MariaDB ignores this. */
    public void overstateRows(String database, String table) {
        executeIn(
                database,
                "SET sql_log_bin = 0",
                "ALTER TABLE " + table + " STATS_AUTO_RECALC = 0",
                "ANALYZE TABLE " + table,
                "UPDATE mysql.innodb_table_stats SET n_rows = 1000000 WHERE database_name = DATABASE() AND table_name = '"
                        + table + "'",
                "FLUSH TABLE " + table,
                "SET sql_log_bin = 1");
    }

    /** Makes an empty utf8mb4 database and returns its name. */
    public String newDatabase() {
        String name = "db" + DATABASES.incrementAndGet();
        execute("CREATE DATABASE " + name + " CHARACTER SET utf8mb4");
        return name;
    }

    public void execute(String... statements) {
        executeIn("", statements);
    }

    public void executeIn(String database, String... statements) {
        try (Connection connection = connect(database)) {
            for (String statement : statements) {
                Sql.execute(connection, statement);
            }
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    /** The last column of the first row. */
    public String value(String query) {
        try (Connection connection = connect("")) {
            return Sql.one(
                    connection, query, row -> row.getString(row.getMetaData().getColumnCount()));
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    /** MariaDB logs a checkpoint up to a second after each new file is begun, which moves the log's end. This waits for it. */
    public void awaitQuietBinlog() {
        if (!flavour().equals("mariadb")) {
            return;
        }
        try (Connection connection = connect("")) {
            Sql.execute(connection, "FLUSH NO_WRITE_TO_BINLOG ENGINE LOGS");
            String file = Sql.one(connection, "SHOW MASTER STATUS", row -> row.getString("File"));
            await().pollDelay(Duration.ZERO)
                    .until(() -> Sql.list(
                                    connection, "SHOW BINLOG EVENTS IN '" + file + "'", row -> row.getString("Info"))
                            .contains(file));
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Shuts the server down in an orderly way, and keeps its data. */
    public synchronized void stop() {
        try {
            launcher.getOutputStream().close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        launcher.onExit().join();
    }

    /** Starts a stopped server again on the same port. */
    public synchronized void launch() throws IOException {
        List<String> command = new ArrayList<>(
                List.of(ROOT.resolve("scripts/mysql-server").toString(), "run", "--dir", directory.toString()));
        if (port != 0) {
            command.addAll(List.of("--port", String.valueOf(port)));
        }
        command.addAll(List.of(
                "--",
                "--performance-schema=OFF",
                "--innodb-doublewrite=0",
                "--loose-innodb-log-writer-threads=OFF",
                "--default-time-zone=+05:45",
                "--character-set-server=latin1",
                "--collation-server=latin1_swedish_ci"));
        command.addAll(options);
        Path errors = directory.resolve("launcher.log");
        ProcessBuilder builder = new ProcessBuilder(command).redirectError(errors.toFile());
        if (kind != null) {
            builder.environment().put("MYSQL_CDC_SERVER", kind);
            builder.environment().remove("MYSQL_CDC_SERVER_HOME");
        }
        launcher = builder.start();
        String line = new BufferedReader(new InputStreamReader(launcher.getInputStream(), UTF_8)).readLine();
        if (line == null) {
            throw new IOException("No server: " + Files.readString(errors));
        }
        String[] words = line.split(" ", -1);
        port = Integer.parseInt(words[1]);
        pid = Long.parseLong(words[2]);
    }

    /** Stops the server, and starts it again with these further options. */
    public void restart(String... more) throws IOException {
        stop();
        options.addAll(List.of(more));
        launch();
    }

    @Override
    public synchronized void close() {
        if (launcher != null && launcher.isAlive()) {
            launcher.children().filter(child -> child.pid() == pid).forEach(ProcessHandle::destroyForcibly);
            stop();
        }
        if (Files.exists(directory)) {
            try (Stream<Path> files = Files.walk(directory)) {
                files.sorted(Comparator.reverseOrder()).map(Path::toFile).forEach(File::delete);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
