package io.github.camelcdc.cli;

import java.util.Locale;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.TypeConversionException;

/**
 * A name and its value, as the user wrote them.
 *
 * @param place the file and the line, or null for an argument
 */
record Setting(String name, String value, @Nullable String place) {
    /** A name without its letter case, hyphens, underscores and spaces, so that {@code page-size} equals {@code pageSize}. */
    static String plain(String name) {
        return name.replaceAll("[-_\\h]", "").toLowerCase(Locale.ROOT);
    }

    String key() {
        return plain(name);
    }

    /** Converts the value, and adds the place to the parser's error. */
    <T> T parsedBy(Function<String, T> parser) {
        try {
            return parser.apply(value);
        } catch (IllegalArgumentException | TypeConversionException e) {
            throw refusal("Invalid value for " + name + ": " + e.getMessage());
        }
    }

    IllegalArgumentException refusal(String message) {
        return new IllegalArgumentException(place == null ? message : place + ": " + message);
    }

    /** Leaves out the value, which may be a secret. */
    @Override
    public String toString() {
        return name;
    }
}
