package io.github.camelcdc.mysql.internal.sync.write;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;

class RowCountsTest {

    @Test
    void sumsThatExceedTheMemoryAreExactAndAGroupComesTogether() {
        Map<Object, Long> found = new HashMap<>();
        try (RowCounts counts = new RowCounts(10_000, 0)) {
            for (int side : new int[] {1, -1}) {
                for (int id = 0; id < 20_000; id++) {
                    String value = id + (id % 1000 == 0 ? "/" + side : "");
                    counts.add(Digest.of(id).high(), Digest.of(value), side, Map.of("v", value));
                }
            }
            counts.drain(some -> {
                assertThat(some.stream().mapToLong(RowCounts.Count::sum).sum()).isZero();
                some.forEach(count -> found.put(requireNonNull(count.row()).get("v"), count.sum()));
            });
        }
        assertThat(found).hasSize(40).containsEntry("7000/1", 1L).containsEntry("7000/-1", -1L);
    }
}
