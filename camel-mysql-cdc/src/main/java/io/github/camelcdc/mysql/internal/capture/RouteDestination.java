package io.github.camelcdc.mysql.internal.capture;

import io.github.camelcdc.mysql.internal.capture.delivery.Commits;
import io.github.camelcdc.mysql.internal.capture.stream.TableUpkeep;
import io.github.camelcdc.mysql.internal.checkpoint.CheckpointStore;
import io.github.camelcdc.mysql.internal.read.SourceTables;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.List;
import java.util.stream.Stream;

/**
 * The destination of a capture without a target. The route gets the events, and the checkpoint goes to its own store at
 * intervals.
 */
public record RouteDestination(CheckpointStore store) implements Destination {
    @Override
    public List<TableId> ownTables() {
        return Stream.ofNullable(store.location()).toList();
    }

    @Override
    public void rehearse(SourceTables source) {}

    @Override
    public Commits commits(Progress session) {
        return new PeriodicCommits(session);
    }

    @Override
    public TableUpkeep openTables(Tables session) {
        return new RouteTables(session.copies(), session.access());
    }

    @Override
    public boolean recopiesAfterSkip() {
        return false;
    }

    @Override
    public List<TableId> tablesAwaitingRebuild() {
        return List.of();
    }
}
