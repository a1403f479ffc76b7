package io.github.camelcdc.mysql.internal.sync.write;

import static java.util.Objects.requireNonNull;

import io.github.camelcdc.mysql.internal.capture.ledger.LedgerView;
import io.github.camelcdc.mysql.internal.capture.ledger.TableCopy;
import io.github.camelcdc.mysql.internal.checkpoint.Rebuild;
import io.github.camelcdc.mysql.internal.schema.Index;
import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import io.github.camelcdc.mysql.internal.sync.product.TargetColumn;
import io.github.camelcdc.mysql.internal.sync.product.TargetDialect;
import io.github.camelcdc.mysql.internal.sync.product.TargetTable;
import io.github.camelcdc.mysql.internal.table.TableId;
import io.github.camelcdc.mysql.model.ChangeEvent;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One session's passes of rebuilds, as the writers share them. Thread-safe. */
public final class Rebuilds implements AutoCloseable {

    /** Makes a further pass follow. The parameters are those of {@link Rebuild}. */
    public interface Scheduler {
        void rebuildAgain(TableId table, String cause, boolean checkOnly);
    }

    private final LedgerView ledger;
    private final Scheduler scheduler;
    private final Values values;
    private final Map<TableId, Pass> passes = new HashMap<>();
    private volatile boolean stepChangesRows;

    public Rebuilds(LedgerView ledger, Scheduler scheduler, TargetDialect dialect) {
        this.scheduler = scheduler;
        this.ledger = ledger;
        this.values = new Values(dialect.hidesNegativeZero());
    }

    /** The pass of a copy, which is begun with the given method if this is its first page. */
    public Pass begin(TableCopy copy, TargetTable table, Supplier<Pass.Method> method) {
        Pass known = passOf(copy.table());
        if (known != null && known.copy().equals(copy)) {
            return known;
        }
        Pass made = new Pass(copy, table, method.get(), this);
        synchronized (this) {
            return copy.isCancelled()
                    ? made
                    : requireNonNull(passes.compute(
                            copy.table(),
                            (unused, other) -> other != null && other.copy().equals(copy) ? other : made));
        }
    }

    /** Whether a step of the route has changed an event in this session. It may then have changed keys too. */
    public boolean stepChangesRows() {
        return stepChangesRows;
    }

    /** Makes another pass follow, because this one may leave stale rows. */
    public void again(TableId table, String cause) {
        scheduler.rebuildAgain(table, cause, false);
    }

    public Digest digestOf(List<TargetColumn> columns, @Nullable Object[] row) {
        @Nullable Object[] canonical = new Object[row.length];
        Arrays.setAll(canonical, place -> values.canonical(columns.get(place), row[place]));
        return Digest.of(canonical);
    }

    /** An INSERT, UPDATE or DELETE that did not come from the binlog. */
    public static ChangeEvent change(
            TableId table, @Nullable Map<String, Object> before, @Nullable Map<String, Object> after) {
        return change(table, before, after, "");
    }

    public static Map<String, Object> imageOf(List<TargetColumn> columns, @Nullable Object[] row) {
        Map<String, Object> image = new HashMap<>();
        for (int place = 0; place < columns.size(); place++) {
            image.put(columns.get(place).source().name(), row[place]);
        }
        return image;
    }

    @Override
    public synchronized void close() {
        passes.values().forEach(Pass::close);
        passes.clear();
    }

    static ChangeEvent change(
            TableId table, @Nullable Map<String, Object> before, @Nullable Map<String, Object> after, String position) {
        return event(before == null ? "INSERT" : after == null ? "DELETE" : "UPDATE", table, before, after, position);
    }

    static ChangeEvent event(
            String operation,
            TableId table,
            @Nullable Map<String, Object> before,
            @Nullable Map<String, Object> after,
            String position) {
        return new ChangeEvent(
                operation,
                table.database(),
                table.table(),
                null,
                before,
                after,
                null,
                null,
                position,
                null,
                "",
                0,
                null,
                null);
    }

    /** Whether the target may take two spellings of a key, such as 'a' and 'A', for the same key. */
    static boolean hasTextKey(TargetTable table) {
        return table.key().stream().anyMatch(column -> column.source().collation() != null);
    }

    /** The tables that have or await a pass. */
    Map<TableId, Rebuild> behind() {
        return ledger.snapshotOpen() ? ledger.rebuilds() : Map.of();
    }

    /** The table's pass, from its first page on. Passes that are over are closed here. */
    synchronized @Nullable Pass passOf(TableId table) {
        passes.values().removeIf(pass -> {
            boolean over = pass.copy().isCancelled();
            if (over) {
                pass.close();
            }
            return over;
        });
        return passes.get(table);
    }

    /** Makes a pass follow that brings back the rows which were wrongly deleted or left out. One such pass is enough. */
    void check(TableId table) {
        Rebuild behind = behind().get(table);
        if (behind != null && !behind.checkOnly()) {
            scheduler.rebuildAgain(
                    table, "Its rebuild has deleted stale rows that were in the way, and checks the result", true);
        }
    }

    List<Index> sourceIndexesOf(TableId table) {
        TableDefinition definition = ledger.definitions().of(table);
        return definition == null ? List.of() : definition.indexes();
    }

    Values values() {
        return values;
    }

    void noteChangingStep() {
        stepChangesRows = true;
    }
}
