package io.github.camelcdc.examples.recipes;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelcdc.examples.recipes.PaidOrders.Order;
import io.github.camelcdc.examples.recipes.PaidOrders.Status;
import io.github.camelcdc.mysql.MySqlCdcMessages;
import io.github.camelcdc.mysql.model.ChangeEvent;
import java.time.LocalDate;
import java.util.Map;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.test.junit5.CamelContextConfiguration;
import org.apache.camel.test.junit5.CamelTestSupport;
import org.junit.jupiter.api.Test;

/** Tests a route without a database. */
class PaidOrdersTest extends CamelTestSupport {
    @Override
    protected RouteBuilder createRouteBuilder() {
        return new PaidOrders();
    }

    @Override
    public void configureContext(CamelContextConfiguration camel) {
        super.configureContext(camel);
        camel.replaceRouteFromWith("paid-orders", "direct:capture");
    }

    @Test
    void orderIsShippedOnceItIsPaid() {
        LocalDate day = LocalDate.of(2025, 1, 31);
        ChangeEvent paid = ChangeEvent.builder()
                .operation("UPDATE")
                .database("shop")
                .table("orders")
                .key(Map.of("id", 7L))
                .before(Map.of("id", 7L, "status", "new", "placed", day))
                .after(Map.of("id", 7L, "status", "paid", "placed", day))
                .build();

        template.send("direct:capture", MySqlCdcMessages.single(paid));

        assertThat(consumer.receiveBodyNoWait("seda:shipping")).isEqualTo(new Order(7, Status.PAID, day));
    }

    @Test
    void truncateShipsNothing() {
        ChangeEvent truncate = ChangeEvent.builder()
                .operation("TRUNCATE")
                .database("shop")
                .table("orders")
                .build();

        assertThat(template.send("direct:capture", MySqlCdcMessages.single(truncate))
                        .getException())
                .isNull();

        assertThat(consumer.receiveBodyNoWait("seda:shipping")).isNull();
    }
}
