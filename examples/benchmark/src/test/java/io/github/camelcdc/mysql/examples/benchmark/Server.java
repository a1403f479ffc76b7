package io.github.camelcdc.mysql.examples.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;

/** The MySQL that all contenders read, from {@code scripts/mysql-server}. */
final class Server implements AutoCloseable {
    final int port;
    private final Process launcher;

    Server(Path root, Path directory, long bufferPoolBytes) throws IOException {
        launcher = new ProcessBuilder(
                        root.resolve("scripts/mysql-server").toString(),
                        "run",
                        "--dir",
                        directory.toString(),
                        "--",
                        "--innodb-buffer-pool-size=" + bufferPoolBytes,
                        "--loose-innodb-redo-log-capacity=1G",
                        "--innodb-doublewrite=0",
                        "--innodb-buffer-pool-load-at-startup=0",
                        "--default-time-zone=+00:00",
                        // A kept directory holds backlogs, which must stay and must stay this server's.
                        "--loose-binlog-expire-logs-seconds=0",
                        "--server-id=1")
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        String ready = new BufferedReader(new InputStreamReader(launcher.getInputStream(), UTF_8)).readLine();
        if (ready == null) {
            throw new IOException("The server did not start");
        }
        port = Integer.parseInt(ready.split(" ", -1)[1]);
    }

    static Connection connect(int port, String database) throws SQLException {
        return DriverManager.getConnection(
                "jdbc:mysql://127.0.0.1:" + port + "/" + database + "?user=root&sslMode=DISABLED");
    }

    @Override
    public void close() throws IOException {
        launcher.getOutputStream().close();
        launcher.onExit().join();
    }
}
