package io.github.camelcdc.mysql.internal.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.table.ColumnFilter;
import io.github.camelcdc.mysql.internal.table.TableFilter;
import io.github.camelcdc.mysql.internal.table.TableId;
import io.github.camelcdc.mysql.testing.TestServer;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FilterTest {
    private static final TableId ORDERS = new TableId("shop", "orders");
    private static final TableId USERS = new TableId("shop", "users");

    @ParameterizedTest
    @ValueSource(
            strings = {
                "shop.orders,crm.*",
                "  shop . orders ,  crm.* , ",
                "`shop`.`orders`,`crm`.*",
                "shop.orders\ncrm.*\n",
                "shop.orders,\r\n\tcrm.*,\r\n",
                "\uFEFFshop.orders,\u00A0crm.*\u200B",
                ",shop.orders,,c*m.**"
            })
    void listIsReadAsPeopleTypeIt(String tables) {
        TableFilter filter = TableFilter.parse(tables, " ");
        assertThat(filter.matches(ORDERS)).isTrue();
        assertThat(filter.matches(new TableId("crm", "leads"))).isTrue();
        assertThat(filter.matches(USERS)).isFalse();
        assertThat(filter.mayMatchIn("shop")).isTrue();
        assertThat(filter.mayMatchIn("hr")).isFalse();
    }

    @Test
    void everythingInBackticksIsLiteral() {
        TableFilter filter = TableFilter.parse("`a.b`.`c, *`, d.`x``y$1`*, d.` `", null);
        assertThat(filter.matches(new TableId("a.b", "c, *"))).isTrue();
        assertThat(filter.matches(new TableId("a.b", "c, d"))).isFalse();
        assertThat(filter.matches(new TableId("d", "x`y$1z"))).isTrue();
        assertThat(filter.matches(new TableId("d", " "))).isTrue();
    }

    @Test
    void underscoreAndPercentArePlainCharacters() {
        TableFilter filter = TableFilter.parse("shop.order_,shop.user%", null);
        assertThat(List.of(ORDERS, USERS)).noneMatch(filter::matches);
        assertThat(filter.matches(new TableId("shop", "user%"))).isTrue();
    }

    @Test
    void wildcardsAgreeWithRegularExpressions() {
        Random random = new Random(1);
        for (int i = 0; i < 5000; i++) {
            String pattern = text(random, "ab*");
            String name = text(random, "ab");
            assertThat(TableFilter.parse("d." + pattern, null).matches(new TableId("d", name)))
                    .as("%s on %s", pattern, name)
                    .isEqualTo(name.matches(pattern.replace("*", ".*")));
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '#', quoteCharacter = '~', textBlock = """
                    shop\\..*            # regular expression
                    shop.(a|b)           # regular expression
                    shop..*              # not .*
                    shop.order_.*        # not .*
                    orders               # Write database.table
                    `shop.orders`        # Write database.table
                    shop.                # empty name
                    shop.`orders         # never closed
                    shop.a shop.b        # commas between entries
                    shop.a;shop.b        # commas between entries
                    "shop.orders"        # a quote
                    ~ , ~                # tables is empty
                    """)
    void malformedEntryIsRefusedWithTheFix(String tables, String advice) {
        assertThatThrownBy(() -> TableFilter.parse(tables, null))
                .isInstanceOf(CaptureException.class)
                .hasMessageContaining(advice);
    }

    @Test
    void wildcardNeverMatchesASystemSchema() {
        TableFilter filter = TableFilter.parse("*.*,my*.user", null);
        assertThat(filter.matches(ORDERS)).isTrue();
        assertThat(filter.matches(new TableId("mysql", "user"))).isFalse();
        assertThat(filter.mayMatchIn("performance_schema")).isFalse();
    }

    @Test
    void exclusionsWinAndCaseCountsUnlessTheServerIgnoresIt() {
        TableFilter filter = TableFilter.parse("Shop.*", "SHOP.Users");
        assertThat(filter.matches(ORDERS)).isFalse();
        assertThat(filter.ignoringCase(true).matches(ORDERS)).isTrue();
        assertThat(filter.ignoringCase(true).matches(USERS)).isFalse();
        assertThat(filter.without(new TableId("SHOP", "ORDERS"))
                        .ignoringCase(true)
                        .matches(ORDERS))
                .isFalse();
    }

    @Test
    void entryThatMatchesNothingIsRefusedWithTheLikelyCause() {
        TestServer server = TestServer.shared();
        String db = server.newDatabase();
        server.executeIn(db, "CREATE TABLE Orders (a INT)", "CREATE VIEW recent AS SELECT 1 AS a");
        List<TableId> visible = List.of(new TableId(db, "Orders"));
        String user = Accounts.create(server, "SELECT ON " + db + ".*");
        try (Source source = Accounts.connect(server, user)) {
            BiConsumer<TableFilter, String> refused =
                    (filter, advice) -> assertThatThrownBy(() -> filter.requireMatches(visible, new SourceHost(source)))
                            .hasMessageContaining(advice);
            refused.accept(
                    TableFilter.parse(db + ".orders", null),
                    "case matters on this server: did you mean " + db + ".Orders?");
            refused.accept(TableFilter.parse(db + ".*," + db + ".Odrers", null), "Did you mean " + db + ".Orders?");
            refused.accept(TableFilter.parse(db + "x.*", null), "Did you mean " + db + ".*?");
            refused.accept(TableFilter.parse(db + ".recent", null), "a view");
            refused.accept(TableFilter.parse(db + ".%", null), "The wildcard is *");
            refused.accept(
                    TableFilter.parse("hidden.*", null), "GRANT SELECT ON `hidden`.* TO '" + user + "'@'127.0.0.%'");
            refused.accept(TableFilter.parse(db + ".*", db + ".orders"), "in excludeTables matches no table");
            refused.accept(TableFilter.parse(db + ".*", "*.Orders"), "Every table");
            TableFilter.parse(db + ".*", db + ".tmp_*").requireMatches(visible, new SourceHost(source));
        }
    }

    @Test
    void tableThatNoInclusionNamesKeepsAllItsColumns() {
        ColumnFilter filter = ColumnFilter.parse("shop.users.id, shop.users.Name*", "*.*.name_secret", null);
        assertThat(filter.keeps(USERS, List.of("NAME"))).isTrue();
        assertThat(filter.keeps(USERS, List.of("email"))).isFalse();
        assertThat(filter.keeps(USERS, List.of("name_secret"))).isFalse();
        assertThat(filter.keeps(ORDERS, List.of("email"))).isTrue();
        assertThat(filter.keeps(ORDERS, List.of("name_secret"))).isFalse();
    }

    @ParameterizedTest
    @CsvSource({
        "shop.users.pasword,shop.users.password",
        "Shop.users.password,shop.users.password",
        "*.*.passwrod,*.*.password"
    })
    void misspeltExclusionIsRefusedBecauseItWouldLeak(String typed, String meant) {
        Map<TableId, List<String>> columns = Map.of(USERS, List.of("id", "password"));
        assertThatThrownBy(() -> ColumnFilter.parse(null, typed, null).requireMatches(columns))
                .hasMessageContainingAll("excludeColumns", "Did you mean " + meant + '?');
        ColumnFilter.parse(null, meant, null).requireMatches(columns);
    }

    private static String text(Random random, String alphabet) {
        return random.ints(1 + random.nextInt(6), 0, alphabet.length())
                .mapToObj(i -> alphabet.substring(i, i + 1))
                .collect(Collectors.joining());
    }
}
