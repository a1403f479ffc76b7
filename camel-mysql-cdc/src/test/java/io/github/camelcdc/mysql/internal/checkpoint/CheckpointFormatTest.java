package io.github.camelcdc.mysql.internal.checkpoint;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.binlog.position.Offset;
import io.github.camelcdc.mysql.internal.binlog.position.Position;
import io.github.camelcdc.mysql.internal.checkpoint.Checkpoint.Chunk;
import io.github.camelcdc.mysql.internal.checkpoint.Checkpoint.Copy;
import io.github.camelcdc.mysql.internal.checkpoint.Checkpoint.Partial;
import io.github.camelcdc.mysql.internal.schema.Column;
import io.github.camelcdc.mysql.internal.schema.ColumnType;
import io.github.camelcdc.mysql.internal.schema.Index;
import io.github.camelcdc.mysql.internal.schema.Schema;
import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class CheckpointFormatTest {
    private static final String SERVER = "3e11fa47-71ca-11e1-9e33-c80aa9429562";
    private static final TableId ORDERS = new TableId("shop", "orders");
    private static final TableId ODD = new TableId("shop", "é \"x\".\n😀");
    private static final Checkpoint SAMPLE = new Checkpoint(
            Position.fromFields(Map.of(
                    "offset",
                    "binlog.1000012:5000000157",
                    "time",
                    "2025-01-31T12:00:00.250Z",
                    "server",
                    SERVER,
                    "gtids",
                    SERVER + ":1-41")),
            new Partial(
                    SERVER + ":42",
                    Offset.parse("binlog.1000012:5000000900"),
                    1_738_324_801_000L,
                    1,
                    Map.of(ORDERS, 7L)),
            "shop.*",
            new Schema(Map.of(), Map.of("shop", "utf8mb4_bin")).with(List.of(table(ORDERS))),
            Set.of(new TableId("shop", "_orders_gho")),
            List.of(
                    new Copy(
                            ORDERS,
                            true,
                            false,
                            true,
                            3_000_000_000L,
                            9,
                            List.of(
                                    new Chunk(0, 0, "p0", null, List.of("10", "")),
                                    new Chunk(8, -1, null, List.of("99", "ж"), null))),
                    new Copy(ODD, false, true, false, 0, 0, List.of())),
            true,
            false);

    private final String text = new CheckpointFormat().write("shop", SAMPLE);

    @Test
    void textIsOneLineOfAsciiThatReadsBackEqual() {
        assertThat(text).matches("[ -~]+");
        assertThat(read(text)).isEqualTo(SAMPLE);
    }

    /** The fixture is indented and unescaped, as by jq. It is never to be changed: users have such checkpoints. */
    @Test
    void fixtureOfVersionOneIsReadAndStillWritten() throws IOException {
        try (InputStream in = getClass().getResourceAsStream("/checkpoint-v1.json")) {
            String fixture = new String(in.readAllBytes(), UTF_8);
            assertThat(read(fixture)).isEqualTo(SAMPLE);
            assertThat(read('\uFEFF' + fixture.replace("\n", "\r\n"))).isEqualTo(SAMPLE);
            assertThat(JsonObject.parse(fixture)).hasToString(text);
        }
    }

    @Test
    void changedDefinitionsAreWrittenAfresh() {
        CheckpointFormat format = new CheckpointFormat();
        Checkpoint bare = new Checkpoint(SAMPLE.position(), null, "", Schema.EMPTY, Set.of(), List.of(), false, true);
        for (Checkpoint checkpoint : List.of(SAMPLE, SAMPLE, bare, SAMPLE)) {
            assertThat(read(format.write("shop", checkpoint))).isEqualTo(checkpoint);
        }
    }

    @Test
    void fiveThousandTablesReadBackEqual() {
        List<TableId> ids = IntStream.range(0, 5000)
                .mapToObj(i -> new TableId("shop", "t" + i))
                .toList();
        Checkpoint large = new Checkpoint(
                SAMPLE.position(),
                null,
                "",
                Schema.EMPTY.with(ids.stream().map(CheckpointFormatTest::table).toList()),
                Set.of(),
                ids.stream()
                        .map(id -> new Copy(id, false, false, false, 0, 0, List.of()))
                        .toList(),
                true,
                false);
        assertThat(read(new CheckpointFormat().write("shop", large))).isEqualTo(large);
    }

    @Test
    void eachRefusalNamesItsCause() {
        assertRefused(" \n", "is empty");
        assertRefused("[]", "not a JSON object");
        assertRefused("{}", "'version' is missing");
        assertRefused(text.substring(0, 100), "cut short");
        assertRefused(text + text, "more text follows");
        assertRefused(text.replace(":1-41", ":1-40"), "checksum does not match");
        assertRefused(text.replace("\"version\":1", "\"version\":2"), "format version 2");
        assertRefused(new CheckpointFormat().write("Shop", SAMPLE), "belongs to the capture 'Shop'");
    }

    @Test
    void everyTruncationIsRefused() {
        for (int length = 0; length < text.length(); length++) {
            assertRefused(text.substring(0, length), "");
        }
    }

    @Test
    void mutatedTextIsRefusedOrMeansTheSame() {
        Random random = new Random(4);
        for (int i = 0; i < 5000; i++) {
            int at = random.nextInt(text.length());
            String inserted = random.nextInt(4) == 0 ? "" : String.valueOf((char) random.nextInt(160));
            String mutant =
                    text.substring(0, at) + inserted + text.substring(Math.min(text.length(), at + random.nextInt(3)));
            try {
                assertThat(read(mutant)).as(mutant).isEqualTo(SAMPLE);
            } catch (CaptureException refusal) {
                assertThat(refusal).hasMessageContaining("left as it is");
            }
        }
    }

    private static void assertRefused(String text, String cause) {
        assertThatThrownBy(() -> read(text))
                .isExactlyInstanceOf(CaptureException.class)
                .hasMessageContainingAll("shop.json", cause, "left as it is");
    }

    private static Checkpoint read(String text) {
        return CheckpointFormat.read("shop", text, "shop.json");
    }

    private static TableDefinition table(TableId id) {
        return new TableDefinition(
                id,
                List.of(
                        new Column("id", ColumnType.BIGINT, 0, 0, true, false, null, null, List.of()),
                        new Column(
                                "code", ColumnType.VARCHAR, 20, 0, false, false, "utf8mb4", "utf8mb4_bin", List.of()),
                        new Column("total", ColumnType.DECIMAL, 10, 2, false, true, null, null, List.of()),
                        new Column(
                                "state",
                                ColumnType.ENUM,
                                0,
                                0,
                                false,
                                true,
                                "latin1",
                                "latin1_bin",
                                List.of("", "payé"))),
                List.of(
                        new Index(
                                Index.PRIMARY,
                                true,
                                false,
                                List.of(new Index.Part("id", 0, false), new Index.Part("code", 4, true))),
                        new Index("long", true, true, List.of(new Index.Part("code", 0, false)))),
                "utf8mb4_bin",
                "innodb");
    }
}
