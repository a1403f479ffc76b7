package io.github.camelcdc.mysql.examples.benchmark.targets;

import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** A line of the report: one of our runs, the run that it is set against, and the goal. They are made in this order. */
enum Comparison {
    INDEXED_MYSQL(
            "With three indexes into MySQL, against mysqldump piped into mysql", "indexed-mysqldump", Goal.FASTER, 4),
    INDEXED_MYSQL_LIMIT("The same, against LOAD DATA from ready files and one ALTER", "load-data", Goal.FASTER, 0.65),
    INDEXED_LOCAL_INFILE("The same with local_infile on, against that limit", "load-data", Goal.FASTER, 0.65),
    INDEXED_POSTGRES("With three indexes into PostgreSQL, against pgloader", "indexed-pgloader", Goal.FASTER, 2),
    INDEXED_POSTGRES_LIMIT(
            "The same, against COPY from ready files and then the indexes", "copy-files", Goal.FASTER, 0.6),
    COPY_POSTGRES("Copy into PostgreSQL, against pgloader", "pgloader", Goal.FASTER, 2),
    VERIFY_POSTGRES("Verifying PostgreSQL, against the copy", "copy-postgres", Goal.NO_LONGER, 1),
    VERIFY_POSTGRES_BUSY(
            "The same under 1,000 writes a second, against at rest", "verify-postgres", Goal.NO_LONGER, 1.25),
    CONVERTED(
            "Copy into PostgreSQL with a DATETIME as timestamptz, against the plain copy",
            "copy-postgres",
            Goal.NO_LONGER,
            1.1),
    SINGLE("Backlog of single-row transactions, against replication", "single-replication", Goal.FASTER, 4),
    BULK("Backlog of 100-row transactions, against replication", "bulk-replication", Goal.FASTER, 1),
    LATENCY("Commit to visible at 1,000 a second, p99, beside replication", "latency-replication", Goal.LATENCY, 100),
    TENFOLD("Live heap at ten times the rows, beside the plain table", "onefold", Goal.HEAP, RouteProcess.HEAP_MB),
    COPY_MYSQL("Copy into MySQL, against mysqldump piped into mysql", "mysqldump", Goal.FASTER, 2),
    VERIFY_MYSQL("Verifying MySQL, against the copy", "copy-mysql", Goal.NO_LONGER, 1),
    VERIFY_MYSQL_BUSY("The same under 1,000 writes a second, against at rest", "verify-mysql", Goal.NO_LONGER, 1.25),
    VERIFY_MYSQL_BESIDE(
            "The same with those writes on a table that is not captured", "verify-mysql", Goal.NO_LONGER, 1.25),
    TRANSACTION("Live heap during one large transaction", "", Goal.HEAP, RouteProcess.HEAP_MB);

    /** What the limit means. */
    enum Goal {
        /** The other run takes at least so many times as long. */
        FASTER,
        /** Ours takes at most so many times as long as the other run. */
        NO_LONGER,
        /** Our 99th percentile is under so many milliseconds. */
        LATENCY,
        /** Our run ends well in a heap of so many megabytes. */
        HEAP
    }

    final String title;
    /** The name of the other run, or nothing. */
    final String against;

    final Goal goal;
    final double limit;

    Comparison(String title, String against, Goal goal, double limit) {
        this.title = title;
        this.against = against;
        this.goal = goal;
        this.limit = limit;
    }

    static Optional<Comparison> named(String name) {
        return Stream.of(values()).filter(one -> one.toString().equals(name)).findFirst();
    }

    /** This comparison, and those whose runs it is set against. */
    Stream<Comparison> withPrerequisites() {
        return Stream.concat(
                Stream.of(this, named(ourRun()).orElseThrow()),
                named(against).stream().flatMap(Comparison::withPrerequisites));
    }

    /** The name of our run. A comparison with a limit shares the run of the line before it. */
    String ourRun() {
        return toString().replaceFirst("-limit$", "");
    }

    /** The name on the command line. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
