package io.github.camelcdc.mysql.examples.benchmark.targets;

import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** One round of the comparisons. Each run ends by checking the target against the source. */
final class Round {
    private static final int BULK_TRANSACTION_ROWS = 100;
    private static final int LARGE_STATEMENT_ROWS = 10_000;
    private static final int MAX_BUSY_UPDATES = 1_000_000;
    private static final int BUSY_CONNECTIONS = 4;
    private static final Duration BUSY_HEAD_START = Duration.ofSeconds(1);
    /** A prime, so that the updates are spread over the table. */
    private static final long STRIDE = 1_000_003;

    private final int number;
    private final Arguments arguments;
    private final Servers servers;
    private final Peers peers;
    private final Results results;
    /** The copy by our route that a later run may go on from. */
    private Optional<Copy> latest = Optional.empty();

    /** Where the source is written during a verification. */
    private enum Writes {
        NONE,
        CAPTURED,
        ELSEWHERE
    }

    private record Copy(Orders orders, Database target) {}

    private interface PeerCopy {
        void run() throws IOException, SQLException;
    }

    Round(int number, Arguments arguments, Servers servers, Results results) {
        this.number = number;
        this.arguments = arguments;
        this.servers = servers;
        this.peers = new Peers(arguments.out());
        this.results = results;
    }

    void run(Comparison comparison) throws Exception {
        String run = comparison.toString();
        switch (comparison) {
            case INDEXED_MYSQL, INDEXED_MYSQL_LIMIT, INDEXED_LOCAL_INFILE, INDEXED_POSTGRES, INDEXED_POSTGRES_LIMIT ->
                new IndexedCopy(arguments, servers, results).run(comparison);
            case COPY_MYSQL -> {
                MySqlServer target = servers.mysql();
                Orders plain = servers.ordersFor(target);
                peerCopy(comparison.against, plain, target, () -> peers.dump(plain, target, plain.database()));
                results.measure(run, () -> copy(run, plain, target, false));
            }
            case COPY_POSTGRES -> {
                PostgresServer target = servers.postgres();
                Orders plain = servers.ordersFor(target);
                peerCopy(comparison.against, plain, target, () -> peers.pgloader(plain, target));
                results.measure(run, () -> copy(run, plain, target, false));
            }
            case VERIFY_MYSQL -> results.measure(run, () -> verify(run, servers.mysql(), Writes.NONE));
            case VERIFY_MYSQL_BUSY -> results.measure(run, () -> verify(run, servers.mysql(), Writes.CAPTURED));
            case VERIFY_MYSQL_BESIDE -> results.measure(run, () -> verify(run, servers.mysql(), Writes.ELSEWHERE));
            case VERIFY_POSTGRES -> results.measure(run, () -> verify(run, servers.postgres(), Writes.NONE));
            case VERIFY_POSTGRES_BUSY -> results.measure(run, () -> verify(run, servers.postgres(), Writes.CAPTURED));
            case CONVERTED -> {
                PostgresServer target = servers.postgres();
                Orders plain = servers.ordersFor(target);
                results.measure(
                        run,
                        () -> copy(
                                run, plain, target, false, "targetTypes=DATETIME AS timestamptz", "datetimeZone=UTC"));
                latest = Optional.empty();
            }
            case SINGLE -> backlog(comparison, arguments.rows() / 5, 1);
            case BULK -> backlog(comparison, arguments.rows() * 2, BULK_TRANSACTION_ROWS);
            case LATENCY -> latency(comparison);
            case TENFOLD -> {
                Orders plain = servers.ordersFor(heapTarget());
                results.measure(comparison.against, () -> copy(comparison.against, plain, heapTarget(), true));
                results.measure(run, () -> copy(run, plain.tenfold(), heapTarget(), true));
            }
            case TRANSACTION -> results.measure(run, () -> largeTransaction(run, heapTarget()));
        }
    }

    private void peerCopy(String run, Orders plain, Database target, PeerCopy copy) {
        if (!arguments.oursOnly()) {
            results.measure(run, () -> {
                prepare(plain, target);
                Stopwatch stopwatch = Stopwatch.startWhenIdle(plain.source(), target);
                copy.run();
                Measurement measurement = stopwatch.stop(plain.rows());
                plain.requireEqual(target, plain.database());
                return measurement;
            });
        }
    }

    private Measurement copy(String run, Orders orders, Database target, boolean watchHeap, String... options)
            throws Exception {
        prepare(orders, target);
        Stopwatch stopwatch = Stopwatch.startWhenIdle(orders.source(), target);
        try (RouteProcess route = launch(run, orders, target, options)) {
            if (watchHeap) {
                route.watchHeap();
            }
            route.start();
            route.awaitCaughtUp();
            Measurement measurement = stopwatch.stop(orders.rows()).withLaunch(route.launchSeconds());
            orders.requireEqual(target, orders.database());
            latest = Optional.of(new Copy(orders, target));
            return watchHeap ? measurement.withLiveHeap(route.liveMegabytes()) : measurement;
        }
    }

    /** Each verification has a fresh JVM, as the copy has, so that neither gains from code that the other has warmed. */
    private Measurement verify(String run, Database target, Writes writes) throws Exception {
        Orders plain = servers.ordersFor(target);
        Orders written = writes == Writes.ELSEWHERE ? plain.small() : plain;
        requireCopy(plain, target);
        try (RouteProcess route = launch(run, plain, target)) {
            route.start();
            route.awaitCaughtUp();
            Stopwatch.awaitIdle(plain.source(), target);
            Measurement measurement = writes == Writes.NONE
                    ? timeVerification(route, plain, target)
                    : verifyUnderWrites(route, plain, written, target);
            route.awaitCaughtUp();
            plain.requireEqual(target, plain.database());
            return measurement.withLaunch(route.launchSeconds());
        }
    }

    private static Measurement verifyUnderWrites(RouteProcess route, Orders plain, Orders written, Database target)
            throws Exception {
        try (PacedWriter writer = new PacedWriter(
                written,
                "customer_id = customer_id + 1",
                update -> update * STRIDE % written.rows() + 1,
                MAX_BUSY_UPDATES,
                BUSY_CONNECTIONS)) {
            Thread.sleep(BUSY_HEAD_START.toMillis());
            return timeVerification(route, plain, target).withWrites(writer.perSecond());
        }
    }

    private static Measurement timeVerification(RouteProcess route, Orders plain, Database target) throws IOException {
        Stopwatch stopwatch = new Stopwatch(plain.source(), target);
        route.verify();
        return stopwatch.stop(plain.rows());
    }

    /** Both followers get the table first, and then apply the same stretch of the binlog, one after the other. */
    private void backlog(Comparison comparison, int updates, int perTransaction) throws Exception {
        MySqlServer target = servers.mysql();
        Orders orders = servers.ordersFor(target).small();
        requireCopy(orders, target);
        int lastId;
        // The replica must end before the capture starts, which refuses a target that replicates its tables.
        try (Replica replica = arguments.oursOnly() ? null : new Replica(orders, target, peers)) {
            lastId = orders.update(updates, perTransaction, false);
            if (replica != null) {
                results.measure(
                        comparison.against, () -> new Observer(orders, target, replica).backlog(updates, lastId));
            }
        }
        results.measure(comparison.toString(), () -> {
            try (RouteProcess route = launch(comparison.toString(), orders, target)) {
                return new Observer(orders, target, route)
                        .backlog(updates, lastId)
                        .withLaunch(route.launchSeconds());
            }
        });
    }

    private void latency(Comparison comparison) throws Exception {
        MySqlServer target = servers.mysql();
        Orders orders = servers.ordersFor(target).small();
        results.measure(comparison.toString(), () -> {
            requireCopy(orders, target);
            try (RouteProcess route = launch(comparison.toString(), orders, target)) {
                route.start();
                route.awaitCaughtUp();
                return new Observer(orders, target, route).latency().withLaunch(route.launchSeconds());
            }
        });
        if (!arguments.oursOnly()) {
            latest = Optional.empty(); // Our copy misses the updates that follow.
            results.measure(comparison.against, () -> {
                try (Replica replica = new Replica(orders, target, peers)) {
                    replica.start();
                    return new Observer(orders, target, replica).latency();
                }
            });
        }
    }

    /** A small transaction comes first, to show how many updates make up the wanted size. */
    private Measurement largeTransaction(String run, Database target) throws Exception {
        Orders plain = servers.ordersFor(target);
        requireCopy(plain, target);
        MySqlServer source = plain.source();
        long before = source.binlogBytes();
        plain.update(LARGE_STATEMENT_ROWS, LARGE_STATEMENT_ROWS, true);
        long start = source.binlogBytes();
        long statements = ((long) arguments.transactionMegabytes() << 20) / (start - before) + 1;
        int updates = Math.toIntExact(statements * LARGE_STATEMENT_ROWS);
        int lastId = plain.update(updates, LARGE_STATEMENT_ROWS, true);
        results.note("The large transaction is " + ((source.binlogBytes() - start) >> 20) + " MB of binlog.");
        try (RouteProcess route = launch(run, plain, target)) {
            route.watchHeap();
            return new Observer(plain, target, route)
                    .backlog(updates, lastId)
                    .withLaunch(route.launchSeconds())
                    .withLiveHeap(route.liveMegabytes());
        }
    }

    private void requireCopy(Orders orders, Database target) throws Exception {
        if (!latest.equals(Optional.of(new Copy(orders, target)))) {
            copy("preparation", orders, target, false);
        }
    }

    private void prepare(Orders orders, Database target) throws SQLException {
        latest = Optional.empty();
        target.clear();
        orders.source().deleteBinlog();
        orders.warm();
    }

    private Database heapTarget() throws IOException, SQLException {
        return arguments.heapIntoPostgres() ? servers.postgres() : servers.mysql();
    }

    private RouteProcess launch(String run, Orders orders, Database target, String... options) throws IOException {
        return new RouteProcess(arguments, run + '-' + number, orders, target, List.of(options));
    }
}
