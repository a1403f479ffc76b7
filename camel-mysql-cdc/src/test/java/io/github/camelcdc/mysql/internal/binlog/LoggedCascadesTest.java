package io.github.camelcdc.mysql.internal.binlog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.github.camelcdc.mysql.testing.TestServer;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("every-server")
class LoggedCascadesTest {
    @Test
    void rowsSayWhetherTheirCascadesAreLogged() throws Exception {
        assertCascades(TestServer.shared(), TestServer.shared().flavour().equals("9"));
    }

    @Test
    @Tag("matrix")
    void cascadesThatAreLeftToInnoDbAreNotLogged() throws Exception {
        assumeTrue(TestServer.shared().flavour().equals("9"));
        try (TestServer server = TestServer.start("--innodb-native-foreign-keys=ON")) {
            assertCascades(server, false);
        }
    }

    private static void assertCascades(TestServer server, boolean logged) throws Exception {
        String database = server.newDatabase();
        server.executeIn(
                database,
                "CREATE TABLE parent (id INT PRIMARY KEY)",
                "CREATE TABLE child (id INT PRIMARY KEY, FOREIGN KEY (id) REFERENCES parent (id) ON DELETE CASCADE)",
                "INSERT INTO parent VALUES (1), (2)",
                "INSERT INTO child VALUES (1), (2)");
        try (Reader reader = new Reader(server).fromNow()) {
            server.executeIn(
                    database, "DELETE FROM parent WHERE id = 1", "SET foreign_key_checks = 0", "DELETE FROM parent");
            assertThat(reader.source.server().logsCascades()).isEqualTo(logged);
            assertThat(reader.entries())
                    .map(Entry.Rows.class::cast)
                    .map(rows -> rows.table().table() + " " + rows.cascades())
                    .containsExactlyInAnyOrderElementsOf(
                            logged
                                    ? List.of("parent LOGGED", "child NOT_RUN", "parent NOT_RUN")
                                    : List.of("parent UNLOGGED", "parent NOT_RUN"));
        }
    }
}
