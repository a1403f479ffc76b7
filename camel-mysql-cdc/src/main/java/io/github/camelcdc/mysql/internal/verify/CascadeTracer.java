package io.github.camelcdc.mysql.internal.verify;

import static java.util.Objects.requireNonNull;

import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.read.CascadeGraph;
import io.github.camelcdc.mysql.internal.schema.ColumnReference;
import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import io.github.camelcdc.mysql.internal.sync.connection.TargetConnection;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the keys of the rows that cascades have changed, and adds them to the {@link Backlog}. One thread uses it.
 *
 * <p>The binlog does not show those rows, and afterwards neither server does. So the tracer keeps a read view of the
 * target from before the cascades, and follows the foreign keys there. A row that came later than the view is in the
 * backlog through its own event, so the view must be renewed before such a row is compared. Where the rows cannot be
 * found, their tables are compared in full.
 */
final class CascadeTracer implements AutoCloseable {
    /** An old read view keeps the target from purging row versions. */
    private static final long LONGEST_VIEW_NANOS = Duration.ofSeconds(5).toNanos();

    private static final int MOST_PARENTS = 100_000;

    private record View(TargetConnection connection, TargetState state, long openedAt) {}

    /** @param comparingOtherwise the columns by which the target may find other rows than the source does */
    private record Child(TablePair pair, Set<String> comparingOtherwise) {}

    private final VerifySession session;
    private final Backlog backlog;
    private final Map<TableId, Child> children = new HashMap<>();
    private final Set<Map.Entry<CascadeGraph.Link, RowKey>> followed = new HashSet<>();
    private Map<CascadeGraph.Link, List<@Nullable Object[]>> open = new HashMap<>();
    private @Nullable View view;

    CascadeTracer(VerifySession session, Backlog backlog) {
        this.session = session;
        this.backlog = backlog;
    }

    /** Traces the cascades that the target has applied by now. */
    void advance() {
        if (view == null || backlog.hasCascades() || System.nanoTime() - view.openedAt() > LONGEST_VIEW_NANOS) {
            renewView();
        }
    }

    /** As {@link #advance}, and makes sure that later cascades are traced to all the rows that the target has now. */
    void renewView() {
        View before = view;
        if (before == null && !backlog.hasCascades() && !hasCascadingKeys()) {
            return;
        }
        TargetConnection connection = session.sides().database().connect();
        TargetState now = session.sides().target().openView(connection);
        view = new View(connection, now, System.nanoTime());
        try (TargetConnection unused = before == null ? null : before.connection()) {
            session.sides().binlog().await(now.position());
            CascadeGraph graph =
                    new CascadeGraph(now.definitions(), session.connection().selection());
            backlog.takeUntraceable().forEach(table -> giveUp(graph, table));
            for (Backlog.Cascade cascade : backlog.takeCascades(now.position())) {
                TableDefinition child = cascade.link().child();
                enqueue(
                        graph,
                        cascade.link(),
                        cascade.link().key().columns().stream()
                                .map(column -> cascade.values()[child.indexOf(column)])
                                .toArray());
            }
            while (!open.isEmpty()) {
                Map<CascadeGraph.Link, List<@Nullable Object[]>> level = open;
                open = new HashMap<>();
                level.forEach((link, values) -> {
                    if (before == null || !follow(before, graph, link, values)) {
                        giveUp(graph, link.child().id());
                    }
                });
            }
            followed.clear();
        }
    }

    @Override
    public void close() {
        if (view != null) {
            view.connection().close();
            view = null;
        }
    }

    private boolean hasCascadingKeys() {
        return session.sides().target().latest().definitions().schema().tables().values().stream()
                .anyMatch(table -> !CascadeGraph.actingKeysOf(table).isEmpty());
    }

    private void enqueue(CascadeGraph graph, CascadeGraph.Link link, @Nullable Object[] values) {
        if (followed.size() >= MOST_PARENTS) {
            giveUp(graph, link.child().id());
        } else if (followed.add(Map.entry(link, new RowKey(values)))) {
            open.computeIfAbsent(link, unused -> new ArrayList<>()).add(values);
        }
    }

    /** Adds the rows that refer to some parents, and enqueues their own children. Returns false if that is impossible. */
    private boolean follow(View before, CascadeGraph graph, CascadeGraph.Link link, List<@Nullable Object[]> values) {
        try {
            Child child = childIn(before.state(), link.child());
            List<CascadeGraph.Link> further = graph.linksFrom(link.child().id());
            if (child == null || !isTraceable(child, link, further)) {
                return false;
            }
            RowForm form = child.pair().form();
            backlog.noteChange(link.child().id(), requireNonNull(view).state().position());
            List<Integer> places =
                    link.key().columns().stream().map(form::placeOf).toList();
            new TargetRows(before.connection(), child.pair()).withValues(places, values, row -> {
                backlog.add(form.definition(), form.keyOfTargetRow(row));
                // Every foreign key is followed, since a further cascade may have hit the row under a new value.
                further.forEach(next -> enqueue(
                        graph,
                        next,
                        next.key().parentColumns().stream()
                                .map(column -> row[form.placeOf(column)])
                                .toArray()));
            });
            return true;
        } catch (CaptureException e) {
            // The table has been altered since the view was opened, or the view is lost.
            children.remove(link.child().id());
            return false;
        }
    }

    private @Nullable Child childIn(TargetState state, TableDefinition wanted) {
        TableId id = wanted.id();
        TableDefinition then = state.definitions().of(id);
        if (then == null
                || !RowForm.alike(then, wanted)
                || state.copying().contains(id)
                || !session.connection().selection().isCaptured(id, state.definitions())) {
            return null;
        }
        Child known = children.get(id);
        if (known == null || !RowForm.alike(known.pair().form().definition(), then)) {
            known = new Child(session.pairs().pairOf(state, id), session.pairs().comparingOtherwise(id));
            children.put(id, known);
        }
        return known;
    }

    private static boolean isTraceable(Child child, CascadeGraph.Link link, List<CascadeGraph.Link> further) {
        RowForm form = child.pair().form();
        return form.isKeyed()
                && link.key().columns().stream()
                        .allMatch(column -> form.plainPlaceOf(column) >= 0
                                && child.comparingOtherwise().stream().noneMatch(column::equalsIgnoreCase))
                && (further.isEmpty() || form.access().filter() == null)
                && further.stream()
                        .allMatch(next ->
                                next.key().parentColumns().stream().allMatch(column -> form.plainPlaceOf(column) >= 0)
                                        && ColumnReference.of(form.definition(), next.child(), next.key()).stream()
                                                .allMatch(ColumnReference::isPlain));
    }

    private void giveUp(CascadeGraph graph, TableId table) {
        Stream.concat(Stream.of(table), graph.reachedFrom(table).stream()).forEach(reached -> {
            backlog.postpone(reached);
            backlog.noteChange(reached, requireNonNull(view).state().position());
        });
    }
}
