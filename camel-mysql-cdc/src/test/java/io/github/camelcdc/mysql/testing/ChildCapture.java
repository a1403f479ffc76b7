package io.github.camelcdc.mysql.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelcdc.mysql.model.CaptureStatus;
import io.github.camelcdc.mysql.model.ChangeEvent;
import java.io.BufferedReader;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.camel.CamelContext;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.impl.DefaultCamelContext;

/** A capture in a JVM of its own with a 128 MB heap, which appends each event to a file and can be killed. */
public final class ChildCapture implements AutoCloseable {
    private final String uri;
    private final Path journal;
    private final Path log;
    private Process process;

    public ChildCapture(String uri, Path directory) throws IOException {
        this.uri = uri;
        this.journal = Files.createFile(directory.resolve("journal"));
        this.log = directory.resolve("child.log");
    }

    public void start() throws IOException {
        process = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx128m",
                        "-XX:+UseSerialGC",
                        "-XX:TieredStopAtLevel=1",
                        "-XX:+ExitOnOutOfMemoryError",
                        "-cp",
                        System.getProperty("java.class.path"),
                        ChildCapture.class.getName(),
                        uri,
                        journal.toString())
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()))
                .start();
    }

    /** Sends SIGKILL. */
    public void kill() {
        process.destroyForcibly().onExit().join();
    }

    /** Has the route fail its next few exchanges. */
    public void failRoute() throws IOException {
        send("fail");
    }

    /** Waits for the route to get a further event. */
    public void awaitProgress() {
        long before = journal.toFile().length();
        TestCapture.await(() -> journal.toFile().length() > before || !process.isAlive());
        assertThat(process.isAlive()).as(this::log).isTrue();
    }

    /** Lets the capture catch up and stop. */
    public void finish() throws Exception {
        send("finish");
        assertThat(process.waitFor(4, TimeUnit.MINUTES) && process.exitValue() == 0)
                .as(this::log)
                .isTrue();
    }

    /** The rows of a sink that has upserted and deleted by key, as {@link Replica#text} prints them. */
    public List<String> rows(String table) throws IOException {
        Map<String, String> rows = new HashMap<>();
        for (String line : Files.readAllLines(journal)) {
            // A kill may have cut a line short.
            String[] fields = line.split("\t", -1);
            if (fields.length == 5 && fields[1].equals(table)) {
                switch (fields[0]) {
                    case "TRUNCATE" -> rows.clear();
                    case "DELETE" -> rows.remove(fields[2]);
                    default -> rows.put(fields[2], fields[3]);
                }
            }
        }
        return rows.values().stream().sorted().toList();
    }

    public String log() {
        try {
            return new String(Files.readAllBytes(log), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        kill();
    }

    private void send(String command) throws IOException {
        process.getOutputStream().write((command + '\n').getBytes(UTF_8));
        process.getOutputStream().flush();
    }

    public static void main(String[] arguments) throws Exception {
        AtomicInteger failures = new AtomicInteger();
        try (OutputStream journal = new FileOutputStream(arguments[1], true);
                CamelContext context = new DefaultCamelContext()) {
            RouteBuilder.addRoutes(
                    context,
                    route -> route.from(arguments[0]).process(exchange -> {
                        if (failures.getAndUpdate(left -> Math.max(0, left - 1)) > 0) {
                            throw new IllegalStateException("the sink is down");
                        }
                        for (ChangeEvent event : TestCapture.eventsOf(exchange.getMessage())) {
                            String line = String.join(
                                    "\t",
                                    event.operation(),
                                    event.table(),
                                    Replica.text(event.key()),
                                    Replica.text(event.after()),
                                    "");
                            journal.write(('\n' + line).getBytes(UTF_8));
                        }
                    }));
            context.start();
            BufferedReader commands = new BufferedReader(new InputStreamReader(System.in, UTF_8));
            String command = commands.readLine();
            for (; "fail".equals(command); command = commands.readLine()) {
                failures.set(3);
            }
            var template = context.createProducerTemplate();
            while (command != null) {
                CaptureStatus status = template.requestBody("mysql-cdc:test?action=status", null, CaptureStatus.class);
                assertThat(status.phase()).as(status.lastError()).isNotEqualTo(CaptureStatus.Phase.FAILED);
                command = status.caughtUp() ? null : command;
                Thread.sleep(50);
            }
        }
    }
}
