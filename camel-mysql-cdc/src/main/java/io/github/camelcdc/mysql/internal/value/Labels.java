package io.github.camelcdc.mysql.internal.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.camelcdc.mysql.internal.schema.Column;
import io.github.camelcdc.mysql.internal.schema.ColumnType;
import io.github.camelcdc.mysql.internal.source.Dialect;
import io.github.camelcdc.mysql.internal.source.Sql;
import io.github.camelcdc.mysql.internal.table.Names;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The labels of an ENUM or SET, for row images, which hold only numbers.
 *
 * <p>The catalogue prints '?' for a character beyond U+FFFF, so a listed label with a '?' is in doubt. The table map's
 * labels settle that where they are logged. Otherwise the label is known from a snapshot's rows, or the server is asked
 * when it is first needed; either counts only if the catalogue would print it as listed. If the server has no such
 * row either, the label is delivered as listed, with a warning. Thread-safe.
 */
final class Labels {
    private static final Logger LOG = LoggerFactory.getLogger(Labels.class);

    private static final Set<String> BEYOND_CATALOGUE =
            Set.of("utf8mb4", "utf16", "utf16le", "utf32", "gb18030", "binary");

    /** The server's errors for an unknown column, an unknown table and a query that ran out of time. */
    private static final Set<Integer> NOT_FOUND = Set.of(1054, 1146, 3024);

    private static final int AMBIGUOUS = -1;

    /** A fruitless search that took longer than this is not repeated at once. */
    private static final long SLOW_SEARCH_NANOS = 50_000_000;
    /** The pause after such a search, as a multiple of the time that it took. */
    private static final int PAUSE_FACTOR = 20;

    private final TableId table;
    private final Column column;
    private final Dialect dialect;
    private final Charsets charsets;

    /** The place of each listed label that is in doubt. */
    private final Map<String, Integer> inDoubt = new HashMap<>();

    private final Map<Integer, String> settled = new ConcurrentHashMap<>();

    /** For each label that was searched in vain, the value of {@link System#nanoTime} from which to search again. */
    private final Map<Integer, Long> nextSearch = new ConcurrentHashMap<>();

    Labels(TableId table, Column column, Dialect dialect, Charsets charsets) {
        this.table = table;
        this.column = column;
        this.dialect = dialect;
        this.charsets = charsets;
        List<String> listed = column.members();
        boolean fromDdl = listed.stream().anyMatch(label -> !asListed(label).equals(label));
        if (!fromDdl && BEYOND_CATALOGUE.contains(Codecs.charsetOf(column))) {
            for (int place = 0; place < listed.size(); place++) {
                if (listed.get(place).contains("?")) {
                    inDoubt.merge(listed.get(place), place, (first, second) -> AMBIGUOUS);
                }
            }
        }
    }

    List<String> listed() {
        return column.members();
    }

    boolean fit(LoggedColumn logged) {
        return logged.labels().isEmpty() || logged.labels().size() == listed().size();
    }

    /** Learns from a value that the server has printed, since its row may be gone by the time of its change. */
    void note(String value) {
        if (inDoubt.isEmpty()) {
            return;
        }
        for (String label : column.type() == ColumnType.SET ? value.split(",", -1) : new String[] {value}) {
            int place = inDoubt.getOrDefault(asListed(label), AMBIGUOUS);
            if (place != AMBIGUOUS) {
                settled.putIfAbsent(place, label);
            }
        }
    }

    /** The labels by their place, counted from 0. */
    IntFunction<String> byPlace(LoggedColumn logged) {
        @Nullable String[] certain = new String[listed().size()];
        for (int i = 0; i < certain.length; i++) {
            if (!logged.labels().isEmpty()) {
                byte[] label = logged.labels().get(i);
                certain[i] = charsets.decode(Codecs.charsetOf(column), label, 0, label.length);
            } else if (!inDoubt.containsKey(listed().get(i))) {
                certain[i] = listed().get(i);
            }
        }
        return place -> {
            if (place >= certain.length) {
                throw LayoutCheck.mismatch(table, "column " + column.name() + " has more members");
            }
            String label = certain[place];
            return label != null ? label : settle(place);
        };
    }

    private String settle(int place) {
        String known = settled.get(place);
        if (known != null) {
            return known;
        }
        String listed = listed().get(place);
        long start = System.nanoTime();
        if (start - nextSearch.getOrDefault(place, start) < 0) {
            return listed;
        }
        for (String label : charsets.source().query(connection -> ask(connection, place))) {
            if (asListed(label).equals(listed)) {
                settled.put(place, label);
                return label;
            }
        }
        // A later row may show the label after all, so the listed one is never taken as settled.
        long took = System.nanoTime() - start;
        if (nextSearch.put(place, start + (took > SLOW_SEARCH_NANOS ? took * PAUSE_FACTOR : 0)) == null) {
            LOG.warn(
                    "The catalogue lists member {} of {}.{} with a '?', and no row has that member now. It is delivered"
                            + " as listed, which is wrong if the '?' stands for a character such as an emoji. For exact"
                            + " labels run SET GLOBAL binlog_row_metadata = 'FULL' (not in MySQL 5.7)",
                    place + 1,
                    table,
                    column.name());
        }
        return listed;
    }

    private List<String> ask(Connection connection, int place) throws SQLException {
        try {
            return Sql.list(connection, queryFor(place), row -> new String(row.getBytes(1), UTF_8));
        } catch (SQLException e) {
            if (NOT_FOUND.contains(e.getErrorCode())) {
                return List.of();
            }
            throw e;
        }
    }

    private String queryFor(int place) {
        boolean set = column.type() == ColumnType.SET;
        String number = Long.toUnsignedString(set ? 1L << place : place + 1);
        String name = "t." + Names.quote(column.name());
        String from = table.quoted() + " t";
        if (dialect.keepsEnumTypeInRecursiveQueries()) {
            // The number turns into its label as it is stored in the query's column, so no row need have it.
            return "WITH RECURSIVE m (step, label) AS (SELECT 0, " + name + " FROM (SELECT 1) one LEFT JOIN " + from
                    + " ON FALSE UNION ALL SELECT 1, " + number + " FROM m WHERE step = 0)"
                    + " SELECT label FROM m WHERE step = 1";
        }
        String stored = "CAST(" + name + " AS UNSIGNED)";
        String label = set
                ? "SUBSTRING_INDEX(SUBSTRING_INDEX(" + name + ", ',', 1 + BIT_COUNT(" + stored + " & (" + number
                        + " - 1))), ',', -1)"
                : name;
        return "SELECT /*+ MAX_EXECUTION_TIME(30000) */ " + label + " FROM " + from + " WHERE " + stored
                + (set ? " & " : " = ") + number + " LIMIT 1";
    }

    private static String asListed(String label) {
        StringBuilder printed = new StringBuilder();
        label.codePoints().forEach(code -> printed.append(Character.isBmpCodePoint(code) ? (char) code : '?'));
        return printed.toString();
    }
}
