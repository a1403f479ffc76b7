package io.github.camelcdc.mysql.internal.binlog;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.binlog.position.Offset;
import io.github.camelcdc.mysql.internal.binlog.wire.Event;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AssemblerTest {
    private final Wire wire = new Wire().file("binlog.000001", 4).formatDescription();

    @ParameterizedTest
    @ValueSource(longs = {1L << 31, 1L << 32, 1L << 33})
    void offsetsGoOnWhereHeadersWrap(long limit) throws IOException {
        Wire far = new Wire().file("binlog.000001", limit - 50).formatDescription();
        Group group = far.query("BEGIN").query("DO 1").query("COMMIT").groups().get(1);

        assertEquals(new Offset("binlog.000001", limit - 50), group.start());
        assertEquals(new Offset("binlog.000001", far.offset()), group.end());
    }

    @ParameterizedTest
    @ValueSource(ints = {-1, 0, 1})
    void eventAboutTheSizeOfOnePacketIsJoined(int excess) throws IOException {
        wire.add(Event.ROWS_QUERY, 0, new byte[0xffffff - 24 + excess]).query("DO 1");

        assertEquals(wire.offset(), wire.groups().get(1).end().offset());
    }

    @Test
    void transactionTornByACrashIsDropped() throws IOException {
        wire.query("BEGIN").query("DO 1").file("binlog.000002", 4).formatDescription();
        List<Group> groups = wire.query("BEGIN").query("COMMIT").groups();

        assertEquals(3, groups.size());
        assertEquals("binlog.000002", groups.get(2).start().file());
        assertNull(((Group.Work) groups.get(2)).spool().next());
    }

    @Test
    void unknownEventIsRefusedUnlessMarkedIgnorable() throws IOException {
        Wire ignorable =
                new Wire().file("binlog.000001", 4).formatDescription().add(99, Event.FLAG_IGNORABLE, new byte[3]);
        assertEquals(ignorable.offset(), ignorable.groups().get(1).end().offset());

        wire.add(99, 0, new byte[3]);
        String message = assertThrows(CaptureException.class, wire::groups).getMessage();
        assertTrue(message.contains("(type 99) at binlog.000001:"), message);
    }

    @Test
    void incidentEndsAGroupOfItsOwn() throws IOException {
        Group group = wire.add(Event.INCIDENT, 0, new byte[3]).groups().get(1);

        assertEquals(Group.Ending.INCIDENT, ((Group.Work) group).ending());
    }

    @Test
    void eventThatOverflowsToDiskKeepsItsFlagsAndTime() {
        try (Spool spool = new Spool()) {
            spool.add(
                    new Event(
                            Event.QUERY,
                            0x8004,
                            4_000_000_000L,
                            1,
                            new byte[(int) Spool.MEMORY_BYTES],
                            "binlog.000001",
                            4,
                            9),
                    null);
            assertTrue(spool.hasFile());
            Event read = spool.next().event();
            assertEquals(0x8004, read.flags());
            assertEquals(4_000_000_000L, read.seconds());
        }
    }
}
