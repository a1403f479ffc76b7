package io.github.camelcdc.mysql.internal.sync.tables;

import static java.util.Objects.requireNonNull;

import io.github.camelcdc.mysql.internal.sync.product.TargetTable;
import io.github.camelcdc.mysql.internal.sync.records.RecordUpdate;
import io.github.camelcdc.mysql.internal.sync.records.TableRecord;
import io.github.camelcdc.mysql.internal.sync.write.Sharing;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The capture's table records in memory, and the tables that writers derive from them. One thread changes it, and any
 * may read.
 */
final class KnownTables {
    private final Map<TableId, TableRecord> bySource = new ConcurrentHashMap<>();
    private final Map<TableId, TargetTable> forWriting = new ConcurrentHashMap<>();

    private final Map<TableId, Sharing> sharing = new ConcurrentHashMap<>();

    @Nullable
    TableRecord of(TableId source) {
        return bySource.get(source);
    }

    TableRecord require(TableId source) {
        return requireNonNull(bySource.get(source));
    }

    List<TableRecord> all() {
        return List.copyOf(bySource.values());
    }

    /** The table for writers, created at first use. Null if there is no record, or the maker returns null. */
    @Nullable
    TargetTable forWriting(TableId source, Function<TableRecord, @Nullable TargetTable> maker) {
        TargetTable known = forWriting.get(source);
        return known != null
                ? known
                : forWriting.computeIfAbsent(
                        source,
                        unused -> Optional.ofNullable(of(source)).map(maker).orElse(null));
    }

    /**
     * Who shares the table, created at first use. Null if there is no record, or the maker finds the table unshared.
     */
    @Nullable
    Sharing sharing(TableId source, Function<TableRecord, @Nullable Sharing> maker) {
        return sharing.computeIfAbsent(
                source, unused -> Optional.ofNullable(of(source)).map(maker).orElse(null));
    }

    /** Drops what is cached for a table's writers, so that it is created again at the next use. */
    void forget(TableId source) {
        sharing.remove(source);
        forWriting.remove(source);
    }

    void apply(RecordUpdate update) {
        update.removed().forEach(bySource::remove);
        update.stored().forEach(record -> bySource.put(record.source(), record));
        update.removed().forEach(this::forget);
        update.stored().forEach(record -> forget(record.source()));
    }
}
