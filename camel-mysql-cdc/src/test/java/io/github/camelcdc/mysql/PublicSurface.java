package io.github.camelcdc.mysql;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.micrometer.core.instrument.MeterRegistry;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What users depend on, as one line for each fact. The lines are so small that an addition leaves all others as they were,
 * and a removal or a change takes one away.
 */
final class PublicSurface {
    private static final String BASE = MySqlCdcComponent.class.getPackageName();

    private PublicSurface() {}

    /** The public types of the base package and the model. A type has the methods that it inherits too. */
    static Set<String> api() throws Exception {
        Path classes = Path.of(MySqlCdcComponent.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toURI());
        Set<String> lines = new TreeSet<>();
        for (String name : List.of(BASE, BASE + ".model")) {
            try (DirectoryStream<Path> files =
                    Files.newDirectoryStream(classes.resolve(name.replace('.', '/')), "*.class")) {
                for (Path file : files) {
                    String simpleName = file.getFileName().toString().replace(".class", "");
                    Class<?> type = Class.forName(name + '.' + simpleName, false, PublicSurface.class.getClassLoader());
                    if (isVisible(type)) {
                        factsOf(type).forEach(fact -> lines.add(shorten(type.getName() + ' ' + fact)));
                    }
                }
            }
        }
        return lines;
    }

    /** The options of the component and the endpoint, and the headers, from Camel's catalogue. */
    static Set<String> optionsAndHeaders() throws IOException {
        JsonNode catalogue = read(new ObjectMapper(), "/META-INF/io/github/camelcdc/mysql/mysql-cdc.json");
        Set<String> lines = new TreeSet<>();
        lines.add("syntax " + catalogue.at("/component/syntax").asText());
        Map.of("componentProperties", "component option ", "properties", "endpoint option ")
                .forEach((member, kind) -> catalogue.get(member).properties().forEach(option -> {
                    String subject = kind + option.getKey();
                    describe(subject, option.getValue(), lines, "kind", "javaType", "defaultValue", "secret", "prefix");
                    if (!option.getValue().path("required").asBoolean()) {
                        lines.add(subject + " is optional");
                    }
                }));
        catalogue
                .get("headers")
                .properties()
                .forEach(header -> describe("header " + header.getKey(), header.getValue(), lines, "javaType"));
        return lines;
    }

    static Set<String> kamelet() throws IOException {
        JsonNode kamelet = read(new YAMLMapper(), "/kamelets/mysql-cdc-source.kamelet.yaml");
        JsonNode definition = kamelet.at("/spec/definition");
        Set<String> lines = new TreeSet<>();
        lines.add("name " + kamelet.at("/metadata/name").asText());
        lines.add("requires " + definition.get("required"));
        definition
                .get("properties")
                .properties()
                .forEach(property ->
                        describe(property.getKey(), property.getValue(), lines, "type", "default", "format"));
        kamelet.at("/spec/template/from/parameters")
                .properties()
                .forEach(option -> lines.add(option.getKey() + " is set to " + option.getValue()));
        return lines;
    }

    /** The meters of a running capture. The context's name is left out, since it is generated. */
    static Set<String> meters(MeterRegistry registry) {
        return registry.getMeters().stream()
                .map(meter -> meter.getId().withTag(io.micrometer.core.instrument.Tag.of("camelContext", "*")))
                .map(id -> id.getName()
                        + ' '
                        + id.getType()
                        + id.getTags().stream()
                                .map(tag -> ' ' + tag.getKey() + '=' + tag.getValue())
                                .collect(Collectors.joining()))
                .collect(Collectors.toCollection(TreeSet::new));
    }

    private static void describe(String subject, JsonNode json, Set<String> lines, String... attributes) {
        lines.add(subject
                + Stream.of(attributes)
                        .map(name -> ' ' + name + '=' + json.path(name).asText())
                        .collect(Collectors.joining()));
        json.path("enum").forEach(value -> lines.add(subject + " accepts " + value.asText()));
    }

    private static List<String> factsOf(Class<?> type) throws IllegalAccessException {
        List<String> facts = new ArrayList<>();
        boolean extensible = !Modifier.isFinal(type.getModifiers()) && !type.isEnum() && !type.isSealed();
        int unimportant = Modifier.SYNCHRONIZED | (extensible ? 0 : Modifier.FINAL);
        facts.add(
                type.isInterface()
                        ? "is an interface"
                        : Modifier.isAbstract(type.getModifiers()) ? "is abstract" : "is concrete");
        if (extensible) {
            facts.add("can be extended");
        }
        Stream.of(type.getConstructors()).forEach(constructor -> facts.add("constructor " + signature(constructor)));
        for (Field field : type.getFields()) {
            boolean constant = Modifier.isStatic(field.getModifiers())
                    && (field.getType().isPrimitive() || field.getType() == String.class);
            facts.add("field " + Modifier.toString(field.getModifiers()) + ' '
                    + field.getGenericType().getTypeName() + ' ' + field.getName()
                    + (constant ? " = " + field.get(null) : ""));
        }
        RecordComponent[] components = type.isRecord() ? type.getRecordComponents() : new RecordComponent[0];
        for (int i = 0; i < components.length; i++) {
            facts.add("component " + i + ' ' + components[i].getGenericType().getTypeName() + ' '
                    + components[i].getName());
        }
        for (Class<?> level = type; level != Object.class && level != null; level = level.getSuperclass()) {
            Stream.concat(Stream.ofNullable(level.getSuperclass()), Stream.of(level.getInterfaces()))
                    .filter(PublicSurface::isVisible)
                    .forEach(parent -> facts.add("is a " + parent.getName()));
            for (Method method : level.getDeclaredMethods()) {
                int modifiers = method.getModifiers();
                if (!method.isSynthetic()
                        && (Modifier.isPublic(modifiers) || (extensible && Modifier.isProtected(modifiers)))) {
                    facts.add("method " + method.getName() + signature(method) + ": "
                            + Modifier.toString(modifiers & ~unimportant) + ' '
                            + method.getGenericReturnType().getTypeName());
                }
            }
        }
        return facts;
    }

    private static String signature(Executable member) {
        Type[] thrown = member.getGenericExceptionTypes();
        return '('
                + names(member.getGenericParameterTypes())
                + ')'
                + (thrown.length == 0 ? "" : " throws " + names(thrown));
    }

    private static String names(Type[] types) {
        return Stream.of(types).map(Type::getTypeName).collect(Collectors.joining(", "));
    }

    private static boolean isVisible(Class<?> type) {
        return Modifier.isPublic(type.getModifiers())
                && (type.getEnclosingClass() == null || isVisible(type.getEnclosingClass()));
    }

    private static String shorten(String line) {
        return line.replace(BASE + '.', "").replace("java.lang.", "");
    }

    private static JsonNode read(ObjectMapper mapper, String resource) throws IOException {
        try (InputStream in = MySqlCdcComponent.class.getResourceAsStream(resource)) {
            return mapper.readTree(in);
        }
    }
}
