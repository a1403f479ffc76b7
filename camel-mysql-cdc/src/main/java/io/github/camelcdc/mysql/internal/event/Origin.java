package io.github.camelcdc.mysql.internal.event;

import io.github.camelcdc.mysql.internal.binlog.position.Offset;
import io.github.camelcdc.mysql.internal.table.TableId;
import org.jspecify.annotations.Nullable;

/** What the events of one page, or of one binlog event, have in common. Thread-safe. */
public final class Origin {
    private final @Nullable TableId table;
    private final Offset offset;
    private final @Nullable String gtid;
    private final long timestamp;
    private final String whole;
    private final Object part;
    private final @Nullable Integer chunk;

    // Made when first read. Threads that race make equal strings, so there is no lock.
    private @Nullable String position;
    private @Nullable String idPrefix;

    /**
     * An origin whose events have the ids {@code whole/part/number}.
     *
     * @param whole names the transaction, or the session that read the page
     * @param part names, within the whole, the events that are numbered together
     * @param chunk on a page
     */
    public Origin(
            @Nullable TableId table,
            Offset offset,
            @Nullable String gtid,
            long timestamp,
            String whole,
            Object part,
            @Nullable Integer chunk) {
        this.table = table;
        this.offset = offset;
        this.gtid = gtid;
        this.timestamp = timestamp;
        this.whole = whole;
        this.part = part;
        this.chunk = chunk;
    }

    public @Nullable TableId table() {
        return table;
    }

    public Offset offset() {
        return offset;
    }

    public @Nullable String gtid() {
        return gtid;
    }

    public long timestamp() {
        return timestamp;
    }

    /** Names the transaction, or the session that read the page. */
    public String whole() {
        return whole;
    }

    public @Nullable Integer chunk() {
        return chunk;
    }

    public String position() {
        String text = position;
        if (text == null) {
            text = offset.toString();
            position = text;
        }
        return text;
    }

    String idPrefix() {
        String text = idPrefix;
        if (text == null) {
            text = whole + '/' + part + '/';
            idPrefix = text;
        }
        return text;
    }
}
