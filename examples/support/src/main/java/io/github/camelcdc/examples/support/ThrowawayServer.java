package io.github.camelcdc.examples.support;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.CRC32;

/** A MySQL or MariaDB on loopback, from {@code scripts/mysql-server}. It cannot outlive this JVM. */
public final class ThrowawayServer implements AutoCloseable {
    private final Process launcher;
    private int port;

    ThrowawayServer() throws IOException {
        Path script = Path.of(System.getProperty("project.root", "."), "scripts", "mysql-server");
        launcher = new ProcessBuilder(script.toString(), "run")
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
    }

    void awaitReady() throws IOException {
        String ready = launcher.inputReader(UTF_8).readLine();
        if (ready == null) {
            throw new IOException("No server could be started; scripts/mysql-server has said why");
        }
        port = Integer.parseInt(ready.split(" ", -1)[1]);
    }

    public int port() {
        return port;
    }

    /** The settings that make this server an example's source, and then the given ones. */
    public List<String> asSource(String... more) {
        return Stream.concat(
                        Stream.of("source.host=127.0.0.1", "source.port=" + port, "source.username=root"),
                        Stream.of(more))
                .toList();
    }

    public String jdbcUrl(String database) {
        return "jdbc:mysql://127.0.0.1:" + port + "/" + database + "?user=root&sslMode=DISABLED";
    }

    /** Runs the statements on one connection. */
    public void execute(String... statements) throws SQLException {
        try (Connection connection = DriverManager.getConnection(jdbcUrl(""));
                Statement statement = connection.createStatement()) {
            for (String sql : statements) {
                statement.execute(sql);
            }
        }
    }

    /** The last column of the first row. */
    public String value(String query) throws SQLException {
        try (Connection connection = DriverManager.getConnection(jdbcUrl(""));
                Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery(query)) {
            row.next();
            return row.getString(row.getMetaData().getColumnCount());
        }
    }

    /** A checksum of a table's values. That of CHECKSUM TABLE also depends on how the rows are stored. */
    public long checksum(String table) throws SQLException {
        CRC32 checksum = new CRC32();
        try (Connection connection = DriverManager.getConnection(jdbcUrl(""));
                Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery("SELECT * FROM " + table + " ORDER BY 1")) {
            while (rows.next()) {
                for (int column = 1; column <= rows.getMetaData().getColumnCount(); column++) {
                    checksum.update((rows.getString(column) + '\n').getBytes(UTF_8));
                }
            }
        }
        return checksum.getValue();
    }

    /** The script ends the server and removes its files when its input closes. */
    @Override
    public void close() throws IOException {
        launcher.getOutputStream().close();
        launcher.onExit().join();
    }
}
