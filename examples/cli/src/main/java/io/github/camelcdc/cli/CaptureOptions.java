package io.github.camelcdc.cli;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The arguments that every command has, merged with the file of {@code --config}. An argument overrides the file. */
@SuppressWarnings("NullAway.Init") // Picocli sets the command.
final class CaptureOptions {
    private static final String DEFAULT_NAME = "default";

    private final Purpose purpose;
    private final Set<String> overridden = new HashSet<>();
    private @Nullable ConfigFile file;

    @Spec(Spec.Target.MIXEE)
    private CommandSpec command;

    @Option(
            names = "--config",
            paramLabel = "FILE",
            description =
                    "A YAML file with the keys source, target, tables, name, http and options. Arguments override it.")
    private @Nullable Path config;

    @Option(
            names = "--source",
            paramLabel = "ADDRESS",
            converter = Address.Converter.class,
            description = "The server to read: mysql://user@host:port. Its password comes from SOURCE_PASSWORD,"
                    + " SOURCE_PASSWORD_FILE, or a prompt.")
    private @Nullable Address source;

    @Option(
            names = "--tables",
            paramLabel = "LIST",
            description =
                    "The tables, such as 'shop.*,crm.people'. Quote it, so that the shell leaves the stars alone.")
    private List<String> tables = new ArrayList<>();

    @Option(
            names = "--name",
            paramLabel = "NAME",
            description = "The capture's name, under which a target keeps its progress. It is 'default' if not given.")
    private @Nullable String name;

    @Option(
            names = {"-o", "--option"},
            paramLabel = "OPTION=VALUE",
            description = "An option of the endpoint, such as -o excludeTables=shop.logs. It may be repeated.")
    private List<String> endpointOptions = new ArrayList<>();

    CaptureOptions(Purpose purpose) {
        this.purpose = purpose;
    }

    @Option(
            names = {"-v", "--verbose"},
            description = "Show the whole log, and stack traces.")
    void setVerbose(boolean verbose) {
        Messages.setVerbose(verbose);
    }

    Purpose purpose() {
        return purpose;
    }

    /** An argument's value or, if that is null, the value of the file's key. The parser's errors get the file's line. */
    <T> Optional<T> merged(String key, @Nullable T argument, Function<String, T> parser) {
        return Optional.ofNullable(argument).or(() -> inFile(key).map(setting -> setting.parsedBy(parser)));
    }

    /** Says that an argument such as {@code --copy} has set this endpoint option, so that the file's value does not count. */
    void overrideFile(String option) {
        overridden.add(Setting.plain(option));
    }

    IllegalArgumentException missing(String key, String label) {
        return new IllegalArgumentException("Missing required option: '--" + key + '=' + label
                + "'. Give it, or the key " + key + " in " + (config == null ? "a file for --config" : config));
    }

    String name() {
        return merged("name", name == null ? null : validName(name), CaptureOptions::validName)
                .orElse(DEFAULT_NAME);
    }

    String tables() {
        return merged("tables", tables.isEmpty() ? null : String.join(",", tables), text -> text)
                .orElseThrow(() -> missing("tables", "LIST"));
    }

    Address source() {
        return merged("source", source, Address::parse).orElseThrow(() -> missing("source", "ADDRESS"));
    }

    /** The endpoint options that this command takes. It refuses those that the command would ignore. */
    List<Setting> taken(boolean withTarget) {
        return endpointOptions().takenBy(purpose, command.name(), withTarget);
    }

    /** All endpoint options, also those that the file holds for other commands. */
    EndpointOptions endpointOptions() {
        Map.of("--source", "password", "--target", "targetPassword").forEach((argument, option) -> {
            if (command.findOption(argument) != null
                    && command.findOption(argument).getValue() instanceof Address address
                    && address.password() != null) {
                overrideFile(option);
            }
        });
        Stream<Setting> ofFileAddress = inFile("source").filter(unused -> source == null).stream()
                .flatMap(address -> EndpointOptions.of(source(), address.place()));
        Stream<Setting> ofFile = Stream.concat(ofFileAddress, file().stream().flatMap(read -> read.options().stream()))
                .filter(option -> !overridden.contains(option.key()));
        Stream<Setting> ofArguments = Stream.concat(
                Stream.ofNullable(source).flatMap(address -> EndpointOptions.of(address, null)),
                endpointOptions.stream().map(option -> EndpointOptions.parse(option, null)));
        return new EndpointOptions(ofFile.toList(), ofArguments.toList());
    }

    /** The arguments that give another command these settings, as they are typed in a shell, without secrets. */
    String inShell(Address target, Purpose other, boolean withSource) {
        List<String> words = new ArrayList<>();
        if (config != null) {
            words.addAll(List.of("--config", config.toString()));
        }
        if (withSource && source != null) {
            words.addAll(List.of("--source", source.withoutPassword()));
        }
        if (withSource && !tables.isEmpty()) {
            words.addAll(List.of("--tables", tables()));
        }
        if (command.findOption("--target").getValue() != null) {
            words.addAll(List.of("--target", target.withoutPassword()));
        }
        if (name != null && (config != null || !name.equals(DEFAULT_NAME))) {
            words.addAll(List.of("--name", name));
        }
        endpointOptions.stream()
                .filter(option -> !Address.isSecret(option))
                .filter(option -> OptionGroup.of(
                                EndpointOptions.parse(option, null).name())
                        .filter(group -> other.takes(group, true) && (withSource || group == OptionGroup.TARGET))
                        .isPresent())
                .forEach(option -> words.addAll(List.of("-o", option)));
        return words.stream().map(CaptureOptions::quoted).collect(Collectors.joining(" "));
    }

    static String quoted(String word) {
        return word.matches("[\\w@:/.,=-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
    }

    Optional<Setting> inFile(String key) {
        return file().flatMap(read -> read.get(key));
    }

    private Optional<ConfigFile> file() {
        if (file == null && config != null) {
            file = new ConfigFile(config);
        }
        return Optional.ofNullable(file);
    }

    private static String validName(String name) {
        if (!name.matches("[\\p{L}\\p{N}._-]+")) {
            throw new IllegalArgumentException("--name takes letters, digits, dots, hyphens and underscores");
        }
        return name;
    }
}
