package io.github.camelcdc.mysql.internal.source;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.awaitility.Awaitility.await;

import com.mysql.cj.jdbc.AbandonedConnectionCleanupThread;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.UnavailableException;
import io.github.camelcdc.mysql.model.SslMode;
import io.github.camelcdc.mysql.testing.Proxy;
import io.github.camelcdc.mysql.testing.TestServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ProtocolException;
import java.net.ServerSocket;
import java.net.UnknownHostException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SourceTest {
    private final TestServer server = TestServer.shared();

    @Test
    void passwordsWithPunctuationAndAccentsWork() {
        String user = Accounts.create(server);
        String password = "a+b&c%41{d) é€ж";
        server.execute("ALTER USER " + user + "@'127.0.0.%' IDENTIFIED BY '" + password + "'");
        try (Source source = new Source(Accounts.settings(server.port(), user, () -> password, Map.of()))) {
            assertThat(value(source, "SELECT CURRENT_USER()")).startsWith(user);
        }
    }

    @Test
    void passwordIsAskedForAtEachConnect() throws SQLException {
        String user = Accounts.create(server);
        AtomicReference<String> password = new AtomicReference<>("secret");
        try (Source source = new Source(Accounts.settings(server.port(), user, password::get, Map.of()))) {
            server.execute("ALTER USER " + user + "@'127.0.0.%' IDENTIFIED BY 'rotated'");
            password.set("rotated");
            source.connect().close();
        }
    }

    @Test
    void failingPasswordSupplierMayPass() {
        Supplier<String> failing = () -> {
            throw new IllegalStateException("vault is sealed");
        };
        assertThatThrownBy(() -> new Source(Accounts.settings(server.port(), "root", failing, Map.of())))
                .isInstanceOf(UnavailableException.class)
                .hasMessageContainingAll("passwordSupplier", "vault is sealed");
    }

    @Test
    void wrongPasswordIsFatalAndNeverShown() {
        String user = Accounts.create(server);
        assertThatThrownBy(() -> new Source(Accounts.settings(server.port(), user, () -> "hunter2", Map.of())))
                .isExactlyInstanceOf(CaptureException.class)
                .hasMessageContainingAll("Access denied", "Check username and password")
                .hasMessageNotContaining("hunter2");
    }

    @Test
    void silentOrClosedPortMayPass() throws IOException {
        SourceSettings settings;
        try (ServerSocket mute = new ServerSocket(0, 5, InetAddress.getLoopbackAddress())) {
            settings = Accounts.settings(mute.getLocalPort(), "root", () -> "", Map.of("connectTimeout", "200"));
            assertThatThrownBy(() -> new Source(settings))
                    .isInstanceOf(UnavailableException.class)
                    .hasMessageContainingAll(settings.address(), "timed out");
        }
        assertThatThrownBy(() -> new Source(settings))
                .isInstanceOf(UnavailableException.class)
                .hasMessageContainingAll("Connection refused", "Check host and port");
    }

    @Test
    void damagedPageMayPassAndNamesTheSettingThatHasTheDriverReadIt() {
        SQLException fault = new SQLException("The connection is lost", "08S01", new ProtocolException("damaged"));
        assertThat(new Diagnosis(server.settings(), "").of(fault))
                .isInstanceOf(UnavailableException.class)
                .hasMessageContainingAll("(damaged)", "jdbcProperties.cachePrepStmts=true");
    }

    @Test
    void unknownHostIsNamed() {
        SQLException fault = new SQLException("Communications link failure", "08S01", new UnknownHostException());
        assertThat(new Diagnosis(server.settings(), "").of(fault))
                .isInstanceOf(UnavailableException.class)
                .hasMessageContaining("127.0.0.1 is not known");
    }

    @ParameterizedTest
    @ValueSource(strings = {"127.0.0.1:3306", "jdbc:mysql://127.0.0.1/shop", "127.0.0.1,127.0.0.1", ""})
    void hostThatIsMoreThanAHostIsRefused(String host) {
        SourceSettings settings =
                new SourceSettings(host, server.port(), "root", () -> "", SslMode.DISABLED, null, null, Map.of(), 1);
        assertThatThrownBy(() -> new Source(settings)).hasMessageContaining("one host name or IP address");
    }

    @ParameterizedTest
    @ValueSource(strings = {"useSSL", "tlsVersions", "PASSWORD", "autoReconnect", "allowLoadLocalInfile", "maxRows"})
    void harmfulDriverPropertyIsRefusedByName(String name) {
        assertThatThrownBy(() -> new Source(Accounts.settings(server.port(), "root", () -> "", Map.of(name, "x1y"))))
                .hasMessageContaining("jdbcProperties sets " + name)
                .hasMessageNotContaining("x1y");
    }

    @Test
    void otherDriverPropertiesArePassedOn() {
        Map<String, String> properties = Map.of("sessionVariables", "div_precision_increment=7");
        try (Source source = new Source(Accounts.settings(server.port(), "root", () -> "", properties))) {
            assertThat(value(source, "SELECT @@div_precision_increment")).isEqualTo("7");
        }
    }

    @Test
    void missingPrivilegeComesWithAGrantThatWorks() {
        try (Source source = Accounts.connect(server, Accounts.create(server))) {
            String query = source.server().dialect().binlogStatusQuery();
            Throwable denied = catchThrowable(() -> value(source, query));
            assertThat(denied).hasMessageEndingWith("@'127.0.0.%'").hasMessageNotContaining("GRANT SUPER");
            Accounts.follow(server, denied);
            try (Source again = new Source(source.settings())) {
                assertThat(value(again, query)).startsWith("binlog.");
            }
        }
    }

    @Test
    void killedConnectionMayPassAndThePoolRecovers() {
        try (Source source = new Source(server.settings())) {
            assertThatThrownBy(() -> source.query(connection -> {
                        server.execute("KILL " + Sql.one(connection, "SELECT CONNECTION_ID()", row -> row.getLong(1)));
                        return Sql.one(connection, "SELECT SLEEP(5)", row -> row.getInt(1));
                    }))
                    .isInstanceOf(UnavailableException.class);
            assertThat(value(source, "SELECT 1")).isEqualTo("1");
            assertThatThrownBy(() -> value(source, "SELEKT")).isExactlyInstanceOf(CaptureException.class);
        }
    }

    @Test
    void lockWaitThatTimesOutOrIsKilledMayPass() throws Exception {
        String db = server.newDatabase();
        server.executeIn(db, "CREATE TABLE t (id INT)");
        try (Source source = new Source(server.settings());
                Connection holder = server.connect(db);
                Connection reader = source.connect()) {
            Sql.execute(holder, "LOCK TABLES t WRITE");
            String read = "SELECT * FROM " + db + ".t";
            Supplier<CaptureException> fault =
                    () -> source.explain(catchThrowableOfType(SQLException.class, () -> Sql.execute(reader, read)));
            CompletableFuture<CaptureException> killed = CompletableFuture.supplyAsync(fault);
            String waiter = "SELECT MAX(ID) FROM information_schema.PROCESSLIST WHERE INFO = '" + read + "'";
            server.execute("KILL QUERY " + await().until(() -> server.value(waiter), Objects::nonNull));
            assertThat(killed.get(30, TimeUnit.SECONDS)).isInstanceOf(UnavailableException.class);

            Sql.execute(reader, "SET lock_wait_timeout = 1");
            assertThat(fault.get()).isInstanceOf(UnavailableException.class).hasMessageContaining("Lock wait");
        }
    }

    @Test
    void tooManyConnectionsMayPass() {
        String user = Accounts.create(server);
        server.execute("ALTER USER " + user + "@'127.0.0.%' WITH MAX_USER_CONNECTIONS 1");
        try (Source source = Accounts.connect(server, user)) {
            assertThat(source.explain(catchThrowableOfType(SQLException.class, source::connect)))
                    .isInstanceOf(UnavailableException.class)
                    .hasMessageContaining("snapshotWorkers");
        }
    }

    @Test
    void longQuerySurvivesWhileASilentConnectionIsNoticed() throws Exception {
        String user = Accounts.create(server);
        try (Proxy firstPath = new Proxy(server.port());
                Proxy proxy = new Proxy(firstPath.port());
                Source source = new Source(
                        Accounts.settings(proxy.port(), user, () -> "secret", Map.of("connectTimeout", "700")));
                Connection dead = source.connect()) {
            firstPath.freeze();
            proxy.retarget(server.port());
            CompletableFuture<SQLException> fault = CompletableFuture.supplyAsync(
                    () -> catchThrowableOfType(SQLException.class, () -> Sql.execute(dead, "SELECT 1")));
            try (Connection busy = source.connect()) {
                Sql.execute(busy, "SELECT SLEEP(3.5)");
            }
            assertThat(source.explain(fault.get(30, TimeUnit.SECONDS)))
                    .isInstanceOf(UnavailableException.class)
                    .hasMessageContaining("silent");
        }
    }

    @Test
    void anotherServerAtTheSameAddressIsNoticed() throws IOException {
        try (Proxy proxy = new Proxy(server.port());
                Source source = new Source(Accounts.settings(proxy.port(), "root", () -> "", Map.of()))) {
            proxy.retarget(TestServer.sharedWithGtids().port());
            assertThat(source.explain(catchThrowableOfType(SQLException.class, source::connect)))
                    .isInstanceOf(UnavailableException.class)
                    .hasMessageContaining("failover");
        }
    }

    @Test
    void closeEndsQueriesAndLeavesNoConnectionOrThread() throws Exception {
        String user = Accounts.create(server);
        Set<Thread> before = Thread.getAllStackTraces().keySet();
        String count = "SELECT COUNT(*) FROM information_schema.PROCESSLIST WHERE USER = '" + user + "'";
        Source source = Accounts.connect(server, user);
        Connection idle = source.connect();
        CompletableFuture<Throwable> fault =
                CompletableFuture.supplyAsync(() -> catchThrowable(() -> value(source, "SELECT SLEEP(60)")));
        await().until(() ->
                server.value(count + " AND INFO LIKE 'SELECT SLEEP%'").equals("1"));

        Thread.currentThread().interrupt();
        source.close();
        assertThat(Thread.interrupted()).isTrue();

        assertThat(fault.get(10, TimeUnit.SECONDS)).isInstanceOf(UnavailableException.class);
        assertThat(idle.isClosed()).isTrue();
        assertThatThrownBy(source::connect).isInstanceOf(SQLException.class);
        assertThatThrownBy(() -> value(source, "SELECT 1")).isInstanceOf(UnavailableException.class);
        await().until(() -> server.value(count + " AND COMMAND = 'Sleep'").equals("0"));
        await().until(() -> Thread.getAllStackTraces().keySet().stream()
                .noneMatch(
                        thread -> !before.contains(thread) && thread.getName().startsWith("mysql-")));
    }

    @Test
    void serverOlderThanSupportedIsRefused() {
        assertThatThrownBy(() -> Dialect.of("5.6.51-log").requireSupported("db:3306"))
                .hasMessageContainingAll("MySQL 5.6.51", "5.7");
    }

    @Test
    void bracesInANameReachTheServerUnchanged() throws SQLException {
        String name = "{d '2020-01-02'}";
        try (Source source = new Source(server.settings());
                Connection connection = source.connect();
                Statement plain = connection.createStatement();
                PreparedStatement prepared = connection.prepareStatement("SELECT 1 AS `" + name + "`")) {
            assertThat(prepared.executeQuery().getMetaData().getColumnLabel(1)).isEqualTo(name);
            assertThat(plain.executeQuery("SELECT 1 AS `" + name + "`")
                            .getMetaData()
                            .getColumnLabel(1))
                    .isEqualTo(name);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {2003, 2006, 2013, 9001, 9002, 1047, 1053, 1815, 1927, 1381})
    void errorOfARouterOrOfAServerInTransitionMayPassAfterTheLogin(int code) {
        assertThat(new Diagnosis(server.settings(), "").of(new SQLException("No server", "HY000", code)))
                .isInstanceOf(UnavailableException.class);
    }

    @Test
    void driversCleanupThreadIsLeftToTheApplication() {
        noClasses()
                .should()
                .dependOnClassesThat()
                .belongToAnyOf(AbandonedConnectionCleanupThread.class)
                .check(new ClassFileImporter()
                        .importClasses(Connector.class, Pool.class, Source.class, DriverSockets.class));
    }

    static String value(Source source, String query) {
        return source.query(connection -> Sql.one(connection, query, row -> row.getString(1)));
    }
}
