package io.github.camelcdc.mysql.internal.schema.tracker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.github.camelcdc.mysql.internal.schema.Effect;
import io.github.camelcdc.mysql.internal.schema.PublicDefinitions;
import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import io.github.camelcdc.mysql.internal.table.TableId;
import io.github.camelcdc.mysql.testing.SqlCase;
import io.github.camelcdc.mysql.testing.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** After each statement, the tracked definitions equal information_schema's. */
@Tag("every-server")
class TrackerAgainstServerTest {
    /** The cases in which the text does not tell what the server made. */
    private static final Set<String> LEFT_TO_THE_CATALOGUE = Set.of(
            "ddl-create-select-no-backslash-escapes",
            "ddl-mariadb-set-statement-sql-mode",
            "ddl-mariadb-utf8-by-session");

    private final TestServer server = TestServer.shared();

    static Stream<SqlCase> cases() {
        return Stream.of("ddl-", "name-", "key-gen", "key-unique", "value-enum", "value-mariadb", "value-invisible")
                .flatMap(prefix -> SqlCase.all(prefix, TestServer.shared()).stream())
                // This case depends on an event's flags, which the mirror does not see.
                .filter(each -> !each.name().equals("ddl-create-like-temporary-charset"));
    }

    @ParameterizedTest
    @MethodSource("cases")
    void followsCase(SqlCase sqlCase) throws SQLException {
        try (Mirror mirror = new Mirror(server)) {
            for (List<String> part : List.of(sqlCase.before(), sqlCase.after())) {
                for (String statement : part) {
                    List<Effect> effects = mirror.check(statement);
                    if (!LEFT_TO_THE_CATALOGUE.contains(sqlCase.name())) {
                        assertDerived(statement, effects);
                    }
                }
            }
            assertThat(mirror.leftIncomplete()).isEmpty();
        }
    }

    @Test
    void followsAwkwardStatements() throws IOException, SQLException {
        try (Mirror mirror = new Mirror(server)) {
            follow("awkward.sql", mirror);
        }
    }

    @Test
    void foreignKeysKeepTheirParentsWhenTablesMoveBetweenDatabases() throws SQLException {
        try (Mirror mirror = new Mirror(server)) {
            String other = mirror.database() + "_other";
            mirror.check("CREATE DATABASE " + other);
            mirror.check("CREATE TABLE parent (id INT PRIMARY KEY)");
            mirror.check("CREATE TABLE child (p INT, FOREIGN KEY (p) REFERENCES parent (id))");
            mirror.check("ALTER TABLE child RENAME " + other + ".kid");
            mirror.check("ALTER TABLE parent RENAME " + other + ".mother");
            mirror.check("CREATE TABLE " + other + ".second (p INT, FOREIGN KEY (p) REFERENCES mother (id))");
            assertThat(mirror.leftIncomplete()).isEmpty();
            assertThat(mirror.schema().childrenOf(new TableId(other, "mother")))
                    .containsExactly(new TableId(other, "kid"), new TableId(other, "second"));
        }
    }

    @Test
    void publicDefinitionsFollowDefaultsIndexKindsAndForeignKeys() throws IOException, SQLException {
        try (Mirror mirror = new Mirror(server)) {
            follow("definitions.sql", mirror);
            assertThat(mirror.leftIncomplete()).isEmpty();
            for (TableDefinition table : mirror.schema().tables().values()) {
                for (var column : PublicDefinitions.of(table).columns()) {
                    assertThat(column.type())
                            .isEqualTo(mirror.value(
                                    "SELECT COLUMN_TYPE FROM information_schema.COLUMNS WHERE TABLE_SCHEMA = DATABASE() AND TABLE_NAME = '%s' AND COLUMN_NAME = '%s'"
                                            .formatted(table.id().table(), column.name())));
                }
            }
            mirror.run("INSERT INTO generated_columns (`a b`) VALUES (3)");
            var columns = PublicDefinitions.of(
                            mirror.schema().tables().get(new TableId(mirror.database(), "generated_columns")))
                    .columns();
            assertThat(mirror.value("SELECT CONCAT(%s, %s) FROM generated_columns"
                            .formatted(
                                    columns.get(1).generation(), columns.get(2).generation())))
                    .isEqualTo("5.03it's\\");
        }
    }

    private void follow(String script, Mirror mirror) throws IOException {
        String flavour = server.flavour();
        Pattern form = Pattern.compile("(?:\\[(.*?)] )?([A-Z].*)");
        List<String> failures = new ArrayList<>();
        for (String text :
                Files.readAllLines(TestServer.ROOT.resolve("camel-mysql-cdc/src/test/resources/ddl/" + script))) {
            Matcher line = form.matcher(text);
            if (line.matches() && (line.group(1) == null || line.group(1).contains(flavour))) {
                try {
                    assertDerived(line.group(2), mirror.check(line.group(2)));
                } catch (AssertionError | SQLException e) {
                    failures.add(e instanceof SQLException ? text + ": " + e : e.getMessage());
                }
            }
        }
        assertThat(String.join("\n", failures)).isEmpty();
    }

    /** For a longer search, set the properties ddl.seed and ddl.statements. */
    @Test
    void followsRandomStatements() throws SQLException {
        int statements = Integer.getInteger("ddl.statements", 300);
        RandomDdl random =
                new RandomDdl(Long.getLong("ddl.seed", 1), !server.flavour().equals("5.7"));
        List<String> failures = new ArrayList<>();
        int refused = 0;
        try (Mirror mirror = new Mirror(server)) {
            for (int i = 0; i < statements; i++) {
                try {
                    mirror.check(random.next(mirror.schema()));
                } catch (SQLException e) {
                    refused++;
                } catch (AssertionError e) {
                    failures.add(e.getMessage());
                }
            }
        }
        assertThat(String.join("\n", failures)).isEmpty();
        assertThat(refused).isLessThan(statements * 3 / 4);
    }

    @Test
    void followsDatabasesAndTablesThatMoveBetweenThem() throws SQLException {
        try (Mirror mirror = new Mirror(server)) {
            String other = mirror.database() + "_other";
            mirror.check("CREATE DATABASE " + other);
            mirror.check("CREATE DATABASE IF NOT EXISTS " + other + " CHARSET gbk");
            mirror.check("CREATE TABLE " + other + ".select (a TEXT)");
            mirror.check("ALTER TABLE " + other + " . `select` RENAME here");
            mirror.check("ALTER DATABASE " + other + " CHARSET utf8");
            mirror.check("CREATE TABLE " + other + ".1e1 (a TEXT)");
            mirror.check("RENAME TABLE here TO " + other + ".there");
            assertThat(mirror.check("DROP SCHEMA " + other)).hasSize(2).allMatch(Effect.Dropped.class::isInstance);
        }
    }

    @Test
    void foldsNamesWhereTheServerDoes() throws SQLException {
        assumeTrue(List.of("5.7", "mariadb").contains(server.flavour()), "later servers fix this at initialisation");
        try (TestServer folding = TestServer.start("--lower-case-table-names=1");
                Mirror mirror = new Mirror(folding)) {
            mirror.check("CREATE TABLE Invoice (Id INT)");
            mirror.check("ALTER TABLE " + mirror.database().toUpperCase(Locale.ROOT) + ".INVOICE ADD b INT");
            mirror.check("RENAME TABLE invoicE TO Bill");
            mirror.check("DROP TABLE BILL");
        }
    }

    /** MariaDB logs a RENAME TABLE of a temporary table like any other, so there information_schema has the last word. */
    private void assertDerived(String sql, List<Effect> effects) {
        if (!sql.startsWith("RENAME") || !server.flavour().equals("mariadb")) {
            assertThat(effects).as(sql).noneMatch(Effect.Unknown.class::isInstance);
        }
    }
}
