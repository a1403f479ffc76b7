package io.github.camelcdc.examples.camelk;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelcdc.examples.support.ChildJvm;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("matrix")
class PipeTourTest {
    @Test
    void showsTheRowsAndThenEachKindOfChange(@TempDir Path directory) throws Exception {
        try (ChildJvm tour = new ChildJvm(PipeTour.class, List.of(), directory)) {
            assertThat(tour.process().waitFor()).as(tour.output()).isZero();
            assertThat(tour.output())
                    .containsSubsequence("READ orders", "INSERT customers", "UPDATE products", "DELETE orders")
                    .doesNotContain("Exception", "\"after\"");
        }
    }
}
