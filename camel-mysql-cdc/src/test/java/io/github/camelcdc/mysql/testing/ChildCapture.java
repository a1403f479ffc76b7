package io.github.camelcdc.mysql.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelcdc.mysql.MySqlCdcConstants;
import io.github.camelcdc.mysql.model.CaptureStatus;
import io.github.camelcdc.mysql.model.ChangeEvent;
import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.apache.camel.CamelContext;
import org.apache.camel.Message;
import org.apache.camel.ProducerTemplate;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.impl.DefaultCamelContext;
import org.apache.camel.model.RouteDefinition;
import org.awaitility.Awaitility;

/** A capture in a JVM of its own with a small heap, which writes to its target, if it has one, appends each event to a file, and can be killed. */
public final class ChildCapture implements AutoCloseable {
    private static final String CAUGHT_UP = "The child has caught up";
    private static final int LONGEST_VALUE = 1000;

    private final String uri;
    private final int heapMegabytes;
    private final Path journal;
    private final Path log;
    private Process process;
    private boolean keepsBatches;

    /** One event in the journal. Of a body in a JSON format, the length stands for the row after. */
    private record Line(String operation, String table, String id, String key, String before, String after) {
        static Line of(ChangeEvent event) {
            return new Line(
                    event.operation(),
                    event.table(),
                    event.eventId(),
                    text(event.key()),
                    text(event.before()),
                    text(event.after()));
        }

        static Line ofJson(Message message) {
            return new Line(
                    message.getHeader(MySqlCdcConstants.OPERATION, String.class),
                    message.getHeader(MySqlCdcConstants.TABLE, String.class),
                    message.getHeader(MySqlCdcConstants.EVENT_ID, String.class),
                    message.getHeader(MySqlCdcConstants.KEY, String.class),
                    null,
                    String.valueOf(message.getBody(String.class).length()));
        }

        /** Returns null for a line that a kill has cut short. */
        static Line parse(String text) {
            String[] fields = text.split("\t", -1);
            return fields.length < 7
                    ? null
                    : new Line(fields[0], fields[1], fields[2], fields[3], fields[4], fields[5]);
        }

        byte[] bytes() {
            return ('\n' + String.join("\t", operation, table, id, key, before, after, "")).getBytes(UTF_8);
        }
    }

    /** With a heap of 128 MB. */
    public ChildCapture(String uri, Path directory) throws IOException {
        this(uri, directory, 128);
    }

    public ChildCapture(String uri, Path directory, int heapMegabytes) throws IOException {
        this.uri = uri;
        this.heapMegabytes = heapMegabytes;
        this.journal = Files.createFile(directory.resolve("journal"));
        this.log = directory.resolve("child.log");
    }

    /** Has the journal keep each exchange's events whole and together, for {@link #batches} in place of the rows. */
    public ChildCapture keepingBatches() {
        keepsBatches = true;
        return this;
    }

    public void start() throws IOException {
        process = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx" + heapMegabytes + "m",
                        "-XX:+UseSerialGC",
                        "-XX:TieredStopAtLevel=1",
                        "-XX:+ExitOnOutOfMemoryError",
                        "-cp",
                        System.getProperty("java.class.path"),
                        ChildCapture.class.getName(),
                        uri,
                        journal.toString(),
                        String.valueOf(keepsBatches))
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

    /** Waits until the capture's status says that the route has all that is committed. */
    public void catchUp() throws IOException {
        int from = log().length();
        send("catch up");
        Awaitility.await()
                .atMost(Duration.ofMinutes(4))
                .until(() -> log().indexOf(CAUGHT_UP, from) >= 0 || !process.isAlive());
        assertThat(process.isAlive()).as(this::log).isTrue();
    }

    /** Waits for the capture to fail, and returns its log. */
    public String awaitFailure() throws Exception {
        send("finish");
        assertThat(process.waitFor(2, TimeUnit.MINUTES) && process.exitValue() != 0)
                .as(this::log)
                .isTrue();
        return log();
    }

    /** Lets the capture catch up and stop. */
    public void finish() throws Exception {
        send("finish");
        assertThat(process.waitFor(4, TimeUnit.MINUTES) && process.exitValue() == 0)
                .as(this::log)
                .isTrue();
    }

    /** The rows of a sink that has upserted and deleted by key, as {@link #text} prints them. */
    public List<String> rows(String table) throws IOException {
        Map<String, String> rows = new HashMap<>();
        for (Line line : linesOf(table)) {
            switch (line.operation()) {
                case "TRUNCATE" -> rows.clear();
                case "DELETE" -> rows.remove(line.key());
                default -> rows.put(line.key(), line.after());
            }
        }
        return rows.values().stream().sorted().toList();
    }

    /** The rows of a sink for a table without a key, which cannot upsert and so drops repeated changes by their ids. */
    public List<String> rowsWithoutKey(String table) throws IOException {
        List<String> rows = new ArrayList<>();
        Set<String> applied = new HashSet<>();
        for (Line line : linesOf(table)) {
            if (line.operation().equals("TRUNCATE")) {
                rows.clear();
            } else if (line.operation().equals("READ")) {
                rows.add(line.after());
            } else if (applied.add(line.id())) {
                if (!line.operation().equals("INSERT")) {
                    assertThat(rows.remove(line.before()))
                            .as("the sink has the row of %s", line)
                            .isTrue();
                }
                if (!line.operation().equals("DELETE")) {
                    rows.add(line.after());
                }
            }
        }
        return rows.stream().sorted().toList();
    }

    /** The events of each exchange, in the route's order. */
    @SuppressWarnings({"unchecked", "BanSerializableRead"}) // The child wrote these lists.
    public List<List<ChangeEvent>> batches() throws IOException, ClassNotFoundException {
        List<List<ChangeEvent>> batches = new ArrayList<>();
        for (String line : Files.readAllLines(journal)) {
            if (line.endsWith("\t")) {
                try (ObjectInputStream in = new ObjectInputStream(
                        new ByteArrayInputStream(Base64.getDecoder().decode(line.strip())))) {
                    batches.add((List<ChangeEvent>) in.readObject());
                }
            }
        }
        return batches;
    }

    /** How many events of this operation the route has had, repeats included. */
    public long count(String operation) throws IOException {
        return lines().filter(line -> line.operation().equals(operation)).count();
    }

    /** A row as {@link Replica#text} prints it, but with the length and hash of each long value in its place. */
    public static String text(Map<String, Object> row) {
        if (row == null) {
            return null;
        }
        Map<String, Object> shortened = new LinkedHashMap<>(row);
        shortened.replaceAll((column, value) -> shorten(value));
        return Replica.text(shortened);
    }

    private static Object shorten(Object value) {
        if (value instanceof byte[] bytes && bytes.length > LONGEST_VALUE) {
            return bytes.length + " bytes #" + Arrays.hashCode(bytes);
        }
        if (value instanceof String text && text.length() > LONGEST_VALUE) {
            return text.length() + " characters #" + text.hashCode();
        }
        return value;
    }

    private Stream<Line> lines() throws IOException {
        return new String(Files.readAllBytes(journal), UTF_8)
                .lines()
                .map(Line::parse)
                .filter(Objects::nonNull);
    }

    private List<Line> linesOf(String table) throws IOException {
        return lines().filter(line -> line.table().equals(table)).toList();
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
            RouteBuilder.addRoutes(context, route -> {
                RouteDefinition from = route.from(arguments[0]);
                if (arguments[0].contains("targetUrl=")) {
                    from.to(TestCapture.APPLY);
                }
                from.process(exchange -> {
                    if (failures.getAndUpdate(left -> Math.max(0, left - 1)) > 0) {
                        throw new IllegalStateException("the sink is down");
                    }
                    if (Boolean.parseBoolean(arguments[2])) {
                        appendWhole(exchange.getMessage(), journal);
                    } else {
                        append(exchange.getMessage(), journal);
                    }
                });
            });
            context.start();
            ProducerTemplate template = context.createProducerTemplate();
            BufferedReader commands = new BufferedReader(new InputStreamReader(System.in, UTF_8));
            for (String command = commands.readLine(); command != null; command = commands.readLine()) {
                if (command.equals("fail")) {
                    failures.set(3);
                    continue;
                }
                awaitCaughtUp(template);
                if (command.equals("finish")) {
                    return;
                }
                System.out.println(CAUGHT_UP);
            }
        }
    }

    private static void append(Message message, OutputStream journal) throws IOException {
        if (message.getHeader(MySqlCdcConstants.KEY) instanceof String) {
            journal.write(Line.ofJson(message).bytes());
            return;
        }
        for (ChangeEvent event : TestCapture.eventsOf(message)) {
            journal.write(Line.of(event).bytes());
        }
    }

    private static void appendWhole(Message message, OutputStream journal) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(new ArrayList<>(TestCapture.eventsOf(message)));
        }
        journal.write(('\n' + Base64.getEncoder().encodeToString(bytes.toByteArray()) + '\t').getBytes(UTF_8));
    }

    private static void awaitCaughtUp(ProducerTemplate template) throws InterruptedException {
        while (true) {
            CaptureStatus status = template.requestBody("mysql-cdc:test?action=status", null, CaptureStatus.class);
            assertThat(status.phase()).as(status.lastError()).isNotEqualTo(CaptureStatus.Phase.FAILED);
            if (status.caughtUp()) {
                return;
            }
            // A status lists every table, so one of thousands of tables is asked for less often.
            Thread.sleep(50 + status.tables().size() / 30);
        }
    }
}
