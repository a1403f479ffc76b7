package example;

import com.zaxxer.hikari.HikariDataSource;
import java.lang.management.ManagementFactory;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.function.Supplier;
import javax.management.ObjectName;
import javax.sql.DataSource;
import org.apache.camel.CamelContext;
import org.apache.camel.builder.LambdaRouteBuilder;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Profile;

/** The starter, with beans as options and as the target, and the capture in Actuator and JMX. */
@SpringBootApplication
public class Application {
    private static final HttpClient HTTP = HttpClient.newHttpClient();

    public static void main(String[] arguments) throws Exception {
        Scenario.createShop();
        try (ConfigurableApplicationContext application = SpringApplication.run(Application.class, arguments)) {
            Scenario.expectCopyAndChange();
            String actuator =
                    "http://127.0.0.1:" + application.getEnvironment().getProperty("local.server.port") + "/actuator/";
            Scenario.expectText("\"consumer:shop\":\"UP\"", () -> get(actuator + "health/readiness"));
            Scenario.expectText(
                    "\"value\":1.0", () -> get(actuator + "metrics/camel.mysql.cdc.events?tag=operation:INSERT"));
            ObjectName capture = new ObjectName("org.apache.camel:context=shop,type=mysql-cdc,name=\"shop\"");
            Scenario.expectText("STREAMING", () ->
                    (String) ManagementFactory.getPlatformMBeanServer().getAttribute(capture, "Phase"));
            Patterns.expectEveryHeader(application.getBean(CamelContext.class));
        }

        Scenario.createShop();
        Scenario.createMirror();
        ConfigurableApplicationContext mirror =
                SpringApplication.run(Application.class, "--spring.profiles.active=mirror");
        try (mirror) {
            Scenario.expectMirror();
        }
    }

    @Bean
    @Profile("mirror")
    LambdaRouteBuilder mirror() {
        return routes -> routes.from("mysql-cdc:mirror").to("mysql-cdc:mirror?action=apply");
    }

    @Bean
    @Profile("mirror")
    DataSource warehouse() {
        HikariDataSource pool = new HikariDataSource();
        pool.setJdbcUrl(Scenario.MIRROR_URL);
        pool.setUsername("sync");
        pool.setPassword(System.getenv("MYSQL_PASSWORD"));
        return pool;
    }

    @Bean
    @Profile("!mirror")
    LambdaRouteBuilder shop() {
        return routes -> routes.from("mysql-cdc:shop").routeId("shop").process(Scenario::receive);
    }

    @Bean
    Supplier<String> token() {
        return () -> System.getenv("MYSQL_PASSWORD");
    }

    private static String get(String url) throws Exception {
        return HTTP.send(HttpRequest.newBuilder(URI.create(url)).build(), HttpResponse.BodyHandlers.ofString())
                .body();
    }
}
