package io.github.camelcdc.mysql.examples.benchmark.targets;

/**
 * What one run took. A figure that the run does not measure is NaN.
 *
 * @param rows the rows that were copied, changed or compared
 * @param clientCpu the CPU seconds of our JVM, or of the peer's programs. Replication has none outside the servers
 * @param launchSeconds from the launch of our JVM until Camel was ready to start the route
 * @param writesPerSecond what the writer on the source achieved
 */
record Measurement(
        long rows,
        double seconds,
        double clientCpu,
        double sourceCpu,
        double targetCpu,
        double launchSeconds,
        double writesPerSecond,
        double p99Millis,
        double liveMegabytes) {

    Measurement(long rows, double seconds, double clientCpu, double sourceCpu, double targetCpu) {
        this(rows, seconds, clientCpu, sourceCpu, targetCpu, Double.NaN, Double.NaN, Double.NaN, Double.NaN);
    }

    Measurement withLaunch(double launch) {
        return new Measurement(
                rows, seconds, clientCpu, sourceCpu, targetCpu, launch, writesPerSecond, p99Millis, liveMegabytes);
    }

    Measurement withWrites(double perSecond) {
        return new Measurement(
                rows, seconds, clientCpu, sourceCpu, targetCpu, launchSeconds, perSecond, p99Millis, liveMegabytes);
    }

    Measurement withP99(double millis) {
        return new Measurement(
                rows, seconds, clientCpu, sourceCpu, targetCpu, launchSeconds, writesPerSecond, millis, liveMegabytes);
    }

    Measurement withLiveHeap(double megabytes) {
        return new Measurement(
                rows, seconds, clientCpu, sourceCpu, targetCpu, launchSeconds, writesPerSecond, p99Millis, megabytes);
    }
}
