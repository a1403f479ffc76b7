package io.github.camelcdc.examples.camelk;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;

/** Reads manifests. */
final class Yaml {
    private Yaml() {}

    static Map<String, Object> resource(String name) throws IOException {
        try (InputStream in = Yaml.class.getResourceAsStream(name)) {
            return at(load(new String(in.readAllBytes(), UTF_8)));
        }
    }

    static Object load(String yaml) {
        return new Load(LoadSettings.builder().build()).loadFromString(yaml);
    }

    @SuppressWarnings("unchecked")
    static Map<String, Object> at(Object document, String... path) {
        Map<String, Object> map = (Map<String, Object>) document;
        for (String key : path) {
            map = (Map<String, Object>) map.get(key);
        }
        return map;
    }

    /** The properties that the operator gives to a Pipe's pod. */
    static Map<String, String> propertiesOf(String pipe) {
        String trait =
                (String) at(load(pipe), "metadata", "annotations").get("trait.camel.apache.org/camel.properties");
        Map<String, String> properties = new HashMap<>();
        for (Object line : (List<?>) load(trait)) {
            String[] property = line.toString().split("=", 2);
            properties.put(property[0], property[1]);
        }
        return properties;
    }
}
