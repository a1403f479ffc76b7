package io.github.camelcdc.mysql.internal.sync.mysql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.camelcdc.mysql.internal.source.Sql;
import io.github.camelcdc.mysql.testing.TestServer;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("every-server")
class WriteChannelTest {

    private static final String INSERT = "INSERT INTO t VALUES (?, ?, ?, ?, ?, ?)";

    private final TestServer server = TestServer.shared();
    private Connection connection;
    private WriteChannel channel;

    @BeforeEach
    void connect() throws SQLException {
        connection = DriverManager.getConnection(server.jdbcUrl(server.newDatabase()));
        Sql.execute(
                connection,
                "CREATE TABLE t (id BIGINT PRIMARY KEY, d DOUBLE, n DECIMAL(30, 9), s TEXT, b BLOB, z INT)");
        connection.setAutoCommit(false);
        channel = WriteChannel.of(connection, "jdbc:mysql://db");
    }

    @AfterEach
    void disconnect() throws SQLException {
        connection.close();
    }

    private static List<Object> row(Object id) {
        return Arrays.asList(
                id,
                0.1,
                new BigDecimal("-123456789012345678901.000000001"),
                "\uD83D\uDC2B'\\".repeat(100),
                new byte[] {0, -1},
                null);
    }

    private List<String> rows() throws SQLException {
        return Sql.list(
                connection,
                "SELECT CONCAT_WS(' ', id, d, n, CHAR_LENGTH(s), HEX(LEFT(s, 3)), HEX(b), z IS NULL) FROM t",
                row -> row.getString(1));
    }

    @Test
    void rowArrivesExactlyAndInTheDriversTransaction() throws SQLException {
        assertThat(channel.trySend(INSERT, row(Long.MIN_VALUE))).hasValue(1);
        assertThat(rows())
                .containsExactly("-9223372036854775808 0.1 -123456789012345678901.000000001 300 F09F90AB275C 00FF 1");
        connection.rollback();
        assertThat(rows()).isEmpty();
    }

    @Test
    void negativeInsertIdIsNoDamage() throws SQLException {
        Sql.execute(connection, "CREATE TABLE counted (id INT AUTO_INCREMENT PRIMARY KEY)");

        assertThat(channel.trySend("INSERT INTO counted VALUES (?)", List.of(-5L)))
                .hasValue(1);
    }

    @Test
    void serversErrorLeavesTheConnectionUsable() throws SQLException {
        channel.trySend(INSERT, row(1L));
        assertThatThrownBy(() -> channel.trySend(INSERT, row(1L)))
                .isInstanceOfSatisfying(
                        SQLException.class,
                        fault -> assertThat(fault.getErrorCode()).isEqualTo(1062));
        channel.trySend(INSERT, row(2L));
        assertThat(rows()).hasSize(2);
    }

    @Test
    void oddAndLargeValuesAreLeftToTheDriver() throws SQLException {
        for (Object value : List.of(UUID.randomUUID(), Double.NaN, new byte[5 << 20], "x".repeat(2 << 20))) {
            assertThat(channel.trySend(INSERT, row(value))).isEmpty();
        }
        assertThat(rows()).isEmpty();
    }

    @Test
    void serverThatPreparesNoMoreStatementsIsLeftToTheDriver() throws SQLException {
        String usual = server.value("SELECT @@max_prepared_stmt_count");
        server.execute("SET GLOBAL max_prepared_stmt_count = 0");
        try {
            assertThat(channel.trySend(INSERT, row(1L))).isEmpty();
        } finally {
            server.execute("SET GLOBAL max_prepared_stmt_count = " + usual);
        }
        assertThat(rows()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = ' ',
            value = {
                "jdbc:mysql://db:3306/shop?sslMode=REQUIRED&socketTimeout=5000 true",
                "jdbc:mariadb://[::1]/ true",
                "jdbc:mysql://one,two/shop false",
                "jdbc:mysql:loadbalance://db/shop false",
                "jdbc:mysql://(host=db,useCompression=true)/shop false",
                "jdbc:mysql://db/?sslMode=REQUIRED&queryInterceptors=Audit false"
            })
    void onlyAUrlWhoseSettingsHoldForItGetsAChannel(String url, boolean gets) throws SQLException {
        assertThat(WriteChannel.of(connection, url) != null).isEqualTo(gets);
    }
}
