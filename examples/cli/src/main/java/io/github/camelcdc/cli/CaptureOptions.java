package io.github.camelcdc.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.camelcdc.mysql.MySqlCdcConfiguration;
import java.io.IOException;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The arguments that every command has, and the endpoint options that are derived from them. */
@SuppressWarnings("NullAway.Init") // Picocli sets the required fields.
final class CaptureOptions {
    static final String TARGET_HELP =
            "The database to keep equal: mysql://user@host:port or postgresql://user@host:port/database."
                    + " Its password comes from TARGET_PASSWORD, or a prompt.";

    @Option(
            names = "--source",
            required = true,
            paramLabel = "ADDRESS",
            converter = Address.Converter.class,
            description =
                    "The server to read: mysql://user@host:port. Its password comes from SOURCE_PASSWORD, or a prompt.")
    private Address source;

    @Option(
            names = "--tables",
            required = true,
            paramLabel = "LIST",
            description =
                    "The tables, such as 'shop.*,crm.people'. Quote it, so that the shell leaves the stars alone.")
    private List<String> tables;

    @Option(
            names = "--name",
            paramLabel = "NAME",
            description = "The capture's name, under which a target keeps its progress. It is 'default' if not given.")
    private String name = "default";

    @Option(
            names = {"-o", "--option"},
            paramLabel = "OPTION=VALUE",
            description = "Any option of the endpoint, such as -o excludeTables=shop.logs. It may be repeated.")
    private List<String> endpointOptions = new ArrayList<>();

    @Option(
            names = {"-v", "--verbose"},
            description = "Show the whole log, and stack traces.")
    void setVerbose(boolean verbose) {
        Messages.setVerbose(verbose);
    }

    String name() {
        if (!name.matches("[\\p{L}\\p{N}._-]+")) {
            throw new IllegalArgumentException("--name takes letters, digits, dots, hyphens and underscores");
        }
        return name;
    }

    String tables() {
        return String.join(",", tables);
    }

    Address source() {
        return source;
    }

    /** These arguments as they are typed in a shell, without secrets. */
    String inShell(Address target) {
        List<String> words = new ArrayList<>(List.of(
                "--source", source.withoutPassword(), "--tables", tables(), "--target", target.withoutPassword()));
        if (!name.equals("default")) {
            words.addAll(List.of("--name", name));
        }
        endpointOptions.stream()
                .filter(option -> !Address.isSecret(option))
                .forEach(option -> words.addAll(List.of("-o", option)));
        return words.stream().map(CaptureOptions::quoted).collect(Collectors.joining(" "));
    }

    static String quoted(String word) {
        return word.matches("[\\w@:/.,=-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
    }

    /** Sets the addresses and the tables. They go into no URI, so no character in them has a meaning to Camel. */
    void fill(MySqlCdcConfiguration configuration, @Nullable Address target) {
        if (source.kind() != Address.Kind.MYSQL) {
            throw new IllegalArgumentException(
                    "--source must be a MySQL or a MariaDB; PostgreSQL can only be the target");
        }
        configuration.setHost(source.host());
        configuration.setPort(source.port());
        configuration.setUsername(source.user());
        configuration.setTables(tables());
        if (target != null) {
            if (target.kind() == Address.Kind.POSTGRESQL && target.database().isEmpty()) {
                throw new IllegalArgumentException("--target needs a database, as in postgresql://etl@dw/shop");
            }
            configuration.setTargetUrl(target.jdbcUrl());
            configuration.setTargetUsername(target.user());
        }
    }

    /** The options from {@code -o}, and from the source's address, such as {@code ?sslMode=REQUIRED}. */
    Map<String, Object> endpointOptions() {
        Map<String, Object> options = new LinkedHashMap<>();
        Stream<String> ofAddress = Stream.of(source.query().split("&", -1))
                .filter(option -> !option.isEmpty())
                .map(option -> URLDecoder.decode(option, UTF_8));
        Stream.concat(ofAddress, endpointOptions.stream()).forEach(option -> {
            String[] parts = option.split("=", 2);
            if (parts.length < 2 || parts[0].isBlank()) {
                throw new IllegalArgumentException("-o takes option=value, as in -o snapshotWorkers=8");
            }
            if (options.put(parts[0].strip(), parts[1]) != null) {
                throw new IllegalArgumentException(
                        "The option " + parts[0] + " is given more than once; give it once, and a list with commas");
            }
        });
        return options;
    }

    /**
     * Sets the passwords that no option has set. Call it last, so that nobody is prompted for a command whose arguments
     * are then refused.
     */
    void fillPasswords(MySqlCdcConfiguration configuration, @Nullable Address target) throws IOException {
        requireUser(configuration.getUsername(), "--source", "mysql://cdc@db");
        if (target != null && !target.query().matches("(.*&)?user=.*")) {
            requireUser(configuration.getTargetUsername(), "--target", "mysql://etl@db2");
        }
        if (configuration.getPassword() == null) {
            configuration.setPassword(passwordOf(source, "SOURCE_PASSWORD"));
        }
        if (target != null
                && configuration.getTargetPassword() == null
                && !target.query().matches("(.*&)?password=.*")) {
            configuration.setTargetPassword(passwordOf(target, "TARGET_PASSWORD"));
        }
    }

    private static void requireUser(@Nullable String user, String option, String example) {
        if (user == null) {
            throw new IllegalArgumentException(option + " needs a user before its host, as in " + example);
        }
    }

    private static String passwordOf(Address address, String variable) throws IOException {
        String given = address.password() != null ? address.password() : System.getenv(variable);
        if (given != null) {
            return given;
        }
        return Terminal.INPUT.isPresent()
                ? Terminal.readPassword("Password for " + Text.harmless(address.toString()) + ": ")
                : "";
    }
}
