package io.github.camelcdc.mysql.internal.cutover;

import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.sync.Products;
import io.github.camelcdc.mysql.internal.sync.connection.TargetConnection;
import io.github.camelcdc.mysql.internal.sync.connection.TargetDatabase;
import io.github.camelcdc.mysql.internal.sync.product.HandoverPlan;
import io.github.camelcdc.mysql.internal.sync.product.TargetWatch;
import io.github.camelcdc.mysql.internal.table.TableId;
import io.github.camelcdc.mysql.internal.verify.RunningComparison;
import io.github.camelcdc.mysql.internal.verify.VerifySession;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The writes to the target that are not the capture's, by the source's names for the tables. One thread uses it. */
final class TargetWrites implements RunningComparison.ForeignWrites, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(TargetWrites.class);

    private final VerifySession session;
    private final TargetConnection connection;
    private final TargetWatch watch;
    private final Runnable onWrite;
    private final Set<TableId> written = new LinkedHashSet<>();
    private Map<TableId, List<TableId>> sources = Map.of();
    private long redefinitions;
    private boolean leftTraces;
    private @Nullable TargetConnection second;

    TargetWrites(VerifySession session, boolean waits, Runnable onWrite) {
        this.onWrite = onWrite;
        this.session = session;
        TargetDatabase database = session.sides().database();
        TargetWatch.Context context = new TargetWatch.Context(
                database.settings(),
                database::sslMode,
                session.progressTable().location(),
                session.settings().name(),
                session.threads(),
                session.sides().stop(),
                waits,
                () -> {
                    second = database.connect();
                    return second.run("watch for other writers", jdbc -> jdbc);
                });
        this.connection = database.connect();
        this.watch = connection.run(
                "watch for other writers",
                jdbc -> connection.dialect().handover().watch(jdbc, context));
        connection.rollback();
    }

    /** The steps that remove what a watch has added to some of the target's databases. */
    static List<HandoverPlan.Step> removal(TargetDatabase database, VerifySession session, Stream<TableId> tables) {
        Set<String> databases = tables.map(TableId::database).collect(Collectors.toSet());
        try (TargetConnection connection = database.connect()) {
            return connection.run(
                    "look for the cut-over's triggers",
                    jdbc -> connection
                            .dialect()
                            .handover()
                            .unwatch(
                                    jdbc,
                                    session.progressTable().location(),
                                    session.settings().name(),
                                    databases));
        }
    }

    @Override
    public void cover() {
        sources = session.pairs().onTarget().entrySet().stream()
                .collect(Collectors.groupingBy(
                        Map.Entry::getValue, Collectors.mapping(Map.Entry::getKey, Collectors.toList())));
        List<TableId> tables = List.copyOf(sources.keySet());
        List<HandoverPlan.Step> steps = connection.run("watch for other writers", jdbc -> watch.prepare(jdbc, tables));
        leftTraces |= !steps.isEmpty();
        StepRunner.takeAside(session.sides().database(), session.threads(), steps);
        connection.run("watch for other writers", jdbc -> {
            watch.cover(jdbc, tables);
            return true;
        });
    }

    @Override
    public Set<TableId> take() {
        TargetWatch.Seen seen = connection.run("watch for other writers", watch::take);
        redefinitions += seen.redefined() ? 1 : 0;
        written.addAll(seen.tables());
        if (!seen.tables().isEmpty()) {
            onWrite.run();
        }
        return Set.copyOf(sourcesOf(seen.tables()));
    }

    @Override
    public List<TableId> unwatched() {
        return sourcesOf(watch.unwatched());
    }

    @Nullable
    String blindSpot() {
        return watch.blindSpot();
    }

    /** A number that rises when a table's definition may have changed on the target. */
    long redefinitions() {
        return redefinitions;
    }

    /** The target's tables that were written or altered after they had been covered. */
    List<TableId> written() {
        return List.copyOf(written);
    }

    /** Call it once the target is marked as cut over. From then on the hand-over removes the watch. */
    void leaveToHandover() {
        leftTraces = false;
    }

    /** Removes the watch's triggers, unless the hand-over will. That takes a new connection, because a stop has closed the session's. */
    @Override
    public void close() {
        connection.close();
        if (second != null) {
            second.close();
        }
        if (leftTraces) {
            try (TargetDatabase database =
                    Products.database(session.sides().database().settings())) {
                StepRunner.takeAside(
                        database, session.threads(), removal(database, session, sources.keySet().stream()));
            } catch (CaptureException e) {
                LOG.warn(
                        "Capture {}: the triggers named mysql_cdc_watch_... stay on the target until the cut-over, and do no harm: {}",
                        session.settings().name(),
                        e.getMessage());
            }
        }
    }

    private List<TableId> sourcesOf(Collection<TableId> tables) {
        return tables.stream()
                .flatMap(table -> sources.getOrDefault(table, List.of()).stream())
                .toList();
    }
}
