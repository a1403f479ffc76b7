package io.github.camelcdc.mysql.internal.read;

import static java.util.Objects.requireNonNull;

import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.UnavailableException;
import io.github.camelcdc.mysql.internal.event.TableView;
import io.github.camelcdc.mysql.internal.filter.Condition;
import io.github.camelcdc.mysql.internal.filter.RowFilter;
import io.github.camelcdc.mysql.internal.key.KeyCodec;
import io.github.camelcdc.mysql.internal.key.KeyPattern;
import io.github.camelcdc.mysql.internal.key.KeyPatterns;
import io.github.camelcdc.mysql.internal.schema.ForeignKey;
import io.github.camelcdc.mysql.internal.schema.Index;
import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import io.github.camelcdc.mysql.internal.snapshot.TableReader;
import io.github.camelcdc.mysql.internal.source.Source;
import io.github.camelcdc.mysql.internal.table.ColumnId;
import io.github.camelcdc.mysql.internal.table.TableId;
import io.github.camelcdc.mysql.internal.value.Charsets;
import io.github.camelcdc.mysql.internal.value.RowCodec;
import io.github.camelcdc.mysql.internal.value.RowDecoder;
import io.github.camelcdc.mysql.internal.value.RowLayout;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Everything needed for the rows of one table definition: the binlog decoder, the page reader, the row filter and the
 * route's view.
 */
public final class TableAccess {
    private static final Logger LOG = LoggerFactory.getLogger(TableAccess.class);

    private final TableDefinition definition;
    private final String name;
    private final RowCodec codec;
    private final TableView view;
    private final TableView.Rules rules;
    private final @Nullable RowFilter filter;
    /** The keys that a reread is limited to; empty otherwise. */
    private final List<KeyPattern> onlyKeys;

    private final KeyPatterns wantedKeys;
    private final Map<ForeignKey, TableView> cascadeViews = new ConcurrentHashMap<>();

    private final Source source;
    private final int[] keyColumns;
    private final boolean collatedKey;
    private @Nullable TableReader reader;
    private @Nullable Boolean paged;
    private @Nullable TableAccess lastNarrowed;
    private String lastNarrowing = "";

    // The stream's thread alone uses these.
    private @Nullable RowLayout layout;
    private @Nullable RowDecoder decoder;

    /** Throws if the options cannot be applied to the table. */
    TableAccess(
            TableDefinition definition,
            SelectionSettings options,
            Map<ColumnId, Set<ColumnId>> formerNames,
            Source source,
            Charsets charsets) {
        this.definition = definition;
        this.name = definition.id().toString();
        // The column options and row filters do not apply to an uncaptured parent, whose rows are only decoded.
        boolean captured = options.tables().matches(definition.id());
        this.rules = captured
                ? options.rulesFor(definition.id(), formerNames)
                : TableView.Rules.showingAll(options.invalidDates());
        this.view = TableView.of(definition, rules);
        this.source = source;
        this.codec = new RowCodec(definition, source.server().dialect(), charsets);
        Condition condition = captured ? options.rows().filters().conditionFor(definition.id()) : null;
        this.filter = condition == null ? null : condition.bind(codec, source);
        this.onlyKeys = List.of();
        this.wantedKeys = new KeyPatterns(onlyKeys);
        this.keyColumns = definition.keyColumns();
        Index key = definition.key();
        this.collatedKey = key != null
                && key.parts().stream()
                        .anyMatch(part -> part.prefix() > 0
                                || definition
                                                .columns()
                                                .get(definition.indexOf(part.column()))
                                                .collation()
                                        != null);
    }

    private TableAccess(TableAccess whole, @Nullable RowFilter filter, List<KeyPattern> onlyKeys) {
        this.definition = whole.definition;
        this.name = whole.name;
        this.codec = whole.codec;
        this.view = whole.view;
        this.rules = whole.rules;
        this.source = whole.source;
        this.onlyKeys = onlyKeys;
        this.wantedKeys = new KeyPatterns(onlyKeys);
        this.keyColumns = whole.keyColumns;
        this.collatedKey = whole.collatedKey;
        this.filter = filter;
    }

    /**
     * The same table with a further condition in its filter, as a refresh reads it. Throws if the condition does not fit.
     *
     * @param condition null or empty for none
     */
    public synchronized TableAccess narrowedTo(@Nullable String condition) {
        if (condition == null || condition.isEmpty()) {
            return this;
        }
        if (lastNarrowed == null || !condition.equals(lastNarrowing)) {
            lastNarrowed = KeyPattern.isText(condition)
                    ? new TableAccess(this, filter, KeyPattern.parse(condition))
                    : new TableAccess(this, filterWith(Condition.parse(condition)), List.of());
            lastNarrowing = condition;
        }
        return lastNarrowed;
    }

    private RowFilter filterWith(Condition narrowing) {
        return (filter == null ? narrowing : filter.condition().and(narrowing)).bind(codec, source);
    }

    /** Throws if the rows that meet a condition cannot be delivered again without a TRUNCATE. */
    public void requireRefreshable(String condition) {
        if (!hasKey()) {
            throw new CaptureException(id() + " has no key, so a refresh would duplicate its rows."
                    + " Use action=snapshot to copy the whole table again");
        }
        try {
            narrowedTo(condition);
        } catch (UnavailableException e) {
            throw e;
        } catch (CaptureException e) {
            throw new CaptureException(
                    "The condition of a refresh must be one that rowFilters would take. " + e.getMessage(), e);
        }
    }

    public TableDefinition definition() {
        return definition;
    }

    /** The columns that the route sees. */
    public TableView view() {
        return view;
    }

    /** The columns that the route sees in the CASCADE events of one of the table's foreign keys. */
    public TableView viewOf(ForeignKey reference) {
        return cascadeViews.computeIfAbsent(reference, key -> view.ofReferences(definition, key, rules));
    }

    /** Null if all of the table's rows are delivered. */
    public @Nullable RowFilter filter() {
        return filter;
    }

    /** Whether the filter lets no row through, as when the table belongs to another part of a split. */
    public boolean deliversNothing() {
        return filter != null && filter.matchesNothing();
    }

    /** Whether {@link #passesFilter} can be false. */
    public boolean leavesRowsOut() {
        return filter != null || !onlyKeys.isEmpty();
    }

    public boolean passesFilter(@Nullable Object[] row) {
        return (filter == null || filter.matches(row))
                && (onlyKeys.isEmpty() || wantedKeys.matches(keys().partsOf(row)));
    }

    public TableId id() {
        return definition.id();
    }

    /** The id as text, which is part of the id of each change. */
    public String name() {
        return name;
    }

    public boolean hasKey() {
        return keyColumns.length > 0;
    }

    /** Whether the server may treat two different key values as equal, because of a collation or a prefix index. */
    public boolean hasCollatedKey() {
        return collatedKey;
    }

    /**
     * The table's reader. It is created at first use, because only a table that is being copied needs its key's order.
     */
    public synchronized TableReader reader() {
        if (reader == null) {
            reader = new TableReader(codec, source, onlyKeys);
        }
        return reader;
    }

    /**
     * Whether the table can be copied in pages. If not, it is copied like a table without a key, and its changes carry no
     * {@code Key}.
     */
    public synchronized boolean isPaged() {
        if (paged == null) {
            String obstacle = hasKey() ? keys().whyUnordered() : null;
            if (obstacle != null) {
                LOG.warn("{}. It is copied as one chunk, like a table without a key", obstacle);
            }
            paged = hasKey() && obstacle == null;
        }
        return paged;
    }

    public KeyCodec keys() {
        return requireNonNull(reader().keys());
    }

    @SuppressWarnings("ReferenceEquality") // The binlog keeps the instance while the layout is unchanged.
    public RowDecoder decoder(RowLayout logged) {
        if (decoder == null || logged != layout) {
            decoder = codec.decoder(logged);
            layout = logged;
        }
        return decoder;
    }

    public boolean sameKey(@Nullable Object[] before, @Nullable Object[] after) {
        for (int part = 0; part < keyColumns.length; part++) {
            if (!Objects.deepEquals(codec.keyValue(before, part), codec.keyValue(after, part))) {
                return false;
            }
        }
        return true;
    }

    /** A hash of the row's key, which is the same for all rows of a table without a key. */
    public int keyHash(@Nullable Object[] row) {
        int hash = id().hashCode();
        for (int column : keyColumns) {
            hash = 31 * hash
                    + (row[column] instanceof byte[] bytes ? Arrays.hashCode(bytes) : Objects.hashCode(row[column]));
        }
        // Mix the bits. Otherwise keys that rise in fixed steps would all map to a few lanes.
        return (hash * 0x9E3779B9) >>> 16;
    }
}
