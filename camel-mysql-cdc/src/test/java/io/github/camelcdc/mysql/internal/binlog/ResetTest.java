package io.github.camelcdc.mysql.internal.binlog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import io.github.camelcdc.mysql.internal.binlog.position.BinlogGoneException;
import io.github.camelcdc.mysql.internal.binlog.position.Position;
import io.github.camelcdc.mysql.internal.source.Sql;
import io.github.camelcdc.mysql.testing.TestServer;
import java.util.Set;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Resets of the binlog under a connected stream. */
@Tag("matrix")
@Tag("every-server")
class ResetTest {
    private static final int ROWS_BEFORE = 3;

    @AutoClose
    private static TestServer withGtids;

    @AutoClose
    private static TestServer withoutGtids;

    @BeforeAll
    static void startServers() {
        withGtids = TestServer.startWithGtids();
        withoutGtids = TestServer.start("--loose-gtid-mode=OFF");
        for (TestServer server : new TestServer[] {withGtids, withoutGtids}) {
            server.execute("CREATE DATABASE d", "CREATE TABLE d.t (id INT)");
        }
    }

    /** With as many rows after as before, the new log ends at exactly the old offset. */
    @ParameterizedTest
    @CsvSource({
        "true, '', 0, false", "true, '', 3, false", "true, '', 9, false", "true, '', 9, true",
        "false, '', 0, false", "false, '', 3, false", "false, '', 9, false", "false, '', 1, true",
        "true, TO 2, 0, false", "true, TO 2, 9, true", "false, TO 9, 9, false", "false, TO 9, 0, true"
    })
    void resetEndsTheStreamAndNeverLooksCaughtUp(boolean gtids, String to, int rowsAfter, boolean rotate)
            throws Exception {
        TestServer server = gtids ? withGtids : withoutGtids;
        assumeFalse(!to.isEmpty() && server.flavour().equals("5.7"));
        try (Reader reader = new Reader(server)) {
            String reset = resetStatement(server);
            run(reader, reset);
            reader.fromNow();
            insert(reader, ROWS_BEFORE);
            assertThat(reader.rows()).hasSize(ROWS_BEFORE);
            Position reached = reader.position();
            assertThat(reader.stream().verifiedEnd()).isEqualTo(reached.offset());

            run(reader, reset + " " + to);
            insert(reader, rowsAfter);
            if (rotate) {
                run(reader, "FLUSH BINARY LOGS");
                insert(reader, 1);
            }

            if (to.isEmpty()) {
                assertThatThrownBy(reader.stream()::verifiedEnd).isInstanceOf(BinlogGoneException.class);
            } else {
                assertThat(reader.stream().verifiedEnd()).isGreaterThan(reached.offset());
                assertThatThrownBy(() -> reader.binlog.resume(reached)).isInstanceOf(BinlogGoneException.class);
            }
            reader.failure(BinlogGoneException.class);
            assertThat(reader.position()).isEqualTo(reached);
        }
    }

    /** It starts at the top of a second, so that both resets are likely to fall into it. */
    @ParameterizedTest
    @ValueSource(ints = {ROWS_BEFORE, 9})
    void resetInTheSecondOfTheFilesCreationIsNoticedBeforeAnyTransactionIsRead(int rowsAfter) throws Exception {
        try (Reader reader = new Reader(withGtids)) {
            String reset = resetStatement(withGtids);
            run(reader, "DO SLEEP(1.01 - MICROSECOND(NOW(6)) / 1e6)");
            run(reader, reset);
            insert(reader, ROWS_BEFORE);
            reader.fromNow();
            run(reader, reset);
            insert(reader, rowsAfter);
            reader.failure(BinlogGoneException.class);
        }
    }

    @Test
    void resetOfReplicationIsNoResetOfTheBinlog() throws Exception {
        try (Reader reader = new Reader(withGtids).fromNow()) {
            insert(reader, 1);
            assertThat(reader.rows()).hasSize(1);
            run(
                    reader,
                    Set.of("5.7", "mariadb").contains(withGtids.flavour()) ? "RESET SLAVE ALL" : "RESET REPLICA ALL");
            assertThat(reader.stream().verifiedEnd()).isEqualTo(reader.end());
            run(reader, "FLUSH BINARY LOGS");
            insert(reader, 2);
            assertThat(reader.rows()).hasSize(2);
        }
    }

    private static String resetStatement(TestServer server) {
        return Set.of("8.4", "9").contains(server.flavour()) ? "RESET BINARY LOGS AND GTIDS" : "RESET MASTER";
    }

    private static void insert(Reader reader, int rows) {
        for (int row = 0; row < rows; row++) {
            run(reader, "INSERT INTO d.t VALUES (1)");
        }
    }

    private static void run(Reader reader, String statement) {
        reader.source.query(connection -> {
            Sql.execute(connection, statement);
            return statement;
        });
    }
}
