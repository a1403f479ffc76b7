package io.github.camelcdc.mysql.testing;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelcdc.mysql.internal.source.Sql;
import io.github.camelcdc.mysql.internal.sync.product.CascadeIndex;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A real server to write to, and a comparison with the source by plain SELECTs. A database keeps its name there. */
public final class TestTarget implements AutoCloseable {
    public enum Kind {
        /** Of the kind that the source is. */
        MYSQL,
        MARIADB,
        POSTGRESQL
    }

    private static final Map<Kind, TestTarget> SHARED = new EnumMap<>(Kind.class);

    private final Kind kind;
    private final TestServer mysql;
    private final Postgres postgres;

    /** A server of the caller's own. */
    public TestTarget(Kind kind) {
        this(kind, kind == Kind.MARIADB ? "mariadb" : null);
    }

    /** A server of the caller's own: {@code postgresql}, or a version as MYSQL_CDC_SERVER names it. */
    public static TestTarget of(String server) {
        return new TestTarget(
                switch (server) {
                    case "postgresql" -> Kind.POSTGRESQL;
                    case "mariadb" -> Kind.MARIADB;
                    default -> Kind.MYSQL;
                },
                server);
    }

    private TestTarget(Kind kind, String version) {
        this.kind = kind;
        try {
            this.postgres = kind == Kind.POSTGRESQL ? new Postgres() : null;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        this.mysql = kind == Kind.POSTGRESQL
                ? null
                : TestServer.startOfKind(
                        version,
                        "--default-time-zone=-09:30",
                        "--sql-mode=ANSI_QUOTES,NO_ZERO_DATE,NO_ZERO_IN_DATE",
                        "--local-infile=ON",
                        "--max-allowed-packet=64M");
    }

    /** The JVM's common server of a kind. Tests leave its global settings as they were. */
    public static synchronized TestTarget shared(Kind kind) {
        return SHARED.computeIfAbsent(kind, TestTarget::new);
    }

    public boolean isPostgres() {
        return postgres != null;
    }

    public int port() {
        return isPostgres() ? postgres.port() : mysql.port();
    }

    /** The server, unless it is PostgreSQL. */
    public TestServer server() {
        return mysql;
    }

    /** Without an account. The port may be a proxy's. */
    public String url(int port) {
        return isPostgres()
                ? "jdbc:postgresql://127.0.0.1:" + port + "/postgres"
                : "jdbc:mysql://127.0.0.1:" + port + "/?sslMode=DISABLED";
    }

    public String superuser() {
        return isPostgres() ? "postgres" : "root";
    }

    /** The URI options for a capture of this database, whose checkpoint is kept apart from other tests'. */
    public String options(String database) {
        return "targetUrl=RAW(" + url(port()) + ")&targetUsername=" + superuser() + "&checkpointTable=cdc_" + database
                + ".progress";
    }

    public Connection connect() throws SQLException {
        return isPostgres() ? DriverManager.getConnection(url(port()), superuser(), "") : mysql.connect("");
    }

    /** Names may be quoted with double quotes on every kind. */
    public void execute(String... statements) {
        try (Connection connection = connect()) {
            for (String statement : statements) {
                Sql.execute(connection, statement);
            }
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    /** The first column of each row. */
    public List<String> values(String query, Object... parameters) {
        try (Connection connection = connect()) {
            return Sql.list(connection, query, row -> row.getString(1), parameters);
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    public String value(String query, Object... parameters) {
        return values(query, parameters).get(0);
    }

    public List<String> tables(String database) {
        return values(
                "SELECT table_name FROM information_schema.tables WHERE table_schema = ? AND table_type = 'BASE TABLE'",
                database);
    }

    /** The database has the same tables, and each the same rows, apart from what {@code onUnfitValue=adjust} changes. */
    public void assertEquals(TestServer source, String database) {
        List<String> tables;
        try (Connection connection = source.connect("")) {
            tables = Sql.list(
                    connection,
                    "SELECT table_name FROM information_schema.tables WHERE table_schema = ? AND table_type = 'BASE TABLE'",
                    row -> row.getString(1),
                    database);
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
        assertThat(tables(database)).containsExactlyInAnyOrderElementsOf(tables);
        tables.forEach(table -> assertEquals(source, database, table));
    }

    public void assertEquals(TestServer source, String database, String table) {
        List<Map<String, Object>> expected = Oracle.rows(source, database, table);
        if (isPostgres()) {
            PostgresOracle.assertHolds(this, database, table, expected);
        } else {
            if (kind == Kind.MARIADB) {
                expected.forEach(row -> row.replaceAll((column, value) -> withoutSignOfZero(value)));
            }
            List<Map<String, Object>> actual = Oracle.rows(mysql, database, table);
            actual.forEach(row -> row.keySet().removeIf(column -> column.startsWith(CascadeIndex.FOLDED_PREFIX)));
            assertSameRows(table, actual, expected);
        }
    }

    /** MariaDB's SELECT hides it. */
    private static Object withoutSignOfZero(Object value) {
        if (value instanceof Float number) {
            return number + 0f;
        }
        return value instanceof Double number ? (Object) (number + 0.0) : value;
    }

    static void assertSameRows(String table, List<Map<String, Object>> actual, List<Map<String, Object>> expected) {
        Map<Object, Long> surplus = new HashMap<>();
        actual.forEach(row -> surplus.merge(Oracle.comparable(row), 1L, Long::sum));
        expected.forEach(row -> surplus.merge(Oracle.comparable(row), -1L, Long::sum));
        surplus.values().removeIf(count -> count == 0);
        assertThat(surplus)
                .as("rows of %s, by how many more the target has than the source", table)
                .isEmpty();
    }

    public void restart() throws IOException {
        if (isPostgres()) {
            postgres.restart();
        } else {
            mysql.restart();
        }
    }

    @Override
    public void close() throws IOException {
        if (isPostgres()) {
            postgres.close();
        } else {
            mysql.close();
        }
    }

    @Override
    public String toString() {
        return kind.toString();
    }
}
