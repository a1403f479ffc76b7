package io.github.camelcdc.mysql.examples.benchmark;

import static io.github.camelcdc.mysql.examples.benchmark.Contender.Kind.BARE;
import static io.github.camelcdc.mysql.examples.benchmark.Contender.Kind.DEBEZIUM;
import static io.github.camelcdc.mysql.examples.benchmark.Contender.Kind.OURS;

import java.util.Locale;

/** One contender on one piece of work. */
enum Run {
    SNAPSHOT(OURS, Work.COPY, DataSet.PLAIN),
    SNAPSHOT_DEBEZIUM(DEBEZIUM, Work.COPY, DataSet.PLAIN),
    SNAPSHOT_BARE(BARE, Work.COPY, DataSet.PLAIN),
    SNAPSHOT_BATCHES(Work.COPY, DataSet.PLAIN, "batchSize=1000"),
    SNAPSHOT_JSON(Work.COPY, DataSet.PLAIN, "outputFormat=debezium"),
    SNAPSHOT_JSON_DEBEZIUM(DEBEZIUM, Work.COPY, DataSet.PLAIN),
    SNAPSHOT_RECORDS(OURS, Work.COPY, DataSet.PLAIN),
    SNAPSHOT_SCHEMA(Work.COPY, DataSet.PLAIN, "outputFormat=debeziumWithSchema"),
    SNAPSHOT_SCHEMA_DEBEZIUM(DEBEZIUM, Work.COPY, DataSet.PLAIN),
    SNAPSHOT_TLS(Work.COPY, DataSet.PLAIN, "sslMode=REQUIRED"),
    WIDE(OURS, Work.COPY, DataSet.WIDE),
    WIDE_DEBEZIUM(DEBEZIUM, Work.COPY, DataSet.WIDE),
    BULK(OURS, Work.BACKLOG, DataSet.BULK_UPDATES),
    BULK_DEBEZIUM(DEBEZIUM, Work.BACKLOG, DataSet.BULK_UPDATES),
    BULK_BARE(BARE, Work.BACKLOG, DataSet.BULK_UPDATES),
    BULK_BATCHES(Work.BACKLOG, DataSet.BULK_UPDATES, "batchSize=1000"),
    SINGLE(OURS, Work.BACKLOG, DataSet.SINGLE_UPDATES),
    SINGLE_DEBEZIUM(DEBEZIUM, Work.BACKLOG, DataSet.SINGLE_UPDATES),
    SINGLE_BARE(BARE, Work.BACKLOG, DataSet.SINGLE_UPDATES),
    INSERTS(OURS, Work.BACKLOG, DataSet.INSERTS),
    INSERTS_DEBEZIUM(DEBEZIUM, Work.BACKLOG, DataSet.INSERTS),
    DELETES(OURS, Work.BACKLOG, DataSet.DELETES),
    DELETES_DEBEZIUM(DEBEZIUM, Work.BACKLOG, DataSet.DELETES),
    FENCES(Work.COPY_UNDER_WRITES, DataSet.PLAIN, "snapshotLocking=none"),
    LOCKED_WINDOW(Work.COPY_UNDER_WRITES, DataSet.PLAIN, "snapshotLocking=tables"),
    PARTITIONS_13(OURS, Work.COPY, DataSet.PARTITIONS_13),
    PARTITIONS_500(OURS, Work.COPY, DataSet.PARTITIONS_500),
    COMPOSITE_KEY(OURS, Work.COPY, DataSet.COMPOSITE_KEY),
    TEXT_KEY(OURS, Work.COPY, DataSet.TEXT_KEY),
    SMALL_TABLES(OURS, Work.COPY, DataSet.SMALL_TABLES),
    TENFOLD(OURS, Work.COPY, DataSet.TENFOLD),
    REMOTE_1(Work.REMOTE_COPY, DataSet.PLAIN, "snapshotWorkers", 1),
    REMOTE_8(Work.REMOTE_COPY, DataSet.PLAIN, "snapshotWorkers", 8),
    REMOTE_16(Work.REMOTE_COPY, DataSet.PLAIN, "snapshotWorkers", 16),
    SLOW_ROUTE_1(Work.SLOW_BACKLOG, DataSet.BULK_UPDATES, "streamWorkers", 1),
    SLOW_ROUTE_8(Work.SLOW_BACKLOG, DataSet.BULK_UPDATES, "streamWorkers", 8),
    LATENCY(OURS, Work.FOLLOW, DataSet.PLAIN),
    LATENCY_DEBEZIUM(DEBEZIUM, Work.FOLLOW, DataSet.PLAIN);

    enum Work {
        COPY,
        COPY_UNDER_WRITES,
        /** The start of a copy through slow connections. */
        REMOTE_COPY,
        /** Changes that were logged while the contender was stopped. */
        BACKLOG,
        /** The start of a backlog, into a consumer that takes a millisecond for each row. */
        SLOW_BACKLOG,
        /** Updates as they are made. */
        FOLLOW;

        boolean copies() {
            return this == COPY || this == COPY_UNDER_WRITES || this == REMOTE_COPY;
        }

        boolean resumes() {
            return this == BACKLOG || this == SLOW_BACKLOG;
        }

        boolean underWrites() {
            return this == COPY_UNDER_WRITES || this == FOLLOW;
        }
    }

    final Contender.Kind contender;
    final Work work;
    final DataSet data;
    /** The endpoint's option that differs from its default, or nothing. */
    final String option;

    private final int workers;

    Run(Contender.Kind contender, Work work, DataSet data) {
        this(contender, work, data, "", 1);
    }

    Run(Work work, DataSet data, String option) {
        this(OURS, work, data, option, 1);
    }

    Run(Work work, DataSet data, String workersOption, int workers) {
        this(OURS, work, data, workersOption + '=' + workers, workers);
    }

    Run(Contender.Kind contender, Work work, DataSet data, String option, int workers) {
        this.contender = contender;
        this.work = work;
        this.data = data;
        this.option = option;
        this.workers = workers;
    }

    /** How many rows the run takes, if the plain table has this many. The slow ones get a few seconds' worth. */
    long quota(int rows) {
        return switch (work) {
            case COPY, COPY_UNDER_WRITES, BACKLOG -> (long) data.rows(rows) * data.passes();
            case REMOTE_COPY -> rows / 80L * workers;
            case SLOW_BACKLOG -> rows / 1_000L * workers;
            case FOLLOW -> rows / 250L;
        };
    }

    String heap() {
        return this == TENFOLD ? "128m" : "2g";
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
