package io.github.camelcdc.cli;

import java.time.Duration;
import java.util.Locale;

/** Formats numbers, times and untrusted text for a person. */
final class Text {
    private static final int BAR = 16;

    private Text() {}

    /**
     * Escapes the characters with which a value or a name could move the cursor, start a new line or reorder a line.
     */
    static String harmless(String text) {
        StringBuilder shown = new StringBuilder(text.length());
        text.chars().forEach(unit -> {
            switch (unit) {
                case '\n' -> shown.append("\\n");
                case '\r' -> shown.append("\\r");
                case '\t' -> shown.append("\\t");
                default -> shown.append(isControl(unit) ? "\\u%04x".formatted(unit) : Character.toString(unit));
            }
        });
        return shown.toString();
    }

    static String number(long number) {
        return String.format(Locale.ROOT, "%,d", number);
    }

    /** The number with its noun, such as "1 row" or "2,000 rows". */
    static String count(long number, String noun) {
        return number(number) + ' ' + noun + (number == 1 ? "" : "s");
    }

    /**
     * The percentage done, at most 99: the total is only the server's estimate, and unfinished work must never show
     * 100%.
     */
    static int percent(long done, long estimate) {
        return (int) Math.min(99, 100 * done / Math.max(1, estimate));
    }

    static String bar(int percent) {
        int filled = BAR * percent / 100;
        return '[' + "#".repeat(filled) + ".".repeat(BAR - filled) + (percent < 10 ? "]  " : "] ") + percent + '%';
    }

    static String duration(Duration time) {
        if (time.toDays() > 1) {
            return time.toDays() + " days " + time.toHoursPart() + " h";
        }
        if (time.toHours() > 0) {
            return time.toHours() + " h " + time.toMinutesPart() + " min";
        }
        if (time.toMinutes() > 0) {
            return time.toMinutes() + " min " + time.toSecondsPart() + " s";
        }
        return time.toSeconds() >= 10 || time.toMillisPart() == 0
                ? time.toSeconds() + " s"
                : time.toSeconds() + "." + time.toMillisPart() / 100 + " s";
    }

    private static boolean isControl(int unit) {
        boolean separatorOrDirection = (unit >= 0x2028 && unit <= 0x202e) || (unit >= 0x2066 && unit <= 0x2069);
        return Character.isISOControl(unit) || separatorOrDirection;
    }
}
