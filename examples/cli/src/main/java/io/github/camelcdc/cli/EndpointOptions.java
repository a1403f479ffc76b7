package io.github.camelcdc.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The endpoint options of one command: those of the file, overridden one by one by those of the arguments. */
final class EndpointOptions {
    private static final Pattern WORD = Pattern.compile("[\\w-]+");

    private final Map<String, Setting> merged;

    EndpointOptions(List<Setting> ofFile, List<Setting> ofArguments) {
        merged = byKey(ofFile);
        merged.putAll(byKey(ofArguments));
    }

    /** Reads {@code option=value}. */
    static Setting parse(String option, @Nullable String place) {
        String[] parts = option.split("=", 2);
        if (parts.length < 2 || parts[0].isBlank()) {
            throw new Setting("-o", "", place).refusal("-o takes option=value, as in -o snapshotWorkers=8");
        }
        return new Setting(parts[0].strip(), parts[1], place);
    }

    /** The options after the question mark of a source's address, such as {@code sslMode=REQUIRED}. */
    static Stream<Setting> of(Address source, @Nullable String place) {
        return Stream.of(source.query().split("&", -1))
                .filter(option -> !option.isEmpty())
                .map(option -> parse(URLDecoder.decode(option, UTF_8), place));
    }

    List<Setting> all() {
        return List.copyOf(merged.values());
    }

    /**
     * The options that the command takes. An unknown option is among them, for the component to refuse with a suggestion.
     *
     * @throws IllegalArgumentException for any other option, unless it is meant for another command
     */
    List<Setting> takenBy(Purpose purpose, String command, boolean withTarget) {
        return merged.values().stream()
                .filter(option -> OptionGroup.of(option.name())
                        .map(group -> {
                            boolean taken = purpose.takes(group, withTarget);
                            boolean forAnother = option.place() == null
                                    ? purpose.passesOver(group)
                                    : Purpose.mayBeInFile(group, withTarget);
                            if (!taken && !forAnother) {
                                throw option.refusal(command + " does not use " + option.name() + ", which "
                                        + group.effect() + ". Remove it");
                            }
                            return taken;
                        })
                        .orElse(true))
                .toList();
    }

    /** Adds the file and the line to an error of the component, if the first setting that it names comes from the file. */
    static IllegalArgumentException located(IllegalArgumentException fault, List<Setting> settings) {
        String message = String.valueOf(fault.getMessage());
        List<String> words = WORD.matcher(message)
                .results()
                .map(MatchResult::group)
                .map(Setting::plain)
                .toList();
        return settings.stream()
                .filter(setting -> words.contains(setting.key()))
                .min(Comparator.comparingInt(setting -> words.indexOf(setting.key())))
                .filter(setting -> setting.place() != null)
                .map(setting -> setting.refusal(message))
                .orElse(fault);
    }

    private static Map<String, Setting> byKey(List<Setting> options) {
        Map<String, Setting> byKey = new LinkedHashMap<>();
        for (Setting option : options) {
            if (byKey.put(option.key(), option) != null) {
                throw option.refusal("The option " + option.name()
                        + " is given more than once; give it once, and a list with commas");
            }
        }
        return byKey;
    }
}
