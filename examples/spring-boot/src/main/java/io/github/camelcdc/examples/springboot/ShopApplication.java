package io.github.camelcdc.examples.springboot;

import org.apache.camel.builder.LambdaRouteBuilder;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;

/** Logs the rows of a shop and then its changes. The capture's options are in application.properties. */
@SpringBootApplication
public class ShopApplication {
    public static void main(String[] arguments) {
        SpringApplication.run(ShopApplication.class, arguments);
    }

    @Bean
    LambdaRouteBuilder shop() {
        return routes -> routes.from("mysql-cdc:shop")
                .routeId("shop")
                .log("${header.CamelMySqlCdcOperation} ${header.CamelMySqlCdcTable} ${header.CamelMySqlCdcEventId}");
    }
}
