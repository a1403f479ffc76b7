package io.github.camelcdc.mysql.released;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.github.camelcdc.mysql.MySqlCdcComponent;
import io.github.camelcdc.mysql.testing.CaptureTestBase;
import io.github.camelcdc.mysql.testing.Shape;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Constructor;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Every name that the released manual shows still exists. The fixture {@code names.txt} lists them, one on each line. */
class ReleasedNamesTest extends CaptureTestBase {
    /** Lines of the fixture, and what replaces them. CHANGELOG.md has an upgrade step for each. */
    private static final Map<String, String> CHANGED = Map.of(
            "option maskKey",
            "option maskSecret",
            "kamelet property maskKey",
            "kamelet property maskSecret",
            // The default is still json, but for a capture with a target, which the released Kamelet could not have.
            "kamelet property outputFormat default json",
            "kamelet property outputFormat default ",
            "kamelet requires host name password tables username",
            "kamelet requires host name tables username",
            "option includeCascades default false",
            "option includeCascades default true");

    private static final String COMPONENT_JSON = "/META-INF/io/github/camelcdc/mysql/mysql-cdc.json";

    @Test
    void optionsKeepTheirNamesDefaultsAndValuesOnEndpointAndComponent() throws IOException {
        JsonNode component = read(new ObjectMapper(), COMPONENT_JSON);
        for (String level : List.of("properties", "componentProperties")) {
            assertStillThere("option", describe("option ", component.get(level), "defaultValue"));
        }
    }

    @Test
    void headersKeepTheirNames() throws IOException {
        JsonNode headers = read(new ObjectMapper(), COMPONENT_JSON).get("headers");
        assertStillThere("header", describe("header ", headers, "defaultValue"));
    }

    @Test
    void publicTypesKeepTheirMembers() throws Exception {
        List<String> found = new ArrayList<>();
        for (String line : released("java")) {
            String name = line.split("[ #]", -1)[1];
            Class<?> type = Class.forName(MySqlCdcComponent.class.getPackageName()
                    + (name.startsWith("MySqlCdc") ? "." : ".model.")
                    + name.replace('.', '$'));
            assertThat(type).isPublic();
            found.add("java " + name);
            String prefix = "java " + name + '#';
            Stream.of(type.getMethods()).forEach(method -> found.add(prefix + method.getName()));
            Stream.of(type.getFields()).forEach(field -> found.add(prefix + field.getName()));
            Stream.of(type.getConstructors()).forEach(constructor -> found.add(prefix + describe(constructor)));
        }
        assertStillThere("java", found);
    }

    @Test
    void metersKeepTheirNamesKindsAndTags() throws Exception {
        MeterRegistry registry = new SimpleMeterRegistry();
        create(Shape.INTEGER, 1);
        capture.bean("meters", registry).start().catchUp();
        assertStillThere(
                "meter",
                registry.getMeters().stream()
                        .map(meter -> describe(meter.getId()))
                        .toList());
    }

    @Test
    void kameletKeepsItsNameAndPropertiesAndRequiresNoMore() throws IOException {
        JsonNode kamelet = read(new YAMLMapper(), "/kamelets/mysql-cdc-source.kamelet.yaml");
        List<String> found = describe("kamelet property ", kamelet.at("/spec/definition/properties"), "default");
        found.add("kamelet " + kamelet.at("/metadata/name").asText());
        found.add(kamelet.at("/spec/definition/required")
                .valueStream()
                .map(JsonNode::asText)
                .sorted()
                .collect(Collectors.joining(" ", "kamelet requires ", "")));
        assertStillThere("kamelet", found);
    }

    private static void assertStillThere(String kind, List<String> found) throws IOException {
        assertThat(released(kind))
                .isNotEmpty()
                .filteredOn(line -> !found.contains(line))
                .as(
                        "Names of the released manual that are gone. Bring each back, or add it to CHANGED and CHANGELOG.md")
                .isEmpty();
    }

    private static List<String> released(String kind) throws IOException {
        return Fixtures.text("names.txt")
                .lines()
                .filter(line -> line.startsWith(kind + ' '))
                .map(line -> CHANGED.getOrDefault(line, line))
                .toList();
    }

    /** Lists the name, the default and the accepted values of each member of a JSON object. */
    private static List<String> describe(String prefix, JsonNode members, String defaultField) {
        List<String> lines = new ArrayList<>();
        for (Map.Entry<String, JsonNode> member : members.properties()) {
            String subject = prefix + member.getKey();
            lines.add(subject);
            lines.add(
                    subject + " default " + member.getValue().path(defaultField).asText());
            member.getValue().path("enum").forEach(value -> lines.add(subject + " accepts " + value.asText()));
        }
        return lines;
    }

    private static String describe(Constructor<?> constructor) {
        return Stream.of(constructor.getParameterTypes())
                .map(Class::getSimpleName)
                .collect(Collectors.joining(",", "new(", ")"));
    }

    private static String describe(Meter.Id meter) {
        return "meter " + meter.getName() + ' ' + meter.getType()
                + meter.getTags().stream().map(tag -> ' ' + tag.getKey()).collect(Collectors.joining());
    }

    private static JsonNode read(ObjectMapper mapper, String resource) throws IOException {
        try (InputStream in = MySqlCdcComponent.class.getResourceAsStream(resource)) {
            return mapper.readTree(in);
        }
    }
}
