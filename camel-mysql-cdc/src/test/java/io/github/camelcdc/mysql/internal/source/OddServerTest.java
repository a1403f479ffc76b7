package io.github.camelcdc.mysql.internal.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.camelcdc.mysql.internal.UnavailableException;
import io.github.camelcdc.mysql.internal.table.TableId;
import io.github.camelcdc.mysql.testing.Logs;
import io.github.camelcdc.mysql.testing.TestServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Servers whose global settings are unusual or unfit. */
class OddServerTest {

    @AutoClose
    private static TestServer server;

    @BeforeAll
    static void start() {
        server = TestServer.start("--binlog-ignore-db=scratch", "--log-slave-updates=0");
    }

    @Test
    void sessionsIgnoreTheServersDefaults() throws Exception {
        String db = server.newDatabase();
        String user = Accounts.create(server, "SELECT ON " + db + ".*");
        boolean mariaDb = server.flavour().equals("mariadb");
        server.execute("SET GLOBAL max_allowed_packet = 16777216");
        server.executeIn(
                db,
                "CREATE TABLE t (id INT PRIMARY KEY, a LONGBLOB, b LONGBLOB)",
                "INSERT INTO t VALUES (1, REPEAT('a', 9000000), REPEAT('b', 9000000)), (2, '', ''), (3, '', '')");
        Map<String, String> odd = Map.of(
                "sql_mode",
                "'ANSI,NO_BACKSLASH_ESCAPES,PAD_CHAR_TO_FULL_LENGTH'",
                "sql_select_limit",
                "1",
                "autocommit",
                "0",
                mariaDb ? "tx_isolation" : "transaction_isolation",
                "'READ-UNCOMMITTED'",
                mariaDb ? "max_statement_time" : "max_execution_time",
                mariaDb ? "0.5" : "500",
                "max_join_size",
                "2",
                "wait_timeout",
                "1",
                "net_write_timeout",
                "1",
                "max_allowed_packet",
                "1048576",
                "init_connect",
                "'SET NAMES latin1, time_zone = ''+03:00''; START TRANSACTION'");
        try (Connection root = server.connect("")) {
            for (Map.Entry<String, String> setting : odd.entrySet()) {
                Sql.execute(root, "SET GLOBAL " + setting.getKey() + " = " + setting.getValue());
            }
            try (Source source = Accounts.connect(server, user);
                    Connection idle = source.connect();
                    Connection connection = source.connect();
                    PreparedStatement stream =
                            connection.prepareStatement("SELECT * FROM " + db + ".t x, " + db + ".t y")) {
                stream.setFetchSize(Integer.MIN_VALUE);
                int count = 0;
                try (ResultSet rows = stream.executeQuery()) {
                    // A blocked route, for longer than any of the timeouts above.
                    Thread.sleep(2200);
                    while (rows.next()) {
                        assertThat(rows.getBytes(3)).hasSize(rows.getInt(1) == 1 ? 9_000_000 : 0);
                        count++;
                    }
                }
                assertThat(count).isEqualTo(9);
                assertThat(idle.getTransactionIsolation()).isEqualTo(Connection.TRANSACTION_REPEATABLE_READ);
                assertThat(SourceTest.value(
                                source, "SELECT CONCAT(@@sql_mode, @@time_zone, @@autocommit + 0, HEX('ж'), 'ж')"))
                        .isEqualTo("+00:001D0B6ж");
            } finally {
                for (String name : odd.keySet()) {
                    Sql.execute(root, "SET GLOBAL " + name + " = " + (name.equals("init_connect") ? "''" : "DEFAULT"));
                }
            }
        }
    }

    @Test
    void allUnfitBinlogSettingsComeInOneMessage() {
        server.execute("SET GLOBAL binlog_format = 'MIXED', GLOBAL binlog_row_image = 'MINIMAL'");
        try (Source source = new Source(server.settings())) {
            assertThatThrownBy(() -> StartupChecks.server(source))
                    .hasMessageContainingAll(
                            "binlog_format is MIXED",
                            "binlog_format = 'ROW'",
                            "binlog_row_image is MINIMAL",
                            "binlog_row_image = 'FULL'");
        } finally {
            server.execute("SET GLOBAL binlog_format = 'ROW', GLOBAL binlog_row_image = 'FULL'");
        }
    }

    @Test
    void replicaThatDoesNotLogItsUpdatesIsRefused() throws IOException {
        String user = Accounts.create(server, "REPLICATION SLAVE, REPLICATION CLIENT ON *.*");
        boolean old = Set.of("5.7", "mariadb").contains(server.flavour());
        String replica = old ? "SLAVE" : "REPLICA";
        try (ServerSocket mute = new ServerSocket(0, 5, InetAddress.getLoopbackAddress());
                Source source = Accounts.connect(server, user)) {
            StartupChecks.server(source);
            server.execute(
                    (old
                                    ? "CHANGE MASTER TO MASTER_HOST = '127.0.0.1', MASTER_PORT = "
                                    : "CHANGE REPLICATION SOURCE TO SOURCE_HOST = '127.0.0.1', SOURCE_PORT = ")
                            + mute.getLocalPort(),
                    "START " + replica + " SQL_THREAD");
            assertThatThrownBy(() -> StartupChecks.server(source))
                    .hasMessageContainingAll("_updates is OFF", "replica");
        } finally {
            server.execute("STOP " + replica, "RESET " + replica + " ALL");
        }
    }

    @Test
    void databaseThatTheBinlogIgnoresIsRefused() {
        try (Source source = new Source(server.settings())) {
            StartupChecks.logged(source, List.of(new TableId("scratch2", "t")), true);
            assertThatThrownBy(() -> StartupChecks.logged(source, List.of(new TableId("scratch", "t")), true))
                    .hasMessageContainingAll("binlog-ignore-db=scratch", "scratch.t");
        }
    }

    @Test
    void serverWithoutABinlogIsRefusedAndItsShutdownMayPass() {
        try (TestServer unlogged = TestServer.start("--skip-log-bin");
                Source source = new Source(unlogged.settings())) {
            assertThatThrownBy(() -> StartupChecks.server(source)).hasMessageContaining("log_bin is OFF");
            unlogged.stop();
            assertThatThrownBy(() -> SourceTest.value(source, "SELECT 1")).isInstanceOf(UnavailableException.class);
        }
    }

    @Test
    @Tag("matrix")
    void readerWithoutABinlogMayPass() {
        try (TestServer reader = TestServer.start("--skip-log-bin", "--innodb-read-only");
                Source source = new Source(reader.settings())) {
            assertThatThrownBy(() -> StartupChecks.server(source))
                    .isInstanceOf(UnavailableException.class)
                    .hasMessageContainingAll("innodb_read_only", "writer");
        }
    }

    @Test
    void warningAboutAFilterCanBeLeftOut() {
        try (Source source = new Source(server.settings());
                Logs logs = new Logs()) {
            List<TableId> tables = List.of(new TableId("shop", "t"));
            StartupChecks.logged(source, tables, false);
            assertThat(logs.text()).doesNotContain("binlog-ignore-db");
            StartupChecks.logged(source, tables, true);
            assertThat(logs.text()).contains("binlog-ignore-db=scratch");
        }
    }

    @Test
    void manyTablesAreReadableOnlyWithTheirGrants() {
        String db = server.newDatabase();
        server.executeIn(db, "CREATE TABLE t (a INT, b INT)");
        List<TableId> tables = IntStream.range(0, 30_000)
                .mapToObj(n -> new TableId(db, n == 0 ? "t" : "t" + n))
                .toList();
        try (Source source = Accounts.connect(server, Accounts.create(server, "SELECT ON " + db + ".*"))) {
            String count = "SHOW GLOBAL STATUS LIKE 'Questions'";
            long before = Long.parseLong(server.value(count));
            Privileges.requireReadable(source, tables);
            assertThat(Long.parseLong(server.value(count)) - before).isLessThan(50);
        }
        try (Source source = Accounts.connect(server, Accounts.create(server, "SELECT (a) ON " + db + ".t"))) {
            assertThatThrownBy(() -> Privileges.requireReadable(source, tables)).hasMessageContaining("GRANT SELECT");
        }
    }
}
