package io.github.camelcdc.mysql.examples.benchmark.targets;

import io.github.camelcdc.mysql.internal.source.Sql;
import io.github.camelcdc.mysql.testing.Postgres;
import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;

/** The tests' PostgreSQL, with as much memory and log as the MySQL target has. */
final class PostgresServer implements Database {
    private final Postgres server = new Postgres();
    private final ProcessHandle process;

    PostgresServer(long bufferBytes) throws IOException, SQLException {
        administer(
                "ALTER SYSTEM SET shared_buffers = '" + (bufferBytes >> 20) + "MB'",
                "ALTER SYSTEM SET max_wal_size = '4GB'",
                "CREATE DATABASE target");
        server.restart();
        process = ProcessHandle.of(
                        Long.parseLong(value("SELECT split_part(pg_read_file('postmaster.pid'), chr(10), 1)")))
                .orElseThrow();
    }

    /** As libpq and pgloader write it. */
    String address() {
        return "postgresql://postgres@127.0.0.1:" + server.port() + "/target";
    }

    @Override
    public String url() {
        return url("target");
    }

    @Override
    public String superuser() {
        return "postgres";
    }

    @Override
    public ProcessHandle process() {
        return process;
    }

    @Override
    public String describe() {
        return "PostgreSQL " + value("SHOW server_version").split(" ", -1)[0] + " (fsync=" + value("SHOW fsync") + ')';
    }

    /** pgloader reads MySQL's times in the zone of its session here, which must therefore be the source's. */
    @Override
    public void clear() throws SQLException {
        administer(
                "DROP DATABASE target WITH (FORCE)",
                "CREATE DATABASE target",
                "ALTER DATABASE target SET timezone = 'UTC'",
                "CHECKPOINT");
    }

    @Override
    public String digestQuery(String database) {
        return """
                SELECT count(*) || ' rows with the digest ' || coalesce(sum(('x' || left(md5(concat_ws('|',
                  id, customer_id, status, total, quantity, weight, email, coalesce(note, 'NULL'),
                  to_char(created, 'YYYY-MM-DD HH24:MI:SS.US'), to_char(updated, 'YYYY-MM-DD HH24:MI:SS')
                )), 15))::bit(60)::bigint), 0) FROM "%s".orders""".formatted(database);
    }

    /** The driver would use the JVM's zone, but the digest needs the source's. */
    @Override
    public Connection connect() throws SQLException {
        Connection connection = Database.super.connect();
        Sql.execute(connection, "SET timezone = 'UTC'");
        return connection;
    }

    @Override
    public void close() throws IOException {
        server.close();
    }

    private String url(String database) {
        return "jdbc:postgresql://127.0.0.1:" + server.port() + '/' + database;
    }

    private void administer(String... statements) throws SQLException {
        try (Connection connection = DriverManager.getConnection(url("postgres"), superuser(), "")) {
            for (String statement : statements) {
                Sql.execute(connection, statement);
            }
        }
    }
}
