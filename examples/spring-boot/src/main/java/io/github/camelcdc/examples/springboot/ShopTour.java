package io.github.camelcdc.examples.springboot;

import io.github.camelcdc.examples.support.Shop;
import io.github.camelcdc.examples.support.ThrowawayServer;
import io.github.camelcdc.examples.support.Tour;
import org.apache.camel.ProducerTemplate;
import org.springframework.boot.SpringApplication;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.web.client.RestClient;

/** Runs the application with the given arguments, or without any, against a throwaway server. */
public final class ShopTour {
    private ShopTour() {}

    public static void main(String[] arguments) throws Exception {
        if (arguments.length > 0) {
            ShopApplication.main(arguments);
            return;
        }
        try (Tour tour = new Tour()) {
            System.out.println("Starting a throwaway server, and then the application");
            ThrowawayServer server = tour.server();
            Shop.loadSmall(server);
            ConfigurableApplicationContext application = tour.own(SpringApplication.run(
                    ShopApplication.class,
                    "--server.port=0",
                    "--spring.main.banner-mode=off",
                    "--logging.level.root=warn",
                    "--logging.level.shop=info",
                    "--logging.pattern.console=  %m%n",
                    "--camel.component.mysql-cdc.port=" + server.port(),
                    "--camel.component.mysql-cdc.username=root",
                    "--camel.component.mysql-cdc.password=",
                    "--camel.component.mysql-cdc.checkpoint-directory=" + tour.directory()));
            Shop.showChanges(server, application.getBean(ProducerTemplate.class));
            String readiness = "http://127.0.0.1:"
                    + application.getEnvironment().getProperty("local.server.port") + "/actuator/health/readiness";
            System.out.println("> GET " + readiness);
            System.out.println(
                    "  " + RestClient.create().get().uri(readiness).retrieve().body(String.class));
        }
    }
}
