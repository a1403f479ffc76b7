package io.github.camelcdc.examples.support;

import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.stream.Stream;

/** Owns the servers, JVMs and directories of an example's demonstration, and closes them in reverse order, also on Ctrl-C. */
public final class Tour implements AutoCloseable {
    private final Deque<AutoCloseable> owned = new ConcurrentLinkedDeque<>();

    public Tour() {
        Runtime.getRuntime().addShutdownHook(new Thread(this::abandon));
    }

    /** Turns off the component's INFO log. Call it before the first logger is created. */
    public static void logOnlyWarnings() {
        System.setProperty("org.slf4j.simpleLogger.log.io.github.camelcdc", "warn");
    }

    public <T extends AutoCloseable> T own(T resource) {
        owned.push(resource);
        return resource;
    }

    public ThrowawayServer server() throws IOException {
        return servers(1).get(0);
    }

    /** Servers that start side by side. */
    public List<ThrowawayServer> servers(int count) throws IOException {
        List<ThrowawayServer> servers = new ArrayList<>();
        while (servers.size() < count) {
            servers.add(own(new ThrowawayServer()));
        }
        for (ThrowawayServer server : servers) {
            server.awaitReady();
        }
        return servers;
    }

    public Path directory() throws IOException {
        Path directory = Files.createTempDirectory("mysql-cdc-example");
        owned.push(() -> {
            try (Stream<Path> files = Files.walk(directory)) {
                files.sorted(Comparator.reverseOrder()).map(Path::toFile).forEach(File::delete);
            }
        });
        return directory;
    }

    @Override
    public void close() {
        release();
    }

    /** Ctrl-C also stops the servers, so the errors of other threads about lost connections are discarded. */
    private void abandon() {
        PrintStream nowhere = new PrintStream(OutputStream.nullOutputStream());
        System.setOut(nowhere);
        System.setErr(nowhere);
        release();
    }

    private synchronized void release() {
        while (!owned.isEmpty()) {
            try {
                owned.pop().close();
            } catch (Exception e) {
                System.err.println("Could not clean up: " + e);
            }
        }
    }
}
