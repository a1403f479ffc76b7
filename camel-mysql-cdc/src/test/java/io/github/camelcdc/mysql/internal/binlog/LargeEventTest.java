package io.github.camelcdc.mysql.internal.binlog;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.binlog.position.Offset;
import io.github.camelcdc.mysql.internal.binlog.position.Position;
import io.github.camelcdc.mysql.internal.source.Sql;
import io.github.camelcdc.mysql.model.SslMode;
import io.github.camelcdc.mysql.testing.SqlCase;
import io.github.camelcdc.mysql.testing.TestServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Events that are larger than the heap of the JVM that reads them, which is 48 MB. */
@Tag("matrix")
@Tag("every-server")
class LargeEventTest {
    private static final String UPDATE = "UPDATE unwanted SET n = n + 1";

    @Test
    void unwantedEventsArePassedOverAndWantedOnesAreLimited(@TempDir Path directory) throws Exception {
        try (TestServer server = TestServer.start(
                        "--max-allowed-packet=256M", "--secure-file-priv=", "--loose-innodb-log-file-size=200M");
                Reader reader = new Reader(server)) {
            String flavour = server.flavour();
            String database = server.newDatabase();
            server.executeIn(
                    database,
                    "CREATE TABLE unwanted (id INT PRIMARY KEY, n INT, v LONGBLOB)",
                    "CREATE TABLE t LIKE unwanted",
                    "INSERT INTO unwanted VALUES (1, 0, REPEAT('x', 26000000))",
                    "INSERT INTO t VALUES (1, 0, REPEAT('x', 5000000)), (2, 0, REPEAT('x', 7000000))");
            Path lines = Files.writeString(directory.resolve("lines"), "2\t0\t" + "x".repeat(3_000_000));
            Offset start;
            try (Connection xa = server.connect(database)) {
                SqlCase.run(
                        xa,
                        List.of(
                                "XA START 'x'",
                                UPDATE,
                                "INSERT INTO t VALUES (3, 0, '')",
                                "XA END 'x'",
                                "XA PREPARE 'x'"));
                start = reader.end();
                Sql.execute(xa, "XA COMMIT 'x'");
            }
            server.executeIn(
                    database,
                    flavour.equals("mariadb")
                            ? "SET binlog_annotate_row_events = ON"
                            : "SET binlog_rows_query_log_events = ON",
                    UPDATE + " WHERE LENGTH('" + "x".repeat(50_000_000) + "') > 0",
                    "UPDATE t SET n = 1 WHERE id = 1",
                    "SET binlog_format = STATEMENT",
                    "LOAD DATA INFILE '" + lines + "' INTO TABLE unwanted");
            server.executeIn(
                    database,
                    switch (flavour) {
                        case "5.7" -> "DO 'nothing is compressed'";
                        case "mariadb" -> "SET GLOBAL log_bin_compress = ON";
                        default -> "SET binlog_transaction_compression = ON";
                    },
                    UPDATE,
                    "UPDATE t SET n = 2 WHERE id = 1",
                    "UPDATE t SET n = 2 WHERE id = 2");

            Process child = new ProcessBuilder(
                            Path.of(System.getProperty("java.home"), "bin", "java")
                                    .toString(),
                            "-Xmx48m",
                            "-XX:+UseSerialGC",
                            "-XX:+ExitOnOutOfMemoryError",
                            "-cp",
                            System.getProperty("java.class.path"),
                            Child.class.getName(),
                            String.valueOf(server.port()),
                            start.toString())
                    .redirectErrorStream(true)
                    .start();
            try {
                assertThat(new String(child.getInputStream().readAllBytes(), UTF_8))
                        .containsSubsequence(
                                "looked ahead",
                                "INSERT t 3",
                                "UPDATE t 1",
                                "UPDATE t 1",
                                "a change of " + database + ".t takes 14 MB",
                                "-Xmx70m",
                                "excludeTables")
                        .doesNotContain("UPDATE t 2");
            } finally {
                child.destroyForcibly();
            }
        }
    }

    /** Prints what it reads from an offset on, first without rows and then with them. */
    static final class Child {
        private Child() {}

        public static void main(String[] arguments) throws InterruptedException {
            try (Reader reader =
                    new Reader(Reader.settings(Integer.parseInt(arguments[0]), "root", "", SslMode.DISABLED, null))) {
                Position start = reader.binlog.parse(arguments[1]);
                Offset end = reader.end();
                try (BinlogStream ahead = reader.binlog.lookAhead(start)) {
                    Offset reached = start.offset();
                    while (reached.isBefore(end)) {
                        reached = ahead.poll(60_000).end().offset();
                    }
                }
                System.out.println("looked ahead");
                // A bare offset does not know where the XA transaction was prepared, so the stream has to search.
                BinlogStream stream =
                        reader
                                .from(Position.fromFields(
                                        Map.of("offset", start.offset().toString())))
                                .stream();
                for (Transaction next = stream.poll(60_000); next != null; next = stream.poll(60_000)) {
                    for (Entry entry = next.next(); entry != null; entry = next.next()) {
                        Reader.describe(List.of(entry)).forEach(System.out::println);
                    }
                }
            } catch (CaptureException e) {
                System.out.println(e.getMessage());
            }
        }
    }
}
