package io.github.camelcdc.cli;

import io.github.camelcdc.mysql.MySqlCdcConfiguration;
import io.github.camelcdc.mysql.model.Cutover;
import java.io.File;
import java.util.List;
import java.util.Properties;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import picocli.CommandLine.Option;

/** The argument {@code --reverse}. */
final class Direction {
    @Option(
            names = "--reverse",
            description =
                    "Go back after a cut-over, from the target to the source. Give all other arguments as before.")
    private boolean reverse;

    /** A command's defaults, with this argument. */
    Consumer<MySqlCdcConfiguration> with(Consumer<MySqlCdcConfiguration> defaults) {
        return defaults.andThen(configuration -> configuration.setReverse(reverse));
    }

    Address from(CaptureOptions options, Address target) {
        return reverse ? target : options.source();
    }

    Address to(CaptureOptions options, Address target) {
        return reverse ? options.source() : target;
    }

    /** Adds a hint to the refusal of a command that may only lack this argument. */
    void remind(Throwable refusal, Address target) {
        if (!reverse
                && target.kind() == Address.Kind.MYSQL
                && Faults.describe(refusal).contains("migrate anew")) {
            Messages.line("If you meant to go back from " + target + ", add --reverse.");
        }
    }

    /** The shell command that runs these words, such as {@code skip ID}, with a sync's arguments and without its secrets. */
    String commandLine(List<String> words, CaptureOptions options, Address target) {
        Purpose purpose = Purpose.ofCommand(words.get(0));
        return program(System.getProperties())
                + ' '
                + words.stream().map(CaptureOptions::quoted).collect(Collectors.joining(" "))
                + (reverse ? " --reverse " : " ")
                + options.inShell(target, purpose, reverse || purpose != Purpose.STEER);
    }

    /** The words that start this program again. */
    static String program(Properties system) {
        String script = system.getProperty("mysql-cdc.script");
        String classPath = system.getProperty("java.class.path", "");
        if (script != null) {
            return CaptureOptions.quoted(script);
        }
        return classPath.endsWith(".jar") && !classPath.contains(File.pathSeparator)
                ? "java -jar " + CaptureOptions.quoted(classPath)
                : "mysql-cdc";
    }

    /** What a cut-over's report says about going the other way. */
    static List<String> wayBack(Cutover cutover, CaptureOptions options, Address target) {
        Cutover.WayBack wayBack = cutover.wayBack();
        if (wayBack == null) {
            return List.of(
                    "Point the application at " + options.source() + ", and run there: SET GLOBAL read_only = OFF", "");
        }
        String obstacle = wayBack.obstacle();
        return obstacle != null
                ? List.of(Advice.of(obstacle), "")
                : List.of(
                        "The way back starts at " + wayBack.position()
                                + " on the target, and is open while that binlog is kept:",
                        "  " + program(System.getProperties()) + " sync --reverse "
                                + options.inShell(target, Purpose.SYNC, true),
                        "");
    }
}
