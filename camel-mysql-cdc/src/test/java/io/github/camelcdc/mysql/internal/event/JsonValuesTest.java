package io.github.camelcdc.mysql.internal.event;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.github.camelcdc.mysql.internal.schema.Column;
import io.github.camelcdc.mysql.internal.schema.ColumnType;
import java.math.BigInteger;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** The text of values, against Jackson's and the JDK's own writers. */
class JsonValuesTest {
    private static final ObjectMapper JACKSON = new ObjectMapper(JsonFactory.builder()
            .enable(StreamWriteFeature.USE_FAST_DOUBLE_WRITER)
            .build());

    private final Random random = new Random(1);

    @Test
    void everyCharacterIsWrittenAsJacksonWritesIt() throws JsonProcessingException {
        for (int code = 0; code <= Character.MAX_VALUE; code += code < 0x200 ? 1 : 61) {
            // Decoded text has no lone surrogate.
            if (!Character.isSurrogate((char) code)) {
                assertLikeJackson("a" + (char) code + "é😀");
            }
        }
        assertLikeJackson("");
    }

    @Test
    void numbersAndBytesAreWrittenAsJacksonWritesThem() throws JsonProcessingException {
        for (Object edge : List.of(
                Long.MIN_VALUE, -0d, Double.NaN, true, new float[0], new float[] {1, Float.NEGATIVE_INFINITY})) {
            assertLikeJackson(edge);
        }
        for (int round = 0; round < 500; round++) {
            byte[] bytes = new byte[random.nextInt(200)];
            random.nextBytes(bytes);
            assertLikeJackson(bytes);
            assertLikeJackson(random.nextInt());
            assertLikeJackson(random.nextLong());
            assertLikeJackson(new BigInteger(64, random));
            assertLikeJackson(Double.longBitsToDouble(random.nextLong()));
            assertLikeJackson(Float.intBitsToFloat(random.nextInt()));
        }
    }

    @Test
    void datesFromTheYearZeroOnAreIsoTextWithTheirColumnsDigits() {
        LocalDateTime first = LocalDateTime.of(0, 1, 1, 0, 0);
        long seconds = Duration.between(first, first.plusYears(10_000)).toSeconds();
        for (int round = 0; round < 1000; round++) {
            int scale = round % 7;
            LocalDateTime time = first.plusSeconds(random.nextLong(seconds)).withNano(random.nextInt(1_000_000) * 1000);
            String expected = DateTimeFormatter.ofPattern(
                            "uuuu-MM-dd'T'HH:mm:ss" + (scale == 0 ? "" : "." + "S".repeat(scale)), Locale.ROOT)
                    .format(time);
            assertThat(json(time, scale)).isEqualTo('"' + expected + '"');
            assertThat(json(time.toInstant(ZoneOffset.UTC), scale)).isEqualTo('"' + expected + "Z\"");
            assertThat(json(time.toLocalDate(), 0)).isEqualTo("\"" + time.toLocalDate() + '"');
        }
    }

    @Test
    void timeHasItsSignAndAtLeastTwoDigitsOfHours() {
        assertThat(json(Duration.ZERO, 0)).isEqualTo("\"00:00:00\"");
        assertThat(json(Duration.ofMillis(-10), 2)).isEqualTo("\"-00:00:00.01\"");
        assertThat(json(Duration.ofHours(838).plusSeconds(61), 1)).isEqualTo("\"838:01:01.0\"");
    }

    private static void assertLikeJackson(Object value) throws JsonProcessingException {
        assertThat(json(value, 0)).isEqualTo(JACKSON.writeValueAsString(value));
    }

    /** This format looks only at a column's scale. */
    private static String json(Object value, int scale) {
        JsonBuilder json = new JsonBuilder(0);
        JsonValues.write(
                json, new Column("c", ColumnType.DATETIME, 0, scale, false, true, null, null, List.of()), value);
        return json.toString();
    }
}
