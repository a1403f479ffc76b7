package io.github.camelcdc.mysql.springboot;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.mysql.cj.jdbc.MysqlDataSource;
import io.github.camelcdc.mysql.MySqlCdcComponent;
import io.github.camelcdc.mysql.MySqlCdcComponentConfigurer;
import io.github.camelcdc.mysql.MySqlCdcConfiguration;
import io.github.camelcdc.mysql.model.SnapshotMode;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.apache.camel.CamelContext;
import org.apache.camel.spi.StateRepository;
import org.apache.camel.spi.UriParam;
import org.apache.camel.support.jsse.SSLContextParameters;
import org.apache.camel.support.processor.state.MemoryStateRepository;
import org.apache.camel.util.json.JsonObject;
import org.apache.camel.util.json.Jsoner;
import org.junit.jupiter.api.Test;
import org.springframework.boot.Banner;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.core.env.SystemEnvironmentPropertySource;

class PropertiesTest {
    private static final String PREFIX = "camel.component.mysql-cdc.";

    /** Its beans are named after the options that take them. */
    @EnableAutoConfiguration
    static class Application {
        @Bean
        MySqlCdcConfiguration configuration() {
            return new MySqlCdcConfiguration();
        }

        @Bean
        DataSource checkpointDataSource() {
            return new MysqlDataSource();
        }

        @Bean
        DataSource targetDataSource() {
            return new MysqlDataSource();
        }

        @Bean
        StateRepository<String, String> checkpointRepository() {
            return new MemoryStateRepository();
        }

        @Bean
        Supplier<String> passwordSupplier() {
            return () -> "token";
        }

        @Bean
        Supplier<String> targetPasswordSupplier() {
            return () -> "another token";
        }

        @Bean
        SSLContextParameters sslContextParameters() {
            return new SSLContextParameters();
        }
    }

    @Test
    void ideMetadataEqualsTheCatalogue() throws Exception {
        JsonObject metadata = (JsonObject) Jsoner.deserialize(
                Files.readString(Path.of("target/classes/META-INF/spring-configuration-metadata.json")));
        Map<String, JsonObject> properties = metadata.<List<JsonObject>>getCollection("properties").stream()
                .collect(Collectors.toMap(property -> property.getString("name"), property -> property));

        catalogue().forEach((name, option) -> {
            JsonObject property = properties.remove(property(name));
            assertThat(property).as(name).isNotNull().containsKey("type");
            assertThat(property.get("defaultValue")).isEqualTo(option.get("defaultValue"));
            assertThat(property.getString("description")).startsWith(option.getString("description"));
        });
        assertThat(properties).containsOnlyKeys(PREFIX + "enabled");
        assertThat(metadata.toJson()).contains("{\"value\":\"initialOnly\"}");
    }

    @Test
    void ideMetadataHasEveryOptionOfAnEndpoint() throws Exception {
        List<String> options = Stream.of(MySqlCdcConfiguration.class.getDeclaredFields())
                .filter(field -> field.isAnnotationPresent(UriParam.class))
                .map(field -> '"' + property(field.getName()) + '"')
                .toList();

        assertThat(options).contains('"' + PREFIX + "target-data-source\"");
        assertThat(Path.of("target/classes/META-INF/spring-configuration-metadata.json"))
                .content()
                .contains(options);
    }

    @Test
    void everyOptionOfTheCatalogueReachesTheComponent() throws Exception {
        Map<String, Object> properties = new HashMap<>();
        Map<String, String> texts = new HashMap<>();
        catalogue().forEach((name, option) -> {
            if (option.containsKey("multiValue")) {
                properties.put(property(name) + ".connectTimeout", "77");
                texts.put(name, "{connectTimeout=77}");
            } else {
                texts.put(name, otherThanDefault(name, option));
                properties.put(property(name), texts.get(name));
            }
        });
        try (ConfigurableApplicationContext application =
                application().properties(properties).run()) {
            MySqlCdcComponent component = componentOf(application);
            texts.forEach((name, text) -> {
                Object value = new MySqlCdcComponentConfigurer().getOptionValue(component, name, false);
                if (text.startsWith("#bean:")) {
                    assertThat(value).as(name).isSameAs(application.getBean(name));
                } else {
                    assertThat(String.valueOf(value).replace("_", ""))
                            .as(name)
                            .isEqualToIgnoringCase(text.replace("_", ""));
                }
            });
        }
    }

    @Test
    void valuesAreReadAsPeopleWriteThemAndNothingElseIsSet() {
        StandardEnvironment environment = new StandardEnvironment();
        environment
                .getPropertySources()
                .addFirst(new SystemEnvironmentPropertySource(
                        "test-systemEnvironment",
                        Map.of("CAMEL_COMPONENT_MYSQLCDC_PAGESIZE", "5", "CAMEL_COMPONENT_MYSQL_CDC_BATCH_SIZE", "6")));
        Map<String, Object> properties = Map.of(
                PREFIX + "password",
                "#a+b&c%41,{{d",
                PREFIX + "snapshotMode",
                "initial-only",
                PREFIX + "lock-timeout",
                "1m30s",
                PREFIX + "batch-timeout",
                "500",
                PREFIX + "tables[0]",
                "shop.orders",
                PREFIX + "tables[1]",
                "shop.items",
                PREFIX + "host",
                "${db.name}",
                PREFIX + "username",
                "{{db.name}}",
                "db.name",
                "shop");
        try (ConfigurableApplicationContext application =
                application().environment(environment).properties(properties).run()) {
            MySqlCdcConfiguration expected = new MySqlCdcConfiguration();
            expected.setPageSize(5);
            expected.setBatchSize(6);
            expected.setPassword("#a+b&c%41,{{d");
            expected.setSnapshotMode(SnapshotMode.INITIAL_ONLY);
            expected.setLockTimeout(Duration.ofSeconds(90));
            expected.setBatchTimeout(Duration.ofMillis(500));
            expected.setTables("shop.orders,shop.items");
            expected.setHost("shop");
            expected.setUsername("shop");
            assertThat(componentOf(application).getConfiguration())
                    .usingRecursiveComparison()
                    .isEqualTo(expected);
        }
    }

    @Test
    void misspeltPropertyIsRefusedWithoutItsValue() {
        assertThatThrownBy(
                        () -> application().properties(PREFIX + "pasword=hush").run())
                .rootCause()
                .hasMessageContaining("Unknown property " + PREFIX + "pasword")
                .hasMessageNotContaining("hush");
    }

    @Test
    void missingBeanIsRefusedWithItsProperty() {
        try (ConfigurableApplicationContext application = application()
                .properties(PREFIX + "checkpoint-data-source=#bean:absent")
                .run()) {
            assertThatThrownBy(() -> componentOf(application))
                    .hasStackTraceContaining(PREFIX + "checkpoint-data-source is not valid")
                    .hasStackTraceContaining("absent");
        }
    }

    private static String otherThanDefault(String name, JsonObject option) {
        if (option.get("enum") instanceof List<?> values) {
            return values.get(values.size() - 1).toString();
        }
        return switch (option.getString("type")) {
            case "object" -> "#bean:" + name;
            case "boolean" -> String.valueOf(!option.getBoolean("defaultValue"));
            case "integer" -> "77";
            case "duration" -> "PT7S";
            default -> name;
        };
    }

    private static SpringApplicationBuilder application() {
        return new SpringApplicationBuilder(Application.class).bannerMode(Banner.Mode.OFF);
    }

    private static MySqlCdcComponent componentOf(ConfigurableApplicationContext application) {
        return application.getBean(CamelContext.class).getComponent("mysql-cdc", MySqlCdcComponent.class);
    }

    private static String property(String option) {
        return PREFIX + option.replaceAll("([A-Z])", "-$1").toLowerCase(Locale.ROOT);
    }

    private static Map<String, JsonObject> catalogue() throws Exception {
        try (InputStream in =
                MySqlCdcComponent.class.getResourceAsStream("/META-INF/io/github/camelcdc/mysql/mysql-cdc.json")) {
            return ((JsonObject) Jsoner.deserialize(new String(in.readAllBytes(), UTF_8)))
                    .getMap("componentProperties");
        }
    }
}
