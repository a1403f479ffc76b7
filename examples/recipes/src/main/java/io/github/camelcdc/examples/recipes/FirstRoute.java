package io.github.camelcdc.examples.recipes;

import org.apache.camel.builder.RouteBuilder;

/** The README's route: it logs every row of a database, and then every change. */
final class FirstRoute extends RouteBuilder {
    @Override
    public void configure() {
        from("mysql-cdc:shop?host={{source.host}}&port={{source.port}}&username={{source.username}}"
                        + "&password=RAW({{source.password:}})&tables=shop.*")
                .log("${header.CamelMySqlCdcOperation} ${header.CamelMySqlCdcTable} ${body}");
    }
}
