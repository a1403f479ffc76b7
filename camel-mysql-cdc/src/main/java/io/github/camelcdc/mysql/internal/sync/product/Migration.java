package io.github.camelcdc.mysql.internal.sync.product;

import io.github.camelcdc.mysql.internal.source.Source;
import io.github.camelcdc.mysql.internal.sync.layout.ExistingTable;
import io.github.camelcdc.mysql.internal.sync.layout.TableLayout;
import io.github.camelcdc.mysql.internal.sync.layout.TableModel;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.AbstractList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The source's captured tables, each paired with its table on the target. A product compares them to plan a cut-over.
 * @param tables the captured tables
 * @param databases the source's databases whose stored objects belong to the migration
 * @param names gives the target's name for any table or view of the source, captured or not
 * @param adjusted how many values {@code onUnfitValue=adjust} has changed, by the source's name for their column
 * @param setAside on the way back, the triggers and events that the target is to get again
 * @param mayTry true in a cut-over, which may try statements out on the target as long as nothing stays of them; false
 *     in {@code check} and {@code schema}, which only read
 */
public record Migration(
        Source source,
        List<Table> tables,
        List<String> databases,
        UnaryOperator<TableId> names,
        Map<String, Long> adjusted,
        SetAside setAside,
        boolean mayTry) {
    /**
     * One captured table.
     *
     * @param model the source's definition as it is now, and the options that shape the rows
     * @param layout how a capture has made the table, or would make it
     * @param ours false if a user made the table
     * @param existing what the target has now, or null if a capture has yet to make the table from its layout
     * @param refused the features that the target refused when the capture made the table
     */
    public record Table(
            TableModel model,
            TableId name,
            TableLayout layout,
            boolean ours,
            @Nullable ExistingTable existing,
            Set<String> refused) {
        /** Its name on the source. */
        public TableId id() {
            return model.source().id();
        }

        /** The source's name for one of its columns, indexes or checks, as messages show it. */
        public String nameOf(String member) {
            return id() + "." + member;
        }

        /** A column by its name on the target, or null if the target does not have it yet. */
        public ExistingTable.@Nullable Field field(String column) {
            return existing == null ? null : existing.column(column);
        }
    }

    /** The order of {@link #tables}. */
    public static final Comparator<TableId> ORDER =
            Comparator.comparing(TableId::toString).thenComparing(TableId::database);

    /** Null if the table is not captured. */
    public @Nullable Table table(TableId source) {
        int place = Collections.binarySearch(
                new AbstractList<TableId>() {
                    @Override
                    public TableId get(int index) {
                        return tables.get(index).id();
                    }

                    @Override
                    public int size() {
                        return tables.size();
                    }
                },
                source,
                ORDER);
        return place < 0 ? null : tables.get(place);
    }
}
