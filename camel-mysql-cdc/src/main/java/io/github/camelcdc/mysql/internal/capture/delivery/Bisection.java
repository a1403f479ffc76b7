package io.github.camelcdc.mysql.internal.capture.delivery;

import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Finds the event at fault by trials that deliver nothing. */
final class Bisection {
    private Bisection() {}

    /**
     * The event with which the list begins to fail, or null if the whole list passes after all. Each trial starts with the
     * first event, because an event may need those before it.
     */
    static <T> @Nullable T firstFailing(List<T> events, Predicate<List<T>> passes) {
        int passing = 0;
        int failing = events.size() + 1;
        while (failing - passing > 1) {
            int middle = (passing + failing) >>> 1;
            if (passes.test(events.subList(0, middle))) {
                passing = middle;
            } else {
                failing = middle;
            }
        }
        return failing > events.size() ? null : events.get(failing - 1);
    }
}
