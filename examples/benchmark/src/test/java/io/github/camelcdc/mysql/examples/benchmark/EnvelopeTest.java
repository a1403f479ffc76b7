package io.github.camelcdc.mysql.examples.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelcdc.mysql.examples.benchmark.SideBySide.Sent;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Runs Debezium and {@code outputFormat=debezium} over the same snapshot and changes. Every difference allowed here
 * is listed in docs/from-debezium.md.
 */
@Tag("matrix")
class EnvelopeTest {
    private static SideBySide both;

    @BeforeAll
    static void runBoth(@TempDir Path directory) throws Exception {
        both = new SideBySide();
        both.createAllTypes();
        Map<String, String> schemasOff =
                Map.of("key.converter.schemas.enable", "false", "value.converter.schemas.enable", "false");
        both.run(directory, "outputFormat=debezium", schemasOff, 2, () -> {
            both.insertAllTypes(10);
            both.execute(
                    "UPDATE t SET txt = 'changed' WHERE id > 10 ORDER BY id",
                    "UPDATE t SET id = 21 WHERE id = 11",
                    "DELETE FROM t WHERE id = 12",
                    "TRUNCATE TABLE t",
                    "CREATE TABLE later (id SERIAL PRIMARY KEY, bool BOOLEAN, flt FLOAT(7, 2), re REAL)",
                    "INSERT INTO later VALUES (1, TRUE, 1.1, 1.1)");
        });
    }

    @Test
    void theSameEventsComeWithTheSameKeys() {
        assertThat(both.ourRows())
                .extracting(Sent::op)
                .containsExactly("r", "r", "c", "c", "u", "u", "d", "c", "d", "t", "c");
        assertThat(both.ourRows().stream().map(sent -> sent.op() + sent.key()))
                .containsExactlyElementsOf(both.theirRows().stream()
                        .map(sent -> sent.op() + sent.key())
                        .toList());
    }

    @Test
    void onlyDebeziumSendsTombstones() {
        assertThat(both.theirs).filteredOn(sent -> sent.value() == null).hasSize(2);
        assertThat(both.ours).noneMatch(sent -> sent.value() == null);
    }

    @Test
    void snapshotRowsDifferOnlyAsDocumented() {
        assertThat(valueDifferences(0, 2)).containsExactlyElementsOf("""
                /flt_long: 1.23457 -> 1.2345678
                /geo/extensions: null -> absent
                /geo/x: absent -> 3.0
                /geo/y: absent -> 4.0
                /ts3: "2023-12-31T18:15:00Z" -> "2023-12-31T18:15:00.000Z"
                /ts3: "2024-02-29T04:15:00.12Z" -> "2024-02-29T04:15:00.120Z"
                /ts6: "2023-12-31T18:15:00.1Z" -> "2023-12-31T18:15:00.100000Z"
                /with_default: 7 -> null
                /yr: 2000 -> 0
                /zero_ts_nn: "2023-12-31T18:15:00Z" -> "2023-12-31T18:15:00.000Z"
                """.lines().toList());
    }

    @Test
    void changedRowsDifferOnlyAsDocumented() {
        assertThat(valueDifferences(2, 10))
                .containsExactlyElementsOf("""
                /doc: "{\\"a\\":[1,2.5,\\"é\\"],\\"b\\":null}" -> "{\\"a\\": [1, 2.5, \\"é\\"], \\"b\\": null}"
                /geo/extensions: null -> absent
                /geo/x: absent -> 3.0
                /geo/y: absent -> 4.0
                /with_default: 7 -> null
                /yr: 1900 -> 0
                """.lines().toList());
    }

    @Test
    void aTableCreatedInTheStreamDiffersOnlyAsDocumented() {
        assertThat(valueDifferences(10, 11)).containsExactly("/bool: true -> 1", "/flt: 1.100000023841858 -> 1.1");
    }

    @Test
    void theEnvelopeDiffersOnlyAsDocumented() {
        Set<String> differences = new TreeSet<>();
        for (int i = 0; i < both.ourRows().size(); i++) {
            SideBySide.compare(
                    "", both.theirRows().get(i).json(), both.ourRows().get(i).json(), differences);
        }
        differences.removeIf(difference -> difference.matches("/(before|after)/.*"));
        assertThat(differences)
                .allMatch(
                        difference -> difference.matches(
                                "(/source)?/ts_[mun]s: \\d+ -> \\d+|/source/(server_id|thread|row): .*|/source/snapshot: .(first|last). -> .true."));
    }

    @Test
    void aSchemaChangeLacksOnlyItsParsedForm() {
        Set<String> differences = new TreeSet<>();
        SideBySide.compare("", both.theirLast().json(), both.ourLast().json(), differences);

        assertThat(differences)
                .allMatch(difference -> difference.matches(
                        "(/source)?/ts_[mun]s: \\d+ -> \\d+|/source/(server_id|thread): .*|/tableChanges: .* -> \\[]"));
    }

    private static Set<String> valueDifferences(int from, int to) {
        Set<String> differences = new TreeSet<>();
        for (int i = from; i < to; i++) {
            for (String image : List.of("before", "after")) {
                SideBySide.compare(
                        "",
                        both.theirRows().get(i).json().get(image),
                        both.ourRows().get(i).json().get(image),
                        differences);
            }
        }
        return differences;
    }
}
