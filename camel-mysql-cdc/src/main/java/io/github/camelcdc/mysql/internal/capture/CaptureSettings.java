package io.github.camelcdc.mysql.internal.capture;

import io.github.camelcdc.mysql.internal.source.SourceSettings;
import io.github.camelcdc.mysql.internal.table.ColumnFilter;
import io.github.camelcdc.mysql.internal.table.TableFilter;
import io.github.camelcdc.mysql.model.InvalidDates;
import io.github.camelcdc.mysql.model.OnRouteFailure;
import io.github.camelcdc.mysql.model.OnUnloggedChange;
import io.github.camelcdc.mysql.model.SnapshotLocking;
import io.github.camelcdc.mysql.model.SnapshotMode;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The options that steer a capture, checked and parsed.
 *
 * @param selection the text of the options behind {@code tables}, by which a later start sees that they changed
 * @param chunksPerTable 0 to follow the table's size
 * @param maxRowsPerSecond 0 for no limit
 * @param maxSourceThreadsRunning 0 for no limit
 */
public record CaptureSettings(
        String name,
        SourceSettings source,
        TableFilter tables,
        String selection,
        ColumnFilter columns,
        SnapshotMode snapshotMode,
        @Nullable String startPosition,
        SnapshotLocking snapshotLocking,
        Duration lockTimeout,
        int snapshotWorkers,
        int chunksPerTable,
        int pageSize,
        long maxRowsPerSecond,
        int maxSourceThreadsRunning,
        int streamWorkers,
        int batchSize,
        Duration batchTimeout,
        InvalidDates invalidDates,
        boolean includeDdl,
        boolean includeMarkers,
        OnRouteFailure onRouteFailure,
        OnUnloggedChange onUnloggedChange,
        Duration checkpointInterval) {}
