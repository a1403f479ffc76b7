package example;

import io.quarkus.runtime.QuarkusApplication;
import io.quarkus.runtime.annotations.QuarkusMain;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import java.io.File;
import java.util.Arrays;
import org.apache.camel.Processor;
import org.apache.camel.quarkus.core.CamelRuntime;

/** The Kamelet from the component's jar on Camel Quarkus, which is what Camel K deploys. */
@QuarkusMain
public class Application implements QuarkusApplication {
    @Inject
    CamelRuntime camel;

    @Override
    public int run(String... arguments) throws Exception {
        Scenario.createShop();
        camel.start(arguments);
        Scenario.expectCopyAndChange();
        Scenario.expectText("shop.json", () -> Arrays.toString(new File("volume").list()));
        Patterns.expectEveryHeader(camel.getCamelContext());
        return 0;
    }

    @Produces
    @Named("receiver")
    Processor receiver() {
        return Scenario::receive;
    }
}
