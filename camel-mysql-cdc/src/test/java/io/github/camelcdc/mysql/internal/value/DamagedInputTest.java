package io.github.camelcdc.mysql.internal.value;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.testing.TestServer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Whatever happens to the bytes, decoding either succeeds or throws a CaptureException, and soon. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class DamagedInputTest {
    private static final JsonPrinter PRINTER = new JsonPrinter(new JsonStyle(true, true, true));

    private final Random random = new Random(7);

    @Test
    void mutatedRowImagesAndTableMapsFailCleanly() throws SQLException {
        try (Bench bench = new Bench()) {
            new RandomValues(8).fill(bench, TestServer.shared().flavour(), 10);
            mutate(bench, 4000);
        }
    }

    @Test
    void mutatedJsonFailsCleanly() throws SQLException {
        Bench.assumeServer("5.7", "8.0", "8.4", "9");
        RandomValues values = new RandomValues(9);
        try (Bench bench = new Bench()) {
            bench.run("CREATE TABLE t (doc JSON)");
            for (int i = 0; i < 60; i++) {
                bench.run("INSERT INTO t VALUES (" + values.json(3) + ")");
            }
            mutate(bench, 40_000);
        }
    }

    @Test
    void mutatedJsonDifferencesFailCleanly() throws SQLException {
        Bench.assumeServer("8.0", "8.4", "9");
        try (Bench bench = new Bench()) {
            JsonTest.updatePartially(bench, 10, 20);
            mutate(bench, 20_000);
        }
    }

    @Test
    void jsonArrayThatContainsItselfIsRefused() {
        Bytes document = new Bytes(HexFormat.of().parseHex("02" + "0100" + "0700" + "020000"));
        assertThrows(CaptureException.class, () -> PRINTER.print(document));
    }

    @Test
    void jsonWhoseLevelsEachPointTwiceAtTheNextIsRefused() {
        int levels = 60;
        ByteBuffer document = ByteBuffer.allocate(5 + 10 * levels)
                .order(ByteOrder.LITTLE_ENDIAN)
                .put((byte) 2);
        for (int level = levels; level > 0; level--) {
            document.putShort((short) 2).putShort((short) (4 + 10 * level));
            document.put((byte) 2).putShort((short) 10).put((byte) 2).putShort((short) 10);
        }
        document.putShort((short) 0).putShort((short) 4);
        Exception e = assertThrows(CaptureException.class, () -> PRINTER.print(new Bytes(document.array())));
        assertTrue(e.getMessage().contains("overlap"), e.getMessage());
    }

    @Test
    void errorNamesTheColumnButNoValue() throws SQLException {
        try (Bench bench = new Bench()) {
            bench.run("CREATE TABLE t (pin VARCHAR(20))", "INSERT INTO t VALUES ('confidential')");
            RowEvent whole = bench.events("t").get(0);
            RowEvent cut = new RowEvent(whole.table(), whole.map(), whole.kind(), Arrays.copyOf(whole.images(), 9));
            String message = assertThrows(CaptureException.class, () -> cut.decode(bench.codec("t")))
                    .getMessage();
            assertTrue(message.contains("Column pin"), message);
            assertFalse(message.contains("confid"), message);
        }
    }

    private void mutate(Bench bench, int rounds) {
        RowCodec codec = bench.codec("t");
        List<RowEvent> events = bench.events("t");
        int refused = 0;
        for (int round = 0; round < rounds; round++) {
            RowEvent event = events.get(random.nextInt(events.size()));
            boolean inMap = round % 8 == 0;
            try {
                new RowEvent(
                                event.table(),
                                inMap ? mutated(event.map()) : event.map(),
                                event.kind(),
                                inMap ? event.images() : mutated(event.images()))
                        .decode(codec);
            } catch (CaptureException e) {
                refused++;
            }
        }
        assertTrue(refused > rounds / 20, "refused only " + refused);
    }

    /** Half of the damage falls near the end, where a partial update has its differences. */
    private byte[] mutated(byte[] original) {
        byte[] bytes = Arrays.copyOf(
                original, random.nextInt(10) == 0 ? 1 + random.nextInt(original.length) : original.length);
        for (int left = 1 + random.nextInt(3); left > 0; left--) {
            int at =
                    bytes.length - 1 - random.nextInt(random.nextBoolean() ? bytes.length : Math.min(bytes.length, 80));
            switch (random.nextInt(4)) {
                case 0 -> bytes[at] = (byte) (bytes[at] ^ 1 << random.nextInt(8));
                case 1 -> bytes[at] = (byte) random.nextInt();
                case 2 -> bytes[at] = 0;
                default -> Arrays.fill(bytes, at, Math.min(bytes.length, at + 4), (byte) 0xFF);
            }
        }
        return bytes;
    }
}
