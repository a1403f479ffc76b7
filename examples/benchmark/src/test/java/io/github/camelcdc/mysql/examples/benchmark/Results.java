package io.github.camelcdc.mysql.examples.benchmark;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The measurements of all rounds. A run that was left out, or that always failed, has none. */
final class Results {
    private final Map<Run, List<Measurement>> measurements = new EnumMap<>(Run.class);

    void add(Run run, Measurement measurement) {
        measurements.computeIfAbsent(run, unused -> new ArrayList<>()).add(measurement);
    }

    Set<Run> runs() {
        return measurements.keySet();
    }

    Optional<Measurement> median(Run run) {
        return Optional.ofNullable(measurements.get(run)).map(Measurement::median);
    }

    String toCsv() {
        StringBuilder csv = new StringBuilder("run," + Measurement.CSV_HEADER + '\n');
        measurements.forEach((run, all) -> all.forEach(one -> csv.append(run + "," + one.toCsv() + '\n')));
        return csv.toString();
    }
}
