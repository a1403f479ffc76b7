package io.github.camelcdc.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.PrintWriter;
import java.util.List;
import java.util.stream.Collectors;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.HelpCommand;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** Reads the arguments, runs a command, and exits with its status. */
@Command(
        name = "mysql-cdc",
        description = "Shows the changes of a MySQL or MariaDB, or keeps another database equal to it.",
        synopsisSubcommandLabel = "COMMAND",
        mixinStandardHelpOptions = true,
        versionProvider = Main.Version.class,
        scope = ScopeType.INHERIT,
        sortOptions = false,
        sortSynopsis = false,
        subcommands = {
            CheckCommand.class,
            SchemaCommand.class,
            TailCommand.class,
            SyncCommand.class,
            SteeringCommand.Status.class,
            SteeringCommand.Skip.class,
            SteeringCommand.Refresh.class,
            SteeringCommand.Snapshot.class,
            VerifyCommand.class,
            CutoverCommand.class,
            SplitCommand.class,
            HelpCommand.class
        },
        footerHeading = "%nExamples:%n",
        footer = {
            CheckCommand.EXAMPLE,
            SchemaCommand.EXAMPLE,
            TailCommand.EXAMPLE,
            SyncCommand.EXAMPLE,
            SteeringCommand.Status.EXAMPLE,
            VerifyCommand.EXAMPLE,
            CutoverCommand.EXAMPLE,
            SplitCommand.EXAMPLE,
            "",
            Main.PASSWORDS,
            "The exit status is 0 for good, 1 for not ready or not equal, and 2 for any other failure."
        })
public final class Main {
    static final String PASSWORDS = "Passwords come from SOURCE_PASSWORD and TARGET_PASSWORD, from the files that"
            + " SOURCE_PASSWORD_FILE and TARGET_PASSWORD_FILE name, or from a prompt.";

    private Main() {}

    public static void main(String[] arguments) {
        LogProvider.takeOverJavaLogging();
        Thread.setDefaultUncaughtExceptionHandler((thread, fault) -> fail(fault));
        CommandLine line = new CommandLine(new Main())
                .setExecutionStrategy(Main::run)
                .setOut(new PrintWriter(System.out, true, UTF_8))
                .setErr(new PrintWriter(System.err, true, UTF_8))
                .setExpandAtFiles(false)
                .setParameterExceptionHandler((fault, unused) -> refuse(fault))
                .setExecutionExceptionHandler((fault, command, parsed) -> fail(fault));
        int status;
        try {
            status = line.execute(arguments);
        } catch (VirtualMachineError | LinkageError e) {
            status = fail(e);
        }
        Shutdown.exit(status);
    }

    private static int run(ParseResult parsed) {
        if (parsed.hasSubcommand()
                && List.of("sync", "tail")
                        .contains(parsed.subcommand().commandSpec().name())) {
            Messages.showOnlyEvents();
        }
        return new CommandLine.RunLast().execute(parsed);
    }

    private static int refuse(ParameterException fault) {
        CommandLine command = fault.getCommandLine();
        if (command.getParent() == null && command.getUnmatchedArguments().isEmpty()) {
            command.usage(command.getErr());
            return Shutdown.FAILED;
        }
        // A mistyped option also leaves a required one missing. Report the typo, which is the more useful of the two.
        List<String> unmatched = command.getUnmatchedArguments();
        ParameterException shown = unmatched.isEmpty() ? fault : new UnmatchedArgumentException(command, unmatched);
        Messages.error(Faults.withoutSecrets(String.valueOf(shown.getMessage())));
        if (shown instanceof UnmatchedArgumentException unknown) {
            Messages.line(advice(unknown));
        }
        Messages.line("See " + command.getCommandSpec().qualifiedName() + " --help");
        return Shutdown.FAILED;
    }

    private static String advice(UnmatchedArgumentException unknown) {
        CommandLine command = unknown.getCommandLine();
        String typed = unknown.getUnmatched().get(0).replaceFirst("(?s)=.*", "");
        if (command.getParent() == null && typed.startsWith("-")) {
            return "The command comes first, as in mysql-cdc check --source ...";
        }
        if (typed.matches("-p.*|--.*password")) {
            return PASSWORDS;
        }
        if (command.getCommand() instanceof SteeringCommand steering && !typed.startsWith("-")) {
            return steering.usage();
        }
        if (command.getParent() != null && !typed.startsWith("-")) {
            return "Put a value with spaces or stars in quotes, and commas between tables: --tables 'shop.*,crm.people'";
        }
        List<String> known = command.getParent() == null
                ? List.copyOf(command.getSubcommands().keySet())
                : command.getCommandSpec().options().stream()
                        .map(CommandLine.Model.OptionSpec::longestName)
                        .toList();
        return Spelling.nearest(typed, known)
                .map(near -> "Did you mean " + near + '?')
                .orElseGet(() -> known.stream().collect(Collectors.joining(", ", "The choices are ", ".")));
    }

    static int fail(Throwable fault) {
        Messages.error(Faults.describe(fault));
        Messages.trace(fault);
        return Shutdown.FAILED;
    }

    static final class Version implements IVersionProvider {
        @Override
        public String[] getVersion() {
            String version = Main.class.getPackage().getImplementationVersion();
            return new String[] {"mysql-cdc " + (version == null ? "(not packaged)" : version)};
        }
    }
}
