package io.github.camelcdc.examples.camelk;

import static io.github.camelcdc.examples.camelk.Yaml.at;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KameletsTest {
    @ParameterizedTest
    @CsvSource({"mysql-cdc-source, consumer", "mysql-cdc-target-sink, producer"})
    void kameletPassesOnEveryOptionOfItsSide(String name, String side) throws IOException {
        Map<String, Object> spec = at(Yaml.resource("/kamelets/" + name + ".kamelet.yaml"), "spec");
        Map<String, Object> catalogue = Yaml.resource("/META-INF/io/github/camelcdc/mysql/mysql-cdc.json");
        Map<String, Object> from = at(spec, "template", "from");
        Map<String, Object> passed = new HashMap<>();
        if (side.equals("consumer")) {
            passed.putAll(at(from, "parameters"));
            passed.putAll(at(((List<?>) at(spec, "template").get("beans")).get(0), "properties"));
        } else {
            passed.putAll(at(((List<?>) from.get("steps")).get(0), "to", "parameters"));
        }
        Map<String, Object> declared = new HashMap<>(at(spec, "definition", "properties"));
        declared.keySet().removeAll(List.of("name", "scheme"));
        Map<String, Object> options = new HashMap<>(at(catalogue, "properties"));
        options.values()
                .removeIf(option -> !at(option).containsKey("configurationField")
                        || !at(option).get("label").toString().contains(side));

        assertThat(declared).containsOnlyKeys(options.keySet());
        assertThat(passed).containsOnlyKeys(options.keySet());
        options.forEach((option, entry) -> {
            assertThat(passed.get(option)).asString().containsPattern("\\{\\{\\??" + option + "(:kamelet-default)?}}");
            assertThat(at(declared, option).get("enum")).isEqualTo(at(entry).get("enum"));
        });
        assertThat(spec.get("dependencies"))
                .asString()
                .contains("mvn:io.github.camelcdc:camel-mysql-cdc:"
                        + at(catalogue, "component").get("version"));
    }
}
