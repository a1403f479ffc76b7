package io.github.camelcdc.examples.recipes;

import java.math.BigDecimal;
import org.apache.camel.builder.RouteBuilder;

/** The README's route: it logs every row of a table, and then every change. */
final class FirstRoute extends RouteBuilder {
    record Product(int id, String name, BigDecimal price) {}

    @Override
    public void configure() {
        from("mysql-cdc:shop?host={{source.host}}&port={{source.port}}&username={{source.username}}"
                        + "&password=RAW({{source.password:}})&tables=shop.products")
                .convertBodyTo(Product.class)
                .log("${header.CamelMySqlCdcOperation} ${body}");
    }
}
