package io.github.camelcdc.examples.recipes;

import io.github.camelcdc.mysql.model.ChangeEvent;
import java.time.LocalDate;
import org.apache.camel.builder.RouteBuilder;

/** Sends each order to shipping at the moment when it is paid. */
final class PaidOrders extends RouteBuilder {
    enum Status {
        NEW,
        PAID,
        SHIPPED
    }

    record Order(long id, Status status, LocalDate placed) {}

    @Override
    public void configure() {
        from("mysql-cdc:paid-orders?tables=shop.orders")
                .routeId("paid-orders")
                .filter(exchange -> becamePaid(exchange.getMessage().getBody(ChangeEvent.class)))
                .convertBodyTo(Order.class)
                .to("seda:shipping");
    }

    private static boolean becamePaid(ChangeEvent event) {
        return event.operation().equals("UPDATE")
                && event.beforeAs(Order.class).status() == Status.NEW
                && event.afterAs(Order.class).status() == Status.PAID;
    }
}
