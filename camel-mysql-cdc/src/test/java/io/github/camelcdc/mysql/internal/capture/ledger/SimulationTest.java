package io.github.camelcdc.mysql.internal.capture.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class SimulationTest {
    private static final int SEEDS = Integer.getInteger("simulation.seeds", 10_000);

    @Test
    void promiseHoldsInEveryInterleaving() {
        assertThat(firstFailure(null)).isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void promiseBreaksWithoutAGuard(Simulation.Guard guard) {
        assertThat(firstFailure(guard)).isPresent();
    }

    private static Optional<String> firstFailure(Simulation.Guard missing) {
        for (int seed = 0; seed < SEEDS; seed++) {
            try {
                new Simulation(seed, missing).run();
            } catch (AssertionError e) {
                return Optional.of("seed " + seed + ": " + e.getMessage());
            }
        }
        return Optional.empty();
    }
}
