package io.github.camelcdc.mysql.internal.verify;

import static java.util.Objects.requireNonNull;

import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.UnavailableException;
import io.github.camelcdc.mysql.internal.binlog.position.Offset;
import io.github.camelcdc.mysql.internal.read.SelectionSettings;
import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import io.github.camelcdc.mysql.internal.sync.product.TargetColumn;
import io.github.camelcdc.mysql.internal.table.TableId;
import io.github.camelcdc.mysql.model.Verification;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One table's comparison as its workers share it. It keeps the pair of tables in step with the definition that the target is at,
 * and decides what a failed query means. Thread-safe.
 */
final class TableComparison {
    private static final int MOST_FAILURES = 3;

    /**
     * An attempt is repeated after at least this many barriers, and after further ones until {@link #PATIENCE} has
     * passed.
     */
    private static final int LEAST_BARRIERS = 2;

    private static final Duration PATIENCE = Duration.ofSeconds(30);
    private static final long PAUSE_MILLIS = 100;

    /** Aborts an attempt during which the table's definition or rows changed in a way that the log cannot show. */
    private static final class Outdated extends RuntimeException {
        private static final long serialVersionUID = 1L;

        Outdated() {
            super(null, null, false, false);
        }
    }

    private final TableId id;
    private final Tally tally;
    private final TablePairs pairs;
    private final SourceAndTarget sides;
    private final boolean repair;
    private volatile @Nullable TablePair pair;
    private volatile @Nullable TableComparisonEnded ended;
    private @Nullable TablePair first;

    TableComparison(TableId id, Tally tally, TablePairs pairs, SourceAndTarget sides, boolean repair) {
        this.id = id;
        this.tally = tally;
        this.pairs = pairs;
        this.sides = sides;
        this.repair = repair;
    }

    TableId id() {
        return id;
    }

    Tally tally() {
        return tally;
    }

    /** Why the comparison was cut short, or null if it was not. */
    @Nullable
    TableComparisonEnded ended() {
        return ended;
    }

    /** The tables as they were when the comparison began, or null if it never got that far. */
    synchronized @Nullable TablePair first() {
        return first;
    }

    /** Keeps the pair with which {@link SmallTables} has compared the table, for the rows that change later. */
    synchronized void adopt(TablePair compared) {
        first = compared;
        pair = compared;
    }

    synchronized void end(TableComparisonEnded why) {
        ended = ended == null ? why : ended;
    }

    /**
     * Runs work on the two tables, and repeats it if DDL interfered. So the work must not add to the tally until it is
     * sure to succeed. The source may be ahead of the target, so a failure counts only if it remains once the target
     * has applied the DDL.
     */
    <T> T attempt(Function<TablePair, T> work) {
        int failures = 0;
        long began = System.nanoTime();
        for (int barriers = 0; barriers <= LEAST_BARRIERS || System.nanoTime() - began < PATIENCE.toNanos(); ) {
            sides.stop().check();
            TableComparisonEnded known = ended;
            if (known != null) {
                throw known;
            }
            TablePair current = pair;
            Offset since = current == null ? sides.target().latest().position() : current.since();
            try {
                return work.apply(current != null ? current : renew());
            } catch (Outdated e) {
                barriers++;
            } catch (CaptureException e) {
                sides.database().closeIdle();
                sides.binlog().fence();
                if (sides.log().barrierAfter(id, since) != null) {
                    barriers++;
                } else if (++failures < MOST_FAILURES) {
                    sides.stop().sleep(PAUSE_MILLIS * failures);
                } else {
                    throw e instanceof UnavailableException
                            ? e
                            : new TableComparisonEnded(
                                    Verification.Outcome.NOT_COMPARED, String.valueOf(e.getMessage()));
                }
            }
            sides.target().read();
            pair = null;
        }
        throw TableComparisonEnded.behind("the latest of the statements that keep changing its definition or its rows");
    }

    /**
     * The rows that changed on the source before the comparison began, and not yet on the target. All of them are
     * rechecked. The first pass would miss a wrong row that happens to look like the pending change, and that row may
     * be what blocks the stream.
     */
    Set<RowKey> pending() {
        return sides
                .log()
                .identities(
                        id, sides.target().latest().position(), sides.binlog().endAtStart())
                .stream()
                .filter(RowKey.class::isInstance)
                .map(RowKey.class::cast)
                .collect(Collectors.toSet());
    }

    /** Throws unless a target in this state holds all of the table, under the pair's definition. */
    void requireCurrent(TablePair used, TargetState state) {
        TableDefinition definition = state.definitions().of(id);
        if (definition == null
                || state.isUnfinished(id, repair)
                || !RowForm.alike(definition, used.form().definition())) {
            throw new Outdated();
        }
    }

    /** Throws unless the log shows all that has happened to the table's rows since an offset. Call it after a fence. */
    void requireNoBarrier(TargetState state, Offset from) {
        if (sides.log().barrierAfter(id, from) == null) {
            sides.binlog().adopt(id, state.definitions());
        }
        if (sides.log().barrierAfter(id, from) != null) {
            throw new Outdated();
        }
    }

    private TablePair renew() {
        awaitBarrier();
        sides.target().awaitEndOfCopies(List.of(id));
        TargetState state = sides.target().latest();
        TablePair made = pairs.pairOf(state, definitionIn(state).id());
        if (!made.complete() || !made.lacking().isEmpty()) {
            // The target may be in the middle of DDL, or of a new copy.
            sides.binlog().fence();
            requireNoBarrier(state, state.position());
            requireCurrent(made, sides.target().read());
            if (!made.complete()) {
                throw TableComparisonEnded.copying();
            }
            made = repair && pairs.restore(made) ? pairs.pairOf(state, id) : made;
        }
        requireSameIdentities(made);
        pair = made;
        return made;
    }

    /**
     * Restarts the table's comparison if the columns that identify its rows have changed, because the workers' ranges,
     * keys and digests are then invalid.
     */
    private synchronized void requireSameIdentities(TablePair made) {
        first = first == null ? made : first;
        if (!identifying(first).equals(identifying(made))) {
            throw TableComparisonEnded.anew();
        }
    }

    private static List<Object> identifying(TablePair pair) {
        RowForm form = pair.form();
        return form.isKeyed()
                ? List.of(
                        pair.lacking(),
                        requireNonNull(form.definition().key()).parts(),
                        RowForm.withoutDetails(pair.keyColumns().stream()
                                .map(TargetColumn::source)
                                .toList()))
                : List.of(pair.lacking(), RowForm.withoutDetails(form.columns()));
    }

    private TableDefinition definitionIn(TargetState state) {
        TableDefinition definition = state.definitions().of(id);
        if (state.isUnfinished(id, repair)) {
            throw TableComparisonEnded.copying();
        } else if (definition == null
                && !SelectionSettings.tablesOf(sides.target().selection())
                        .ignoringCase(true)
                        .matches(id)) {
            throw new TableComparisonEnded(
                    Verification.Outcome.NOT_COMPARED,
                    "The capture does not copy it: its tables are "
                            + sides.target().selection()
                            + ". Ask for those tables, or start the capture with this one among them");
        } else if (definition == null) {
            throw new TableComparisonEnded(
                    Verification.Outcome.BEHIND,
                    "The capture has not taken it up. Let the capture catch up, and ask again");
        }
        return definition;
    }

    private void awaitBarrier() {
        Barrier barrier = sides.log().barrierAfter(id, sides.target().latest().position());
        if (barrier != null && !sides.target().await(barrier.at())) {
            throw TableComparisonEnded.behind(barrier.what());
        }
    }
}
