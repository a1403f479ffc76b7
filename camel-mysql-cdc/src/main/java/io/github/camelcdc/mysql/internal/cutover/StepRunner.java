package io.github.camelcdc.mysql.internal.cutover;

import static java.util.Objects.requireNonNull;

import io.github.camelcdc.mysql.internal.Batches;
import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.source.Sql;
import io.github.camelcdc.mysql.internal.sync.connection.Refusals;
import io.github.camelcdc.mysql.internal.sync.connection.TargetConnection;
import io.github.camelcdc.mysql.internal.sync.connection.TargetDatabase;
import io.github.camelcdc.mysql.internal.sync.product.DdlDialect;
import io.github.camelcdc.mysql.internal.sync.product.HandoverPlan;
import io.github.camelcdc.mysql.internal.sync.product.Loss;
import java.util.ArrayDeque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Queue;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Takes steps on the target in few round trips. Where DDL is transactional, many steps go as one text. Elsewhere the steps
 * of different tables run side by side. A step that the target refuses becomes a loss or a difference in the plan.
 */
final class StepRunner {
    /** PostgreSQL has room for only a few thousand locks. */
    private static final int STEPS_PER_BATCH = 100;

    private static final int MOST_LANES = 16;

    /** For steps that read whole tables, and for connections from the application's pool. */
    private static final int FEW_LANES = 2;

    private static final int TABLES_PER_LANE = 4;
    private static final int MOST_TABLES_PER_MESSAGE = 32;

    /** A message of several statements costs four round trips. */
    private static final int LEAST_STEPS_PER_MESSAGE = 5;

    private static final int MOST_TRIES = 4;

    private final TargetDatabase database;
    private final Executor threads;
    private final HandoverPlan plan;
    private final DdlDialect ddl;
    private final boolean transactional;

    StepRunner(TargetDatabase database, Executor threads, HandoverPlan plan) {
        this.database = database;
        this.threads = threads;
        this.plan = plan;
        try (TargetConnection connection = database.connect()) {
            this.ddl = connection.ddl();
        }
        this.transactional = ddl.isTransactional();
    }

    boolean isTransactional() {
        return transactional;
    }

    /** Takes and commits steps, which are in the order of their stages. */
    void take(List<HandoverPlan.Step> steps) {
        if (transactional) {
            inBatches(steps, true);
        } else {
            steps.stream()
                    .collect(Collectors.groupingBy(HandoverPlan.Step::stage, TreeMap::new, Collectors.toList()))
                    .values()
                    .forEach(stage -> inLanes(stage, MOST_LANES));
        }
    }

    /** As {@link #take}, for steps that belong to no plan. A step that the target refuses is passed over. */
    static void takeAside(TargetDatabase database, Executor threads, List<HandoverPlan.Step> steps) {
        if (!steps.isEmpty()) {
            new StepRunner(database, threads, new HandoverPlan()).take(steps);
        }
    }

    /** Takes steps that read whole tables, each in a transaction of its own. */
    void takeSlow(List<HandoverPlan.Step> steps) {
        inLanes(steps, FEW_LANES);
    }

    /** Tries steps and rolls them back. DDL must be transactional. */
    void rehearse(List<HandoverPlan.Step> steps) {
        inBatches(steps, false);
    }

    /** On how many connections the steps for so many tables run. */
    int lanesFor(int tables) {
        int most = database.settings().dataSource() == null ? MOST_LANES : FEW_LANES;
        return transactional ? 1 : Math.min(most, 1 + tables / TABLES_PER_LANE);
    }

    private void inBatches(List<HandoverPlan.Step> steps, boolean commit) {
        try (TargetConnection connection = database.connect()) {
            for (int from = 0; from < steps.size(); from += STEPS_PER_BATCH) {
                List<HandoverPlan.Step> batch = steps.subList(from, Math.min(steps.size(), from + STEPS_PER_BATCH));
                if (tryTogether(connection, batch)) {
                    end(connection, commit);
                } else {
                    for (HandoverPlan.Step step : batch) {
                        attempt(connection, step);
                        end(connection, commit);
                    }
                }
            }
        }
    }

    /** A batch locks many tables, so it gives way at once to a transaction that it could deadlock with. */
    private static boolean tryTogether(TargetConnection connection, List<HandoverPlan.Step> batch) {
        String text = Stream.concat(
                        connection.dialect().handover().yieldToWriters().stream(),
                        batch.stream()
                                .flatMap(step -> Stream.concat(step.statements().stream(), step.afterwards().stream())))
                .collect(Collectors.joining("\n;\n"));
        try {
            return connection.runWithoutTimeLimit("complete the schema", jdbc -> {
                Sql.execute(jdbc, text);
                return true;
            });
        } catch (CaptureException e) {
            connection.rollback();
            return false;
        }
    }

    /** The steps that belong to no table come last, and in order. */
    private void inLanes(List<HandoverPlan.Step> steps, int mostLanes) {
        List<List<HandoverPlan.Step>> tables = List.copyOf(steps.stream()
                .filter(step -> step.table() != null)
                .collect(Collectors.groupingBy(
                        step -> requireNonNull(step.table()), LinkedHashMap::new, Collectors.toList()))
                .values());
        int lanes = transactional ? mostLanes : Math.min(mostLanes, lanesFor(tables.size()));
        // If a step may rewrite its table, each lane takes one table at a time, so that slow steps run side by side.
        int tablesPerShare = transactional || !plan.rewritten().isEmpty()
                ? 1
                : Math.min(MOST_TABLES_PER_MESSAGE, 1 + tables.size() / lanes);
        Queue<List<HandoverPlan.Step>> byTable = Batches.of(tables, tablesPerShare).stream()
                .map(share -> share.stream().flatMap(List::stream).toList())
                .collect(Collectors.toCollection(ConcurrentLinkedQueue::new));
        List<CompletableFuture<Void>> others = IntStream.range(1, Math.min(lanes, byTable.size()))
                .mapToObj(lane -> CompletableFuture.runAsync(() -> help(byTable), threads))
                .toList();
        try (TargetConnection connection = database.connect()) {
            drain(connection, byTable);
            CompletableFuture.allOf(others.toArray(CompletableFuture<?>[]::new)).join();
            drain(
                    connection,
                    new ArrayDeque<>(List.of(
                            steps.stream().filter(step -> step.table() == null).toList())));
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }

    private void help(Queue<List<HandoverPlan.Step>> byTable) {
        TargetConnection opened;
        try {
            opened = database.connect();
        } catch (CaptureException e) {
            // The account may have a limit on its connections. The other lanes take this one's share.
            return;
        }
        try (TargetConnection connection = opened) {
            drain(connection, byTable);
        }
    }

    private void drain(TargetConnection connection, Queue<List<HandoverPlan.Step>> groups) {
        for (List<HandoverPlan.Step> group = groups.poll(); group != null; group = groups.poll()) {
            for (HandoverPlan.Step step : group.subList(takeInOneMessage(connection, group), group.size())) {
                attempt(connection, step);
                if (transactional) {
                    connection.commit();
                }
            }
        }
        connection.commit();
    }

    /**
     * Sends the leading steps that are one statement each in one message, and returns how many have succeeded. A statement that fails
     * changes nothing, so the caller can try its step again and learn the cause.
     */
    private int takeInOneMessage(TargetConnection connection, List<HandoverPlan.Step> steps) {
        List<List<String>> plain = steps.stream()
                .takeWhile(step -> step.table() != null
                        && step.statements().size() == 1
                        && step.afterwards().isEmpty())
                .map(HandoverPlan.Step::statements)
                .toList();
        if (transactional || plain.size() < LEAST_STEPS_PER_MESSAGE) {
            return 0;
        }
        return connection.runWithoutTimeLimit("complete the schema", jdbc -> ddl.runMany(jdbc, plain));
    }

    private static void end(TargetConnection connection, boolean commit) {
        if (commit) {
            connection.commit();
        } else {
            connection.rollback();
        }
    }

    /** Runs a step without committing it. */
    private void attempt(TargetConnection connection, HandoverPlan.Step step) {
        for (int tries = 1; ; tries++) {
            try {
                run(connection, step);
                return;
            } catch (CaptureException e) {
                boolean refused = Refusals.isRefusal(connection.dialect(), e);
                boolean contended = Refusals.isContention(connection.dialect(), e);
                if (!refused && !(contended && tries < MOST_TRIES)) {
                    throw e;
                }
                connection.rollback();
                if (refused) {
                    onRefusal(connection, step, e);
                    return;
                }
            }
        }
    }

    private static void run(TargetConnection connection, HandoverPlan.Step step) {
        connection.runWithoutTimeLimit("add " + describe(step), jdbc -> {
            try {
                for (String statement : step.statements()) {
                    Sql.execute(jdbc, statement);
                }
            } finally {
                for (String statement : step.afterwards()) {
                    Sql.execute(jdbc, statement);
                }
            }
            return true;
        });
    }

    private void onRefusal(TargetConnection connection, HandoverPlan.Step step, CaptureException refusal) {
        if (!step.instead().isEmpty()) {
            step.instead().forEach(part -> attempt(connection, part));
            return;
        }
        String said = String.valueOf(requireNonNull(refusal.getCause()).getMessage())
                .lines()
                .findFirst()
                .orElse("");
        synchronized (plan) {
            if (step.ifRefused() != null) {
                plan.add(new Loss(step.ifRefused(), step.name(), "The target refuses " + describe(step) + ": " + said));
            } else {
                plan.add(new HandoverPlan.Difference(step.kind(), step.name(), "The target refuses it: " + said));
            }
        }
    }

    private static String describe(HandoverPlan.Step step) {
        return "the " + step.kind() + ' ' + step.name();
    }
}
