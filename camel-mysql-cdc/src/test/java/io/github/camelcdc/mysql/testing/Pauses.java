package io.github.camelcdc.mysql.testing;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelcdc.mysql.internal.PausePoints;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;

/** Watches a capture's named pause points, and holds its threads there. Thread-safe. */
public final class Pauses implements PausePoints, AutoCloseable {
    private final List<Watch> watches = new CopyOnWriteArrayList<>();

    private final Map<Point, Runnable> actions = new ConcurrentHashMap<>();

    /** The first arrival at one point. */
    public static final class Watch {
        private final Point point;
        private final AtomicBoolean arrived = new AtomicBoolean();
        private final CountDownLatch released = new CountDownLatch(1);

        private Watch(Point point) {
            this.point = point;
        }

        public boolean hasArrived() {
            return arrived.get();
        }

        public void awaitArrival() {
            TestCapture.await(arrived::get);
        }

        public void release() {
            released.countDown();
        }
    }

    /** Notes the next thread that comes to a point. */
    public Watch watch(Point point) {
        Watch watch = hold(point);
        watch.release();
        return watch;
    }

    /** Holds the next thread that comes to a point, until it is released. */
    public Watch hold(Point point) {
        Watch watch = new Watch(point);
        watches.add(watch);
        return watch;
    }

    /** Has each thread that comes to a point run an action, in place of any earlier one. */
    public void onEach(Point point, Runnable action) {
        actions.put(point, action);
    }

    @Override
    public void reached(Point point) {
        actions.getOrDefault(point, () -> {}).run();
        for (Watch watch : watches) {
            if (watch.point == point && !watch.arrived.getAndSet(true)) {
                try {
                    assertThat(watch.released.await(2, TimeUnit.MINUTES)).isTrue();
                } catch (InterruptedException e) {
                    Thread.currentThread().interrupt();
                }
            }
        }
    }

    @Override
    public void close() {
        watches.forEach(Watch::release);
    }
}
