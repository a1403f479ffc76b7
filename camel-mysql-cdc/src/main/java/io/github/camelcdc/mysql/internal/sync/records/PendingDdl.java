package io.github.camelcdc.mysql.internal.sync.records;

import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.List;

/**
 * A record of running DDL that commits implicitly, as on MySQL. If a start finds this record, the witness table shows
 * whether the DDL took effect.
 *
 * @param witness a table that the statement creates, alters, renames or drops
 * @param fingerprint the witness's fingerprint before the statement
 * @param update the change to the records once the statement has taken effect
 */
public record PendingDdl(TableId witness, String fingerprint, RecordUpdate update) {

    private static final String OF_CREATIONS = "creations";

    /** For statements that each create the table of one record. Each table is its own witness, since only some may have been created. */
    public static PendingDdl ofCreations(List<TableRecord> tables) {
        return new PendingDdl(tables.get(0).table().name(), OF_CREATIONS, new RecordUpdate(List.of(), tables));
    }

    public boolean isOfCreations() {
        return fingerprint.equals(OF_CREATIONS);
    }
}
