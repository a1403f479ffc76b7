package io.github.camelcdc.mysql.examples.benchmark;

import java.util.Arrays;
import java.util.List;
import java.util.function.ToDoubleFunction;

/**
 * What a trial found.
 *
 * @param seconds from the first row to the last
 * @param cpuSeconds of the whole JVM, up to the last row
 * @param firstRowSeconds from the contender's start
 * @param heapMegabytes the most that was in use just after a collection
 * @param p99Millis from commit to consumer; 0 where that is not measured
 */
record Measurement(
        long rows, double seconds, double cpuSeconds, double firstRowSeconds, double heapMegabytes, double p99Millis) {

    static final String CSV_HEADER = "rows,seconds,cpuSeconds,firstRowSeconds,heapMegabytes,p99Millis";

    static Measurement fromCsv(String line) {
        double[] fields = Arrays.stream(line.split(",", -1))
                .mapToDouble(Double::parseDouble)
                .toArray();
        return new Measurement((long) fields[0], fields[1], fields[2], fields[3], fields[4], fields[5]);
    }

    /** Each figure's own median. */
    static Measurement median(List<Measurement> all) {
        return new Measurement(
                all.get(0).rows,
                median(all, Measurement::seconds),
                median(all, Measurement::cpuSeconds),
                median(all, Measurement::firstRowSeconds),
                median(all, Measurement::heapMegabytes),
                median(all, Measurement::p99Millis));
    }

    double rowsPerSecond() {
        return (rows - 1) / seconds;
    }

    String toCsv() {
        return rows + "," + seconds + "," + cpuSeconds + "," + firstRowSeconds + "," + heapMegabytes + "," + p99Millis;
    }

    private static double median(List<Measurement> all, ToDoubleFunction<Measurement> figure) {
        double[] sorted = all.stream().mapToDouble(figure).sorted().toArray();
        return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
    }
}
