package io.github.camelcdc.examples.kubernetes;

import org.apache.camel.LoggingLevel;
import org.apache.camel.builder.RouteBuilder;

/** The route of one part, whose name is also that of its lease and of its checkpoint. Put your own steps here. */
final class PartTemplate extends RouteBuilder {
    @Override
    public void configure() {
        routeTemplate("part")
                .templateParameter("part")
                .templateParameter("filter")
                .from("master:{{part}}:mysql-cdc:{{part}}?host={{source.host}}&port={{source.port:3306}}"
                        + "&username={{source.username}}&password=RAW({{source.password:}})&tables={{tables}}"
                        + "&checkpointDataSource=#checkpoints&rowFilters=RAW({{filter}})")
                .log(
                        LoggingLevel.INFO,
                        log,
                        "{{part}} ${header.CamelMySqlCdcOperation} ${header.CamelMySqlCdcTable} ${body}");
    }
}
