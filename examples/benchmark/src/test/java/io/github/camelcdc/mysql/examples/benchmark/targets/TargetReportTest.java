package io.github.camelcdc.mysql.examples.benchmark.targets;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.Set;
import org.junit.jupiter.api.Test;

class TargetReportTest {
    private final Results results = new Results();

    @Test
    void speedIsThePeersMedianTimeOverOurs() {
        took("mysqldump", 30);
        took("copy-mysql", 10, 99, 12);
        took("pgloader", 30);
        took("copy-postgres", 20);

        assertThat(line(Comparison.COPY_MYSQL)).endsWith("| 12.00 s | 30.00 s | 2.50 | at least 2 times as fast |");
        assertThat(line(Comparison.COPY_POSTGRES)).endsWith("| 1.50 | at least 2 times as fast, **missed** |");
    }

    @Test
    void verifyingUnderWritesIsSetAgainstVerifyingAtRest() {
        took("copy-mysql", 10);
        took("verify-mysql", 5);
        took("verify-mysql-busy", 7);

        assertThat(line(Comparison.VERIFY_MYSQL)).endsWith("| 0.50 | at most 1 times as long |");
        assertThat(line(Comparison.VERIFY_MYSQL_BUSY)).endsWith("| 1.40 | at most 1.25 times as long, **missed** |");
    }

    @Test
    void runWithoutItsPeerHasNoRatio() {
        took("single", 3);

        assertThat(line(Comparison.SINGLE)).endsWith("| 3.00 s |  |  | at least 4 times as fast |");
    }

    @Test
    void comparisonBringsThoseThatItIsSetAgainst() {
        assertThat(Arguments.parse(Path.of(""), "verify-mysql-busy").comparisons())
                .containsExactly(Comparison.COPY_MYSQL, Comparison.VERIFY_MYSQL, Comparison.VERIFY_MYSQL_BUSY);
    }

    private void took(String run, double... seconds) {
        Arrays.stream(seconds).forEach(time -> results.add(run, new Measurement(1_000, time, 0, 0, 0)));
    }

    private String line(Comparison comparison) {
        return results.markdown(Set.of(comparison)).lines().toList().get(2);
    }
}
