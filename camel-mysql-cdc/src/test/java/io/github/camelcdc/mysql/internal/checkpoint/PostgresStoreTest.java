package io.github.camelcdc.mysql.internal.checkpoint;

import io.github.camelcdc.mysql.testing.Postgres;
import java.io.IOException;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.postgresql.ds.PGSimpleDataSource;

@Tag("matrix")
class PostgresStoreTest extends JdbcStoreContract {
    private static Postgres server;

    @BeforeAll
    static void start() throws Exception {
        server = new Postgres();
    }

    @AfterAll
    static void stop() throws IOException {
        if (server != null) {
            server.close();
        }
    }

    @Override
    String runningStatements() {
        return "SELECT query AS statement FROM pg_stat_activity WHERE state = 'active'";
    }

    @Override
    int port() {
        return server.port();
    }

    @Override
    DataSource dataSource(int port) {
        PGSimpleDataSource dataSource = new PGSimpleDataSource();
        dataSource.setUrl("jdbc:postgresql://127.0.0.1:" + port + "/postgres?user=postgres");
        return dataSource;
    }
}
