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

/** Owns what an example starts to show itself, and ends it all in reverse order, also on Ctrl-C. */
public final class Tour implements AutoCloseable {
    private final Deque<AutoCloseable> owned = new ConcurrentLinkedDeque<>();

    public Tour() {
        Runtime.getRuntime().addShutdownHook(new Thread(this::abandon));
    }

    /** Leaves the output to the tour's own words and to warnings. It must come before the first logger is made. */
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

    /** Ctrl-C reaches the servers too, and what the other threads have to say about losing them is noise. */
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
