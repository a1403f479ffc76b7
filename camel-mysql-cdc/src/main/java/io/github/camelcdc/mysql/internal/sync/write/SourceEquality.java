package io.github.camelcdc.mysql.internal.sync.write;

import io.github.camelcdc.mysql.internal.key.Collation;
import io.github.camelcdc.mysql.internal.sync.product.Conversion;
import io.github.camelcdc.mysql.internal.sync.product.TargetColumn;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Compares the values of foreign keys as the source does. Not thread-safe. */
final class SourceEquality {
    private final TargetTables tables;
    private final Map<String, Optional<Collation>> collations = new HashMap<>();

    SourceEquality(TargetTables tables) {
        this.tables = tables;
    }

    /** Null unless the column holds text whose comparisons can be reproduced. */
    @Nullable
    Collation collationOf(TargetColumn column) {
        String name = column.source().collation();
        return name == null || !column.source().members().isEmpty()
                ? null
                : collations
                        .computeIfAbsent(name, unused -> Optional.ofNullable(tables.collationOf(column.source())))
                        .orElse(null);
    }

    /** Whether {@link #keyOf} is exact for these columns. */
    boolean knows(List<TargetColumn> columns) {
        return columns.stream().allMatch(column -> column.source().comparesExactly() || collationOf(column) != null);
    }

    /** A form of some columns' values that is equal for all that the source takes for equal. */
    List<@Nullable Object> keyOf(List<TargetColumn> columns, @Nullable Object[] values) {
        List<@Nullable Object> key = new ArrayList<>(columns.size());
        for (int i = 0; i < columns.size(); i++) {
            TargetColumn column = columns.get(i);
            Object value = values[i];
            Collation collation = column.source().comparesExactly() ? null : collationOf(column);
            if (value instanceof String text && collation != null) {
                key.add(collation.sortKey(text));
            } else if (value instanceof Number number && Double.isFinite(number.doubleValue())) {
                key.add(new BigDecimal(number.toString()).stripTrailingZeros());
            } else {
                Conversion conversion = column.conversion();
                key.add(Fold.comparable(value == null || conversion == null ? value : conversion.canonical(value)));
            }
        }
        return key;
    }
}
