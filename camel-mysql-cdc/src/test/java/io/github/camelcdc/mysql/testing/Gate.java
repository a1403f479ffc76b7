package io.github.camelcdc.mysql.testing;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelcdc.mysql.model.ChangeEvent;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;

/** Holds the route at the first event that meets a condition, until the test lets it go. */
public final class Gate implements TestCapture.Step, AutoCloseable {
    private final Predicate<ChangeEvent> condition;
    private final AtomicBoolean used = new AtomicBoolean();
    private final CountDownLatch open = new CountDownLatch(1);

    public Gate(Predicate<ChangeEvent> condition) {
        this.condition = condition;
    }

    /** At the READ of the row with this id. */
    public static Gate atRead(Object id) {
        return new Gate(event ->
                event.operation().equals("READ") && id.equals(event.after().get("id")));
    }

    @Override
    public void accept(ChangeEvent event) throws InterruptedException {
        if (condition.test(event) && !used.getAndSet(true)) {
            assertThat(open.await(2, TimeUnit.MINUTES)).isTrue();
        }
    }

    public void awaitArrival() {
        TestCapture.await(used::get);
    }

    public void open() {
        open.countDown();
    }

    @Override
    public void close() {
        open();
    }
}
