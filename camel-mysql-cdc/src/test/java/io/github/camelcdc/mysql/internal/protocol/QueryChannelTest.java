package io.github.camelcdc.mysql.internal.protocol;

import static io.github.camelcdc.mysql.internal.protocol.RecordedSession.read;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.github.camelcdc.mysql.testing.TestServer;
import java.sql.SQLException;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("every-server")
class QueryChannelTest {
    private static final String ONE = "SELECT CAST(? AS CHAR)";

    @ParameterizedTest
    @ValueSource(longs = {0, Capabilities.DEPRECATE_EOF, Capabilities.DEPRECATE_EOF | Capabilities.QUERY_ATTRIBUTES})
    void parametersAndResultsTravelInEachFormOfTheProtocol(long flags) throws Exception {
        String text = "é😀".repeat(100);
        try (RecordedSession session = new RecordedSession(flags)) {
            assertThat(read(
                            session.channel,
                            "SELECT CAST(? AS SIGNED), ? + 0e0, CAST(? AS CHAR), NULL",
                            -2L,
                            1.5,
                            text))
                    .containsExactly(List.of("feffffffffffffff", "000000000000f83f", hex(text), "NULL"));
            assertThat(read(session.channel, "SELECT 'a' UNION ALL SELECT ''"))
                    .containsExactly(List.of("61"), List.of(""));
            assertThat(read(session.channel, "SELECT 1 FROM DUAL WHERE FALSE")).isEmpty();
            assertThat(session.channel.show("SELECT NULL, 4294967296 UNION ALL SELECT '" + text + "', 0"))
                    .containsExactly(List.of("", "4294967296"), List.of(text, "0"));
            assertThat(session.channel.show("SHOW VARIABLES LIKE 'no such'")).isEmpty();
            assertThat(session.aborted).isFalse();
        }
    }

    @Test
    void serversErrorKeepsItsCodeAndLeavesTheConnectionUsable() throws Exception {
        String database = TestServer.shared().newDatabase();
        TestServer.shared()
                .executeIn(database, "CREATE TABLE t (n INT PRIMARY KEY)", "INSERT INTO t VALUES (1), (2), (3)");
        String failsAtThirdRow = "SELECT (SELECT n FROM %1$s.t b WHERE b.n < a.n) FROM %1$s.t a".formatted(database);
        try (RecordedSession session = new RecordedSession(Capabilities.DEPRECATE_EOF)) {
            SQLException atPrepare = assertThrows(
                    SQLException.class, () -> read(session.channel, "SELECT 1 FROM " + database + ".gone"));
            assertThat(atPrepare.getErrorCode()).isEqualTo(1146);
            assertThat(atPrepare.getSQLState()).isEqualTo("42S02");
            assertThat(atPrepare.getMessage()).endsWith("doesn't exist");
            assertThat(assertThrows(SQLException.class, () -> read(session.channel, failsAtThirdRow))
                            .getErrorCode())
                    .isEqualTo(1242);
            assertThat(assertThrows(SQLException.class, () -> session.channel.show("SHOW NOTHING"))
                            .getErrorCode())
                    .isEqualTo(1064);
            assertThat(read(session.channel, ONE, "a")).containsExactly(List.of("61"));
            assertThat(session.aborted).isFalse();
        }
    }

    @Test
    void resultThatIsClosedEarlyLeavesNothingForTheNextQuery() throws Exception {
        try (RecordedSession session = new RecordedSession(Capabilities.DEPRECATE_EOF)) {
            try (RawRows rows = session.channel.query("SELECT 1 UNION SELECT 2 UNION SELECT 3", List.of())) {
                assertThat(rows.next()).isTrue();
                assertThat(rows.count(0)).isEqualTo(1);
            }
            assertThat(read(session.channel, ONE, "a")).containsExactly(List.of("61"));
        }
    }

    @Test
    void columnThatChangesItsTypeIsReadByItsNewWidth() throws Exception {
        String database = TestServer.shared().newDatabase();
        TestServer.shared().executeIn(database, "CREATE TABLE t (n TINYINT)", "INSERT INTO t VALUES (7)");
        try (RecordedSession session = new RecordedSession(Capabilities.DEPRECATE_EOF)) {
            String query = "SELECT n FROM " + database + ".t";
            assertThat(read(session.channel, query)).containsExactly(List.of("07"));
            TestServer.shared().executeIn(database, "ALTER TABLE t MODIFY n INT");
            assertThat(read(session.channel, query)).containsExactly(List.of("07000000"));
        }
    }

    @Test
    void vectorIsReadAsItsBytes() throws Exception {
        assumeTrue(TestServer.shared().flavour().equals("9"), "Only this server sends vectors as a type of their own");
        try (RecordedSession session = new RecordedSession(Capabilities.DEPRECATE_EOF)) {
            assertThat(read(session.channel, "SELECT STRING_TO_VECTOR('[1]')")).containsExactly(List.of("0000803f"));
        }
    }

    private static String hex(String text) {
        return HexFormat.of().formatHex(text.getBytes(UTF_8));
    }
}
