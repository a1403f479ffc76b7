package io.github.camelcdc.mysql.internal.capture.delivery;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class BatchLimitTest {
    private final BatchLimit limit = new BatchLimit();

    @Test
    void limitHalvesAtOnceAndGrowsBackWithSuccesses() {
        limit.halveEvents(1000);
        limit.halveEvents(1000);
        assertThat(limit.events()).isEqualTo(250);

        succeed(16);
        assertThat(limit.events()).isEqualTo(501);
        succeed(1000);
        assertThat(limit.events()).isEqualTo(Integer.MAX_VALUE);
    }

    @Test
    void limitThatHasGrownTooFarGrowsLaterNextTime() {
        limit.halveEvents(1000);
        succeed(16);
        limit.halveEvents(1000);

        succeed(31);
        assertThat(limit.events()).isEqualTo(500);
        succeed(1);
        assertThat(limit.events()).isEqualTo(1001);
    }

    private void succeed(int batches) {
        IntStream.range(0, batches).forEach(batch -> limit.noteSuccess());
    }
}
