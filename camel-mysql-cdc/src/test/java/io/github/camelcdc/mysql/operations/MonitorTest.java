package io.github.camelcdc.mysql.operations;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelcdc.mysql.MySqlCdcEndpoint;
import io.github.camelcdc.mysql.MySqlCdcMonitor;
import io.github.camelcdc.mysql.model.Finding;
import io.github.camelcdc.mysql.model.Verification;
import io.github.camelcdc.mysql.model.VerificationSummary;
import io.github.camelcdc.mysql.testing.TargetTestBase;
import io.github.camelcdc.mysql.testing.TestCapture;
import io.github.camelcdc.mysql.testing.TestTarget;
import java.sql.Connection;
import java.sql.Statement;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a status page is told beside the status, and what it must never be told. */
@Tag("matrix")
@Timeout(240)
class MonitorTest extends TargetTestBase {
    @OnBothDialects
    void lastVerificationIsKeptWithWhatItLeftOut(TestTarget.Kind kind) throws Exception {
        into(kind);
        sql("CREATE TABLE t (id INT PRIMARY KEY)", "CREATE TABLE u LIKE t", "INSERT INTO t VALUES (1), (2)");
        capture.start().catchUp();
        MySqlCdcMonitor monitor = monitor();
        assertThat(monitor.lastVerification()).isNull();
        target.execute("DELETE FROM " + database + ".t WHERE id = 1");

        verify("", null);
        assertThat(monitor.lastVerification())
                .usingRecursiveComparison()
                .ignoringFields("time")
                .isEqualTo(new VerificationSummary(0, false, false, 2, 0, 0, 2, 1, 0, 0, 0));

        verify("", database + ".u");
        assertThat(monitor.lastVerification())
                .returns(true, VerificationSummary::equal)
                .returns(1L, VerificationSummary::leftOut);
    }

    @Test
    void accountThatMayOnlyReadVerifiesAndLeavesNoSummary() throws Exception {
        into(TestTarget.Kind.MYSQL);
        sql("CREATE TABLE t (id INT PRIMARY KEY)");
        capture.start().catchUp();
        target.execute("CREATE USER " + database, "GRANT SELECT ON *.* TO " + database);

        assertThat(verify("&targetUsername=" + database, null).equal()).isTrue();
        assertThat(monitor().lastVerification()).isNull();
    }

    @Test
    void lossesAreFoundWhileNoRowOfTheTargetCanBeRead() throws Exception {
        into(TestTarget.Kind.POSTGRESQL);
        sql("CREATE TABLE t (id INT PRIMARY KEY, n INT CHECK (n > 0), twice INT AS (n * 2) STORED)");
        capture.start().catchUp();
        MySqlCdcMonitor monitor = monitor();
        sql("CREATE TRIGGER stamp BEFORE INSERT ON t FOR EACH ROW SET NEW.n = 1");
        TestCapture.await(() -> monitor.statementsPassed() > 0);

        try (Connection other = target.connect();
                Statement statement = other.createStatement()) {
            other.setAutoCommit(false);
            statement.execute("LOCK TABLE " + database + ".t");
            assertThat(monitor.losses())
                    .extracting(Finding::message)
                    .singleElement()
                    .asString()
                    .startsWith("triggers: ")
                    .contains("stamp");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '"', textBlock = """
            MYSQL;      PARTITION BY LIST (id) (PARTITION p VALUES IN (1))
            POSTGRESQL; ADD UNIQUE (n)
            POSTGRESQL; ADD CHECK (id < 2)
            POSTGRESQL; ADD CHECK (id < 2 OR ('x' || n)::int > 0)
            POSTGRESQL; ADD CHECK (id < 2 OR make_date(n, 13, 1) IS NULL)
            """)
    void refusalOfARowQuotesNoValue(TestTarget.Kind kind, String rule) throws Exception {
        into(kind);
        sql("CREATE TABLE t (id INT PRIMARY KEY, n INT)", "INSERT INTO t VALUES (1, 7654321)");
        capture.start().catchUp();
        target.execute("ALTER TABLE " + database + ".t " + rule);

        sql("INSERT INTO t VALUES (7654321, 7654321)");

        assertThat(awaitError("Cannot write").replace("key is id=7654321", "")).doesNotContain("7654321");
    }

    private MySqlCdcMonitor monitor() throws Exception {
        return closeLater(new MySqlCdcMonitor(
                (MySqlCdcEndpoint) capture.context().getRoute(TestCapture.ROUTE).getEndpoint()));
    }

    private Verification verify(String options, String tables) {
        return capture.context()
                .createProducerTemplate()
                .requestBody("mysql-cdc:test?action=verify" + options, tables, Verification.class);
    }
}
