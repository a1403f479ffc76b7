package io.github.camelcdc.mysql.internal.capture.copy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class WarmUpTest {

    /** So many that any route counts as fast. */
    private static final int ROWS = Integer.MAX_VALUE;

    private final WarmUp warmUp = new WarmUp(2);
    private final List<String> delivered = new ArrayList<>();

    @Test
    void pageThatNeverGivesUpItsTurnHoldsNoOtherBack() {
        warmUp.deliver(ROWS, () -> delivered.add("first"));
        warmUp.deliver(ROWS, () -> {
            for (int page = 0; page < 10_000; page++) {
                warmUp.deliver(ROWS, () -> delivered.add("other"));
            }
        });
        assertThat(delivered).hasSize(10_001);
    }

    @Test
    void routesFaultReachesTheWorker() {
        warmUp.deliver(ROWS, () -> {});
        IllegalStateException fault = new IllegalStateException();
        assertThatThrownBy(() -> warmUp.deliver(ROWS, () -> {
                    throw fault;
                }))
                .isSameAs(fault);
    }
}
