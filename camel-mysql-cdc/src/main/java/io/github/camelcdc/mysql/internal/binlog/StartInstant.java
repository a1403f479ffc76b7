package io.github.camelcdc.mysql.internal.binlog;

import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.binlog.position.Offset;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.function.ToLongFunction;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A {@code startPosition} that is a time, and the decisions of the search for it. It does no I/O of its own. */
record StartInstant(Instant instant) {
    static final String EXAMPLE = "2026-03-01T14:00:00Z";

    private static final Pattern DATE_AND_TIME = Pattern.compile("\\d{4}-\\d\\d-\\d\\d[Tt ].*");

    /** How far the clock of whoever chose the instant may be ahead of the server's. */
    private static final Duration CLOCK_TOLERANCE = Duration.ofMinutes(1);

    /** Returns null if the text is another kind of position, and throws if it is a time that cannot be read. */
    static @Nullable StartInstant parse(String text) {
        if (!DATE_AND_TIME.matcher(text).matches()) {
            return null;
        }
        // A URI turns the plus sign of a zone offset into a space.
        String iso = text.substring(0, 10) + 'T' + text.substring(11).replaceFirst(" \\+?(?=\\d\\d(:\\d\\d)?$)", "+");
        try {
            return new StartInstant(OffsetDateTime.parse(iso).toInstant());
        } catch (DateTimeException e) {
            throw new CaptureException(
                    "startPosition '" + text + "' is not an instant. Give a date, a time and a zone, as in " + EXAMPLE
                            + " or 2026-03-01T15:00:00+01:00",
                    e);
        }
    }

    /** Refuses an instant that the binlog does not reach back to, or that is still to come. */
    void requireWithin(long oldestMillis, long nowMillis, String address) {
        Instant oldest = Instant.ofEpochMilli(oldestMillis);
        Instant now = Instant.ofEpochMilli(nowMillis);
        if (instant.isBefore(oldest)) {
            throw new CaptureException("startPosition " + instant + " is older than the binlog of " + address
                    + ", which begins at " + oldest + ". Give that instant or a later one, or copy the tables with"
                    + " snapshotMode=initial");
        }
        if (instant.isAfter(now.plus(CLOCK_TOLERANCE))) {
            throw new CaptureException("startPosition " + instant + " is in the future: on " + address + " it is " + now
                    + ". Check the time and its zone, or remove startPosition to start from now");
        }
    }

    /**
     * Bisects for the last file that was surely begun before the instant, or else the oldest. No earlier file has a commit
     * at or after the instant.
     *
     * @param createdAt when a file was begun, rounded down to a second
     */
    String firstFileToRead(List<Offset> files, ToLongFunction<String> createdAt) {
        int low = 0;
        int high = files.size() - 1;
        while (low < high) {
            int middle = (low + high + 1) >>> 1;
            if (createdAt.applyAsLong(files.get(middle).file()) + 1000 <= instant.toEpochMilli()) {
                low = middle;
            } else {
                high = middle - 1;
            }
        }
        return files.get(low).file();
    }

    /** Whether a commit may have been at or after the instant. Where only its second is logged, that whole second counts. */
    boolean isReachedBy(long commitMillis) {
        boolean wholeSecond = commitMillis % 1000 == 0;
        return commitMillis + (wholeSecond ? 999 : 0) >= instant.toEpochMilli();
    }
}
