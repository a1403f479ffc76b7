package io.github.camelcdc.mysql.internal.event;

import io.github.camelcdc.mysql.internal.binlog.Offset;
import io.github.camelcdc.mysql.internal.source.TableId;
import org.jspecify.annotations.Nullable;

/**
 * What the events of one page, or of one binlog event, have in common.
 *
 * @param position the offset as text, made once
 * @param idPrefix with an event's number, its id
 * @param chunk on a page
 */
public record Origin(
        @Nullable TableId table,
        Offset offset,
        String position,
        @Nullable String gtid,
        long timestamp,
        String idPrefix,
        @Nullable Integer chunk) {

    public Origin(
            @Nullable TableId table,
            Offset offset,
            @Nullable String gtid,
            long timestamp,
            String idPrefix,
            @Nullable Integer chunk) {
        this(table, offset, offset.toString(), gtid, timestamp, idPrefix, chunk);
    }
}
