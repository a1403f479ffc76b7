package io.github.camelcdc.mysql.internal.binlog;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;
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

    @ParameterizedTest
    @ValueSource(strings = {"t", "unwanted"})
    void checksumOfAnEventInPiecesIsVerifiedWhetherOrNotItIsKept(String table) {
        wire.query("BEGIN").add(Event.TABLE_MAP, 0, Wire.tableMap(table));
        byte[] event = Wire.event(Event.WRITE_ROWS_V1, 0, 0, Wire.insert(0, 3_000_000));
        event[1_500_000] ^= 1;
        String message =
                assertThrows(CaptureException.class, wire.packet(event)::groups).getMessage();
        assertTrue(message.contains("checksum"), message);
    }

    @Test
    void eventsWithoutAnEndOffsetArePlacedByTheirSizes() throws IOException {
        wire.query("BEGIN")
                .addWithoutEnd(Event.MARIADB_ANNOTATE_ROWS, new byte[2_500_000])
                .addWithoutEnd(Event.TABLE_MAP, Wire.tableMap("t"));
        long rowsAt = wire.offset();
        wire.addWithoutEnd(Event.WRITE_ROWS_V1, Wire.insert(0, 1)).addWithoutEnd(Event.XID, new byte[8]);
        Group.Work work = (Group.Work) wire.groups().get(1);
        assertEquals(rowsAt, work.spool().next().event().start());
        assertEquals(wire.offset(), work.end().offset());
    }

    @Test
    void fragmentedRowsOfAnUnwantedTableArePassedOver() throws IOException {
        Group.Work work = (Group.Work) fragmentedInsert("unwanted").groups().get(1);
        assertNull(work.spool().next());
        assertEquals(wire.offset(), work.end().offset());
    }

    @Test
    void fragmentedRowsOfAWantedTableAreRefusedByName() {
        String message = assertThrows(CaptureException.class, fragmentedInsert("t")::groups)
                .getMessage();
        assertTrue(message.matches(".* d\\.t .*Partial_rows.*binlog_row_event_fragment_threshold.*"), message);
    }

    @Test
    void flagThatMeansLoggedCascadesOnMySqlMeansNothingInMariaDbsRows() throws IOException {
        wire.query("BEGIN")
                .add(Event.TABLE_MAP, 0, Wire.tableMap("t"))
                .add(Event.WRITE_ROWS_V1, 0, Wire.insert(0x10, 1));
        Group.Work work = (Group.Work) wire.query("COMMIT").groups().get(1);
        Spool.Item item = work.spool().next();
        assertEquals(
                Entry.Cascades.UNLOGGED,
                RowEvents.read(item.event(), item.table(), work.start()).cascades());
    }

    @Test
    void busyTableKeepsItsMapWhileThousandsOfOthersComeAndGo() {
        TableMaps maps = new TableMaps(table -> true);
        Event busy = new Event(Event.TABLE_MAP, 0, 0, 1, Wire.tableMap("t"), "binlog.000001", 4, 9);
        maps.put(busy);
        TableMap first = maps.of(busy);
        Event other = busy;
        for (int id = 8; id < 100_000; id++) {
            other = busy.withBody(
                    Wire.little(19).put(Wire.tableMap("u")).putInt(0, id).array());
            maps.trim();
            maps.put(other);
            maps.put(busy);
        }
        assertSame(first, maps.of(busy));
        Event forgotten = other.withBody(Wire.little(6).putInt(8).array());
        assertThrows(CaptureException.class, () -> maps.of(forgotten));
    }

    private Wire fragmentedInsert(String table) {
        byte[] rows = Wire.event(Event.WRITE_ROWS_V1, 0, 0, Wire.insert(0, 100));
        byte[] first = Wire.little(17 + 60)
                .putInt(2)
                .putInt(1)
                .put((byte) 1)
                .putLong(rows.length)
                .put(rows, 0, 60)
                .array();
        byte[] second = Wire.little(9 + rows.length - 60)
                .putInt(2)
                .putInt(2)
                .put((byte) 0)
                .put(rows, 60, rows.length - 60)
                .array();
        return wire.query("BEGIN")
                .add(Event.TABLE_MAP, 0, Wire.tableMap(table))
                .add(Event.MARIADB_PARTIAL_ROWS, 0, first)
                .add(Event.MARIADB_PARTIAL_ROWS, 0, second)
                .query("COMMIT");
    }
}
