package io.github.camelcdc.mysql.internal.sync.mysql.ddl;

import io.github.camelcdc.mysql.internal.schema.Column;
import io.github.camelcdc.mysql.internal.source.GrantList;
import io.github.camelcdc.mysql.internal.source.Sql;
import io.github.camelcdc.mysql.internal.sync.layout.TableModel;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/**
 * Finds the tables that MySQL creates only with {@code innodb_strict_mode} off, because a row could fill more than half
 * a page. The source's rows fit all the same.
 */
public final class WideRows {
    private static final int PAGE_OVERHEAD = 132;
    private static final int ROW_OVERHEAD = 18;
    private static final int ROW_ID = 6;

    /** InnoDB counts no more of a value of variable length, since it can store that outside the row. */
    private static final int MOST_INLINE = 40;

    private WideRows() {}

    /** A refusal for each such table, if the session is in strict mode. Ours is only if the account may not leave it. */
    static List<String> refusals(Connection connection, Collection<TableModel> tables) throws SQLException {
        int page = Sql.one(
                connection, "SELECT IF(@@session.innodb_strict_mode, @@innodb_page_size, 0)", row -> row.getInt(1));
        List<String> refusals = new ArrayList<>();
        for (TableModel table : tables) {
            if (page > 0 && isTooWide(table, page)) {
                refusals.add(table.source().id()
                        + " has so many columns that the target creates it only with innodb_strict_mode off,"
                        + " which the account may not set. Run: GRANT SESSION_VARIABLES_ADMIN ON *.* TO "
                        + GrantList.account(connection));
            }
        }
        return refusals;
    }

    public static boolean isTooWide(TableModel table, int pageSize) {
        List<Column> stored = table.columns().stream()
                .filter(column -> column.extras().generationSql() == null
                        || column.extras().stored())
                .toList();
        long bytes = ROW_OVERHEAD
                + (table.key().isEmpty() ? ROW_ID : 0)
                + (stored.stream().filter(Column::nullable).count() + 7) / 8
                + stored.stream().mapToLong(WideRows::bytesOf).sum();
        return bytes >= (pageSize - PAGE_OVERHEAD) / 2;
    }

    private static int bytesOf(Column column) {
        int fraction = (column.scale() + 1) / 2;
        return switch (column.type()) {
            case TINYINT, YEAR -> 1;
            case SMALLINT -> 2;
            case MEDIUMINT, DATE -> 3;
            case INT, FLOAT -> 4;
            case BIGINT, DOUBLE -> 8;
            case DECIMAL ->
                Column.bytesOfDigits(column.length() - column.scale()) + Column.bytesOfDigits(column.scale());
            case BIT -> (column.length() + 7) / 8;
            case TIME -> 3 + fraction;
            case TIMESTAMP -> 4 + fraction;
            case DATETIME -> 5 + fraction;
            case ENUM -> column.members().size() < 256 ? 1 : 2;
            case SET -> (column.members().size() + 7) / 8;
            case BINARY -> column.length();
            case CHAR ->
                bytesPerCharacter(column) == 1
                        ? column.length()
                        : variable(column.length() * bytesPerCharacter(column));
            case VARCHAR, VARBINARY -> variable(column.length() * bytesPerCharacter(column));
            default -> variable(MOST_INLINE);
        };
    }

    private static int variable(int mostBytes) {
        return Math.min(mostBytes, MOST_INLINE) + 1;
    }

    private static int bytesPerCharacter(Column column) {
        return switch (String.valueOf(column.charset())) {
            case "utf8mb4", "utf16", "utf16le", "utf32", "gb18030" -> 4;
            case "utf8mb3", "ujis", "eucjpms" -> 3;
            case "ucs2", "big5", "sjis", "cp932", "euckr", "gb2312", "gbk" -> 2;
            default -> 1;
        };
    }
}
