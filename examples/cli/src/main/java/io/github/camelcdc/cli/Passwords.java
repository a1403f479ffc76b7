package io.github.camelcdc.cli;

import io.github.camelcdc.mysql.MySqlCdcConfiguration;
import java.io.IOException;
import java.nio.file.Path;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Finds the passwords that no option has set. Call it last, so that nobody is prompted for a command that is then refused. */
final class Passwords {
    private Passwords() {}

    static void fillSource(MySqlCdcConfiguration configuration, Address source) throws IOException {
        if (configuration.getPassword() == null && configuration.getPasswordSupplier() == null) {
            fill(source, "SOURCE_PASSWORD", configuration::setPassword, configuration::setPasswordSupplier);
        }
    }

    static void fillTarget(MySqlCdcConfiguration configuration, Address target) throws IOException {
        if (configuration.getTargetPassword() == null
                && configuration.getTargetPasswordSupplier() == null
                && !target.query().matches("(.*&)?password=.*")) {
            fill(target, "TARGET_PASSWORD", configuration::setTargetPassword, configuration::setTargetPasswordSupplier);
        }
    }

    /** The variable that gives a password: the one that names a file if that is set, and otherwise the plain one. */
    static String variableInUse(String variable) {
        return System.getenv().getOrDefault(variable + "_FILE", "").isBlank() ? variable : variable + "_FILE";
    }

    private static void fill(
            Address address, String variable, Consumer<String> fixed, Consumer<Supplier<String>> rotating)
            throws IOException {
        String inUse = variableInUse(variable);
        if (address.password() == null && !inUse.equals(variable)) {
            rotating.accept(new PasswordFile(inUse, Path.of(System.getenv(inUse).strip())));
        } else {
            String given = address.password() != null ? address.password() : System.getenv(variable);
            fixed.accept(given != null ? given : prompted(address));
        }
    }

    private static String prompted(Address address) throws IOException {
        return Terminal.INPUT.isPresent()
                ? Terminal.readPassword("Password for " + Text.harmless(address.toString()) + ": ")
                : "";
    }
}
