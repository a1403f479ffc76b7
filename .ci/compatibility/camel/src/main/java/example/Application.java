package example;

import org.apache.camel.CamelContext;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.health.HealthCheckHelper;
import org.apache.camel.health.HealthCheckRegistry;
import org.apache.camel.impl.DefaultCamelContext;

/** Plain Camel, without JMX, the dev console or Micrometer. */
public final class Application {
    private Application() {}

    public static void main(String[] arguments) throws Exception {
        Scenario.createShop();
        CamelContext camel = new DefaultCamelContext();
        HealthCheckRegistry health = HealthCheckRegistry.get(camel);
        health.register(health.resolveById("consumers"));
        RouteBuilder.addRoutes(
                camel,
                routes -> routes.from("mysql-cdc:shop?host=127.0.0.1&port={{env:MYSQL_PORT}}"
                                + "&username=cdc&password=RAW({{env:MYSQL_PASSWORD}})&tables=shop.*")
                        .process(Scenario::receive));
        camel.start();
        try {
            Scenario.expectCopyAndChange();
            Scenario.expectText(
                    "UP STREAMING",
                    () -> HealthCheckHelper.invokeReadiness(camel).stream()
                            .map(result -> result.getState() + " "
                                    + result.getDetails().get("phase"))
                            .toList()
                            .toString());
            Patterns.expectEveryHeader(camel);
        } finally {
            camel.stop();
        }
    }
}
