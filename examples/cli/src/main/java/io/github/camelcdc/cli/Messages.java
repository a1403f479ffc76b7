package io.github.camelcdc.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Writes to standard error: ordinary lines and, on a terminal, a progress panel beneath them that is redrawn in place. Without a
 * terminal, an event is one line that starts with its time, as collectors of logs expect. Thread-safe.
 */
final class Messages {
    private static final PrintStream ERROR = new PrintStream(new FileOutputStream(FileDescriptor.err), false, UTF_8);

    private static final String WRAP_OFF = "\033[?7l";
    private static final String WRAP_ON = "\033[?7h";

    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSX", Locale.ROOT)
            .withZone(ZoneOffset.UTC);

    private static volatile boolean verbose;
    private static boolean onlyEvents;
    private static @Nullable Boolean terminal;
    private static List<String> panel = List.of();

    private Messages() {}

    static void setVerbose(boolean wanted) {
        verbose = wanted;
    }

    static boolean isVerbose() {
        return verbose;
    }

    /** Treats every line as an event, for a command that runs until it is stopped. */
    static synchronized void showOnlyEvents() {
        onlyEvents = true;
    }

    /** Prints a command's answer or error, which may have several lines. */
    static synchronized void line(String text) {
        if (onlyEvents) {
            event(text);
        } else {
            printLines(text);
        }
    }

    /** Prints something that has happened while a command runs. */
    static synchronized void event(String text) {
        if (terminal == null) {
            terminal = Terminal.ERROR.isPresent();
        }
        // Our own further lines are indented. Any other line break comes from a name or a server, and is escaped.
        printLines(
                terminal
                        ? text
                        : TIME.format(Instant.now())
                                + ' '
                                + Text.harmless(text.strip().replaceAll("\n +", " ")));
    }

    private static void printLines(String text) {
        StringBuilder out = erasePanel();
        text.lines().forEach(line -> out.append(Text.harmless(line)).append('\n'));
        print(out, panel);
    }

    static void error(String text) {
        line("mysql-cdc: " + text);
    }

    /** Prints the stack trace, if {@code --verbose} has asked for it. */
    static synchronized void trace(Throwable fault) {
        if (verbose) {
            StringWriter trace = new StringWriter();
            fault.printStackTrace(new PrintWriter(trace));
            line(trace.toString().replace("\r\n", "\n").replace("\t", "    "));
        }
    }

    /** Replaces the progress panel. Call it only on a terminal. */
    static synchronized void showPanel(List<String> lines) {
        if (!lines.equals(panel)) {
            print(erasePanel(), lines);
        }
    }

    private static StringBuilder erasePanel() {
        return new StringBuilder(panel.isEmpty() ? "" : "\r\033[" + panel.size() + "A\033[J");
    }

    /**
     * Prints the text and then the panel. Line wrapping is off for the panel, because erasing it moves the cursor up by
     * its number of lines.
     */
    private static void print(StringBuilder out, List<String> newPanel) {
        newPanel.forEach(line ->
                out.append(WRAP_OFF).append(Text.harmless(line)).append(WRAP_ON).append('\n'));
        panel = newPanel;
        ERROR.print(out);
        ERROR.flush();
    }
}
