package io.github.camelcdc.cli;

import static io.github.camelcdc.cli.OptionGroup.CAPTURE;
import static io.github.camelcdc.cli.OptionGroup.EVENTS;
import static io.github.camelcdc.cli.OptionGroup.READING;
import static io.github.camelcdc.cli.OptionGroup.ROWS;
import static io.github.camelcdc.cli.OptionGroup.SOURCE;
import static io.github.camelcdc.cli.OptionGroup.STORE;
import static io.github.camelcdc.cli.OptionGroup.TARGET;

import java.util.Locale;
import java.util.Set;

/**
 * What a command does, and so which endpoint options it takes. Every command with a target takes the options that describe the copy.
 */
enum Purpose {
    TAIL(SOURCE, ROWS, READING, CAPTURE, EVENTS, STORE),
    SYNC(SOURCE, ROWS, TARGET, READING, CAPTURE),
    /** Takes the options of the capture that it checks, which are those of {@link #SYNC} if there is a target. */
    CHECK(SOURCE, ROWS, READING, CAPTURE, EVENTS, STORE),
    SCHEMA(SOURCE, ROWS, TARGET),
    VERIFY(SOURCE, ROWS, TARGET, READING),
    /** Takes all of a sync's options, because it prints the sync for the way back. */
    CUTOVER(SOURCE, ROWS, TARGET, READING, CAPTURE, OptionGroup.CUTOVER),
    SPLIT(SOURCE, ROWS),
    /** Reaches a sync through its target's records. It needs the source only for the way back, whose records are there. */
    STEER(SOURCE, ROWS, TARGET);

    @SuppressWarnings("ImmutableEnumChecker") // Set.of is immutable.
    private final Set<OptionGroup> groups;

    Purpose(OptionGroup... groups) {
        this.groups = Set.of(groups);
    }

    static Purpose ofCommand(String name) {
        return Set.of("status", "skip", "refresh", "snapshot").contains(name)
                ? STEER
                : valueOf(name.toUpperCase(Locale.ROOT));
    }

    boolean takes(OptionGroup group, boolean withTarget) {
        return (this == CHECK && withTarget ? SYNC : this).groups.contains(group);
    }

    /** Whether the command is given all the arguments of the sync, and so must pass over such an option instead of refusing it. */
    boolean passesOver(OptionGroup group) {
        return this == VERIFY && SYNC.groups.contains(group);
    }

    /** Whether a file may hold such an option for another command. A file that is used with a target describes a sync, not a tail. */
    static boolean mayBeInFile(OptionGroup group, boolean withTarget) {
        return CUTOVER.groups.contains(group) || (!withTarget && TAIL.groups.contains(group));
    }
}
