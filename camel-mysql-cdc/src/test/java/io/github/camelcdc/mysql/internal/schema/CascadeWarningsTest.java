package io.github.camelcdc.mysql.internal.schema;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelcdc.mysql.internal.source.Source;
import io.github.camelcdc.mysql.internal.table.TableId;
import io.github.camelcdc.mysql.testing.TestServer;
import java.util.LinkedHashSet;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("every-server")
class CascadeWarningsTest {
    @Test
    void eachKeyIsNamedWithItsOwnTableAmongTablesOfOneName() {
        TestServer server = TestServer.shared();
        List<TableId> children =
                List.of(child(server, "ON DELETE CASCADE"), child(server, ""), child(server, "ON UPDATE SET NULL"));
        try (Source source = new Source(server.settings())) {
            List<String> warnings = source.query(connection ->
                    Cascades.warnings(connection, source.server().dialect(), new LinkedHashSet<>(children)));
            assertThat(warnings).hasSize(2);
            assertThat(warnings.get(0)).contains("fk of " + children.get(0) + " has ON DELETE CASCADE");
            assertThat(warnings.get(1)).contains("fk of " + children.get(2) + " has ON UPDATE SET NULL");
        }
    }

    private static TableId child(TestServer server, String action) {
        String database = server.newDatabase();
        server.executeIn(
                database,
                "CREATE TABLE parent (id INT PRIMARY KEY)",
                "CREATE TABLE `a;b` (p INT, CONSTRAINT fk FOREIGN KEY (p) REFERENCES parent (id) " + action + ")");
        return new TableId(database, "a;b");
    }
}
