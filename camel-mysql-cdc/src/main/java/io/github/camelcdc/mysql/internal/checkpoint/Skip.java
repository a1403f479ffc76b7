package io.github.camelcdc.mysql.internal.checkpoint;

import io.github.camelcdc.mysql.internal.binlog.position.Offset;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What a checkpoint remembers of an event that is passed over.
 *
 * @param offset where a change is in the binlog; null for the other kinds
 * @param committed a change's commit time in epoch milliseconds
 */
public record Skip(Kind kind, TableId table, @Nullable Offset offset, long committed) {
    public enum Kind {
        /** An operator has skipped this change, which a restart from the checkpoint would meet again. */
        CHANGE,
        /** The route has finished this change, in a batch of which it then failed a later part. */
        FINISHED_CHANGE,
        /** An operator has skipped an event with these values, so their READ is skipped until the copy of the table ends. */
        READ,
        /** A change to this row is missing from the target, until the table's repair has ended. */
        ROW_TO_REPAIR,
        /** A repair with this row in it has been refused, so the next one leaves it out. */
        ROW_TO_LEAVE_OUT,
        /** The target has refused this row's READ, so the end of the table's copy does not mend it. */
        ROW_REFUSED
    }

    public static Skip of(Kind kind, TableId table) {
        return new Skip(kind, table, null, 0);
    }

    static Skip read(JsonObject json) {
        boolean change = json.has("offset");
        return new Skip(
                Kind.valueOf(json.string("kind")),
                SchemaJson.readId(json),
                change ? Offset.parse(json.string("offset")) : null,
                change ? Instant.parse(json.string("time")).toEpochMilli() : 0);
    }

    JsonObject toJson() {
        return SchemaJson.writeId(table)
                .put("kind", kind.name())
                .put("offset", offset == null ? null : offset.toString())
                .put(
                        "time",
                        offset == null ? null : Instant.ofEpochMilli(committed).toString());
    }
}
