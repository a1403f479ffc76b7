package io.github.camelcdc.mysql.internal.snapshot;

import io.github.camelcdc.mysql.internal.key.Fragment;
import io.github.camelcdc.mysql.internal.protocol.RawRows;
import io.github.camelcdc.mysql.internal.schema.Column;
import io.github.camelcdc.mysql.internal.schema.ColumnType;
import io.github.camelcdc.mysql.internal.source.Dialect;
import io.github.camelcdc.mysql.internal.table.Names;
import io.github.camelcdc.mysql.internal.value.RowCodec;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A table's columns whose values can be of any size: TEXT, BLOB, JSON and GEOMETRY. A query gives each of them a
 * <i>cap</i> in bytes. The server always sends a value's length, but <i>withholds</i> a value that is above its cap and
 * sends NULL instead. So a huge row never arrives unexpectedly. Immutable.
 */
final class LargeColumns {

    private static final Pattern QUOTED_NAME = Pattern.compile("`(?:[^`]|``)++`");
    private static final int JSON_STORAGE_SIZE_SINCE = 50722;

    /**
     * For a JSON document below this size, its stored size is used as the length of its text, because the real length
     * is costly to compute.
     */
    private static final int SMALL_JSON = 8192;

    private final List<Column> columns;
    private final boolean hasJsonStorageSize;
    private final String selectList;

    /** For each placeholder in the select list, the index of the large column whose cap is bound to it. */
    private final List<Integer> columnOfPlaceholder = new ArrayList<>();

    LargeColumns(RowCodec codec, Dialect dialect) {
        this.columns = codec.table().columns().stream()
                .filter(column -> column.type().hasUnboundedSize())
                .toList();
        this.hasJsonStorageSize = dialect.runsComment(JSON_STORAGE_SIZE_SINCE, false);
        this.selectList = withCaps(codec.selectList());
    }

    int count() {
        return columns.size();
    }

    /** The same cap for every column. */
    long[] caps(long bytes) {
        long[] caps = new long[columns.size()];
        Arrays.fill(caps, bytes);
        return caps;
    }

    /**
     * Returns the codec's select list, changed to give NULL for each value above its cap, followed by the length of
     * each large column.
     */
    Fragment selectList(long[] caps) {
        List<Object> values = new ArrayList<>(columnOfPlaceholder.size());
        for (int place : columnOfPlaceholder) {
            values.add(caps[place]);
        }
        return new Fragment(selectList, values);
    }

    /** Reads the length of each large column from the current row of a query that uses {@link #selectList}. */
    long[] lengths(RawRows row) {
        long[] lengths = new long[columns.size()];
        for (int place = 0; place < lengths.length; place++) {
            lengths[place] = row.count(row.columnCount() - lengths.length + place);
        }
        return lengths;
    }

    /**
     * Estimates the heap that the withheld values would take, counted as in {@link RowCodec#sizeOf}. Returns 0 if no
     * value was withheld.
     */
    long withheldBytes(long[] lengths, long[] caps) {
        long bytes = 0;
        for (int place = 0; place < lengths.length; place++) {
            if (lengths[place] > caps[place]) {
                ColumnType type = columns.get(place).type();
                bytes += type == ColumnType.TEXT || type == ColumnType.JSON ? 2 * lengths[place] : lengths[place];
            }
        }
        return bytes;
    }

    private String withCaps(String plainSelectList) {
        List<String> names =
                columns.stream().map(column -> Names.quote(column.name())).toList();
        StringBuilder sql = new StringBuilder();
        Matcher name = QUOTED_NAME.matcher(plainSelectList);
        while (name.find()) {
            int place = names.indexOf(name.group());
            if (place >= 0) {
                String capped = "IF(" + length(columns.get(place)) + " <= ?, " + name.group() + ", NULL)";
                name.appendReplacement(sql, Matcher.quoteReplacement(capped));
                columnOfPlaceholder.add(place);
            }
        }
        name.appendTail(sql);
        columns.forEach(column -> sql.append(", ").append(length(column)));
        return sql.toString();
    }

    private String length(Column column) {
        String name = Names.quote(column.name());
        return column.type() == ColumnType.JSON && hasJsonStorageSize
                ? "IF(JSON_STORAGE_SIZE(%1$s) < %2$s, JSON_STORAGE_SIZE(%1$s), LENGTH(%1$s))"
                        .formatted(name, SMALL_JSON)
                : "LENGTH(" + name + ')';
    }
}
