package io.github.camelcdc.cli;

import io.github.camelcdc.mysql.model.CaptureStatus;
import io.github.camelcdc.mysql.model.CaptureStatus.FailingEvent;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The commands that send one action to a running sync, through its target. */
abstract class SteeringCommand implements Callable<Integer> {
    private static final String REACH =
            "It reaches the sync through the target, from any machine, and needs only --target and the sync's --name.";

    private static final int MOST_TABLES_NAMED = 10;

    @Mixin
    private CaptureOptions options = new CaptureOptions(Purpose.STEER);

    @Mixin
    private RequiredTarget target = new RequiredTarget(options);

    @Mixin
    private Direction direction = new Direction();

    /** What to tell a user who has typed more words than the command takes. */
    abstract String usage();

    final <T> T ask(String action, @Nullable String body, Class<T> answer) throws Exception {
        try (Capture capture = new Capture(options, target.address(), direction.with(configuration -> {}))) {
            return capture.ask(action, body, answer);
        }
    }

    /** Another command for the same sync, as it is typed. */
    final String commandLine(List<String> words) {
        return direction.commandLine(words, options, target.address());
    }

    /** Asks for a copy or a refresh, and prints its tables. */
    final int request(String action, String body, String doing) throws Exception {
        List<?> tables = ask(action, body, List.class);
        String named = tables.size() <= MOST_TABLES_NAMED
                ? String.join(", ", tables.stream().map(String::valueOf).toList())
                : Text.count(tables.size(), "table");
        Output.report(List.of("The sync will " + doing.formatted(named) + ". The command status shows its progress."));
        return Shutdown.GOOD;
    }

    @Command(
            name = "status",
            description = {
                "Show what a sync is doing, or when it was last seen.",
                REACH,
                "The exit status is 1 unless the sync is running and ready."
            },
            footerHeading = "%nExample:%n",
            footer = Status.EXAMPLE)
    static final class Status extends SteeringCommand {
        static final String EXAMPLE = "  mysql-cdc status --target postgresql://etl@dw/shop";

        @Option(names = "--json", description = "Print the whole status as one line of JSON.")
        private boolean json;

        @Override
        String usage() {
            return "Choose the sync with --target and --name, or with --config";
        }

        @Override
        public Integer call() throws Exception {
            CaptureStatus status = Advice.of(ask("status", null, CaptureStatus.class));
            Output.report(json ? List.of(status.toJson()) : StatusLines.of(status, this::commandLine));
            return status.ready() ? Shutdown.GOOD : Shutdown.NOT_READY;
        }
    }

    @Command(
            name = "skip",
            description = {
                "Pass over the event on which a sync is stuck. Its table is then listed as needing repair.",
                REACH
            },
            footerHeading = "%nExample:%n",
            footer = "  mysql-cdc skip ID --target postgresql://etl@dw/shop")
    @SuppressWarnings("NullAway.Init") // Picocli sets the parameter.
    static final class Skip extends SteeringCommand {
        @Parameters(paramLabel = "ID", description = "The event's id, as status prints it.")
        private String id;

        @Override
        String usage() {
            return "Give one id, in quotes if it has spaces. The command status prints the whole command";
        }

        @Override
        public Integer call() throws Exception {
            FailingEvent event = ask("skip", id, FailingEvent.class);
            Output.report(
                    List.of(
                            "Skipped " + StatusLines.describe(event) + '.',
                            "The target may differ from the source until the command status lists no table that needs repair."));
            return Shutdown.GOOD;
        }
    }

    @Command(
            name = "refresh",
            description = {"Have a sync read some rows again, and write them to the target.", REACH},
            footerHeading = "%nExample:%n",
            footer =
                    "  mysql-cdc refresh 'shop.orders WHERE id BETWEEN 5 AND 9' \\%n      --target postgresql://etl@dw/shop")
    @SuppressWarnings("NullAway.Init") // Picocli sets the parameter.
    static final class Refresh extends SteeringCommand {
        @Parameters(
                paramLabel = "ROWS",
                description = "A table with an optional WHERE, in quotes. Put semicolons between several.")
        private String rows;

        @Override
        String usage() {
            return "Put the table and its condition in quotes: 'shop.orders WHERE id < 9'";
        }

        @Override
        public Integer call() throws Exception {
            return request("refresh", rows, "refresh those rows of %s");
        }
    }

    @Command(
            name = "snapshot",
            description = {"Have a sync copy whole tables again. Rows that only the target has are deleted.", REACH},
            footerHeading = "%nExample:%n",
            footer = "  mysql-cdc snapshot shop.orders --target postgresql://etl@dw/shop")
    @SuppressWarnings("NullAway.Init") // Picocli sets the parameter.
    static final class Snapshot extends SteeringCommand {
        private static final Pattern CONDITION = Pattern.compile("(?i)[\\s,]WHERE[\\s,(]");

        @Parameters(paramLabel = "TABLES", arity = "1..*", description = "The tables, such as 'shop.orders,crm.*'.")
        private List<String> tables;

        @Override
        String usage() {
            return "Put commas between tables, in quotes: 'shop.orders,crm.*'";
        }

        @Override
        public Integer call() throws Exception {
            String list = String.join(",", tables);
            if (CONDITION.matcher(list.replaceAll("`[^`]*`", "")).find()) {
                throw new IllegalArgumentException(
                        "snapshot copies whole tables, and takes no WHERE. For some rows, use the command refresh");
            }
            return request("snapshot", list, "copy %s again");
        }
    }
}
