package io.github.camelcdc.cli;

import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The argument {@code --target}, or the file's key {@code target}. */
final class RequiredTarget {
    private final CaptureOptions options;

    @Option(
            names = "--target",
            paramLabel = "ADDRESS",
            converter = Address.Converter.class,
            description = "The database to keep equal: mysql://user@host:port or postgresql://user@host:port/database."
                    + " Its password comes from TARGET_PASSWORD, TARGET_PASSWORD_FILE, or a prompt.")
    private @Nullable Address argument;

    RequiredTarget(CaptureOptions options) {
        this.options = options;
    }

    Address address() {
        return ifGiven().orElseThrow(() -> options.missing("target", "ADDRESS"));
    }

    Optional<Address> ifGiven() {
        return options.merged("target", argument, Address::parse);
    }
}
