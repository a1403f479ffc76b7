package io.github.camelcdc.mysql.internal.value;

import static com.mysql.cj.exceptions.MysqlErrorNumbers.ER_BAD_FIELD_ERROR;
import static com.mysql.cj.exceptions.MysqlErrorNumbers.ER_NO_SUCH_TABLE;
import static com.mysql.cj.exceptions.MysqlErrorNumbers.ER_QUERY_TIMEOUT;
import static io.github.camelcdc.mysql.internal.schema.StoredText.asListed;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.camelcdc.mysql.internal.schema.Collations;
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
 * Finds the labels of an ENUM or SET column for row images, which hold only member numbers. Thread-safe.
 *
 * <p>information_schema shows '?' for any character beyond U+FFFF, such as an emoji. So if a label in the table's
 * definition (a <i>listed</i> label) contains '?', the real label is uncertain. If the table map event has the labels,
 * we use those. Otherwise we learn the real label from rows of the copy, or query the server when the label is first
 * needed. A label found in either way is accepted only if information_schema would show it as the listed one. If the
 * query finds no row with that member, the listed label is delivered and a warning is logged.
 */
final class Labels {
    private static final Logger LOG = LoggerFactory.getLogger(Labels.class);

    private static final Set<Integer> NOT_FOUND = Set.of(ER_BAD_FIELD_ERROR, ER_NO_SUCH_TABLE, ER_QUERY_TIMEOUT);

    private static final int AMBIGUOUS = -1;

    /** A query for a label that found nothing and took longer than this is not repeated at once. */
    private static final long SLOW_SEARCH_NANOS = 50_000_000;
    /** The pause after such a slow query, as a multiple of the time that the query took. */
    private static final int PAUSE_FACTOR = 20;

    private final TableId table;
    private final Column column;
    private final Dialect dialect;
    private final Charsets charsets;

    /** The index of each listed label that is uncertain, or {@link #AMBIGUOUS} if several members are listed alike. */
    private final Map<String, Integer> uncertain = new HashMap<>();

    private final Map<Integer, String> resolved = new ConcurrentHashMap<>();

    /** For each label that a query did not find, the {@link System#nanoTime} from which the query may be repeated. */
    private final Map<Integer, Long> nextSearch = new ConcurrentHashMap<>();

    Labels(TableId table, Column column, Dialect dialect, Charsets charsets) {
        this.table = table;
        this.column = column;
        this.dialect = dialect;
        this.charsets = charsets;
        List<String> listed = column.members();
        boolean fromDdl = listed.stream().anyMatch(label -> !asListed(label).equals(label));
        String charset = Codecs.charsetOf(column);
        if (!fromDdl && (Collations.holdsAllOfUnicode(charset) || charset.equals(Collations.BINARY))) {
            for (int place = 0; place < listed.size(); place++) {
                if (listed.get(place).contains("?")) {
                    uncertain.merge(listed.get(place), place, (first, second) -> AMBIGUOUS);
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

    /**
     * Learns real labels from a value that the copy has read. A later query might not find them, because the row may be
     * deleted by the time we decode a change to it.
     */
    void note(String value) {
        if (uncertain.isEmpty()) {
            return;
        }
        for (String label : column.type() == ColumnType.SET ? value.split(",", -1) : new String[] {value}) {
            int place = uncertain.getOrDefault(asListed(label), AMBIGUOUS);
            if (place != AMBIGUOUS) {
                resolved.putIfAbsent(place, label);
            }
        }
    }

    /** Returns a function from a member's index, counted from 0, to its label. */
    IntFunction<String> byPlace(LoggedColumn logged) {
        @Nullable String[] certain = new String[listed().size()];
        for (int i = 0; i < certain.length; i++) {
            if (!logged.labels().isEmpty()) {
                byte[] label = logged.labels().get(i);
                certain[i] = charsets.decode(Codecs.charsetOf(column), label, 0, label.length);
            } else if (!uncertain.containsKey(listed().get(i))) {
                certain[i] = listed().get(i);
            }
        }
        return place -> {
            if (place >= certain.length) {
                throw LayoutCheck.mismatch(table, "column " + column.name() + " has more members");
            }
            String label = certain[place];
            return label != null ? label : resolve(place);
        };
    }

    private String resolve(int place) {
        String known = resolved.get(place);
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
                resolved.put(place, label);
                return label;
            }
        }
        // Do not cache the listed label as the real one, because a later query may still find a row with this member.
        long took = System.nanoTime() - start;
        if (nextSearch.put(place, start + (took > SLOW_SEARCH_NANOS ? took * PAUSE_FACTOR : 0)) == null) {
            LOG.warn(
                    "information_schema lists member {} of {}.{} with a '?', and no row has that member now. It is delivered"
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
            // A recursive query's column keeps the ENUM or SET type, so a number stored in it turns into its label.
            // That works even if no row of the table has this member.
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
}
