package io.github.camelcdc.examples.demo;

import org.apache.camel.builder.RouteBuilder;

/** Keeps the shop on a second server equal to the first. */
final class SecondServer extends RouteBuilder {
    @Override
    public void configure() {
        from("mysql-cdc:shop?host={{source.host}}&port={{source.port}}&username={{source.username}}&tables=shop.*"
                        + "&targetUrl=jdbc:mysql://127.0.0.1:{{target.port}}&targetUsername=root")
                .to("mysql-cdc:shop?action=apply");
    }
}
