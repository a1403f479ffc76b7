package io.github.camelcdc.mysql.internal.sync.tables;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.read.TableAccess;
import io.github.camelcdc.mysql.internal.read.TableAccessCache;
import io.github.camelcdc.mysql.internal.schema.Index;
import io.github.camelcdc.mysql.internal.schema.SqlTypes;
import io.github.camelcdc.mysql.internal.snapshot.Cursor;
import io.github.camelcdc.mysql.internal.snapshot.TableReader;
import io.github.camelcdc.mysql.internal.snapshot.TableSize;
import io.github.camelcdc.mysql.internal.snapshot.WholeTables;
import io.github.camelcdc.mysql.internal.source.Source;
import io.github.camelcdc.mysql.internal.sync.connection.Refusals;
import io.github.camelcdc.mysql.internal.sync.connection.TargetConnection;
import io.github.camelcdc.mysql.internal.sync.layout.ExistingTable;
import io.github.camelcdc.mysql.internal.sync.product.SqlBuilder;
import io.github.camelcdc.mysql.internal.sync.product.TargetColumn;
import io.github.camelcdc.mysql.internal.sync.product.TargetTable;
import io.github.camelcdc.mysql.internal.sync.records.StoredTable;
import io.github.camelcdc.mysql.internal.table.TableId;
import io.github.camelcdc.mysql.internal.value.Charsets;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * For {@code check}, reads the source's rows for up to 15 seconds, and finds values that do not fit a converted or narrower column on
 * the target. It uses the same conversions as the writer, and changes nothing.
 */
final class ConversionCheck {
    private static final Duration TIME = Duration.ofSeconds(15);
    private static final int VALUES_PER_QUERY = 1000;
    private static final int MOST_KEYS_REMEMBERED = 200_000;
    private static final long BYTES_PER_GROUP = 8 << 20;

    private final TablePlans plans;
    private final TargetConnection target;
    private final Source source;
    private final TableAccessCache tables;
    private final List<String> problems = new ArrayList<>();
    private @Nullable Connection reader;

    ConversionCheck(TablePlans plans, TargetConnection target) {
        this.plans = plans;
        this.target = target;
        this.source = plans.source().source();
        this.tables = new TableAccessCache(
                plans.source().options(),
                source,
                new Charsets(source),
                plans.source().definitions());
    }

    /** Returns a sentence or two for each column that has such a value. */
    List<String> run(List<StoredTable> stored) {
        Map<TableId, ExistingTable> existing = new TableLookup(target, plans.ddl())
                .definitions(stored.stream()
                        .filter(table -> !table.ours())
                        .map(StoredTable::name)
                        .toList());
        List<Probe> probes = stored.stream()
                .map(table -> new Probe(table, existing.get(table.name())))
                .filter(probe -> !probe.open.isEmpty())
                .toList();
        long deadline = System.nanoTime() + TIME.toNanos();
        try {
            List<Probe> left = readSmallTables(probes, deadline);
            for (int place = 0; place < left.size() && System.nanoTime() - deadline < 0; place++) {
                long now = System.nanoTime();
                read(left.get(place), now + (deadline - now) / Math.min(4, left.size() - place));
            }
        } finally {
            disconnect();
        }
        return problems;
    }

    /** Reads the small tables in groups, which share their round trips. Returns the tables that are still to read. */
    private List<Probe> readSmallTables(List<Probe> probes, long deadline) {
        Map<TableId, Probe> left = new LinkedHashMap<>();
        probes.forEach(probe -> left.put(probe.access.id(), probe));
        Map<TableId, TableSize> sizes =
                probes.size() < 2 ? Map.of() : source.query(jdbc -> TableSize.estimate(jdbc, left.keySet()));
        for (WholeTables group : WholeTables.among(sizes, Integer.MAX_VALUE, BYTES_PER_GROUP)) {
            List<TableReader> readers = group.sizes().keySet().stream()
                    .map(table -> requireNonNull(left.get(table)).access.reader())
                    .toList();
            if (System.nanoTime() - deadline < 0) {
                readWhole(group, readers).forEach((table, rows) -> {
                    Probe probe = requireNonNull(left.remove(table));
                    rows.forEach(probe::look);
                    probe.askTargetForAll();
                });
            }
        }
        return List.copyOf(left.values());
    }

    private Map<TableId, List<@Nullable Object[]>> readWhole(WholeTables group, List<TableReader> readers) {
        try {
            return group.read(source, connection(), readers);
        } catch (SQLException e) {
            // Reading each table by itself names the one at fault.
            disconnect();
            return Map.of();
        }
    }

    private Connection connection() throws SQLException {
        reader = reader != null ? reader : source.connect();
        return reader;
    }

    private void read(Probe probe, long deadline) {
        try {
            Cursor cursor = probe.access.reader().scan(connection());
            @Nullable Object[] row = cursor.next();
            for (; row != null && !probe.open.isEmpty() && System.nanoTime() - deadline < 0; row = cursor.next()) {
                probe.look(row);
            }
            if (row == null) {
                cursor.close();
            } else {
                // Closing the cursor would read the rest of the table.
                disconnect();
            }
        } catch (SQLException e) {
            throw source.explain(e);
        }
        probe.askTargetForAll();
    }

    private void disconnect() {
        if (reader != null) {
            source.abort(reader);
            reader = null;
        }
    }

    /** What is looked for in one table. */
    private final class Probe {
        final TableAccess access;
        /** The columns in which nothing has been found yet. */
        final Set<TargetColumn> open = new LinkedHashSet<>();
        /** For a column with rules of its own, the values that the target has yet to judge, each with its row's key. */
        final Map<TargetColumn, Map<Object, String>> unasked = new HashMap<>();

        private final TargetTable table;
        private final @Nullable ExistingTable existing;
        private final IdentityHashMap<TargetColumn, Integer> places = new IdentityHashMap<>();
        private final Set<TargetColumn> refusingNull = Collections.newSetFromMap(new IdentityHashMap<>());
        /** For each unique index with a column that merges values, the values so far, in lower case. */
        private final IdentityHashMap<List<TargetColumn>, Set<List<Object>>> unique = new IdentityHashMap<>();

        Probe(StoredTable stored, @Nullable ExistingTable existing) {
            this.table = stored.forWriting(plans.ddl());
            this.existing = existing;
            this.access =
                    tables.of(requireNonNull(plans.source().definitions().get().of(table.source())));
            for (TargetColumn column : table.columns()) {
                ExistingTable.Field field = fieldOf(column);
                places.put(column, places.size());
                if (field != null && !field.nullable() && column.source().nullable() && !column.generated()) {
                    refusingNull.add(column);
                }
                if (field != null && field.hasOwnRules()) {
                    unasked.put(column, new LinkedHashMap<>());
                }
                if (column.conversion() != null || refusingNull.contains(column) || unasked.containsKey(column)) {
                    open.add(column);
                }
            }
            for (Index index : stored.model().source().indexes()) {
                List<TargetColumn> columns = index.parts().stream()
                        .flatMap(part -> Stream.ofNullable(table.column(part.column())))
                        .toList();
                if (index.unique()
                        && columns.size() == index.parts().size()
                        && columns.stream().anyMatch(TargetColumn::merges)) {
                    unique.put(columns, new HashSet<>());
                }
            }
            if (access.view().body().size() != places.size()) {
                // The capture has yet to follow a change of the table's columns.
                open.clear();
            }
        }

        void askTargetForAll() {
            List.copyOf(unasked.keySet()).forEach(this::askTarget);
        }

        void look(@Nullable Object[] row) {
            if (!access.passesFilter(row)) {
                return;
            }
            for (TargetColumn column : List.copyOf(open)) {
                Object value = valueOf(column, row);
                String misfit = value == null && refusingNull.contains(column) ? "NULL" : column.misfit(value);
                Map<Object, String> waiting = unasked.get(column);
                if (misfit != null) {
                    report(column, misfit, keyOf(row));
                } else if (value != null && waiting != null && !waiting.containsKey(value)) {
                    waiting.put(value, keyOf(row));
                    if (waiting.size() == VALUES_PER_QUERY) {
                        askTarget(column);
                    }
                }
            }
            unique.forEach((columns, seen) -> {
                List<Object> folded = columns.stream()
                        .flatMap(column ->
                                Stream.ofNullable(valueOf(column, row)).map(value -> folded(column, value)))
                        .toList();
                if (folded.size() == columns.size()
                        && (seen.size() < MOST_KEYS_REMEMBERED ? !seen.add(folded) : seen.contains(folded))) {
                    columns.stream()
                            .filter(TargetColumn::merges)
                            .forEach(column -> report(
                                    column, "a value that differs from another row's only in letter case", keyOf(row)));
                }
            });
        }

        void askTarget(TargetColumn column) {
            Map<Object, String> waiting = requireNonNull(unasked.get(column));
            if (open.contains(column) && !waiting.isEmpty() && !takes(column, waiting.keySet())) {
                waiting.entrySet().stream()
                        .filter(entry -> !takes(column, List.of(entry.getKey())))
                        .findFirst()
                        .ifPresent(entry -> report(column, "a value that the type does not allow", entry.getValue()));
            }
            waiting.clear();
        }

        private boolean takes(TargetColumn column, Collection<Object> values) {
            SqlBuilder sql = SqlBuilder.of("VALUES (NULL)");
            for (Object value : values) {
                if (target.dialect().check(column, value) == null) {
                    target.dialect().appendValue(sql.append(", (CAST("), column, value);
                    sql.append(" AS " + requireNonNull(fieldOf(column)).type() + "))");
                }
            }
            try {
                target.list("try values of " + table.name() + '.' + column.name(), sql, row -> true);
                return true;
            } catch (CaptureException e) {
                if (!Refusals.isRefusal(target.dialect(), e)) {
                    throw e;
                }
                target.rollback();
                return false;
            }
        }

        private void report(TargetColumn column, String misfit, String key) {
            ExistingTable.Field field = fieldOf(column);
            String type = field != null
                    ? field.type() + (refusingNull.contains(column) ? " NOT NULL" : "")
                    : requireNonNull(column.conversion()).type();
            if (open.remove(column)) {
                problems.add(table.source() + "." + column.source().name() + " (" + SqlTypes.print(column.source())
                        + ") has " + misfit
                        + (key.isEmpty() ? "" : " in the row " + key) + ", which does not fit " + table.name() + '.'
                        + column.name() + " ("
                        + type + "). Correct such values on the source, or "
                        + (misfit.equals("NULL")
                                ? "let the target's column take NULL"
                                : "give the target's column another type"));
            }
        }

        private static Object folded(TargetColumn column, Object value) {
            Object plain = value instanceof byte[] bytes ? new String(bytes, ISO_8859_1) : value;
            return column.merges() ? plain.toString().toLowerCase(Locale.ROOT) : plain;
        }

        private String keyOf(@Nullable Object[] row) {
            return table.key().stream()
                    .map(column -> column.source().name()
                            + '='
                            + (valueOf(column, row) instanceof byte[] bytes
                                    ? "0x" + HexFormat.of().formatHex(bytes)
                                    : valueOf(column, row)))
                    .collect(Collectors.joining(" "));
        }

        private @Nullable Object valueOf(TargetColumn column, @Nullable Object[] row) {
            return access.view().body().value(row, requireNonNull(places.get(column)));
        }

        private ExistingTable.@Nullable Field fieldOf(TargetColumn column) {
            return existing == null ? null : existing.column(column.name());
        }
    }
}
