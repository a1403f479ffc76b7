package io.github.camelcdc.mysql.internal.capture.stream;

import static java.util.Objects.requireNonNull;

import io.github.camelcdc.mysql.internal.binlog.Entry;
import io.github.camelcdc.mysql.internal.binlog.Transaction;
import io.github.camelcdc.mysql.internal.capture.ledger.Change;
import io.github.camelcdc.mysql.internal.capture.ledger.StreamSide;
import io.github.camelcdc.mysql.internal.capture.ledger.TablePolicy;
import io.github.camelcdc.mysql.internal.capture.ledger.Verdict;
import io.github.camelcdc.mysql.internal.event.Event;
import io.github.camelcdc.mysql.internal.event.Operation;
import io.github.camelcdc.mysql.internal.event.Origin;
import io.github.camelcdc.mysql.internal.key.Key;
import io.github.camelcdc.mysql.internal.key.KeyPattern;
import io.github.camelcdc.mysql.internal.read.CascadeGraph;
import io.github.camelcdc.mysql.internal.read.RowChange;
import io.github.camelcdc.mysql.internal.read.SelectionSettings;
import io.github.camelcdc.mysql.internal.read.SourceConnection;
import io.github.camelcdc.mysql.internal.read.TableAccess;
import io.github.camelcdc.mysql.internal.read.TableSelection;
import io.github.camelcdc.mysql.internal.schema.Index;
import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Follows changes whose row images lack columns, as under {@code binlog_row_image=MINIMAL}. A deleted row gets a DELETE
 * with only its key. An inserted or updated row is read again by its key, and reaches the route as a READ.
 *
 * <p>The sink keeps the old row until that READ, unless the old values could do harm: they might hold a unique value
 * that another row takes, mislead a cascade, or belong to a row that has left the row filter and so gets no READ. In
 * those cases the row is deleted first.
 */
public final class PartialRows {

    private static final Logger LOG = LoggerFactory.getLogger(PartialRows.class);

    private final String name;
    private final TablePolicy policy;
    private final SelectionSettings options;
    private final TableSelection selection;
    private final StreamSide ledger;
    private final UnloggedRows unlogged;
    private final Set<TableId> warned = new HashSet<>();

    public PartialRows(
            String name, TablePolicy policy, SourceConnection connection, StreamSide ledger, UnloggedRows unlogged) {
        this.name = name;
        this.policy = policy;
        this.options = connection.options();
        this.selection = connection.selection();
        this.ledger = ledger;
        this.unlogged = unlogged;
    }

    /** Whether a captured table's rows can be followed. If not, {@code onUnloggedChange} is applied to the table. */
    boolean admit(PartialImage image, TableAccess table, Transaction transaction) {
        if (!policy.readsPartialRowsAgain() || !(image.isWhole() || (table.isPaged() && image.hasKey()))) {
            unlogged.partialImage(table.id(), transaction);
            return false;
        }
        if (!image.isWhole() && warned.add(table.id())) {
            LOG.warn(
                    "Capture {}: a session logs partial row images of {} (binlog_row_image is not FULL there). Each such row is read again by its key",
                    name,
                    table.id());
        }
        return true;
    }

    /** Schedules the reading of a changed row. Returns the DELETE to deliver, or null. */
    @Nullable
    Event follow(
            RowChange change,
            PartialImage image,
            Entry.Rows rows,
            TableAccess table,
            Origin origin,
            long number,
            Transaction transaction) {
        Set<String> filtered = Set.copyOf(options.rows().columnsOf(table.id()));
        @Nullable Object[] before = change.before();
        @Nullable Object[] after = change.after();
        boolean was = before != null && (!image.has(filtered) || table.passesFilter(before));
        boolean is = after != null && (!image.hasAfter(filtered) || table.passesFilter(after));
        if (was && is) {
            BitSet changed = image.changedBy(change);
            if (!isHarmfulIfStale(table, image.namesOf(changed), filtered)) {
                update(requireNonNull(after), changed, image, rows, table, transaction);
                return null;
            }
        }
        if (is) {
            ledger.reread(table.id(), KeyPattern.of(table.keys().partsOf(requireNonNull(after))), true);
        }
        return was ? new Event(Operation.DELETE, origin, number, table.view().ofKey(), before, null, null) : null;
    }

    private void update(
            @Nullable Object[] row,
            BitSet changed,
            PartialImage image,
            Entry.Rows rows,
            TableAccess table,
            Transaction transaction) {
        // A page cannot apply JSON diffs, so it leaves the row out as if it were deleted.
        boolean foldable = changed.stream().noneMatch(image::mayBeDiff);
        Key key = table.keys().keysOf(List.<@Nullable Object[]>of(row)).get(0);
        Change change = foldable
                ? new Change(Operation.UPDATE, rows.partition(), key, row, changed)
                : new Change(Operation.DELETE, rows.partition(), key, row);
        Verdict verdict = ledger.judge(table.id(), change, transaction.end(), transaction.xa());
        if (!foldable || !(verdict instanceof Verdict.Withhold)) {
            boolean mayBeLeftOut = ledger.stateOf(table.id()).copying() || ledger.isRebuilding(table.id());
            ledger.reread(table.id(), KeyPattern.of(key.parts()), !foldable && mayBeLeftOut);
        }
    }

    private boolean isHarmfulIfStale(TableAccess access, List<String> changed, Set<String> filtered) {
        TableDefinition table = access.definition();
        List<String> decisive = new ArrayList<>(filtered);
        table.indexes().stream()
                .filter(Index::unique)
                .forEach(index -> index.parts().forEach(part -> decisive.add(part.column())));
        if (selection.followsCascades()) {
            CascadeGraph.actingKeysOf(table).forEach(key -> decisive.addAll(key.columns()));
            new CascadeGraph(ledger.definitions(), selection)
                    .linksFrom(table.id())
                    .forEach(link -> decisive.addAll(link.key().parentColumns()));
        }
        Set<String> all = CascadeGraph.withGenerated(table, changed);
        // An index on an expression names no column of the table, and may depend on any.
        return decisive.stream()
                .anyMatch(column -> table.indexOf(column) < 0 || all.contains(column.toLowerCase(Locale.ROOT)));
    }
}
