package io.github.camelcdc.mysql.testing;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A capture into a target, for tests that take the target's kind as their parameter. */
public abstract class TargetTestBase extends CaptureTestBase {
    /** Runs a test into MySQL and into PostgreSQL. */
    @Retention(RetentionPolicy.RUNTIME)
    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "POSTGRESQL"})
    public @interface OnBothDialects {}

    protected TestTarget target;

    protected void into(TestTarget.Kind kind) {
        into(TestTarget.shared(kind));
    }

    protected void into(TestTarget other) {
        target = other;
        capture.into(other);
    }

    /** Has the capture reach the target through a proxy. */
    protected Proxy proxyTheTarget() {
        Proxy proxy = closeLater(new Proxy(target.port()));
        capture.with("targetUrl", "RAW(" + target.url(proxy.port()) + ")");
        return proxy;
    }

    protected void assertTargetEqualsSource() {
        capture.catchUp();
        target.assertEquals(server, database);
    }

    /** Waits for a fault whose message holds a text, and returns the message. */
    protected String awaitError(String part) {
        return capture.awaitStatus(status -> !status.ready()
                        && status.lastError() != null
                        && status.lastError().contains(part))
                .lastError();
    }
}
