package io.github.camelcdc.mysql.springboot;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.github.camelcdc.mysql.MySqlCdcComponent;
import java.io.IOException;
import java.io.InputStream;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.apache.camel.util.StringHelper;
import org.apache.camel.util.json.DeserializationException;
import org.apache.camel.util.json.JsonObject;
import org.apache.camel.util.json.Jsoner;

/** An option of the component, with its entry in the catalogue JSON. */
record Option(String name, JsonObject entry) {
    static final String PREFIX = "camel.component.mysql-cdc";
    static final String ENABLED = "enabled";

    private static final String CATALOGUE = "/META-INF/io/github/camelcdc/mysql/mysql-cdc.json";

    /** All of them. {@code configuration} comes first, since it replaces the object that holds the others. */
    static List<Option> all() {
        try (InputStream in = requireNonNull(MySqlCdcComponent.class.getResourceAsStream(CATALOGUE), CATALOGUE)) {
            JsonObject catalogue = (JsonObject) Jsoner.deserialize(new String(in.readAllBytes(), UTF_8));
            Map<String, JsonObject> entries = catalogue.getMap("componentProperties");
            return entries.entrySet().stream()
                    .map(each -> new Option(each.getKey(), each.getValue()))
                    .sorted(Comparator.comparing(option -> !option.name.equals("configuration")))
                    .toList();
        } catch (IOException | DeserializationException e) {
            throw new IllegalStateException("Cannot read " + CATALOGUE + " in the camel-mysql-cdc jar", e);
        }
    }

    String property() {
        return PREFIX + "." + StringHelper.camelCaseToDash(name);
    }

    String javaType() {
        return entry.getString("javaType");
    }

    boolean isMap() {
        return javaType().startsWith(Map.class.getName());
    }

    boolean isBean() {
        return entry.getString("type").equals("object") && !isMap();
    }
}
