package io.github.camelcdc.cli;

import io.github.camelcdc.mysql.MySqlCdcConfiguration;
import java.io.IOException;

/** Finds the passwords that no option has set. Call it last, so that nobody is prompted for a command that is then refused. */
final class Passwords {
    private Passwords() {}

    static void fillSource(MySqlCdcConfiguration configuration, Address source) throws IOException {
        if (configuration.getPassword() == null) {
            configuration.setPassword(passwordOf(source, "SOURCE_PASSWORD"));
        }
    }

    static void fillTarget(MySqlCdcConfiguration configuration, Address target) throws IOException {
        if (configuration.getTargetPassword() == null && !target.query().matches("(.*&)?password=.*")) {
            configuration.setTargetPassword(passwordOf(target, "TARGET_PASSWORD"));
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
