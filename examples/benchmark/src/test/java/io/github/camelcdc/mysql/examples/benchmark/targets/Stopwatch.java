package io.github.camelcdc.mysql.examples.benchmark.targets;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.Stream;

/** Measures the time of a run, and the CPU that the client and the two servers use meanwhile. It reads Linux's /proc. */
final class Stopwatch {
    private static final double TICKS_PER_SECOND = 100;
    private static final Duration IDLE_SAMPLE = Duration.ofMillis(200);
    private static final double IDLE_CPU_SECONDS = 0.025;
    private static final int MAX_IDLE_SAMPLES = 100;

    private final Database source;
    private final Database target;
    private final double sourceBefore;
    private final double targetBefore;
    private final double clientBefore = clientCpu();
    private final long start;

    /** Starts at once. */
    Stopwatch(Database source, Database target) {
        this.source = source;
        this.target = target;
        this.sourceBefore = cpu(source);
        this.targetBefore = cpu(target);
        this.start = System.nanoTime();
    }

    /** Gives the servers up to 20 seconds to finish the flushing and purging that earlier work has left them. */
    static void awaitIdle(Database source, Database target) throws InterruptedException {
        for (int sample = 0; sample < MAX_IDLE_SAMPLES; sample++) {
            double before = cpu(source) + cpu(target);
            Thread.sleep(IDLE_SAMPLE.toMillis());
            if (cpu(source) + cpu(target) - before < IDLE_CPU_SECONDS) {
                return;
            }
        }
    }

    static Stopwatch startWhenIdle(Database source, Database target) throws InterruptedException {
        awaitIdle(source, target);
        return new Stopwatch(source, target);
    }

    Measurement stop(long rows) {
        double seconds = (System.nanoTime() - start) / 1e9;
        return new Measurement(
                rows, seconds, clientCpu() - clientBefore, cpu(source) - sourceBefore, cpu(target) - targetBefore);
    }

    /** PostgreSQL has a process for each connection. */
    private static double cpu(Database server) {
        return Stream.concat(Stream.of(server.process()), server.process().children())
                .mapToDouble(process -> ownCpu(process) + cpuOfEndedChildren(process))
                .sum();
    }

    /** A peer's programs have ended by the end of their run, while our JVM goes on. The servers' launchers only wait. */
    private static double clientCpu() {
        ProcessHandle benchmark = ProcessHandle.current();
        return cpuOfEndedChildren(benchmark)
                + benchmark.children().mapToDouble(Stopwatch::ownCpu).sum();
    }

    private static double ownCpu(ProcessHandle process) {
        return userAndSystemTime(process, 14);
    }

    private static double cpuOfEndedChildren(ProcessHandle process) {
        return userAndSystemTime(process, 16);
    }

    /** Fields are numbered as in proc(5), where the second is the command in parentheses. */
    private static double userAndSystemTime(ProcessHandle process, int userField) {
        try {
            String stat = Files.readString(Path.of("/proc/" + process.pid() + "/stat"));
            String[] fromThird = stat.substring(stat.lastIndexOf(')') + 2).split(" ", -1);
            return (Long.parseLong(fromThird[userField - 3]) + Long.parseLong(fromThird[userField - 2]))
                    / TICKS_PER_SECOND;
        } catch (IOException e) {
            if (process.isAlive()) {
                throw new UncheckedIOException("CPU time is read from /proc, so this benchmark needs Linux", e);
            }
            return 0;
        }
    }
}
