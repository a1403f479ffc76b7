package io.github.camelcdc.mysql.springboot;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.camel.util.json.JsonObject;
import org.apache.camel.util.json.Jsoner;

/** Writes {@code spring-configuration-metadata.json}. The build runs it, and leaves it out of the jar. */
final class IdeMetadata {
    private static final Map<String, String> BOXES =
            Map.of("boolean", "java.lang.Boolean", "int", "java.lang.Integer", "long", "java.lang.Long");

    private IdeMetadata() {}

    public static void main(String[] arguments) throws IOException {
        List<JsonObject> properties = new ArrayList<>();
        List<JsonObject> hints = new ArrayList<>();
        properties.add(property(
                Option.PREFIX + "." + Option.ENABLED,
                "java.lang.Boolean",
                "Whether these properties are applied to the component."));
        properties.get(0).put("defaultValue", true);
        for (Option option : Option.all()) {
            properties.add(property(option));
            if (option.entry().get("enum") instanceof List<?> values) {
                JsonObject hint = new JsonObject();
                hint.put("name", option.property());
                hint.put(
                        "values",
                        values.stream().map(value -> Map.of("value", value)).toList());
                hints.add(hint);
            }
        }
        JsonObject metadata = new JsonObject();
        metadata.put("groups", List.of(Map.of("name", Option.PREFIX)));
        metadata.put("properties", properties);
        metadata.put("hints", hints);

        Path file = Path.of(arguments[0]);
        Files.createDirectories(file.getParent());
        Files.writeString(file, Jsoner.prettyPrint(metadata.toJson()));
    }

    private static JsonObject property(Option option) {
        String description = option.entry().getString("description");
        JsonObject property = option.isBean()
                ? property(
                        option.property(),
                        "java.lang.String",
                        description + " Give it as #bean:name of a " + option.javaType() + ".")
                : property(option.property(), BOXES.getOrDefault(option.javaType(), option.javaType()), description);
        if (option.entry().containsKey("defaultValue")) {
            property.put("defaultValue", option.entry().get("defaultValue"));
        }
        return property;
    }

    private static JsonObject property(String name, String type, String description) {
        JsonObject property = new JsonObject();
        property.put("name", name);
        property.put("type", type.replace(" ", ""));
        property.put("description", description);
        return property;
    }
}
