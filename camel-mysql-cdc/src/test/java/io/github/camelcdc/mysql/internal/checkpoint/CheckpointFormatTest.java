package io.github.camelcdc.mysql.internal.checkpoint;

import static io.github.camelcdc.mysql.internal.checkpoint.Samples.ODD;
import static io.github.camelcdc.mysql.internal.checkpoint.Samples.ORDERS;
import static io.github.camelcdc.mysql.internal.checkpoint.Samples.SAMPLE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.schema.Definitions;
import io.github.camelcdc.mysql.internal.table.ColumnId;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The fixtures are indented and unescaped, as by jq. They are never to be changed: users have such checkpoints. */
class CheckpointFormatTest {
    private static final Checkpoint RENAMED = new Checkpoint(
            SAMPLE.position(),
            SAMPLE.partial(),
            SAMPLE.selection(),
            new Definitions(
                    SAMPLE.schema().with(List.of(Samples.table(ODD))),
                    SAMPLE.shadows(),
                    Map.of(new ColumnId(ORDERS, "code"), Set.of(new ColumnId(ORDERS, "ssn"), new ColumnId(ODD, "é")))),
            SAMPLE.copies(),
            true,
            false,
            "",
            Map.of());

    private final String text = write("shop", RENAMED);

    @Test
    void smallCheckpointIsOneLineOfAsciiThatReadsBackEqual() {
        assertThat(text).matches("[ -~]+");
        assertThat(read(text)).isEqualTo(RENAMED);
    }

    @Test
    void fixtureOfFormatOneIsReadAndIsWhatTheTestsWrite() throws IOException {
        String fixture = fixture("checkpoint-v1.json");
        assertThat(read(fixture)).isEqualTo(SAMPLE);
        assertThat(read('\uFEFF' + fixture.replace("\n", "\r\n"))).isEqualTo(SAMPLE);
        assertThat(JsonObject.parse(fixture)).hasToString(FormatOneWriter.write("shop", SAMPLE));
    }

    @Test
    void fixtureOfFormatTwoIsReadAndStillWritten() throws IOException {
        String fixture = fixture("checkpoint-v2.json");
        assertThat(read(fixture)).isEqualTo(RENAMED);
        assertThat(JsonObject.parse(fixture)).hasToString(text);
    }

    /** Its root removes one table and replaces one copy of those in its part. The names of the files are format too. */
    @Test
    void fixtureWithAPartIsRead(@TempDir Path directory) throws IOException {
        Files.writeString(directory.resolve("shop.json"), fixture("checkpoint-v2-root.json"));
        Files.writeString(directory.resolve("shop.1.part"), fixture("checkpoint-v2-part.json"));
        try (Checkpoints checkpoints = new Checkpoints("shop", new FileStore(directory, "shop"))) {
            assertThat(checkpoints.open()).isEqualTo(SAMPLE);
        }
        assertThat(Digests.partPrefix("shop")).isEqualTo("shop.8d9001d32c6a703d.part.");
    }

    @Test
    void eachRefusalNamesItsCause() {
        assertRefused(" \n", "is empty");
        assertRefused("[]", "not a JSON object");
        assertRefused("{}", "'version' is missing");
        assertRefused(text.substring(0, 100), "cut short");
        assertRefused(text + text, "more text follows");
        assertRefused(text.replace(":1-41", ":1-40"), "checksum does not match");
        assertRefused(text.replace("\"version\":2", "\"version\":3"), "format version 3");
        assertRefused(write("Shop", SAMPLE), "belongs to the capture 'Shop'");
        assertRefused(FormatOneWriter.write("Shop", SAMPLE), "belongs to the capture 'Shop'");
    }

    @Test
    void everyTruncationIsRefused() {
        for (int length = 0; length < text.length(); length++) {
            assertRefused(text.substring(0, length), "");
        }
    }

    @Test
    void mutatedTextOfEitherFormatIsRefusedOrMeansTheSame() {
        Random random = new Random(4);
        List<String> texts = List.of(write("shop", SAMPLE), FormatOneWriter.write("shop", SAMPLE));
        for (int i = 0; i < 5000; i++) {
            String original = texts.get(i % 2);
            int at = random.nextInt(original.length());
            String inserted = random.nextInt(4) == 0 ? "" : String.valueOf((char) random.nextInt(160));
            String mutant = original.substring(0, at)
                    + inserted
                    + original.substring(Math.min(original.length(), at + random.nextInt(3)));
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
                .hasMessageContainingAll("'shop'", cause, "left as it is");
    }

    private static String write(String capture, Checkpoint checkpoint) {
        Map<String, String> texts = new HashMap<>();
        Checkpoints checkpoints = new Checkpoints(capture, new KeyValueStore(capture, texts::get, texts::put));
        checkpoints.open();
        checkpoints.save(checkpoint);
        assertThat(texts).containsOnlyKeys(capture);
        return texts.get(capture);
    }

    private static Checkpoint read(String text) {
        Map<String, String> texts = Map.of("shop", text);
        return new Checkpoints("shop", new KeyValueStore("shop", texts::get, texts::put)).open();
    }

    private static String fixture(String name) throws IOException {
        try (InputStream in = CheckpointFormatTest.class.getResourceAsStream('/' + name)) {
            return new String(in.readAllBytes(), UTF_8);
        }
    }
}
