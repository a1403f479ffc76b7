package io.github.camelcdc.mysql.internal.capture.ledger;

import io.github.camelcdc.mysql.internal.binlog.position.Position;
import io.github.camelcdc.mysql.internal.checkpoint.Rebuild;
import io.github.camelcdc.mysql.internal.event.Operation;
import io.github.camelcdc.mysql.internal.key.Key;
import io.github.camelcdc.mysql.internal.key.KeyPattern;
import io.github.camelcdc.mysql.internal.key.KeyPatterns;
import io.github.camelcdc.mysql.internal.schema.Column;
import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What is left to copy of one table; every key outside its chunks has been copied. Guarded by the {@link Ledger}.
 *
 * <p>A refresh is a copy of rows that the route already has. Its pages record changes and are fenced like any others, so
 * its READs are true at their positions, but no change is withheld for it.
 */
public final class TableCopy {

    final TableId table;
    final boolean recovering;

    /** The conditions of the refreshes that are queued behind this copy. */
    final RefreshQueue queuedRefreshes = new RefreshQueue();

    /** The keys that this copy reads if it is a reread, and otherwise null. */
    private final @Nullable KeyPatterns ownKeys;

    /** Whether the sink may lack rows until this copy and the rereads behind it have ended. */
    boolean lacksRows;

    /** Whether a table with a key is read like one without, because cascades pass through its own rows or keep moving them. */
    volatile boolean inOneStatement;

    /** Whether this refresh reads rows that the table's copy has missed, so that TABLE_COPIED must wait for it. */
    boolean completesCopy;

    /** Whether a cascade has moved rows that were left to read. */
    boolean rowsMoved;

    /** In how many consecutive copies, passes and rereads before this one a cascade moved such rows. */
    int roundsAfterMoves;

    /** Whether this pass is read in pages in spite of cascades, because the one before could not begin its single statement. */
    boolean needsPages;

    /** The table's definition when the workers were given this copy. */
    @Nullable
    TableDefinition startedWith;

    volatile boolean ignoresPartitions;

    /** Whether a reread has been queued behind this copy. */
    volatile boolean hasRereads;

    private final @Nullable String refresh;

    final Chunks chunks = new Chunks();

    /** Whether the route must get a TRUNCATE before the next row. */
    boolean truncateFirst;

    /** Whether the workers have been given this copy. */
    boolean handedOut;

    /** Whether the table has been given its first chunks. */
    boolean planned;

    /**
     * Whether a page has been released. Until then the chunks may have been planned on a version of the table that the
     * stream has not reached.
     */
    boolean started;

    /**
     * Whether a table that is read as one page must start again if that page is interrupted. That is so once the sink
     * has part of the page, or the position has passed changes that wait for the page's end.
     */
    boolean unresumable;

    volatile boolean cancelled;
    long rows;

    @Nullable
    VisibilityBarrier barrier;

    /** Why this refresh is a pass of a rebuild, or null if it is not one. */
    @Nullable
    Rebuild rebuild;

    /** Why a pass of a rebuild must follow this copy, or null if none is needed. */
    @Nullable
    Rebuild nextRebuild;

    /** When the workers were given it, as {@link System#nanoTime}. */
    long handedOutAt;

    volatile boolean scanned;

    /** Whether a worker has taken on the sweep, which ends a pass once its pages are delivered. */
    boolean sweeping;

    boolean swept;

    boolean resumed;
    private volatile boolean metCascade;
    private volatile boolean keysMoved;
    volatile boolean altered;

    static TableCopy copy(TableId table, boolean truncateFirst) {
        return new TableCopy(table, false, truncateFirst, null);
    }

    static TableCopy refresh(TableId table, String condition, Collection<String> queued) {
        TableCopy copy = new TableCopy(table, false, false, condition);
        copy.queuedRefreshes.addAll(queued);
        return copy;
    }

    static TableCopy pass(TableId table, Rebuild rebuild) {
        TableCopy copy = refresh(table, "", List.of());
        copy.rebuild = rebuild;
        return copy;
    }

    TableCopy(TableId table, boolean recovering, boolean truncateFirst, @Nullable String refresh) {
        this.refresh = refresh;
        this.ownKeys =
                refresh != null && KeyPattern.isText(refresh) ? new KeyPatterns(KeyPattern.parse(refresh)) : null;
        this.table = table;
        this.recovering = recovering;
        this.truncateFirst = truncateFirst;
    }

    public TableId table() {
        return table;
    }

    /** Whether a crash interrupted it, so that the sink may hold rows of ranges that count as not copied. */
    public boolean isRecovering() {
        return recovering;
    }

    public boolean isRefresh() {
        return refresh != null;
    }

    /** Whether this is a refresh by key, which the capture itself has asked for. */
    public boolean isReread() {
        return ownKeys != null;
    }

    /** Whether its chunks span all partitions, so that it can go on when partitions are dropped or reorganized. */
    public boolean ignoresPartitions() {
        return ignoresPartitions;
    }

    public boolean isInOneStatement() {
        return inOneStatement;
    }

    /** Whether the sink may have got some of its rows from the stream, so that a READ must overwrite them. */
    public boolean overwritesRows() {
        return isRefresh() || hasRereads;
    }

    /**
     * Whether cascades keep moving its rows faster than it reads them. Its pages should then be as large as memory
     * allows, because a cascade waits for a page that is being delivered.
     */
    public boolean isOutrun() {
        return isReread() && roundsAfterMoves >= 3;
    }

    /** Whether TABLE_COPIED must wait for the queued rereads, because they fetch rows that the copy missed, and not later changes. */
    boolean defersMarker() {
        boolean hadRoomForAll = ownKeys != null && ownKeys.size() < RefreshQueue.PATTERNS_PER_REFRESH;
        return queuedRefreshes.hasRereads()
                && nextRebuild == null
                && (!isRefresh() || isRebuild() || (completesCopy && (rowsMoved || !hadRoomForAll)));
    }

    boolean awaitsRereads() {
        return isReread() || queuedRefreshes.hasRereads();
    }

    /** Queues a reread behind this copy. From here on, no change to those rows is withheld. */
    void queueReread(KeyPattern keys, boolean missing) {
        queuedRefreshes.add(keys.text());
        hasRereads = true;
        lacksRows |= missing;
    }

    /** Whether a page or a queued reread may still have to read a row with one of these keys. A copy in one statement does not count, because it reads all rows as of one position. */
    boolean mayHaveToRead(KeyPattern keys) {
        return queuedRefreshes.patterns().overlaps(keys)
                || (!isCopied() && !inOneStatement && (ownKeys == null || ownKeys.overlaps(keys)));
    }

    /** Whether it is a pass of a rebuild: a refresh of all rows, which also removes those that the source lacks. */
    public boolean isRebuild() {
        return isRefresh() && rebuild != null;
    }

    /** Whether the table has been read as one page, by a single scan. */
    public boolean isScanned() {
        return scanned;
    }

    /** Whether an earlier session has delivered some of its pages. */
    public boolean isResumed() {
        return resumed;
    }

    /** Whether a cascade has reached the table since this pass began. */
    public boolean metCascade() {
        return metCascade;
    }

    /** Whether the table has been altered since this pass began. */
    public boolean wasAltered() {
        return altered;
    }

    /** Whether a cascade has changed keys of the table since this pass began. */
    public boolean keysMoved() {
        return keysMoved;
    }

    /** Whether this pass can go on under a new definition. Its chunks and the keys that it has noted need the same key. */
    boolean canGoOnWith(@Nullable TableDefinition definition) {
        return isRebuild()
                && !scanned
                && startedWith != null
                && definition != null
                && Objects.equals(startedWith.key(), definition.key())
                && definition.key() != null
                && keyColumnsOf(startedWith).equals(keyColumnsOf(definition));
    }

    private static List<Column> keyColumnsOf(TableDefinition table) {
        return IntStream.of(table.keyColumns()).mapToObj(table.columns()::get).toList();
    }

    /** Why the table is behind, or null if it is not known to be. */
    @Nullable
    Rebuild behind() {
        return Rebuild.gather(rebuild, nextRebuild);
    }

    /** Notes that rows may be wrong from a position on. A copy or a pass that has not begun will read them anyway. Otherwise a further pass must follow. */
    void requirePass(Rebuild need, Position at) {
        if (planned || (isRefresh() && !isRebuild())) {
            nextRebuild = Rebuild.gather(nextRebuild, need);
        } else {
            rebuild = rebuild == null ? null : Rebuild.gather(rebuild, need);
            raiseBarrier(at);
        }
    }

    /**
     * Notes a cascade into the table during a pass. If the cascade changes keys, or goes through the table's own stale rows, it can leave
     * wrong rows in the ranges that the pass has finished.
     */
    void noteInPass(Cascade cascade, Position at) {
        if (rebuild != null && isRefresh() && planned) {
            metCascade = true;
            keysMoved |= cascade.move() != null;
            if (!scanned && (cascade.move() != null || cascade.via().contains(table))) {
                requirePass(
                        new Rebuild(
                                "A cascade moved or passed through rows of " + table + " during its rebuild",
                                rebuild.since(),
                                false),
                        at);
            }
        }
    }

    /** The condition of a refresh's rows, which is empty for all rows; null for a copy. */
    public @Nullable String refreshCondition() {
        return refresh;
    }

    /**
     * Whether the table has since been dropped, truncated or scheduled for a new copy, so that the workers must abandon
     * this one.
     */
    public boolean isCancelled() {
        return cancelled;
    }

    CopyStatus progress() {
        List<Chunk> left = chunks.all();
        long inPages = left.stream()
                .mapToLong(chunk -> chunk.page == null ? 0 : chunk.page.delivered())
                .sum();
        return new CopyStatus(
                table,
                rows + inPages,
                chunks.nextNumber - left.size(),
                chunks.nextNumber,
                isCopied() && !isRebuild(),
                isReread());
    }

    boolean isCopied() {
        return planned && chunks.isEmpty();
    }

    boolean awaitsSweep() {
        return isRebuild() && isCopied() && !swept;
    }

    boolean sinkMayHoldRows() {
        return isRefresh() || started || recovering || truncateFirst;
    }

    Verdict judge(Change logged, Position transactionEnd, boolean xa) {
        Change change =
                inOneStatement ? new Change(logged.operation(), logged.partition(), null, logged.row()) : logged;
        Key key = change.key();
        if (ownKeys != null && key != null && !ownKeys.matches(key.parts())) {
            return Verdict.DELIVER;
        }
        forgetSupersededRow(change);
        Chunk chunk = chunks.holding(change.partition(), change.key());
        if (chunk == null && started) {
            return Verdict.DELIVER;
        }
        Page page = chunk == null ? null : chunk.page;
        if (page != null && page.covers(change.key())) {
            if (page.state == Page.State.RELEASED) {
                unresumable |= change.key() == null;
                return new Verdict.DeliverAfter(page);
            }
            page.record(change);
        } else if (chunk != null) {
            chunk.carry(change);
        }
        barrier = VisibilityBarrier.after(barrier, change, transactionEnd, xa);
        // A cascade may have moved a row that the sink has to a key that is not copied yet.
        boolean mayBeInSink = started
                && key != null
                && hasRereads
                && queuedRefreshes.patterns().matches(key.parts());
        return isRefresh() || mayBeInSink || (recovering && change.operation() == Operation.DELETE)
                ? Verdict.DELIVER
                : Verdict.WITHHOLD;
    }

    /** Makes later pages prove that they see everything up to a position, whichever rows changed there. */
    void raiseBarrier(Position through) {
        barrier = new VisibilityBarrier(through, null, barrier == null ? List.of() : barrier.xaRows());
    }

    /**
     * Removes a row from the barrier when that row changes again. A visibility proof may look for the barrier's last
     * row, and would never find the old version.
     */
    private void forgetSupersededRow(Change change) {
        Change last = barrier == null ? null : barrier.last();
        if (barrier != null && last != null && Objects.equals(last.key(), change.key())) {
            raiseBarrier(barrier.through());
        }
    }
}
