package io.github.camelcdc.mysql.internal.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import io.github.camelcdc.mysql.internal.table.TableId;
import io.github.camelcdc.mysql.testing.TestServer;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class GrantsTest {
    private final TestServer server = TestServer.shared();
    private final String db = server.newDatabase();
    private final TableId a = new TableId(db, "a");
    private final TableId b = new TableId(db, "b");

    @BeforeEach
    void createTables() {
        server.executeIn(
                db, "CREATE TABLE a (id INT PRIMARY KEY, v INT)", "CREATE TABLE b (id INT PRIMARY KEY, v INT)");
    }

    @Test
    void threeGrantsAreEnough() {
        String user = Accounts.create(server, "SELECT ON " + db + ".*", "REPLICATION SLAVE, REPLICATION CLIENT ON *.*");
        try (Source source = Accounts.connect(server, user)) {
            StartupChecks.server(source);
            StartupChecks.logged(source, List.of(a, b), true);
            Privileges.requireReadable(source, List.of(a, new TableId(db, "vanished"), b));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"SELECT (id)", "INSERT"})
    void tableThatIsVisibleButNotWhollyReadableIsRefused(String privilege) {
        String user = Accounts.create(server, "SELECT ON " + a, privilege + " ON " + b);
        try (Source source = Accounts.connect(server, user)) {
            Throwable denied = catchThrowable(() -> Privileges.requireReadable(source, List.of(a, b)));
            assertThat(denied).hasMessageEndingWith("GRANT SELECT ON " + b.quoted() + " TO '" + user + "'@'127.0.0.%'");
            Accounts.follow(server, denied);
            Privileges.requireReadable(source, List.of(a, b));
        }
    }

    @Test
    void grantsThroughARoleCount() {
        assumeFalse(server.flavour().equals("5.7"));
        String role = db + "_reader";
        server.execute("CREATE ROLE " + role, "GRANT SELECT, LOCK TABLES ON " + db + ".* TO " + role);
        String user = Accounts.create(server, role);
        server.execute("SET DEFAULT ROLE " + role + (server.flavour().equals("mariadb") ? " FOR " : " TO ") + user
                + "@'127.0.0.%'");
        try (Source source = Accounts.connect(server, user)) {
            Privileges.requireReadable(source, List.of(a, b));
            assertThat(Privileges.mayLock(source, a)).isTrue();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"*", "a"})
    void missingLockGrantIsNoticedAndNamed(String readable) {
        String user = Accounts.create(server, "SELECT ON " + db + '.' + readable);
        try (Source source = Accounts.connect(server, user)) {
            assertThat(Privileges.mayLock(source, a)).isFalse();
            Throwable denied = catchThrowable(() -> ReadLock.acquire(source, List.of(a), Duration.ofSeconds(30)));
            assertThat(denied).hasMessageContaining("GRANT LOCK TABLES ON `" + db + "`.*");
            Accounts.follow(server, denied);
        }
        try (Source source = Accounts.connect(server, user)) {
            assertThat(Privileges.mayLock(source, a)).isTrue();
            ReadLock.acquire(source, List.of(a), Duration.ofSeconds(30)).close();
        }
    }
}
