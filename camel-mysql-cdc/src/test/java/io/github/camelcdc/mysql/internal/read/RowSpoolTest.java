package io.github.camelcdc.mysql.internal.read;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RowSpoolTest {
    @ParameterizedTest
    @ValueSource(longs = {0, 5_000, 100_000, Long.MAX_VALUE})
    void rowsComeBackInOrderWhereverTheyWereKept(long memoryBytes) {
        Random sizes = new Random(memoryBytes);
        List<Object> read = new ArrayList<>();
        try (RowSpool spool = new RowSpool(memoryBytes)) {
            IntStream.range(0, 1000).forEach(id -> spool.add(new Object[] {id, null}, 1 + sizes.nextInt(4_000)));
            while (spool.hasNext()) {
                assertThat(spool.size()).isEqualTo(1000 - read.size());
                spool.next(7).forEach(row -> read.add(row[0]));
            }
        }

        assertThat(read).isEqualTo(IntStream.range(0, 1000).boxed().toList());
    }
}
