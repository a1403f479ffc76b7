package io.github.camelcdc.mysql.internal.sync.mysql.ddl;

import static java.util.Objects.requireNonNull;

import io.github.camelcdc.mysql.internal.schema.Column;
import io.github.camelcdc.mysql.internal.schema.ColumnDetails;
import io.github.camelcdc.mysql.internal.schema.ColumnType;
import io.github.camelcdc.mysql.internal.schema.SqlTypes;
import io.github.camelcdc.mysql.internal.source.Source;
import io.github.camelcdc.mysql.internal.source.Sql;
import io.github.camelcdc.mysql.internal.sync.layout.LiveTable;
import io.github.camelcdc.mysql.internal.sync.layout.TableModel;
import io.github.camelcdc.mysql.internal.table.Names;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLSyntaxErrorException;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads a {@link LiveTable} from the source: SHOW CREATE TABLE, the partitions, and the FLOAT(m,d) columns with unrounded values. */
public final class LiveTables {
    private LiveTables() {}

    /** A table that captures share gets its options only at the cut-over, because none of them could follow its partitions. */
    static LiveTable read(
            Source source,
            TableModel model,
            @Nullable TableModel before,
            boolean shared,
            boolean copying,
            @Nullable String readBefore) {
        LiveTable known = before == null ? null : before.live();
        TableId id = model.source().id();
        String text = shared ? "" : readBefore != null ? readBefore : source.query(jdbc -> TableText.read(jdbc, id));
        Partitions present = Partitions.of(known == null ? "" : known.partitions());
        Partitions now = Partitions.of(TableText.parse(text).partitions())
                .asOf(model.source().partitioning(), present);
        boolean usable = now.haveRoomFor(model.source().partitioning(), present);
        Set<String> unrounded = new HashSet<>();
        for (Column column : model.columns()) {
            if (!rounds(column)) {
                continue;
            }
            boolean changed = before != null
                    && before.columns().stream()
                            .noneMatch(old -> old.name().equals(column.name())
                                    && SqlTypes.print(old).equals(SqlTypes.print(column)));
            if ((known != null && known.unrounded().contains(column.name()))
                    || ((copying || changed) && source.query(jdbc -> hasUnroundedValue(jdbc, id, column)))) {
                unrounded.add(column.name());
            }
        }
        return new LiveTable(text, source.server().dialect().version(), usable ? now.sql() : "", Set.copyOf(unrounded));
    }

    /** Whether the column is a FLOAT(m,d) or a DOUBLE(m,d). */
    public static boolean rounds(Column column) {
        return (column.type() == ColumnType.FLOAT || column.type() == ColumnType.DOUBLE) && column.precision() > 0;
    }

    /** A column can hold unrounded values, because MODIFY adds a scale without rounding. The query repeats the arithmetic of an insert. */
    private static boolean hasUnroundedValue(Connection connection, TableId table, Column column) throws SQLException {
        ColumnDetails details = requireNonNull(column.details());
        String value = '(' + Names.quote(column.name()) + " * 1e0)";
        String error = "ABS(%1$s - (FLOOR(%1$s) + ROUND((%1$s - FLOOR(%1$s)) * 1e%2$d) / 1e%2$d))"
                .formatted(value, details.decimals());
        String allowed = column.type() == ColumnType.FLOAT ? "POW(2, FLOOR(LOG2(ABS(" + value + "))) - 24)" : "0";
        try {
            return !Sql.list(
                            connection,
                            "SELECT 1 FROM " + table.quoted() + " WHERE " + value + " <> 0 AND (ABS(" + value
                                    + ") >= 1e" + (details.precision() - details.decimals()) + " OR " + error + " > "
                                    + allowed + ") LIMIT 1",
                            row -> true)
                    .isEmpty();
        } catch (SQLSyntaxErrorException gone) {
            // A later statement has dropped or renamed the table or the column.
            return false;
        }
    }
}
