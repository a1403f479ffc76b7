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

/** A target that is not there yet, and one whose password changes. */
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
    void supplierIsAskedAtEachConnectAndItsFailureIsRetried() throws Exception {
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

        token.set("second");
        assertTargetEqualsSource();
    }
}
