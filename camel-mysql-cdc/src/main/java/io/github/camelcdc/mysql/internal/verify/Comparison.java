package io.github.camelcdc.mysql.internal.verify;

import io.github.camelcdc.mysql.internal.UnavailableException;
import io.github.camelcdc.mysql.internal.binlog.position.Offset;
import io.github.camelcdc.mysql.internal.read.CascadeGraph;
import io.github.camelcdc.mysql.internal.read.CopySettings;
import io.github.camelcdc.mysql.internal.read.DefinitionDifference;
import io.github.camelcdc.mysql.internal.read.DefinitionReader;
import io.github.camelcdc.mysql.internal.read.MemoryBudget;
import io.github.camelcdc.mysql.internal.read.PageSizer;
import io.github.camelcdc.mysql.internal.read.Throttle;
import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import io.github.camelcdc.mysql.internal.snapshot.TableSize;
import io.github.camelcdc.mysql.internal.snapshot.WholeTables;
import io.github.camelcdc.mysql.internal.table.Names;
import io.github.camelcdc.mysql.internal.table.TableId;
import io.github.camelcdc.mysql.model.Verification;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.Predicate;

/** Compares tables on one session's workers. The caller's thread meanwhile trims the log and reports progress. */
final class Comparison {
    private static final long TICK_MILLIS = 200;
    private static final int MOST_STARTS_OF_A_TABLE = 3;
    private static final int MOST_PASSES = 3;

    /** Changed rows are few, so their comparison waits for round trips and hardly loads the servers. */
    private static final int MOST_WORKERS_FOR_ROWS = 16;

    private static final int TABLES_PER_WORKER = 8;

    private final VerifySession session;
    private final SourceAndTarget sides;
    private final CopySettings settings;
    private final Findings findings;
    private final boolean repair;
    private final Tasks tasks;
    private final Throttle throttle;
    private final MemoryBudget memory;
    private final Queue<SourceRows> idleReaders = new ConcurrentLinkedQueue<>();
    private final Map<TableId, TableComparison> comparisons = new ConcurrentHashMap<>();
    private final Map<TableId, Duration> durations = new ConcurrentHashMap<>();

    /** False where a {@link Backlog} has the rows that cascades move. */
    private volatile boolean followsMoves = true;

    /**
     * For each finished table, the target's position when its comparison began, or when this session began if that is
     * later.
     */
    private final Map<TableId, Offset> comparedSince = new ConcurrentHashMap<>();

    Comparison(VerifySession session, Findings findings, boolean repair) {
        this.session = session;
        this.sides = session.sides();
        this.settings = session.settings().copy();
        this.findings = findings;
        this.repair = repair;
        this.tasks = new Tasks(sides.stop());
        this.throttle = new Throttle(session.settings().name(), settings, session.source(), sides.stop());
        this.memory = new MemoryBudget(settings.workers(), sides.stop());
    }

    /**
     * Compares the wanted tables that are not finished. A table that disappears meanwhile may only have been renamed.
     * So, unless it was found equal, the tables that have appeared are compared too.
     */
    Verification run(Predicate<TableId> wanted) {
        Offset start = sides.log().neededFrom();
        findings.tallies().keySet().stream()
                .filter(findings::isFinished)
                .forEach(table -> comparedSince.put(table, start));
        try {
            return runPasses(wanted);
        } catch (RuntimeException e) {
            // Act on the renames now, because the next session will not see them.
            reopenReplaced();
            throw e;
        }
    }

    /**
     * Compares some tables in full, and the changed rows of others. A table whose rows cannot be compared returns to the
     * backlog.
     *
     * @param watch runs a few times a second, and may throw to end the session
     */
    void compareAgain(List<TableId> tables, Map<TableId, ChangedKeys> rows, Backlog backlog, Runnable watch) {
        followsMoves = false;
        rows.forEach((id, keys) -> {
            TableComparison table = comparisons.get(id);
            if (table == null) {
                backlog.add(id);
                return;
            }
            Tasks.Group group = tasks.groupOf(
                    table, () -> Optional.ofNullable(table.ended()).ifPresent(why -> backlog.add(id)));
            long workers = Math.min(settings.workers(), 1 + keys.size() / KeyedRecheck.MOST_KEYS);
            for (int i = 0; i < workers; i++) {
                group.begin(new ChangedRows(table, sides, keys, backlog)::run);
            }
        });
        if (!rows.isEmpty()) {
            // The application's pool may have no more connections than the options lead it to expect.
            int most = sides.database().settings().dataSource() == null ? MOST_WORKERS_FOR_ROWS : 1;
            work(Math.max(settings.workers(), Math.min(most, rows.size() / TABLES_PER_WORKER)), watch);
        }
        if (!tables.isEmpty()) {
            tables.forEach(findings::forget);
            compare(tables, watch);
        }
    }

    /** How long the table's last comparison in full took. */
    Duration durationOf(TableId table) {
        return durations.getOrDefault(table, Duration.ZERO);
    }

    private Verification runPasses(Predicate<TableId> wanted) {
        session.awaitStart(findings::reportIfDue);
        List<TableId> pass = session.tablesAtStart().stream().filter(wanted).toList();
        session.vanishedTables().forEach((table, advice) -> {
            if (wanted.test(table) && !findings.isFinished(table)) {
                findings.begin(table, 0).markIncomplete(Verification.Outcome.NOT_COMPARED, advice);
                findings.finish(table);
            }
        });
        for (int passes = 1; ; passes++) {
            compare(pass, () -> {});
            requireNoneReplaced();
            requireDefinitionsCurrent(pass);
            boolean behind = awaitTarget();
            TargetState state = sides.target().latest();
            List<TableId> present = session.tablesOf(state);
            Set<TableId> known = Set.copyOf(session.tablesAtStart());
            List<TableId> appeared = present.stream()
                    .filter(table -> !known.contains(table) && !findings.isFinished(table))
                    .toList();
            List<TableId> gone = unequalAndGone(pass, Set.copyOf(present));
            if (gone.isEmpty() || appeared.isEmpty()) {
                return conclude(state, present, List.of(), behind);
            } else if (passes == MOST_PASSES || appeared.stream().noneMatch(wanted)) {
                return conclude(state, present, gone, behind);
            }
            pass = appeared.stream().filter(wanted).toList();
        }
    }

    /**
     * Throws if another table has been renamed to a finished table's name, which makes the result under that name
     * invalid. Comparing it again takes a new session, because the log no longer keeps a finished table's changes.
     */
    private void requireNoneReplaced() {
        sides.binlog().fence();
        List<TableId> reopened = reopenReplaced();
        if (!reopened.isEmpty()) {
            throw new UnavailableException("Other tables have taken the names " + Names.some(reopened), null);
        }
    }

    /**
     * Marks a table as not compared if its definition in information_schema differs from the capture's. The capture's
     * definitions come from the binlog and miss DDL run with {@code sql_log_bin} off, and only their columns were
     * compared.
     */
    void requireDefinitionsCurrent(List<TableId> tables) {
        TargetState state = sides.target().latest();
        DefinitionReader informationSchema = new DefinitionReader(session.source());
        List<TableId> doubtful =
                List.copyOf(differences(state, informationSchema.read(tables)).keySet());
        // DDL is logged a moment before information_schema shows it. This second read waits for such DDL.
        Map<TableId, String> differences = differences(state, informationSchema.readCommitted(doubtful));
        sides.binlog().fence();
        differences.forEach((table, difference) -> {
            if (sides.log().barrierAfter(table, state.position()) == null) {
                findings.tallyOf(table)
                        .overrule(
                                Verification.Outcome.NOT_COMPARED,
                                "Its definition on the source was changed without the binlog, as under sql_log_bin=0: "
                                        + difference + ". Restart the capture, which then copies the table again");
            }
        });
    }

    private static Map<TableId, String> differences(TargetState state, List<TableDefinition> listed) {
        Map<TableId, String> differences = new HashMap<>();
        for (TableDefinition table : listed) {
            Optional.ofNullable(state.definitions().of(table.id()))
                    .map(tracked -> DefinitionDifference.find(tracked, table))
                    .ifPresent(difference -> differences.put(table.id(), difference));
        }
        return differences;
    }

    private List<TableId> reopenReplaced() {
        List<TableId> reopened = new ArrayList<>();
        comparedSince.forEach((table, since) -> {
            if (!sides.log().moves().isRenamedAfter(table, since)) {
                return;
            }
            comparedSince.remove(table);
            if (findings.reopen(table)) {
                reopened.add(table);
            } else {
                findings.tallyOf(table)
                        .overrule(
                                Verification.Outcome.NOT_COMPARED,
                                "Other tables kept taking its name. Ask again when that has ended");
            }
        });
        return reopened;
    }

    private List<TableId> unequalAndGone(List<TableId> compared, Set<TableId> present) {
        return compared.stream()
                .filter(table -> !present.contains(table)
                        && !findings.tallyOf(table).result().equal())
                .toList();
    }

    private void compare(List<TableId> tables, Runnable watch) {
        List<TableId> left =
                tables.stream().filter(table -> !findings.isFinished(table)).toList();
        Map<TableId, TableSize> sizes = session.source().query(connection -> TableSize.estimate(connection, left));
        List<WholeTables> groups = settings.chunksPerTable() > 1
                ? List.of()
                : WholeTables.among(sizes, throttle.pageLimit(), memory.pageBytes());
        groups.forEach(group -> sizes.keySet().removeAll(group.sizes().keySet()));
        sizes.entrySet().stream()
                .sorted(Comparator.comparingLong(table -> -table.getValue().bytes()))
                .forEach(table -> begin(table.getKey(), table.getValue().rows(), 1));
        groups.forEach(this::begin);
        work(settings.workers(), () -> {
            watch.run();
            findings.reportIfDue();
        });
        findings.report();
    }

    /** Runs the queued tasks. The workers' connections stay open for the next call, until the session ends. */
    private void work(int workers, Runnable watch) {
        List<CompletableFuture<Void>> running = new ArrayList<>();
        for (int i = 0; i < workers; i++) {
            running.add(session.run(() -> {
                SourceRows source = Objects.requireNonNullElseGet(
                        idleReaders.poll(),
                        () -> new SourceRows(
                                session.source(), session.connection().charsets(), throttle, memory));
                tasks.work(source);
                idleReaders.add(source);
            }));
        }
        for (long pause = TICK_MILLIS; !tasks.awaitEnd(pause); ) {
            long began = System.nanoTime();
            session.trimLog();
            // A checkpoint of thousands of tables takes a while to read.
            pause = Math.max(TICK_MILLIS, 10 * TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - began));
            watch.run();
        }
        running.forEach(CompletableFuture::join);
    }

    /** Finishes the tables of a group that are plainly equal, and begins each of the others by itself. */
    private void begin(WholeTables group) {
        group.sizes().forEach((id, size) -> findings.begin(id, size.rows()));
        tasks.add(source -> {
            long began = System.nanoTime();
            group.sizes().keySet().forEach(sides.log().moves()::beginScan);
            Map<TableId, SmallTables.Equal> equal = new SmallTables(group, session.pairs(), sides).findEqual(source);
            Duration share =
                    Duration.ofNanos((System.nanoTime() - began) / group.sizes().size());
            group.sizes().forEach((id, size) -> {
                SmallTables.Equal found = equal.get(id);
                if (found == null) {
                    begin(id, size.rows(), 1);
                    return;
                }
                TableComparison table = new TableComparison(id, findings.tallyOf(id), session.pairs(), sides, repair);
                table.adopt(found.pair());
                table.tally().addRows(found.rows());
                comparisons.put(id, table);
                durations.put(id, share);
                end(table, size.rows(), 1);
            });
        });
    }

    private void begin(TableId id, long estimatedRows, int starts) {
        TableComparison table =
                new TableComparison(id, findings.begin(id, estimatedRows), session.pairs(), sides, repair);
        AtomicLong began = new AtomicLong();
        Tasks.Group group = tasks.groupOf(table, () -> {
            durations.put(id, Duration.ofNanos(System.nanoTime() - began.get()));
            followMoves(table, () -> end(table, estimatedRows, starts));
        });
        comparisons.put(id, table);
        group.begin(source -> {
            began.set(System.nanoTime());
            sides.log().moves().beginScan(id);
            TablePair pair = table.attempt(Function.identity());
            if (!pair.lacking().isEmpty()) {
                table.tally()
                        .markIncomplete(
                                Verification.Outcome.DIFFERENT,
                                "The target lacks " + pair.describeLack()
                                        + (repair
                                                ? ". Put that back yourself, and repair the rows again"
                                                : ". action=repair puts that back"));
            }
            if (pair.form().isKeyed()) {
                PageSizer sizer = new PageSizer(pair.form().definition(), throttle.pageLimit(), memory.pageBytes());
                new KeyedScan(table, sides, group, settings, sizer, estimatedRows, repair).start(source);
            } else {
                new KeylessScan(table, sides, repair).run(source);
            }
        });
    }

    private void followMoves(TableComparison table, Runnable then) {
        TablePair pair = table.first();
        if (followsMoves
                && pair != null
                && table.ended() == null
                && pair.lacking().isEmpty()
                && pair.form().isKeyed()
                && pair.form().definition().foreignKeys().stream().anyMatch(CascadeGraph::updatesRows)) {
            tasks.groupOf(table, then).add(source -> new MovedRows(table, sides, source, repair).run(pair.since()));
        } else {
            then.run();
        }
    }

    private void end(TableComparison table, long estimatedRows, int starts) {
        sides.log().moves().endScan(table.id());
        TableComparisonEnded ended = table.ended();
        if (ended != null && ended.outcome == null && starts < MOST_STARTS_OF_A_TABLE) {
            begin(table.id(), estimatedRows, starts + 1);
            return;
        }
        if (ended != null) {
            table.tally()
                    .markIncomplete(
                            Objects.requireNonNullElse(ended.outcome, Verification.Outcome.NOT_COMPARED),
                            String.valueOf(ended.getMessage()));
        }
        Optional.ofNullable(table.first()).ifPresent(pair -> comparedSince.put(table.id(), pair.since()));
        findings.finish(table.id());
    }

    /**
     * Waits for the target to apply the changes from before the comparison began, for as long as it makes progress.
     * Returns whether it still lacks some.
     */
    private boolean awaitTarget() {
        BinlogWatcher.Write last = sides.binlog().lastWriteBeforeStart();
        boolean behind = last != null && !sides.target().await(last.at());
        sides.target().read();
        sides.target().awaitEndOfCopies(findings.tallies().keySet());
        return behind;
    }

    /** Builds the result. A table that was dropped on both sides during the comparison is left out. */
    Verification conclude(TargetState state, List<TableId> present, List<TableId> perhapsRenamed, boolean behind) {
        List<Verification.Table> tables = new ArrayList<>();
        for (TableId table : present) {
            Tally tally = findings.tallies().get(table);
            if (tally != null) {
                // A table that is being rebuilt may be equal. If it is not, the rebuild is about to correct it.
                if (state.isUnfinished(table, repair || tally.differences() > 0)) {
                    tally.markIncomplete(
                            Verification.Outcome.COPYING,
                            String.valueOf(TableComparisonEnded.copying().getMessage()));
                }
                tables.add(tally.result());
            }
        }
        for (TableId table : perhapsRenamed) {
            Tally tally = findings.tallyOf(table);
            tally.overrule(
                    Verification.Outcome.NOT_COMPARED,
                    "It was renamed or dropped during the comparison. Ask again, under its new name if it has one");
            tables.add(tally.result());
        }
        tables.sort(Comparator.comparing(Verification.Table::database).thenComparing(Verification.Table::table));
        return new Verification(List.copyOf(tables), state.position().toString(), behind);
    }
}
