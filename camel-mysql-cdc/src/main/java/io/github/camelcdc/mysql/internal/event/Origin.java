package io.github.camelcdc.mysql.internal.event;

import io.github.camelcdc.mysql.internal.binlog.Offset;
import io.github.camelcdc.mysql.internal.source.TableId;
import org.jspecify.annotations.Nullable;

/**
 * What the events of one page, or of one binlog event, have in common. An event's id is {@code whole/part/number}.
 *
 * @param whole names the transaction, or the session that read the page
 * @param part names, within the whole, the events that are numbered together
 * @param chunk on a page
 */
public record Origin(
        @Nullable TableId table,
        Offset offset,
        @Nullable String gtid,
        long timestamp,
        String whole,
        Object part,
        @Nullable Integer chunk) {

    public String position() {
        return offset.toString();
    }
}
