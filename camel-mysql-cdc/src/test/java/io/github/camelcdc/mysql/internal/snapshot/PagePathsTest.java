package io.github.camelcdc.mysql.internal.snapshot;

import static io.github.camelcdc.mysql.internal.key.KeyRange.ALL;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.github.camelcdc.mysql.internal.UnavailableException;
import io.github.camelcdc.mysql.internal.key.KeyRange;
import io.github.camelcdc.mysql.internal.schema.InformationSchema;
import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import io.github.camelcdc.mysql.internal.source.Source;
import io.github.camelcdc.mysql.internal.source.SourceSettings;
import io.github.camelcdc.mysql.internal.source.Sql;
import io.github.camelcdc.mysql.internal.table.TableId;
import io.github.camelcdc.mysql.internal.value.Charsets;
import io.github.camelcdc.mysql.internal.value.RowCodec;
import io.github.camelcdc.mysql.model.SslMode;
import io.github.camelcdc.mysql.testing.Oracle;
import io.github.camelcdc.mysql.testing.Proxy;
import io.github.camelcdc.mysql.testing.SqlCase;
import io.github.camelcdc.mysql.testing.TestServer;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** A page is read by a channel on its connection's socket, or else by the driver. */
@Tag("every-server")
class PagePathsTest {

    @AutoClose
    private static Tables tables;

    private static TableId table;

    @BeforeAll
    static void open() throws SQLException {
        tables = new Tables();
        table = tables.filled("v VARCHAR(300), PRIMARY KEY (n)", "", "REPEAT('é', n % 300)", 2000);
    }

    static Stream<SqlCase> cases() {
        return Stream.of("value-", "key-", "name-")
                .flatMap(prefix -> SqlCase.all(prefix, TestServer.shared()).stream());
    }

    @ParameterizedTest
    @MethodSource("cases")
    @Tag("matrix")
    void bothPathsGiveEqualPages(SqlCase sql) throws SQLException {
        String database = tables.server.newDatabase();
        try (Connection writer = tables.server.connect(database);
                Reader channel = new Reader(Map.of());
                Reader driver = new Reader(Map.of("useCompression", "true"))) {
            SqlCase.run(writer, sql.before());
            SqlCase.run(writer, sql.after());
            for (String name :
                    Sql.list(writer, "SHOW FULL TABLES WHERE Table_type <> 'VIEW'", row -> row.getString(1))) {
                TableId id = new TableId(database, name);
                assertThat(channel.pages(id, 97)).as(name).isEqualTo(driver.pages(id, 97));
            }
        }
    }

    @ParameterizedTest
    @CsvSource({
        "socketTimeout, 60000, true",
        "tcpKeepAlive, false, true",
        "sessionVariables, lock_wait_timeout=7, true",
        "useCompression, true, false",
        "cachePrepStmts, false, false",
        "cachePrepStmts, true, false",
        "trackSessionState, true, false",
        "logSlowQueries, false, false"
    })
    void propertyThatOnlyTheDriverHonoursSendsPagesThroughIt(String name, String value, boolean byChannel)
            throws SQLException {
        try (Reader usual = new Reader(Map.of());
                Reader reader = new Reader(Map.of(name, value))) {
            assertThat(usual.source.channelOf(usual.connection)).isNotNull();
            assertThat(reader.source.channelOf(reader.connection) != null).isEqualTo(byChannel);
            assertThat(reader.pages(table, 700)).hasSize(2000).isEqualTo(usual.pages(table, 700));
        }
    }

    @Test
    void pagesAreReadOverTls() throws SQLException {
        assumeTrue(!List.of("5.7", "mariadb").contains(tables.flavour), "These start without a usable certificate");
        try (Reader plain = new Reader(Map.of());
                Reader secured = new Reader(tables.server.port(), SslMode.REQUIRED, Map.of())) {
            assertThat(secured.source.channelOf(secured.connection)).isNotNull();
            assertThat(secured.pages(table, 700)).isEqualTo(plain.pages(table, 700));
            assertThat(secured.status("Ssl_cipher")).isNotEmpty();
        }
    }

    @Test
    void statementIsPreparedOnceAndOnlyAFewAreKept() throws SQLException {
        TableReader reader = tables.reader(table);
        assertThat(tables.counted("Com_stmt_prepare", () -> tables.pages(reader, ALL, 100)))
                .isEqualTo(2);
        try (Reader own = new Reader(Map.of())) {
            for (int i = 0; i < 20; i++) {
                own.source
                        .channelOf(own.connection)
                        .query("SELECT " + i, List.of())
                        .close();
            }
            assertThat(own.status("Com_stmt_close")).isEqualTo("12");
        }
    }

    @Test
    void pageIsReadInsideItsConnectionsTransaction() throws SQLException {
        TableId changing = tables.filled("v INT, PRIMARY KEY (n)", "", "0", 10);
        try (Reader reader = new Reader(Map.of())) {
            Sql.execute(reader.connection, "START TRANSACTION WITH CONSISTENT SNAPSHOT");
            tables.execute("DELETE FROM " + changing.quoted());
            assertThat(reader.pages(changing, 3)).hasSize(10);
            Sql.execute(reader.connection, "COMMIT");
            assertThat(reader.pages(changing, 3)).isEmpty();
        }
    }

    /** A packet of exactly the largest size is followed by an empty one. */
    @Test
    @Tag("matrix")
    void rowsAroundTheSizeOfOnePacketArriveWhole() throws SQLException {
        try (Reader reader = new Reader(Map.of())) {
            assumeTrue(Sql.<Boolean>one(
                    reader.connection, "SELECT @@max_allowed_packet > 17000000", row -> row.getBoolean(1)));
            for (long length = 0xffffff - 7; length <= 0xffffff - 5; length++) {
                try (var rows =
                        reader.source.channelOf(reader.connection).query("SELECT REPEAT('x', ?)", List.of(length))) {
                    assertThat(rows.next()).isTrue();
                    assertThat(rows.length(0)).isEqualTo(length);
                    assertThat(rows.array(0)[rows.start(0) + rows.length(0) - 1])
                            .isEqualTo((byte) 'x');
                    assertThat(rows.next()).isFalse();
                }
            }
        }
    }

    @Test
    void connectionThatIsCutInsideAPageIsClosedAndMayPass() throws SQLException {
        try (Proxy proxy = new Proxy(tables.server.port());
                Reader reader = new Reader(proxy.port(), SslMode.DISABLED, Map.of())) {
            proxy.cutAfter(100_000);
            SQLException e = assertThrows(SQLException.class, () -> reader.pages(table, 2000));
            assertThat(reader.source.explain(e)).isInstanceOf(UnavailableException.class);
            assertThat(reader.connection.isClosed()).isTrue();
        }
    }

    @ParameterizedTest
    @CsvSource({"socketTimeout, 700", "connectTimeout, 400"})
    @Tag("matrix")
    void silentConnectionIsNoticed(String name, String value) throws SQLException {
        try (Proxy proxy = new Proxy(tables.server.port());
                Reader reader = new Reader(proxy.port(), SslMode.DISABLED, Map.of(name, value))) {
            TableReader own = reader.of(table);
            proxy.freeze();
            SQLException e = assertThrows(
                    SQLException.class, () -> own.page(reader.connection, ALL, 10, 1 << 20, false, peak -> {}));
            assertThat(reader.source.explain(e)).isInstanceOf(UnavailableException.class);
            assertThat(reader.connection.isClosed()).isTrue();
        }
    }

    @Test
    void abortEndsAPageThatWaitsForALock() throws Exception {
        try (Reader reader = new Reader(Map.of())) {
            long id = Sql.one(reader.connection, "SELECT CONNECTION_ID()", row -> row.getLong(1));
            TableReader pages = reader.of(table);
            tables.execute("LOCK TABLES " + table.quoted() + " WRITE");
            try {
                CompletableFuture<SQLException> fault = CompletableFuture.supplyAsync(() -> assertThrows(
                        SQLException.class, () -> pages.page(reader.connection, ALL, 10, 1 << 20, false, peak -> {})));
                await().until(() -> tables.server
                        .value("SELECT IFNULL(STATE, '') FROM information_schema.PROCESSLIST WHERE ID = " + id)
                        .contains("lock"));
                reader.source.abort(reader.connection);
                assertThat(reader.source.explain(fault.get())).isInstanceOf(UnavailableException.class);
            } finally {
                tables.execute("UNLOCK TABLES");
            }
        }
    }

    /** A source with chosen settings, and one of its connections. */
    private static final class Reader implements AutoCloseable {
        final Source source;
        final Connection connection;

        Reader(Map<String, String> properties) throws SQLException {
            this(tables.server.port(), SslMode.DISABLED, properties);
        }

        Reader(int port, SslMode sslMode, Map<String, String> properties) throws SQLException {
            source = new Source(
                    new SourceSettings("127.0.0.1", port, "root", () -> "", sslMode, null, null, properties, 1));
            connection = source.connect();
        }

        TableReader of(TableId id) throws SQLException {
            TableDefinition definition = InformationSchema.definitions(
                            connection, source.server().dialect(), List.of(id))
                    .get(0);
            return new TableReader(new RowCodec(definition, source.server().dialect(), new Charsets(source)), source);
        }

        /** All rows, or none if the table cannot be read in pages. */
        List<Object> pages(TableId id, int pageSize) throws SQLException {
            TableReader reader = of(id);
            List<Object> rows = new ArrayList<>();
            KeyRange range = reader.keys() == null || reader.keys().whyUnordered() != null ? null : ALL;
            while (range != null) {
                Rows page = reader.page(connection, range, pageSize, 1 << 20, false, peak -> {});
                page.rows().forEach(row -> rows.add(Oracle.comparable(Arrays.asList(row))));
                range = page.exhausted() ? null : new KeyRange(null, Tables.last(reader, page.rows()), null);
            }
            return rows;
        }

        String status(String name) throws SQLException {
            return Sql.one(connection, "SHOW SESSION STATUS LIKE '" + name + "'", row -> row.getString(2));
        }

        @Override
        public void close() {
            source.close();
        }
    }
}
