package io.github.camelcdc.mysql.sync;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelcdc.mysql.testing.Proxy;
import io.github.camelcdc.mysql.testing.TargetTestBase;
import io.github.camelcdc.mysql.testing.TestTarget;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A target that is not there yet, one whose password changes, and one whose own code refuses a row. */
class TargetLoginTest extends TargetTestBase {
    @BeforeEach
    void createTable() {
        sql("CREATE TABLE t (id INT PRIMARY KEY)", "INSERT INTO t VALUES (1)");
    }

    @OnBothDialects
    void startWaitsUntilTheTargetIsThere(TestTarget.Kind kind) throws Exception {
        into(kind);
        Proxy proxy = proxyTheTarget();
        proxy.refuse(1053, "Server shutdown in progress");

        capture.with("waitForSource=true").start();
        awaitError("Cannot log in on the target");

        proxy.admit();
        assertTargetEqualsSource();
    }

    @Test
    void errorOfTheTargetsOwnFunctionQuotesNoValue() throws Exception {
        into(TestTarget.Kind.POSTGRESQL);
        capture.start();
        assertTargetEqualsSource();
        target.execute(
                "CREATE FUNCTION " + database + ".small(n int) RETURNS boolean LANGUAGE plpgsql"
                        + " AS 'BEGIN IF n > 9 THEN RAISE ''% is large'', n; END IF; RETURN true; END'",
                "ALTER TABLE " + database + ".t ADD CHECK (" + database + ".small(id))");

        sql("INSERT INTO t VALUES (10)");
        assertThat(awaitError("small(integer) raised the error P0001")).doesNotContain("is large");
    }

    @Test
    void supplierIsAskedAtEachConnectAndMayFailOrLag() throws Exception {
        into(TestTarget.Kind.MYSQL);
        Proxy proxy = proxyTheTarget();
        target.execute("CREATE USER " + database + " IDENTIFIED BY 'first'", "GRANT ALL ON *.* TO " + database);
        AtomicReference<String> token = new AtomicReference<>("first");
        capture.bean("token", (Supplier<String>) () -> Objects.requireNonNull(token.get(), "vault is sealed"))
                .with("targetUsername=" + database + "&targetPassword=unused&targetPasswordSupplier=#token")
                .start();
        assertTargetEqualsSource();

        token.set(null);
        target.execute("ALTER USER " + database + " IDENTIFIED BY 'second'");
        proxy.cut();
        sql("INSERT INTO t VALUES (2)");
        assertThat(awaitError("vault is sealed")).contains("targetPasswordSupplier");

        token.set("first");
        awaitError("Access denied");

        token.set("second");
        assertTargetEqualsSource();
    }
}
