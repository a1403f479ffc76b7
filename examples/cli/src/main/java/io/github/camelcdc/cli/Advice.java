package io.github.camelcdc.cli;

import io.github.camelcdc.mysql.model.CaptureStatus;
import io.github.camelcdc.mysql.model.CaptureStatus.TableBehind;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Rewrites the component's messages, which advise the author of a route, for a user of the command line. A message may come from a sync
 * in another process, so it is rewritten where it is shown. {@code AdviceTest} passes every text in the component's sources through
 * these rules, and fails if one still names something that only a route has.
 */
final class Advice {
    /** What the running command works on, which decides how a table is copied again. */
    enum Setup {
        NO_TARGET("tail --copy", "verify"),
        TARGET("the command snapshot", "verify"),
        WAY_BACK("the command snapshot --reverse", "verify --reverse");

        @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
        private final List<Rule> rules;

        Setup(String snapshot, String verify) {
            this.rules = rules(snapshot, verify);
        }
    }

    private record Rule(Pattern pattern, String replacement) {}

    // It has no initial value, because Setup's constructor may initialize this class before Setup's constants exist.
    private static volatile @Nullable Setup setup;

    private Advice() {}

    static void use(Setup running) {
        setup = running;
    }

    static String of(String message) {
        return of(message, Objects.requireNonNullElse(setup, Setup.TARGET));
    }

    static String of(String message, Setup setup) {
        String text = message;
        for (Rule rule : setup.rules) {
            text = rule.pattern().matcher(text).replaceAll(rule.replacement());
        }
        return text;
    }

    /** The status with its messages rewritten. */
    static CaptureStatus of(CaptureStatus status) {
        String error = status.lastError();
        // Thousands of tables may have the same cause.
        Map<String, String> causes = new HashMap<>();
        return new CaptureStatus(
                status.name(),
                status.phase(),
                status.ready(),
                status.caughtUp(),
                status.currentPosition(),
                status.currentTime(),
                status.checkpointPosition(),
                status.checkpointTime(),
                status.gtidSet(),
                status.lagMillis(),
                status.tables(),
                status.counts(),
                status.retries(),
                status.skipped(),
                status.reconnects(),
                error == null ? null : of(error),
                status.binlogHeadroomMillis(),
                status.failingEvents(),
                status.needsRepair(),
                status.adjusted(),
                status.behind().stream()
                        .map(table -> new TableBehind(
                                table.table(), causes.computeIfAbsent(table.cause(), Advice::of), table.since()))
                        .toList());
    }

    /** In order: a whole phrase comes before the words in it. */
    private static List<Rule> rules(String snapshot, String verify) {
        return List.of(
                // What a route does
                regex("(^|It failed: )Capture \\S+: ", "$1"),
                regex("the route failed (.*?) with (?:[\\w$]+\\.)+[\\w$]+: ", "Could not write $1: "),
                words("the route failed ", "Could not write "),
                regex("\\. The capture stops, as onRouteFailure=stop asks.*", ""),
                words("Run its route, and ask again", "Start the sync, and ask again"),
                words("when the route is started", "at the next start"),
                words("the route did not finish", "the writes did not finish"),
                words("The route has had", "The output has had"),
                words("so the route misses it here", "so it is missed here"),
                regex(
                        "so the route will not see those changes\\. Set includeCascades=true and apply the CASCADE events in the sink,",
                        "so those changes are not shown. Set includeCascades=true,"),
                words("change the value in a step before action=apply, ", ""),
                words("because Camel is stopping", "because the command is stopping"),
                words(", for example with master:,", ","),

                // Actions
                words(
                        "No capture is running; start it, let it catch up, and ask again",
                        "No sync is running. Start one, let it catch up, and run cutover again"),
                regex(
                        "\\b(No|A|The) capture (named \\S+ (?:has run|is running|is connected)|\\S+ has not answered)",
                        "$1 sync $2"),
                words("Start that capture first, or give the name,", "Run sync first, or give the --name,"),
                words("Give the name of one", "Give the --name of one"),
                words("Start the capture with reverse=true first", "Run sync --reverse first"),
                words("Restart the capture,", "Restart the sync,"),
                words("writes up with action=repair", "writes up with verify --reverse --repair"),
                words("see failingEvents in the status", "run status again in a moment"),
                words(" in the body; the status has it in failingEvents", ". The command status shows it"),
                regex("action=(\\w+) needs (.*?)(?: in the body)?(?=[,.])", "$1 needs $2"),
                regex("(The condition of a refresh .*)Change rowFilters", "$1Change the condition"),
                regex(
                        "The condition of a refresh must be one that rowFilters would take\\. The row filter of (.*?)(?: in rowFilters)? (names|cannot|has) ",
                        "The condition for $1 $2 "),
                words("the body of action=refresh", "the argument of refresh"),
                words("action=snapshot", snapshot),
                words("action=verify", verify),
                words("action=repair", verify + " --repair"),
                regex("action=(skip|refresh)", "the command $1"),

                // Options that are arguments or variables
                words(
                        "username and password (in a URI, write password=RAW(...))",
                        "the user in --source and the password in " + Passwords.variableInUse("SOURCE_PASSWORD")),
                words(
                        "Use the options host, port, username and password",
                        "Use --source and " + Passwords.variableInUse("SOURCE_PASSWORD")),
                regex("\\w+Supplier gave no password: (?:[\\w.]+: )?", ""),
                regex("the option host|(?<=[Ss]et )host(?= to)|(?<=but )host(?= leads)", "the host in --source"),
                words("Check host and port", "Check the host and port in --source"),
                regex(
                        " ?jdbc:postgresql://host:5432/database or jdbc:mysql://host:3306, with the account in targetUsername and targetPassword",
                        " postgresql://user@host:5432/database or mysql://user@host:3306"),
                words(
                        "jdbc:mysql://dw:3306, with the account in targetUsername and targetPassword",
                        "mysql://etl@dw:3306"),
                words("targetUrl=jdbc:postgresql://dw/shop", "--target postgresql://etl@dw/shop"),
                words(
                        "targetUsername and targetPassword",
                        "the user in --target and the password in " + Passwords.variableInUse("TARGET_PASSWORD")),
                words("targetNames or targetUsername", "targetNames"),
                words("targetUrl", "--target"),
                regex("(without|Remove|add) reverse\\b", "$1 --reverse"),
                regex("acceptLosses(?!=)", "--accept"),
                words("acceptLosses=", "--accept "),
                words("use its name and checkpointTable", "use its --name and checkpointTable"),
                words("another capture name", "another --name"),

                // Options that take a Java object, and the JVM's own
                regex(
                        "(?:, | or )(?:checkpointDataSource or checkpointRepository|sslContextParameters|targetDataSource)\\b",
                        ""),
                words("with checkpointDataSource or a target", "with a target"),
                words("Start Java with -Xmx", "Set JAVA_OPTS=-Xmx"),
                words("point java.io.tmpdir elsewhere", "set JAVA_OPTS=-Djava.io.tmpdir=DIRECTORY"));
    }

    private static Rule words(String found, String replacement) {
        return new Rule(Pattern.compile(found, Pattern.LITERAL), Matcher.quoteReplacement(replacement));
    }

    private static Rule regex(String found, String replacement) {
        return new Rule(Pattern.compile(found), replacement);
    }
}
