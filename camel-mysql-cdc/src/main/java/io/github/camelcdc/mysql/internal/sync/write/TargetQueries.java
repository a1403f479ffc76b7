package io.github.camelcdc.mysql.internal.sync.write;

import io.github.camelcdc.mysql.internal.sync.product.SqlBuilder;
import io.github.camelcdc.mysql.internal.sync.product.TargetColumn;
import io.github.camelcdc.mysql.internal.sync.product.TargetDialect;
import io.github.camelcdc.mysql.internal.sync.product.TargetTable;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The start of a query for some of a table's columns, and the reading of its rows. */
public final class TargetQueries {

    private TargetQueries() {}

    /** The comment differs for each definition, because PostgreSQL keeps a prepared statement's types through an ALTER. */
    public static SqlBuilder select(TargetDialect dialect, TargetTable table, List<TargetColumn> columns) {
        return SqlBuilder.of(columns.stream()
                .map(dialect::select)
                .collect(Collectors.joining(
                        ", ",
                        "SELECT /* " + table.columns().hashCode() + " */ ",
                        " FROM " + dialect.quote(table.name()))));
    }

    public static @Nullable Object[] read(TargetDialect dialect, ResultSet found, List<TargetColumn> columns)
            throws SQLException {
        @Nullable Object[] row = new Object[columns.size()];
        for (int place = 0; place < row.length; place++) {
            row[place] = dialect.read(found, place + 1, columns.get(place));
        }
        return row;
    }
}
