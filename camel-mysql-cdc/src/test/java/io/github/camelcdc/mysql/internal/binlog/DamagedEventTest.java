package io.github.camelcdc.mysql.internal.binlog;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.binlog.position.Position;
import io.github.camelcdc.mysql.internal.source.Source;
import io.github.camelcdc.mysql.internal.value.Charsets;
import io.github.camelcdc.mysql.testing.SqlCase;
import io.github.camelcdc.mysql.testing.TestServer;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Seeded damage to the events of a real binlog file. */
class DamagedEventTest {
    private static final List<byte[]> EVENTS = new ArrayList<>();

    @AutoClose
    private static Source source;

    private static Charsets charsets;

    @BeforeAll
    static void record() throws Exception {
        TestServer server = TestServer.sharedWithGtids();
        source = new Source(server.settings());
        charsets = new Charsets(source);
        server.execute("FLUSH BINARY LOGS");
        String file = source.query(
                        connection -> Binlog.end(connection, source.server().dialect()))
                .file();
        for (SqlCase each : SqlCase.all("txn-", server)) {
            if (!each.name().contains("myisam")) {
                try (Connection connection = server.connect(server.newDatabase())) {
                    SqlCase.run(connection, each.before());
                    SqlCase.run(connection, each.after());
                }
            }
        }
        if (Set.of("8.4", "9").contains(server.flavour())) {
            server.execute("SET gtid_next = 'AUTOMATIC:tag'", "CREATE DATABASE tagged_for_damage");
        }
        server.execute("FLUSH BINARY LOGS");
        ByteBuffer log = ByteBuffer.wrap(
                        Files.readAllBytes(server.dataDirectory().resolve(file)))
                .order(ByteOrder.LITTLE_ENDIAN)
                .position(4);
        while (log.hasRemaining()) {
            byte[] event = new byte[log.getInt(log.position() + 9)];
            log.get(event);
            EVENTS.add(event);
        }
    }

    @Test
    void checksumFindsAnyChangedByte() throws IOException {
        read(0, EVENTS.get(0));
        Random random = new Random(1);
        for (int round = 0; round < 1000; round++) {
            int index = 1 + random.nextInt(EVENTS.size() - 2);
            byte[] event = EVENTS.get(index).clone();
            event[random.nextInt(event.length)] ^= (byte) (1 + random.nextInt(255));

            assertThrows(CaptureException.class, () -> read(index, event), "round " + round);
        }
    }

    @Test
    @Timeout(120)
    void damageUnderAValidChecksumGivesOnlyClearErrors() throws IOException {
        Random random = new Random(2);
        int refused = 0;
        for (int round = 0; round < 5000; round++) {
            int index = random.nextInt(EVENTS.size());
            byte[] original = EVENTS.get(index);
            int length = random.nextInt(4) == 0 ? 23 + random.nextInt(original.length) : original.length;
            byte[] event = Arrays.copyOf(original, length);
            for (int hits = 1 + random.nextInt(3); hits > 0; hits--) {
                event[random.nextInt(Math.min(length, 80))] =
                        (byte) (random.nextBoolean() ? 0xff : random.nextInt(172));
            }
            try {
                read(index, Wire.sealed(event));
            } catch (CaptureException e) {
                refused++;
            }
        }
        assertTrue(refused > 500, refused + " refused");
    }

    private static void read(int index, byte[] replacement) throws IOException {
        Wire wire = new Wire().file("binlog.000001", 4);
        for (int i = 0; i < Math.min(EVENTS.size(), index == 0 ? EVENTS.size() : index + 12); i++) {
            wire.packet(i == index ? replacement : EVENTS.get(i));
        }
        PositionTracker tracker =
                new PositionTracker(Position.fromFields(Map.of("offset", "binlog.000001:4")), source.server());
        for (Group group : wire.groups()) {
            tracker.advance(group);
            if (group instanceof Group.Work work) {
                Transaction transaction = new SpooledTransaction(
                        work,
                        work.spool(),
                        tracker.position(),
                        charsets,
                        source.server().dialect());
                Stream.generate(transaction::next)
                        .takeWhile(Objects::nonNull)
                        .forEach(entry -> assertNotNull(entry.offset()));
            }
        }
        assertFalse(tracker.position().toFields().isEmpty());
    }
}
