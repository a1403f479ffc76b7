package example;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.camel.dsl.jbang.core.commands.CamelJBangMain;

/** Camel JBang's {@code camel run}, on the example's YAML route and then on the Pipe of the two Kamelets. */
public final class Application {
    private static final Path EXAMPLES = Path.of(System.getenv("MYSQL_CDC_EXAMPLES"));
    private static final Path LOG = Path.of("camel.log");

    private interface Check {
        void run() throws Exception;
    }

    private Application() {}

    /** With arguments, it is the command {@code camel}. */
    public static void main(String[] arguments) throws Exception {
        if (arguments.length > 0) {
            CamelJBangMain.run(arguments);
            return;
        }
        Scenario.createShop();
        Files.copy(EXAMPLES.resolve("jbang/shop.yaml"), Path.of("shop.yaml"));
        camelRun(List.of("shop.yaml"), () -> {
            Scenario.expectText("READ orders", () -> Files.readString(LOG));
            Scenario.execute("INSERT INTO shop.orders VALUES (2, 'teapot')");
            Scenario.expectText("INSERT orders", () -> Files.readString(LOG));
        });

        Scenario.createShop();
        Scenario.createMirror();
        Files.writeString(
                Path.of("pipe.yaml"),
                Files.readString(EXAMPLES.resolve("camel-k/target-pipe.yaml"))
                        .replace("host: mysql", "host: 127.0.0.1")
                        .replace("port: 3306", "port: " + Scenario.PORT));
        Files.write(
                Path.of("application.properties"),
                List.of(
                        "camel.kamelet.mysql-cdc-source.password={{env:MYSQL_PASSWORD}}",
                        "camel.kamelet.mysql-cdc-source.targetPassword={{env:MYSQL_PASSWORD}}",
                        "camel.kamelet.mysql-cdc-source.targetNames=shop.* AS mirror.*",
                        "camel.kamelet.mysql-cdc-source.targetUrl=" + Scenario.MIRROR_URL));
        camelRun(List.of("pipe.yaml", "application.properties"), Scenario::expectMirror);
    }

    private static void camelRun(List<String> files, Check check) throws Exception {
        Process camel = start(files);
        try {
            check.run();
        } finally {
            camel.destroy();
            camel.waitFor();
            System.out.println(Files.readString(LOG));
        }
    }

    private static Process start(List<String> files) throws IOException {
        // The driver is here only for this JVM's own SQL. In the other, it must come with the component.
        String classpath = System.getProperty("java.class.path").replaceAll("[^:]*mysql-connector-j[^:]*:?", "");
        List<String> command = new ArrayList<>(
                List.of("java", "-XX:TieredStopAtLevel=1", "-cp", classpath, Application.class.getName()));
        command.add("run");
        command.addAll(files);
        command.add("--dep=io.github.camelcdc:camel-mysql-cdc:" + System.getenv("MYSQL_CDC_VERSION"));
        command.add("--maven-apache-snapshot-enabled=false");
        return new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(LOG.toFile())
                .start();
    }
}
