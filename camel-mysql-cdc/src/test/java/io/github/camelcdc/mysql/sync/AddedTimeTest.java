package io.github.camelcdc.mysql.sync;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelcdc.mysql.testing.Proxy;
import io.github.camelcdc.mysql.testing.TestCapture;
import io.github.camelcdc.mysql.testing.TestTarget;
import io.github.camelcdc.mysql.testing.VerifyTestBase;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A new column whose default is the current time, or another value that depends on the session, needs no new copy. */
class AddedTimeTest extends VerifyTestBase {
    @BeforeEach
    void createTable() {
        sql("CREATE TABLE t (id INT PRIMARY KEY, a INT)", "INSERT INTO t VALUES (1, 10), (2, 20)");
    }

    @Tag("matrix")
    @Tag("matrix-on-every-server")
    @ParameterizedTest
    @EnumSource
    void existingRowsGetTheTimeOfTheStatement(TestTarget.Kind kind) throws Exception {
        into(kind);
        capture.start().catchUp();
        sql(
                "ALTER TABLE t ADD b DATETIME DEFAULT CURRENT_TIMESTAMP",
                "ALTER TABLE t ADD c TIMESTAMP(6) NOT NULL DEFAULT NOW(6) ON UPDATE NOW(6), ADD d DATETIME(3) NOT NULL DEFAULT LOCALTIME(3) FIRST",
                "SET time_zone = '-07:30', timestamp = 1700000000.987654",
                "ALTER TABLE t ADD e DATETIME(2) DEFAULT LOCALTIMESTAMP(2), ADD f TIMESTAMP NULL DEFAULT NOW(), ADD KEY (e),"
                        + " ADD g TIMESTAMP NULL DEFAULT '2020-01-01 00:00:00', CHANGE a z BIGINT, ALGORITHM = COPY",
                "ALTER TABLE t ADD h FLOAT DEFAULT 1.2345678, ADD i FLOAT(7,3) NOT NULL DEFAULT 1.2345,"
                        + " ADD i2 DOUBLE(7,2) DEFAULT -2.675, ADD i3 FLOAT(5,0) DEFAULT 3.5, ADD i4 FLOAT(12,2) DEFAULT 1234567.89",
                "SET time_zone = 'SYSTEM', timestamp = 1600000000",
                "ALTER TABLE t ADD j DATETIME(6) DEFAULT NOW(6)",
                "ALTER TABLE t ADD k TIMESTAMP(1) NOT NULL DEFAULT '2021-06-01 12:00:00.26'");
        if (!server.flavour().equals("5.7")) {
            sql(
                    "SET time_zone = '+03:00', timestamp = 1700000000.987654",
                    "ALTER TABLE t ADD l DATETIME(6) DEFAULT (NOW(3)), ADD m DATETIME(6) DEFAULT (NOW()), ADD n DATE DEFAULT (CURRENT_DATE),"
                            + " ADD o TIMESTAMP NULL DEFAULT (NOW()), ADD p DATETIME DEFAULT (UTC_TIMESTAMP())");
        }
        sql("INSERT INTO t (id) VALUES (3)");

        assertTargetEqualsSource();
        assertThat(capture.events("READ")).hasSize(2);
        assertThat(defaultOf("b")).containsIgnoringCase("timestamp").doesNotContain("'");
    }

    @OnBothDialects
    void tableThatAUserMadeGetsTheTimeAndTheDefault(TestTarget.Kind kind) throws Exception {
        into(kind);
        damage("CREATE SCHEMA " + database, "CREATE TABLE $.t (id BIGINT PRIMARY KEY, a INT, own INT)");
        capture.start().catchUp();
        sql("ALTER TABLE t ADD b DATETIME(6) NOT NULL DEFAULT NOW(6)");
        capture.catchUp();

        assertFound(verify(), 0, 0, 0);
        assertThat(capture.events("READ")).hasSize(2);
        assertThat(defaultOf("b")).containsIgnoringCase("timestamp").doesNotContain("'");
    }

    @Tag("matrix")
    @OnBothDialects
    void stopBetweenTheValueAndTheDefaultLosesNeither(TestTarget.Kind kind) throws Exception {
        into(kind);
        Proxy proxy = proxyTheTarget();
        capture.start().catchUp();
        proxy.loseReplyTo(target.isPostgres() ? "SET DEFAULT LOCAL" : "ADD COLUMN");
        sql("ALTER TABLE t ADD b DATETIME(6) DEFAULT NOW(6)", "INSERT INTO t (id) VALUES (3)");

        assertTargetEqualsSource();
        assertThat(capture.status().reconnects()).isPositive();
        assertThat(capture.events("READ")).hasSize(2);
        assertThat(defaultOf("b")).containsIgnoringCase("timestamp").doesNotContain("'");
    }

    @Tag("matrix")
    @OnBothDialects
    void capturesThatShareATableAddTheColumnOnce(TestTarget.Kind kind) throws Exception {
        into(kind);
        capture.with("rowFilters", "RAW(" + database + ".t WHERE id < 2)")
                .start()
                .catchUp();
        TestCapture other = closeLater(new TestCapture(server, database, directory))
                .named("other")
                .into(target);
        other.with("rowFilters", "RAW(" + database + ".t WHERE id >= 2)")
                .start()
                .catchUp();
        sql("ALTER TABLE t ADD b DATETIME(6) DEFAULT NOW(6)");
        other.catchUp();

        assertTargetEqualsSource();
        assertThat(capture.events("READ")).hasSize(1);
        assertThat(other.events("READ")).hasSize(1);
    }

    private String defaultOf(String column) {
        return target.value(
                "SELECT column_default FROM information_schema.columns WHERE table_schema = ? AND table_name = 't' AND column_name = ?",
                database,
                column);
    }
}
