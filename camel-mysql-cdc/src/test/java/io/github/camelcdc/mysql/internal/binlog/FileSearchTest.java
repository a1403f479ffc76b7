package io.github.camelcdc.mysql.internal.binlog;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelcdc.mysql.internal.binlog.position.Offset;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class FileSearchTest {
    /** The file numbered n was begun within second 10 n. */
    private static final List<Offset> FILES = IntStream.rangeClosed(1, 1000)
            .mapToObj(n -> new Offset("b." + n, 4))
            .toList();

    private final List<String> opened = new ArrayList<>();

    @Test
    void searchAmongAThousandFilesOpensTen() {
        assertThat(firstFileAt(4_565_000)).isEqualTo("b.456");
        assertThat(opened).hasSizeLessThanOrEqualTo(10);
    }

    @Test
    void fileBegunInTheInstantsSecondMayComeAfterIt() {
        assertThat(firstFileAt(4_560_999)).isEqualTo("b.455");
        assertThat(firstFileAt(4_561_000)).isEqualTo("b.456");
        assertThat(firstFileAt(10_000)).isEqualTo("b.1");
        assertThat(firstFileAt(99_000_000)).isEqualTo("b.1000");
    }

    @Test
    void commitThatIsDatedToTheSecondCountsForAllOfThatSecond() {
        StartInstant instant = new StartInstant(Instant.ofEpochMilli(5500));
        assertThat(List.of(4000L, 5000L, 5499L, 5500L, 6000L))
                .filteredOn(instant::isReachedBy)
                .containsExactly(5000L, 5500L, 6000L);
    }

    private String firstFileAt(long millis) {
        return new StartInstant(Instant.ofEpochMilli(millis)).firstFileToRead(FILES, file -> {
            opened.add(file);
            return new Offset(file, 4).fileNumber() * 10_000;
        });
    }
}
