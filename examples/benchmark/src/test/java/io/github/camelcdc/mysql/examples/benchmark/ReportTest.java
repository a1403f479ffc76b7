package io.github.camelcdc.mysql.examples.benchmark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class ReportTest {
    private final Results results = new Results();

    @Test
    void aRatioIsOfMediansAndIsHeldAgainstItsTarget() {
        add(Run.SNAPSHOT, 9, 1, 2);
        add(Run.SNAPSHOT_DEBEZIUM, 10, 8, 30);
        add(Run.TEXT_KEY, 4);

        assertThat(new Report(List.of(Scenario.named("snapshot"), Scenario.named("text-key")), results).markdown())
                .contains("| 500 rows/s | snapshot-debezium: 100 rows/s | 5.00 times the rate | at least 4.5 | yes |")
                .contains("| 2.00 times the time | at most 1.5 | no |");
    }

    @Test
    void aRepeatedRowCannotStandInForAMissingOne() {
        Tally tally = new Tally(Run.SNAPSHOT, 20_000);
        LongStream.range(1, 20_000).forEach(id -> tally.row(false, id, 0, 0));
        assertThatThrownBy(tally::check).hasMessage("19999 rows came instead of 20000");

        tally.row(false, 1, 0, 0);
        assertThatThrownBy(tally::check).hasMessage("Some rows came in place of others");
    }

    private void add(Run run, int... seconds) {
        for (int each : seconds) {
            results.add(run, new Measurement(1_001, each, 1, 1, 1, 0));
        }
    }
}
