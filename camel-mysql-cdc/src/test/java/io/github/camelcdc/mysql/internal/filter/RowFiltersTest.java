package io.github.camelcdc.mysql.internal.filter;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

class RowFiltersTest {
    private static final TableId ORDERS = new TableId("shop", "orders");

    @Test
    void whatPeopleTypeReadsLikeItsCleanForm() {
        for (String typed : List.of(
                "shop.orders WHERE tenant_id = 7",
                "\uFEFF shop . orders\r\n\twhere\u00a0tenant_id=7 ;\n;",
                "`shop`.`orders`Where((tenant_id)=+7)",
                "crm.a, shop.* WHERE tenant_id = 7; shop.orders WHERE tenant_id=7")) {
            assertEquals(
                    "tenant_id = 7",
                    RowFilters.parse(typed).conditionFor(ORDERS).text(),
                    typed);
        }
        assertTrue(RowFilters.parse(null).isEmpty());
        assertTrue(RowFilters.parse(" ; ").isEmpty());
    }

    @Test
    void textIsUniformAndCanBeParsedAgain() {
        Condition condition = Condition.parse(
                "not a!=-1E3 and(b not in(\"x'\\n\",0xaf,null)or `c``d` between date'2024-01-31' and B) and e is not true");
        assertEquals(
                "NOT (a <> -1e3) AND (b NOT IN ('x''\\n', 0xAF, NULL) OR `c``d` BETWEEN DATE '2024-01-31' AND B) AND e IS NOT TRUE",
                condition.text());
        assertEquals(condition, Condition.parse(condition.text()));
        assertEquals(List.of("a", "b", "c`d", "e"), condition.columns());
    }

    @Test
    void semicolonsAndKeywordsInQuotesAreLiteral() {
        RowFilters filters = RowFilters.parse("`a; where `.where WHERE `or;` = '; x.y WHERE'; shop.orders WHERE a");
        assertEquals(
                "`or;` = '; x.y WHERE'",
                filters.conditionFor(new TableId("a; where ", "where")).text());
        assertEquals("a", filters.conditionFor(ORDERS).text());
    }

    @Test
    void tableGetsTheConditionsOfAllEntriesThatMatchIt() {
        RowFilters filters =
                RowFilters.parse("shop.* WHERE a = 1 OR b = 2; shop.orders WHERE c IS NULL; SHOP.ORDERS WHERE d");
        assertEquals(
                "(a = 1 OR b = 2) AND c IS NULL", filters.conditionFor(ORDERS).text());
        assertEquals(
                "(a = 1 OR b = 2) AND c IS NULL AND d",
                filters.ignoringCase(true).conditionFor(ORDERS).text());
        assertNull(filters.conditionFor(new TableId("crm", "orders")));
    }

    @Test
    void entryThatMatchesNoTableIsRefusedWithANearName() {
        RowFilters.parse("shop.* WHERE a").requireMatches(List.of(ORDERS));
        Map.of(
                        "shop.order",
                        "Did you mean shop.orders?",
                        "shpo.*",
                        "Did you mean shop.*?",
                        "Shop.orders",
                        "Letter case")
                .forEach((tables, advice) -> {
                    RowFilters filters = RowFilters.parse(tables + " WHERE a");
                    String message = assertThrows(CaptureException.class, () -> filters.requireMatches(List.of(ORDERS)))
                            .getMessage();
                    assertTrue(message.contains(advice), message);
                });
    }

    @TestFactory
    Stream<DynamicTest> whatIsOutsideTheGrammarIsRefusedByName() {
        return Stream.of(
                        "lower(a) = 'x' => the function lower()",
                        "a > current_date => the function CURRENT_DATE",
                        "a not like 'x%' => uses LIKE",
                        "a + 1 = 2 => arithmetic (+)",
                        "a -1 = 2 => arithmetic (-)",
                        "a IN (select 1) => a subquery",
                        "a = @b => a variable",
                        "a = 1 -- why => a comment",
                        "a = /* why */ 1 => a comment",
                        "(a, b) > (1, 2) => row constructor",
                        "a = 1 && b => in place of AND",
                        "a = ‘x’ => curly quote",
                        "orders.a = 1 => without its table",
                        "a = 'x => never closed",
                        "a = 1 AND => ends where",
                        " => ends where",
                        "a = 1 crm.b WHERE c => a semicolon",
                        "a = 1; crm.b => has no WHERE",
                        "a = 1; WHERE b => names no table",
                        "a = 1 limit 5 => uses LIMIT",
                        "(".repeat(5000) + " => nested")
                .map(line -> line.split(" => ", -1))
                .map(pair -> dynamicTest(pair[1], () -> {
                    String message = assertThrows(
                                    CaptureException.class, () -> RowFilters.parse("shop.orders WHERE " + pair[0]))
                            .getMessage();
                    assertTrue(
                            message.contains(pair[1]) && message.contains("may compare columns and literals"), message);
                }));
    }
}
