package io.github.camelcdc.mysql.internal.binlog;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.UnavailableException;
import io.github.camelcdc.mysql.internal.binlog.position.Position;
import io.github.camelcdc.mysql.testing.TestServer;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Both servers are given the same transactions under the same GTIDs, as replication would, but in a chosen order. */
class FailoverTest {
    private static final String ORIGIN = "aaaaaaaa-0000-0000-0000-00000000000";

    @Test
    void promotedReplicaIsFollowedWithoutLossOrRepeatWhateverItsOrder() throws Exception {
        try (TestServer first = TestServer.startWithGtids();
                TestServer second = TestServer.startWithGtids();
                Reader old = new Reader(first);
                Reader promoted = new Reader(second)) {
            for (TestServer server : List.of(first, second)) {
                server.execute("SET sql_log_bin = 0", "CREATE DATABASE d", "CREATE TABLE d.t (id INT PRIMARY KEY)");
            }
            old.fromNow();
            commit(first, 1, 1);
            commit(first, 1, 2);
            commit(first, 1, 3);
            assertEquals(3, old.rows().size());
            Position stored = old.position();

            second.execute("CREATE DATABASE own");
            assertRefused(CaptureException.class, "unrelated", promoted, stored);
            commit(second, 1, 1);
            assertRefused(UnavailableException.class, "lacks some", promoted, stored);

            commit(second, 2, 1);
            commit(second, 1, 2);
            commit(second, 2, 2);
            commit(second, 1, 3);
            commit(second, 1, 4);
            List<Reader.Seen> seen = promoted.resuming(stored).transactions();
            assertEquals(
                    List.of("INSERT t 21", "INSERT t 22", "INSERT t 14"),
                    Reader.describe(seen.stream()
                            .flatMap(each -> each.entries().stream())
                            .toList()));
            String set = promoted.position().gtidSet();

            assertEquals(
                    List.of("INSERT t 22", "INSERT t 14"),
                    promoted.resuming(seen.get(1).end()).rows());
            assertEquals(set, promoted.position().gtidSet());
            promoted.stream().close();
            assertEquals(set, promoted.binlog.now().gtidSet());
        }
    }

    @Test
    void offsetsOfAnotherServerAreRefusedWithoutGtids() {
        assumeFalse(TestServer.shared().flavour().equals("mariadb"));
        try (Reader without = new Reader(TestServer.shared());
                Reader with = new Reader(TestServer.sharedWithGtids())) {
            assertRefused(CaptureException.class, "without GTIDs", with, without.binlog.now());
            assertRefused(CaptureException.class, "without GTIDs", without, with.binlog.now());
        }
    }

    private static void assertRefused(Class<?> type, String words, Reader reader, Position position) {
        CaptureException fault = assertThrows(CaptureException.class, () -> reader.binlog.resume(position));
        assertEquals(type, fault.getClass());
        assertTrue(fault.getMessage().contains(words), fault.getMessage());
    }

    private static void commit(TestServer server, int origin, int number) {
        server.execute(
                server.flavour().equals("mariadb")
                        ? "SET gtid_domain_id = " + origin + ", server_id = " + origin + ", gtid_seq_no = " + number
                        : "SET gtid_next = '" + ORIGIN + origin + ":" + number + "'",
                "INSERT INTO d.t VALUES (" + origin + number + ")");
    }
}
