package io.github.camelcdc.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Supplier;

/** A password that is read from its file at each connect. The component retries a connect if that fails. Thread-safe. */
final class PasswordFile implements Supplier<String> {
    private final String variable;
    private final Path file;
    private final String first;

    /** False for a pipe, which can be read only once. */
    private final boolean rereadable;

    /** Reads the file at once, so that a wrong path ends the command instead of being retried. */
    PasswordFile(String variable, Path file) {
        this.variable = variable;
        this.file = file;
        this.rereadable = Files.isRegularFile(file);
        this.first = read();
    }

    @Override
    public String get() {
        String password = rereadable ? read() : first;
        // A file that is rewritten in place is empty for a moment.
        if (password.isEmpty() && !first.isEmpty()) {
            throw new IllegalStateException(variable + ": " + file + " is empty");
        }
        return password;
    }

    private String read() {
        try {
            return new String(SmallFile.read(file), UTF_8).replaceAll("^\uFEFF|[\r\n]+\\z", "");
        } catch (IOException e) {
            throw new IllegalStateException(variable + ": " + e.getMessage(), e);
        }
    }
}
