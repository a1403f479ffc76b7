package io.github.camelcdc.mysql.internal.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TargetNamesTest {
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "shop.* AS dw.*|shop.orders|dw.orders",
                "shop.* as dw.shop_*|shop.orders|dw.shop_orders",
                "shop.* AS dw.* , shop.orders AS sales.sold,|shop.orders|sales.sold",
                "tenant_*.* AS dw_*.*|tenant_7.orders|dw_7.orders",
                "shop.old_* AS dw.*|shop.old_orders|dw.old_orders",
                "shop.`a AS b` AS dw.`c, d`|shop.a AS b|dw.c, d",
                "shop.as AS dw.alias|shop.as|dw.alias",
                "shop.* AS dw.*|crm.people|crm.people"
            })
    void givesATableItsName(String option, String source, String expected) {
        String[] parts = source.split("\\.", 2);
        assertThat(TargetNames.parse(option).nameOf(new TableId(parts[0], parts[1]), false))
                .hasToString(expected);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "shop.*=dw.*|needs one AS",
                "a.* AS b.* c.* AS d.*|needs one AS",
                "shop AS dw|is incomplete",
                "shop.* AS|a name on each side",
                "shop.* AS dw.*_*|2 wildcards",
                "a.b AS c.d, a.b AS c.e|two names"
            })
    void refusesWhatIsMalformed(String option, String message) {
        assertThatThrownBy(() -> TargetNames.parse(option)).hasMessageContainingAll("targetNames", message);
    }
}
