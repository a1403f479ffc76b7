package io.github.camelcdc.examples.support;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeoutException;

/** A main class in a JVM of its own, which can be killed. Its output and its temporary files go into a directory. */
public final class ChildJvm implements AutoCloseable {
    private final Path output;
    private final Process process;

    public ChildJvm(Class<?> main, List<String> arguments, Path directory) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-XX:-UsePerfData",
                "-Djava.io.tmpdir=" + directory,
                "-Dproject.root=" + System.getProperty("project.root", "."),
                "-Duser.timezone=" + System.getProperty("user.timezone", ""),
                "-cp",
                System.getProperty("java.class.path"),
                main.getName()));
        command.addAll(arguments);
        output = Files.createTempFile(directory, "jvm", ".log");
        ProcessBuilder builder = new ProcessBuilder(command);
        builder.environment().put("TMPDIR", directory.toString());
        process = builder.redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
    }

    public Process process() {
        return process;
    }

    public String output() throws IOException {
        return Files.readString(output, ISO_8859_1);
    }

    public void awaitOutput(String text) throws Exception {
        try {
            Application.await(text, () -> !process.isAlive() || output().contains(text));
        } catch (TimeoutException e) {
            throw missing(text);
        }
        if (!output().contains(text)) {
            throw missing(text);
        }
    }

    /** As {@code kill -9} does. */
    public void kill() {
        process.destroyForcibly().onExit().join();
    }

    @Override
    public void close() {
        kill();
    }

    private IllegalStateException missing(String text) throws IOException {
        String all = output();
        return new IllegalStateException("The JVM did not print '" + text + "'. Its last output:\n"
                + all.substring(Math.max(0, all.length() - 4000)));
    }
}
