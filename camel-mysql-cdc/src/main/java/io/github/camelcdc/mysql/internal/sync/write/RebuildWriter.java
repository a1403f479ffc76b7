package io.github.camelcdc.mysql.internal.sync.write;

import static java.util.Objects.requireNonNull;

import io.github.camelcdc.mysql.internal.checkpoint.Rebuild;
import io.github.camelcdc.mysql.internal.event.Event;
import io.github.camelcdc.mysql.internal.sync.connection.TargetConnection;
import io.github.camelcdc.mysql.internal.sync.connection.TargetDatabase;
import io.github.camelcdc.mysql.internal.sync.product.TargetTable;
import io.github.camelcdc.mysql.internal.table.TableId;
import io.github.camelcdc.mysql.model.ChangeEvent;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Writes events in one transaction of a target, as {@link RowWriter} does, and adds what a table needs that has or awaits a rebuild. Its
 * READs are written only where they differ, its stale rows give way to others, and its {@link Pass} learns which rows belong to the source.
 * Not thread-safe.
 */
public final class RebuildWriter {

    private final TargetConnection connection;
    private final TargetDatabase database;
    private final TargetTables tables;
    private final Rebuilds rebuilds;
    private final boolean ofRoute;
    private final RowWriter rows;
    private final Map<String, Long> adjusted = new TreeMap<>();

    /** What to do for the last write unless it was a dry run. */
    private final List<Runnable> whenKept = new ArrayList<>();

    private boolean unchanged = true;

    /** @param ofRoute false if the events are the differences that a pass has found */
    public RebuildWriter(
            TargetConnection connection,
            TargetDatabase database,
            TargetTables tables,
            Rebuilds rebuilds,
            boolean ofRoute) {
        this.connection = connection;
        this.database = database;
        this.tables = tables;
        this.rebuilds = rebuilds;
        this.ofRoute = ofRoute;
        this.rows = newWriter();
    }

    /** As {@link RowWriter#load}. Writes nothing, and returns false, if one of the tables has or awaits a rebuild. */
    public boolean tryLoad(List<Event> reads, Corrections corrections) {
        Map<TableId, Rebuild> behind = rebuilds.behind();
        if (!behind.isEmpty()
                && reads.stream()
                        .anyMatch(read -> behind.containsKey(read.origin().table()))) {
            return false;
        }
        unchanged = false;
        rows.load(reads, corrections);
        return true;
    }

    /** As {@link RowWriter#write}. */
    public void write(
            List<ChangeEvent> events,
            boolean readsAreNew,
            Predicate<TableId> holdsRowsBefore,
            Corrections corrections) {
        Map<TableId, Rebuild> behind = rebuilds.behind();
        Map<TargetTable, List<ChangeEvent>> byTable = behind.isEmpty() ? Map.of() : eventsOf(behind.keySet(), events);
        if (byTable.isEmpty()) {
            unchanged = false;
            rows.write(events, readsAreNew, holdsRowsBefore, corrections);
            return;
        }
        boolean page = byTable.size() == 1
                && byTable.values().iterator().next().size() == events.size()
                && events.stream().allMatch(event -> event.operation().equals("READ") && event.after() != null);
        TargetTable first = byTable.keySet().iterator().next();
        List<ChangeEvent> written =
                page ? differences(first, events, corrections) : ofRoute ? events : withExactDeletes(first, events);
        if (written.isEmpty()) {
            return;
        }
        unchanged = false;
        Consumer<List<ChangeEvent>> writer = some -> {
            RowWriter fresh = newWriter();
            fresh.write(some, page || readsAreNew, holdsRowsBefore, corrections);
            fresh.adjustedValues().forEach((column, count) -> adjusted.merge(column, count, Long::sum));
        };
        Set<TableId> stale = byTable.keySet().stream()
                .filter(table -> !table.uniqueColumns().isEmpty()
                        && !requireNonNull(behind.get(table.source())).checkOnly())
                .map(TargetTable::source)
                .collect(Collectors.toSet());
        if (stale.isEmpty()) {
            writer.accept(written);
        } else {
            new UniqueConflicts(connection, tables, newUnfit(), rebuilds, stale, writer).write(written);
        }
        if (ofRoute) {
            byTable.forEach((table, own) -> note(table, page ? written : own, page));
        }
    }

    /** Notes that the last write was no dry run. */
    public void keep() {
        whenKept.forEach(Runnable::run);
        whenKept.clear();
    }

    /** Whether every event so far was a READ that needed no write. */
    public boolean isUnchanged() {
        return unchanged;
    }

    public void noteChangingStep() {
        rebuilds.noteChangingStep();
    }

    /** As {@link RowWriter#adjustedValues}. */
    public Map<String, Long> adjustedValues() {
        Map<String, Long> all = new TreeMap<>(adjusted);
        rows.adjustedValues().forEach((column, count) -> all.merge(column, count, Long::sum));
        return all;
    }

    /** The events that change rows of these tables. A TRUNCATE ends its table's pass, which must not write the old rows afterwards. */
    private Map<TargetTable, List<ChangeEvent>> eventsOf(Set<TableId> behind, List<ChangeEvent> events) {
        Map<TableId, List<ChangeEvent>> byId = new LinkedHashMap<>();
        for (ChangeEvent event : events) {
            TableId table = RowWriter.idOf(event);
            if (event.operation().equals("TRUNCATE")) {
                Optional.ofNullable(rebuilds.passOf(table)).ifPresent(Pass::close);
            } else if (behind.contains(table)
                    && (event.before() != null || event.after() != null || event.key() != null)) {
                byId.computeIfAbsent(table, unused -> new ArrayList<>()).add(event);
            }
        }
        Map<TargetTable, List<ChangeEvent>> byTable = new LinkedHashMap<>();
        byId.forEach((id, own) -> Optional.ofNullable(tables.tableOf(id)).ifPresent(table -> byTable.put(table, own)));
        return byTable;
    }

    /** What to write now for a page's READs. */
    private List<ChangeEvent> differences(TargetTable table, List<ChangeEvent> reads, Corrections corrections) {
        Pass pass = rebuilds.passOf(table.source());
        UnfitValues unfit = newUnfit();
        unfit.expect(corrections, true);
        RowShaper shaper = new RowShaper(table, unfit);
        if (pass != null && pass.method() == Pass.Method.ROWS) {
            // Shape the rows now, so that a value which does not fit fails its own exchange.
            reads.forEach(read -> shaper.toWrite(requireNonNull(read.after())));
            whenKept.add(() -> reads.forEach(read -> pass.addSourceRow(requireNonNull(read.after()), shaper)));
            return List.of();
        } else if (table.key().isEmpty()) {
            return reads;
        }
        return new PageComparison(
                        new RowStatements(connection, table),
                        table,
                        shaper,
                        rebuilds,
                        tables.sharingOf(table.source()) != null)
                .differences(reads, pass != null && pass.method() == Pass.Method.KEYS ? pass::noteKey : key -> {});
    }

    /**
     * Leaves out a pass's deletes of keys that the target has in another spelling by now. The stream has then written a new row over the
     * stale one, and the delete would hit that new row.
     */
    private List<ChangeEvent> withExactDeletes(TargetTable table, List<ChangeEvent> differences) {
        if (!Rebuilds.hasTextKey(table)) {
            return differences;
        }
        RowShaper shaper = new RowShaper(table, newUnfit());
        Function<ChangeEvent, @Nullable Object[]> keyOf =
                delete -> shaper.toFind(table.key(), requireNonNull(delete.before()));
        Set<Digest> present = new HashSet<>();
        new RowStatements(connection, table)
                .readByKey(
                        table.key(),
                        differences.stream()
                                .filter(event -> event.after() == null)
                                .<@Nullable Object[]>map(keyOf)
                                .toList(),
                        key -> present.add(rebuilds.digestOf(
                                table.key(), shaper.toFind(table.key(), Rebuilds.imageOf(table.key(), key)))));
        return differences.stream()
                .filter(event ->
                        event.after() != null || present.contains(rebuilds.digestOf(table.key(), keyOf.apply(event))))
                .toList();
    }

    /** Tells the table's pass of events that have been written, and passes changes on to the table that readers see. */
    private void note(TargetTable table, List<ChangeEvent> events, boolean page) {
        Pass pass = rebuilds.passOf(table.source());
        RowShaper shaper = new RowShaper(table, newUnfit());
        Stream<ChangeEvent> ofRows =
                events.stream().filter(event -> !event.operation().equals("CASCADE"));
        if (pass != null && pass.method() == Pass.Method.KEYS) {
            // Read the keys back, because a step or a conversion may have spelled them differently from the target.
            List<@Nullable Object[]> keys = ofRows.flatMap(event -> Stream.ofNullable(event.after()))
                    .<@Nullable Object[]>map(image -> shaper.toFind(table.key(), image))
                    .toList();
            new RowStatements(connection, table).readByKey(table.key(), keys, pass::noteKey);
        } else if (pass != null && pass.method() == Pass.Method.ROWS) {
            ofRows.flatMap(event -> Stream.of(event.before(), table.key().isEmpty() ? null : event.after()))
                    .filter(Objects::nonNull)
                    .forEach(image -> pass.noteChange(image, shaper));
        }
        // Nobody reads the old server on the way back, and a write without the checkpoint would look like another
        // client's.
        TargetTable replaced = page || database.settings().reverse() ? null : tables.replacedTableOf(table.source());
        List<ChangeEvent> ofSource = replaced == null
                ? List.of()
                : events.stream().filter(event -> !event.position().isEmpty()).toList();
        if (replaced != null && !ofSource.isEmpty()) {
            whenKept.add(() -> new ReplacedTable(replaced).write(database, ofSource));
        }
    }

    private RowWriter newWriter() {
        return new RowWriter(connection, tables, database.settings().onUnfitValue());
    }

    private UnfitValues newUnfit() {
        return new UnfitValues(connection, tables, database.settings().onUnfitValue());
    }
}
