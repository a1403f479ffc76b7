package io.github.camelcdc.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** The command line as a process, with pipes or on a pseudo-terminal, where all of its output is {@link #out()}. */
final class Run implements AutoCloseable {
    static final String JAVA =
            Path.of(System.getProperty("java.home"), "bin", "java").toString();
    static final String CTRL_C = "\003";

    private static final Duration PATIENCE = Duration.ofMinutes(4);

    private final Process process;
    private final ByteArrayOutputStream out = new ByteArrayOutputStream();
    private final ByteArrayOutputStream err = new ByteArrayOutputStream();
    private final List<Thread> readers;

    Run(Path directory, Map<String, String> environment, List<String> command) throws IOException {
        ProcessBuilder builder = new ProcessBuilder(command).directory(directory.toFile());
        builder.environment()
                .keySet()
                .removeAll(List.of(
                        "SOURCE_PASSWORD",
                        "TARGET_PASSWORD",
                        "SOURCE_PASSWORD_FILE",
                        "TARGET_PASSWORD_FILE",
                        "NO_COLOR"));
        builder.environment().putAll(Map.of("TERM", "xterm", "SHELL", "/bin/sh"));
        builder.environment().putAll(environment);
        process = builder.start();
        readers = List.of(copying(process.getInputStream(), out), copying(process.getErrorStream(), err));
    }

    static Run piped(Path directory, String... arguments) throws IOException {
        return new Run(directory, Map.of(), command(arguments));
    }

    static Run onTerminal(Path directory, Map<String, String> environment, String... arguments) throws IOException {
        return shellOnTerminal(directory, environment, "exec " + inShell(arguments));
    }

    /** The terminal is util-linux's. */
    static Run shellOnTerminal(Path directory, Map<String, String> environment, String line) throws IOException {
        return new Run(directory, environment, List.of("script", "-qefc", line, "/dev/null"));
    }

    /** A build that runs in the background ignores SIGINT, and its children would too. */
    static List<String> command(String... arguments) {
        List<String> command = new ArrayList<>(List.of(
                "env",
                "--default-signal=INT",
                JAVA,
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-Dfile.encoding=ISO-8859-1",
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName()));
        command.addAll(List.of(arguments));
        return command;
    }

    static String inShell(String... arguments) {
        return command(arguments).stream()
                .map(word -> "'" + word.replace("'", "'\\''") + "'")
                .collect(joining(" "));
    }

    static String[] join(List<String> first, String... more) {
        return Stream.concat(first.stream(), Stream.of(more)).toArray(String[]::new);
    }

    String out() {
        return out.toString(UTF_8);
    }

    String err() {
        return err.toString(UTF_8);
    }

    /** Waits for a text on either stream. */
    void awaitText(String text) {
        await().atMost(PATIENCE)
                .until(() -> (out() + err()).contains(text) || readers.stream().noneMatch(Thread::isAlive));
        assertThat(out() + err()).contains(text);
    }

    void type(String keys) throws IOException {
        process.getOutputStream().write(keys.getBytes(UTF_8));
        process.getOutputStream().flush();
    }

    void interrupt() throws IOException, InterruptedException {
        new ProcessBuilder("sh", "-c", "kill -INT " + process.pid()).start().waitFor();
    }

    /** Sends SIGTERM, as systemd and Kubernetes do. */
    void terminate() {
        process.toHandle().destroy();
    }

    /** Waits for the end, which must come with this status. */
    Run endsWith(int status) throws InterruptedException {
        assertThat(process.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS))
                .as("has ended, after:%n%s%s", out(), err())
                .isTrue();
        for (Thread reader : readers) {
            reader.join();
        }
        assertThat(process.exitValue())
                .as("the status, after:%n%s%s", out(), err())
                .isEqualTo(status);
        return this;
    }

    @Override
    public void close() {
        process.descendants().forEach(ProcessHandle::destroyForcibly);
        process.destroyForcibly().onExit().join();
    }

    private static Thread copying(InputStream from, ByteArrayOutputStream to) {
        Thread reader = new Thread(() -> {
            try {
                from.transferTo(to);
            } catch (IOException closed) {
                // The test has killed the process.
            }
        });
        reader.start();
        return reader;
    }
}
