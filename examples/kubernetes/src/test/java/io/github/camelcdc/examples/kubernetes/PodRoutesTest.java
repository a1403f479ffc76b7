package io.github.camelcdc.examples.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class PodRoutesTest {
    @Test
    void aBlankLineMakesNoPart() {
        assertThat(PodRoutes.filtersIn("\ns.t WHERE a <= 1\r\n\n  \ns.t WHERE a > 1\n"))
                .containsExactly("s.t WHERE a <= 1", "s.t WHERE a > 1");
    }
}
