package io.github.camelcdc.mysql.internal.sync.records;

import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.List;

/** Table records to remove and then records to store, in one transaction. */
public record RecordUpdate(List<TableId> removed, List<TableRecord> stored) {
    public static RecordUpdate of(TableRecord entry) {
        return new RecordUpdate(List.of(), List.of(entry));
    }

    public static RecordUpdate of(List<TableRecord> entries) {
        return new RecordUpdate(List.of(), entries);
    }

    public static RecordUpdate removing(TableId source) {
        return new RecordUpdate(List.of(source), List.of());
    }

    boolean concerns(TableId source) {
        return removed.contains(source)
                || stored.stream().anyMatch(entry -> entry.source().equals(source));
    }
}
