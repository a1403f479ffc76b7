package io.github.camelcdc.cli;

import static java.util.stream.Collectors.joining;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;
import org.snakeyaml.engine.v2.nodes.Tag;

/** The settings in the file of {@code --config}, each with its line. No error quotes a value, which may be a secret. */
final class ConfigFile {
    private static final List<String> KEYS = List.of("source", "target", "tables", "name", "http", "options");

    /** The options that a key already gives. Under {@code options} they would override the arguments. */
    private static final Map<String, String> GIVEN_BY = Map.of(
            "host", "the key source",
            "port", "the key source",
            "username", "the key source",
            "tables", "the key tables, which is not indented",
            "targeturl", "the key target",
            "targetusername", "the key target",
            "reverse", "the argument --reverse");

    private record Entry(String name, Node value, String place) {
        IllegalArgumentException refusal(String message) {
            return new IllegalArgumentException(place + ": " + message);
        }
    }

    private final Path path;
    private final Map<String, Setting> settings = new LinkedHashMap<>();
    private final List<Setting> options = new ArrayList<>();

    ConfigFile(Path path) {
        this.path = path;
        Node root = YamlFile.read(path)
                .filter(node -> !isEmpty(node))
                .orElseThrow(() -> new IllegalArgumentException(
                        path + " has no settings. It takes the keys " + String.join(", ", KEYS)));
        for (Entry entry : entriesOf(root, "source: mysql://cdc@db")) {
            String key = Setting.plain(entry.name());
            if (!KEYS.contains(key)) {
                throw entry.refusal(unknownKey(entry.name()));
            } else if (key.equals("options")) {
                entriesOf(entry.value(), "snapshotWorkers: 8").forEach(this::addOption);
            } else if (!isEmpty(entry.value())) {
                settings.put(key, settingOf(key, entry));
            }
        }
    }

    Optional<Setting> get(String key) {
        return Optional.ofNullable(settings.get(key));
    }

    /** What stands under {@code options}. */
    List<Setting> options() {
        return List.copyOf(options);
    }

    private void addOption(Entry entry) {
        String key = Setting.plain(entry.name());
        if (GIVEN_BY.containsKey(key)) {
            throw entry.refusal(entry.name() + " does not go under options. Use " + GIVEN_BY.get(key));
        } else if (KEYS.contains(key)) {
            throw entry.refusal(entry.name() + " does not go under options. Remove its indentation");
        } else if (key.equals("jdbcproperties") && entry.value() instanceof MappingNode) {
            entriesOf(entry.value(), "connectTimeout: 20000")
                    .forEach(property -> options.add(settingOf("jdbcProperties." + property.name(), property)));
        } else {
            options.add(settingOf(entry.name(), entry));
        }
    }

    private List<Entry> entriesOf(Node node, String example) {
        if (isEmpty(node)) {
            return List.of();
        }
        if (!(node instanceof MappingNode mapping)) {
            throw notAKey(node, example);
        }
        Map<String, Node> seen = new HashMap<>();
        List<Entry> entries = new ArrayList<>();
        for (NodeTuple pair : mapping.getValue()) {
            // Only a word is taken for a key, because errors quote keys, and "password=x: y" is a key to YAML.
            if (!(pair.getKeyNode() instanceof ScalarNode key)
                    || !key.getValue().matches("[\\p{L}\\p{N}\\h._-]+")) {
                throw notAKey(pair.getKeyNode(), example);
            }
            Entry entry = new Entry(trimmed(key.getValue()), pair.getValueNode(), placeOf(key));
            Node first = seen.put(Setting.plain(entry.name()), key);
            if (first != null) {
                throw entry.refusal(entry.name() + " is given twice, first on line "
                        + (first.getStartMark().orElseThrow().getLine() + 1) + ". Keep one");
            }
            entries.add(entry);
        }
        return entries;
    }

    private IllegalArgumentException notAKey(Node node, String example) {
        return new IllegalArgumentException(
                placeOf(node) + ": Expected a key, a colon, a space and a value, as in " + example);
    }

    private static Setting settingOf(String name, Entry entry) {
        String key = Setting.plain(name);
        if (!(entry.value() instanceof SequenceNode list)) {
            return new Setting(name, textOf(entry.value(), entry), entry.place());
        }
        boolean semicolons = key.matches("rowfilters|jdbcproperties");
        boolean commas = key.matches(".*(tables|columns|names|types|losses)");
        // An unknown option is refused later, with a suggestion.
        boolean known = KEYS.contains(key) || OptionGroup.of(key).isPresent();
        if (known && !semicolons && !commas) {
            throw entry.refusal(name + " takes one value, not a list");
        }
        String joined = list.getValue().stream()
                .map(item -> textOf(item, entry))
                .filter(item -> !item.isEmpty())
                .collect(joining(semicolons ? ";" : ","));
        return new Setting(name, joined, entry.place());
    }

    private static String textOf(Node node, Entry entry) {
        // YAML takes a leading ! or & for a tag or an anchor, and would silently drop that word from the value.
        if (!(node instanceof ScalarNode scalar) || !isOnlyText(scalar)) {
            throw entry.refusal(entry.name()
                    + " takes text on its line. Put the value in single quotes if it has ': ' or starts with { ! or &");
        }
        boolean spacesAreMeant =
                Address.isSecret(entry.name()) && !scalar.getValue().endsWith("\n");
        return spacesAreMeant ? scalar.getValue() : trimmed(scalar.getValue());
    }

    private static boolean isOnlyText(ScalarNode scalar) {
        return scalar.getAnchor().isEmpty() && List.of(Tag.STR, Tag.NULL).contains(scalar.getTag());
    }

    private static boolean isEmpty(Node node) {
        return node instanceof ScalarNode scalar && scalar.getValue().isBlank() && isOnlyText(scalar);
    }

    private static String trimmed(String text) {
        return text.replaceAll("^[\\h\\v]+|[\\h\\v]+$", "");
    }

    private String placeOf(Node node) {
        return YamlFile.placeOf(path, node.getStartMark());
    }

    private static String unknownKey(String name) {
        if (OptionGroup.of(name).isPresent()) {
            String instead = GIVEN_BY.get(Setting.plain(name));
            return "Unknown key " + name + ". " + (instead == null ? "Indent it under options:" : "Use " + instead);
        }
        List<String> known =
                Stream.concat(KEYS.stream(), OptionGroup.allOptions().stream()).toList();
        return "Unknown key " + name + ". "
                + Spelling.nearest(name, KEYS)
                        .filter(near -> Math.abs(near.length() - name.length()) <= 2)
                        .or(() -> Spelling.nearest(name, known))
                        .map(near -> "Did you mean " + near + (KEYS.contains(near) ? "?" : ", under options?"))
                        .orElse("The keys are " + String.join(", ", KEYS));
    }
}
