package io.github.camelcdc.mysql.internal.sync.write;

import io.github.camelcdc.mysql.internal.Batches;
import io.github.camelcdc.mysql.internal.schema.ColumnType;
import io.github.camelcdc.mysql.internal.sync.product.TargetColumn;
import io.github.camelcdc.mysql.internal.sync.product.TargetDialect;
import io.github.camelcdc.mysql.internal.sync.product.TargetTable;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Collects rows in which the same few columns have changed, and writes only those columns. On MySQL that takes half the
 * time of overwriting the rows. It is correct only if each target row equals the change's before image. Not
 * thread-safe.
 */
final class ColumnUpdates {

    /** The rows in one statement. The server searches the statement's CASE for each of them. */
    static final int ROWS = 128;

    private static final int MOST_COLUMNS = 4;
    private static final int LONGEST_TEXT = 255;

    private static final Set<ColumnType> INTEGERS = EnumSet.of(
            ColumnType.TINYINT, ColumnType.SMALLINT, ColumnType.MEDIUMINT, ColumnType.INT, ColumnType.BIGINT);

    private final TargetTable table;

    /** The after images, grouped by the indexes of their changed columns. */
    private final Map<BitSet, List<Map<String, Object>>> groups = new LinkedHashMap<>();

    ColumnUpdates(TargetTable table) {
        this.table = table;
    }

    static boolean suit(TargetDialect dialect, TargetTable table) {
        return dialect.updatesColumnsFaster()
                && table.columns().stream().allMatch(column -> column.conversion() == null)
                && table.key().size() == 1
                && INTEGERS.contains(table.key().get(0).source().type());
    }

    /** Takes an update that keeps the row's key and unique values, or returns false if the row must be written whole. */
    boolean take(Map<String, Object> before, Map<String, Object> after) {
        BitSet changed = new BitSet();
        for (int place = 0; place < table.columns().size(); place++) {
            TargetColumn column = table.columns().get(place);
            Object value = after.get(column.source().name());
            if (!Objects.deepEquals(before.get(column.source().name()), value) && !column.generated()) {
                if (!isExactInCase(column.source().type(), value)) {
                    return false;
                }
                changed.set(place);
            }
        }
        if (changed.isEmpty() || changed.cardinality() > MOST_COLUMNS) {
            return false;
        }
        groups.computeIfAbsent(changed, unused -> new ArrayList<>()).add(after);
        return true;
    }

    /**
     * Writes the updates. Returns the rows that must still be written whole: those too few to fill a statement, and any
     * that the target may lack.
     */
    List<Map<String, Object>> write(RowStatements statements) {
        List<Map<String, Object>> left = new ArrayList<>();
        groups.forEach((changed, rows) -> {
            List<TargetColumn> columns =
                    changed.stream().mapToObj(table.columns()::get).toList();
            for (List<Map<String, Object>> piece : Batches.of(rows, ROWS)) {
                if (piece.size() < ROWS || statements.updateEach(columns, piece) < ROWS) {
                    left.addAll(piece);
                }
            }
        });
        return left;
    }

    /**
     * Whether a value passes through a SQL CASE unchanged. A CASE converts all its values to one type, which could
     * change a zero date or a negative zero.
     */
    private static boolean isExactInCase(ColumnType type, @Nullable Object value) {
        return switch (type) {
            case TINYINT, SMALLINT, MEDIUMINT, INT, BIGINT, DECIMAL -> true;
            case DOUBLE -> !Objects.equals(value, -0.0);
            case DATE, DATETIME, TIMESTAMP -> !(value instanceof String);
            case ENUM -> !"".equals(value);
            case CHAR, VARCHAR, TEXT -> value == null || ((String) value).length() <= LONGEST_TEXT;
            default -> false;
        };
    }
}
