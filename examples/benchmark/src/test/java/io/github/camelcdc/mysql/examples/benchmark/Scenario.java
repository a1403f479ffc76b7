package io.github.camelcdc.mysql.examples.benchmark;

import java.util.List;
import java.util.OptionalDouble;
import java.util.stream.Stream;

/**
 * One row of the results: a run of this component set against another run.
 *
 * @param references further runs, shown beside the two
 */
record Scenario(
        String name,
        String title,
        Run subject,
        Run baseline,
        Ratio ratio,
        OptionalDouble target,
        List<Run> references) {

    static final List<Scenario> ALL = List.of(
            of("snapshot", "Snapshot", Run.SNAPSHOT, Run.SNAPSHOT_DEBEZIUM, Ratio.RATE, 4.5, Run.SNAPSHOT_BARE),
            of(
                    "snapshot-batches",
                    "Snapshot, in batches of 1,000",
                    Run.SNAPSHOT_BATCHES,
                    Run.SNAPSHOT_DEBEZIUM,
                    Ratio.RATE,
                    6.5),
            of(
                    "snapshot-json",
                    "Snapshot as Debezium's JSON",
                    Run.SNAPSHOT_JSON,
                    Run.SNAPSHOT_JSON_DEBEZIUM,
                    Ratio.RATE,
                    4.5),
            of(
                    "snapshot-schema",
                    "Snapshot as Debezium's JSON with schemas",
                    Run.SNAPSHOT_SCHEMA,
                    Run.SNAPSHOT_SCHEMA_DEBEZIUM,
                    Ratio.RATE,
                    4),
            of(
                    "bulk",
                    "Binlog backlog, 100 updates to a transaction",
                    Run.BULK,
                    Run.BULK_DEBEZIUM,
                    Ratio.RATE,
                    6,
                    Run.BULK_BARE),
            of(
                    "single",
                    "Binlog backlog, single-row transactions",
                    Run.SINGLE,
                    Run.SINGLE_DEBEZIUM,
                    Ratio.RATE,
                    6,
                    Run.SINGLE_BARE),
            of("records", "Snapshot into Java records", Run.SNAPSHOT_RECORDS, Run.SNAPSHOT, Ratio.TIME, 1.1),
            of("fences", "Snapshot with fences, under writes", Run.FENCES, Run.LOCKED_WINDOW, Ratio.RATE, 0.8),
            of("partitions-13", "The same rows in 13 partitions", Run.PARTITIONS_13, Run.SNAPSHOT, Ratio.TIME, 1.1),
            of("partitions-500", "The same rows in 500 partitions", Run.PARTITIONS_500, Run.SNAPSHOT, Ratio.TIME, 1.5),
            of(
                    "composite-key",
                    "The same rows under a composite key",
                    Run.COMPOSITE_KEY,
                    Run.SNAPSHOT,
                    Ratio.TIME,
                    1.5),
            of("text-key", "The same rows under a text key", Run.TEXT_KEY, Run.SNAPSHOT, Ratio.TIME, 1.5),
            of("small-tables", "The same rows in tables of 1,000", Run.SMALL_TABLES, Run.SNAPSHOT, Ratio.TIME, 2),
            of("tenfold", "Ten times the rows, in a 128 MB heap", Run.TENFOLD, Run.SNAPSHOT, Ratio.RATE, 0.9),
            of("remote-8", "8 workers against 1, slow connections", Run.REMOTE_8, Run.REMOTE_1, Ratio.RATE, 6),
            of("remote-16", "16 workers against 1, slow connections", Run.REMOTE_16, Run.REMOTE_1, Ratio.RATE, 11),
            of(
                    "slow-route",
                    "`streamWorkers=8` against 1, a route of 1 ms",
                    Run.SLOW_ROUTE_8,
                    Run.SLOW_ROUTE_1,
                    Ratio.RATE,
                    6),
            of(
                    "latency",
                    "Commit to route at 1,000 transactions a second",
                    Run.LATENCY,
                    Run.LATENCY_DEBEZIUM,
                    Ratio.P99,
                    1),
            withoutTarget("limit", "Snapshot against the bare loop", Run.SNAPSHOT, Run.SNAPSHOT_BARE),
            withoutTarget("tls", "Snapshot over TLS against without", Run.SNAPSHOT_TLS, Run.SNAPSHOT),
            withoutTarget("wide", "Snapshot of 100 columns", Run.WIDE, Run.WIDE_DEBEZIUM),
            withoutTarget("inserts", "Binlog backlog, 100 inserts to a transaction", Run.INSERTS, Run.INSERTS_DEBEZIUM),
            withoutTarget("deletes", "Binlog backlog, 100 deletes to a transaction", Run.DELETES, Run.DELETES_DEBEZIUM),
            withoutTarget(
                    "bulk-batches",
                    "Backlog of 100 to a transaction, in batches of 1,000",
                    Run.BULK_BATCHES,
                    Run.BULK_DEBEZIUM));

    /** What the subject and the baseline are compared by. */
    enum Ratio {
        RATE("the rate"),
        TIME("the time"),
        P99("the p99");

        final String label;

        Ratio(String label) {
            this.label = label;
        }

        double of(Measurement subject, Measurement baseline) {
            return switch (this) {
                case RATE -> subject.rowsPerSecond() / baseline.rowsPerSecond();
                case TIME -> subject.seconds() / baseline.seconds();
                case P99 -> subject.p99Millis() / baseline.p99Millis();
            };
        }

        boolean meets(double ratio, double target) {
            return this == RATE ? ratio >= target : ratio <= target;
        }
    }

    static Scenario named(String name) {
        return ALL.stream()
                .filter(scenario -> scenario.name.equals(name))
                .findAny()
                .orElseThrow(() -> new IllegalArgumentException(name + " is neither an option nor a scenario"));
    }

    Stream<Run> runs() {
        return Stream.concat(Stream.of(subject, baseline), references.stream());
    }

    private static Scenario of(
            String name, String title, Run subject, Run baseline, Ratio ratio, double target, Run... references) {
        return new Scenario(name, title, subject, baseline, ratio, OptionalDouble.of(target), List.of(references));
    }

    private static Scenario withoutTarget(String name, String title, Run subject, Run baseline) {
        return new Scenario(name, title, subject, baseline, Ratio.RATE, OptionalDouble.empty(), List.of());
    }
}
