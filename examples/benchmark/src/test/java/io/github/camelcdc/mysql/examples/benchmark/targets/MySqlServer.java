package io.github.camelcdc.mysql.examples.benchmark.targets;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.camelcdc.mysql.internal.source.Sql;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A MySQL from {@code scripts/mysql-server}. A source and a target have the same settings, but for the binlog. */
final class MySqlServer implements Database {
    private static final String VERSION = "8.4";
    private static final String VERSION_FOR_PGLOADER = "5.7";

    private final String version;
    private final Process launcher;
    private final int port;
    private final ProcessHandle process;
    private final Path programs;

    private MySqlServer(Path root, String version, Optional<Path> data, long bufferPoolBytes, String... options)
            throws IOException {
        this.version = version;
        List<String> command =
                new ArrayList<>(List.of(root.resolve("scripts/mysql-server").toString(), "run"));
        data.ifPresent(
                kept -> command.addAll(List.of("--dir", kept.resolve(version).toString())));
        command.addAll(List.of(
                "--",
                "--innodb-buffer-pool-size=" + bufferPoolBytes,
                "--loose-innodb-redo-log-capacity=1G",
                "--innodb-doublewrite=0",
                "--explicit-defaults-for-timestamp=ON",
                "--innodb-buffer-pool-load-at-startup=0",
                "--default-time-zone=+00:00"));
        command.addAll(List.of(options));
        ProcessBuilder builder = new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT);
        builder.environment().put("MYSQL_CDC_SERVER", version);
        launcher = builder.start();
        String ready = launcher.inputReader(UTF_8).readLine();
        if (ready == null) {
            throw new IOException("MySQL " + version + " did not start");
        }
        String[] words = ready.split(" ", -1);
        port = Integer.parseInt(words[1]);
        process = ProcessHandle.of(Long.parseLong(words[2])).orElseThrow();
        programs = Path.of(value("SELECT @@basedir"), "bin");
    }

    /** @param data where to keep the data, if at all */
    static MySqlServer source(Path root, Optional<Path> data, long bufferPoolBytes) throws IOException {
        return new MySqlServer(root, VERSION, data, bufferPoolBytes);
    }

    /** pgloader 3.6.9 cannot log in to 8.4, whatever its settings, and fails on the collation of 8.0's catalogue. */
    static MySqlServer sourceForPgloader(Path root, Optional<Path> data, long bufferPoolBytes) throws IOException {
        return new MySqlServer(root, VERSION_FOR_PGLOADER, data, bufferPoolBytes);
    }

    static MySqlServer target(Path root, long bufferPoolBytes) throws IOException {
        return new MySqlServer(root, VERSION, Optional.empty(), bufferPoolBytes, "--skip-log-bin");
    }

    int port() {
        return port;
    }

    /** The command that runs one of MySQL's clients against this server. */
    List<String> client(String program, String... arguments) {
        return Stream.concat(
                        Stream.of(
                                programs.resolve(program).toString(),
                                "--no-defaults",
                                "--host=127.0.0.1",
                                "--port=" + port,
                                "--user=root",
                                "--ssl-mode=DISABLED"),
                        Stream.of(arguments))
                .toList();
    }

    void deleteBinlog() throws SQLException {
        execute(version.equals(VERSION) ? "RESET BINARY LOGS AND GTIDS" : "RESET MASTER");
    }

    long binlogBytes() throws SQLException {
        try (Connection connection = connect()) {
            return Sql.list(connection, "SHOW BINARY LOGS", row -> row.getLong("File_size")).stream()
                    .mapToLong(Long::longValue)
                    .sum();
        }
    }

    @Override
    public String url() {
        return "jdbc:mysql://127.0.0.1:" + port + "/?sslMode=DISABLED";
    }

    @Override
    public String superuser() {
        return "root";
    }

    @Override
    public ProcessHandle process() {
        return process;
    }

    @Override
    public String describe() {
        return value("SELECT CONCAT('MySQL ', @@version, ' (log_bin=', @@log_bin, ', sync_binlog=', @@sync_binlog,"
                + " ', innodb_flush_log_at_trx_commit=', @@innodb_flush_log_at_trx_commit, ')')");
    }

    @Override
    public void clear() throws SQLException {
        for (String database : values(
                "SHOW DATABASES WHERE `Database` NOT IN ('mysql', 'sys', 'information_schema', 'performance_schema')")) {
            execute("DROP DATABASE `" + database + '`');
        }
    }

    @Override
    public String digestQuery(String database) {
        return """
                SELECT CONCAT(COUNT(*), ' rows with the digest ', COALESCE(SUM(CAST(CONV(LEFT(MD5(CONCAT_WS('|',
                  id, customer_id, status, total, quantity, weight, email, COALESCE(note, 'NULL'), created, updated
                )), 15), 16, 10) AS UNSIGNED)), 0)) FROM `%s`.orders""".formatted(database);
    }

    @Override
    public void close() throws IOException {
        launcher.getOutputStream().close();
        launcher.onExit().join();
    }
}
