package io.github.camelcdc.mysql.internal.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.camelcdc.mysql.internal.schema.Column;
import io.github.camelcdc.mysql.internal.schema.ColumnType;
import io.github.camelcdc.mysql.internal.source.CaptureException;
import io.github.camelcdc.mysql.internal.source.Dialect;
import io.github.camelcdc.mysql.internal.source.Sql;
import io.github.camelcdc.mysql.internal.source.TableId;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * The labels of an ENUM or SET, for row images, which hold only numbers.
 *
 * <p>The catalogue prints '?' for a character beyond U+FFFF, so a listed label with a '?' is in doubt. The table map's
 * labels settle that where they are logged. Otherwise the server is asked when such a label is first needed, and its
 * answer is taken only if the catalogue would print it as listed. Thread-safe.
 */
final class Labels {
    private static final Set<String> BEYOND_CATALOGUE =
            Set.of("utf8mb4", "utf16", "utf16le", "utf32", "gb18030", "binary");

    private final TableId table;
    private final Column column;
    private final Dialect dialect;
    private final Charsets charsets;
    private final Map<Integer, String> settled = new ConcurrentHashMap<>();

    Labels(TableId table, Column column, Dialect dialect, Charsets charsets) {
        this.table = table;
        this.column = column;
        this.dialect = dialect;
        this.charsets = charsets;
    }

    List<String> listed() {
        return column.members();
    }

    boolean fit(LoggedColumn logged) {
        return logged.labels().isEmpty() || logged.labels().size() == listed().size();
    }

    /** The labels by their place, counted from 0. */
    IntFunction<String> byPlace(LoggedColumn logged) {
        String charset = Codecs.charsetOf(column);
        @Nullable String[] certain = new String[listed().size()];
        for (int i = 0; i < certain.length; i++) {
            if (!logged.labels().isEmpty()) {
                byte[] label = logged.labels().get(i);
                certain[i] = charsets.decode(charset, label, 0, label.length);
            } else if (!BEYOND_CATALOGUE.contains(charset) || listed().get(i).indexOf('?') < 0) {
                certain[i] = listed().get(i);
            }
        }
        return place -> {
            if (place >= certain.length) {
                throw LayoutCheck.mismatch(table, "column " + column.name() + " has more members");
            }
            String label = certain[place];
            return label != null ? label : settled.computeIfAbsent(place, this::settle);
        };
    }

    private String settle(int place) {
        String label = charsets.source().query(connection -> ask(connection, place));
        if (label == null || !asListed(label).equals(asListed(listed().get(place)))) {
            throw new CaptureException("The catalogue lists member " + (place + 1) + " of " + table + "."
                    + column.name() + " with a '?', which may stand for a character that it cannot print, and the"
                    + " server no longer shows the true label. Copy the table again. To prevent this, run"
                    + " SET GLOBAL binlog_row_metadata = 'FULL' where the server has it, or rename the member");
        }
        return label;
    }

    private @Nullable String ask(Connection connection, int place) throws SQLException {
        String number = Long.toUnsignedString(column.type() == ColumnType.SET ? 1L << place : place + 1);
        String name = "t." + Sql.quote(column.name());
        String from = table.quoted() + " t";
        // A recursive query's column has the type of its first row, so the number stored in it turns into the label.
        String query = dialect.hasRecursiveQueries()
                ? "WITH RECURSIVE m (step, label) AS (SELECT 0, " + name + " FROM (SELECT 1) one LEFT JOIN " + from
                        + " ON FALSE UNION ALL SELECT 1, " + number + " FROM m WHERE step = 0)"
                        + " SELECT label FROM m WHERE step = 1"
                : "SELECT /*+ MAX_EXECUTION_TIME(30000) */ " + name + " FROM " + from + " WHERE CAST(" + name
                        + " AS UNSIGNED) & " + (column.type() == ColumnType.SET ? number : "65535") + " = " + number
                        + " LIMIT 1";
        List<byte[]> found = Sql.list(connection, query, row -> row.getBytes(1));
        return found.isEmpty() ? null : new String(found.get(0), UTF_8);
    }

    private static String asListed(String label) {
        StringBuilder printed = new StringBuilder();
        label.codePoints().forEach(code -> printed.append(Character.isBmpCodePoint(code) ? (char) code : '?'));
        return printed.toString();
    }
}
