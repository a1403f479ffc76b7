package example;

import io.quarkus.runtime.Quarkus;
import io.quarkus.runtime.QuarkusApplication;
import io.quarkus.runtime.annotations.QuarkusMain;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Named;
import org.apache.camel.Processor;

/** The Kamelet from the component's jar on Camel Quarkus, which is what Camel K deploys. */
@QuarkusMain
public class Application implements QuarkusApplication {
    public static void main(String[] arguments) throws Exception {
        Scenario.createShop();
        Quarkus.run(Application.class, arguments);
    }

    @Override
    public int run(String... arguments) throws Exception {
        Scenario.expectCopyAndChange();
        return 0;
    }

    @Produces
    @Named("receiver")
    Processor receiver() {
        return Scenario::receive;
    }
}
