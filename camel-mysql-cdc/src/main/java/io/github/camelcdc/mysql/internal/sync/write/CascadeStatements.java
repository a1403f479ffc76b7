package io.github.camelcdc.mysql.internal.sync.write;

import static java.util.Objects.requireNonNull;

import io.github.camelcdc.mysql.internal.Batches;
import io.github.camelcdc.mysql.internal.schema.ColumnType;
import io.github.camelcdc.mysql.internal.sync.connection.TargetConnection;
import io.github.camelcdc.mysql.internal.sync.product.CascadeIndex;
import io.github.camelcdc.mysql.internal.sync.product.SqlBuilder;
import io.github.camelcdc.mysql.internal.sync.product.TargetColumn;
import io.github.camelcdc.mysql.internal.sync.product.TargetDialect;
import io.github.camelcdc.mysql.internal.sync.product.TargetTable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The statements that find a table's rows by one foreign key, for many parents at once. They have no time limit,
 * because one parent may have millions of children.
 */
final class CascadeStatements {
    private static final int ROWS_IN_MEMORY = 1024;

    /** The types whose values keep their type through a CASE on every product. */
    private static final Set<ColumnType> FIT_FOR_CASE = EnumSet.of(
            ColumnType.TINYINT,
            ColumnType.SMALLINT,
            ColumnType.MEDIUMINT,
            ColumnType.INT,
            ColumnType.BIGINT,
            ColumnType.DECIMAL,
            ColumnType.CHAR,
            ColumnType.VARCHAR,
            ColumnType.BINARY,
            ColumnType.VARBINARY,
            ColumnType.UUID);

    private final TargetDialect dialect;
    private final TargetTable table;
    private final List<TargetColumn> columns;
    private final SourceEquality equality;
    private final RowStatements rows;

    /** The expression for each of the columns that are searched {@linkplain CascadeIndex folded}. */
    private final Map<TargetColumn, String> folded = new HashMap<>();

    CascadeStatements(
            TargetConnection connection, TargetTable table, List<TargetColumn> columns, SourceEquality equality) {
        this.dialect = connection.dialect();
        this.table = table;
        this.columns = columns;
        this.equality = equality;
        this.rows = new RowStatements(connection, table);
        for (TargetColumn column : columns) {
            if (table.folded().contains(column) && equality.collationOf(column) != null) {
                folded.put(
                        column,
                        connection.run("read " + table.name(), jdbc -> dialect.foldedText(jdbc, table.name(), column)));
            }
        }
    }

    /**
     * Splits moves into pieces that each fit one statement. Each piece is filled up to a power of two by repeating its
     * last move, so that a few prepared statements serve all.
     */
    List<List<Move>> piecesOf(List<Move> moves) {
        int most = columns.size() == 1 ? 512 : 128;
        return Batches.of(moves, most).stream().map(CascadeStatements::filledUp).toList();
    }

    /** Replaces each move by one for each spelling of its old values that the table may hold, such as 'a' and 'Á'. */
    List<Move> spelled(List<Move> moves) {
        List<Move> storable = moves.stream()
                .filter(move -> IntStream.range(0, columns.size())
                        .allMatch(place -> folded.containsKey(columns.get(place))
                                || columns.get(place).misfit(move.from()[place]) == null))
                .toList();
        if (folded.isEmpty()) {
            return storable;
        }
        List<Move> spelled = new ArrayList<>();
        for (List<Move> piece : piecesOf(storable)) {
            Map<List<@Nullable Object>, Move> wanted = new HashMap<>();
            piece.forEach(move -> wanted.putIfAbsent(equality.keyOf(columns, move.from()), move));
            SqlBuilder sql = begin("SELECT", "DISTINCT " + rows.selectList(columns));
            // The target's own comparison may merge spellings that the source tells apart.
            folded.keySet().forEach(column -> sql.append(", " + dialect.exactText(column)));
            appendCandidates(sql.append(" FROM " + dialect.quote(table.name()) + " WHERE "), piece);
            rows.scan(sql, ROWS_IN_MEMORY, found -> {
                @Nullable Object[] values = rows.read(found, columns);
                Move move = wanted.get(equality.keyOf(columns, values));
                if (move != null) {
                    spelled.add(new Move(values, move.to()));
                }
            });
        }
        return spelled;
    }

    /** Passes on some columns of the rows that the moves hit. One more value follows them: the place of the row's move, if asked for. */
    void select(List<TargetColumn> wanted, List<Move> moves, boolean withPlace, Consumer<@Nullable Object[]> each) {
        SqlBuilder sql = begin("SELECT", rows.selectList(wanted) + ", ");
        if (withPlace) {
            appendCase(sql, moves, place -> sql.append(Integer.toString(place)));
        }
        sql.append((withPlace ? " END" : "0") + " FROM " + dialect.quote(table.name()));
        rows.scan(where(sql, moves), ROWS_IN_MEMORY, found -> {
            @Nullable Object[] row = Arrays.copyOf(rows.read(found, wanted), wanted.size() + 1);
            row[wanted.size()] = found.getInt(row.length);
            each.accept(row);
        });
    }

    void delete(List<Move> moves) {
        rows.runLong(where(begin("DELETE", "FROM " + dialect.quote(table.name())), moves));
    }

    /** Deletes the rows that hold a move's new values, except those that the move itself hits. */
    void deleteInTheWayOf(Move move) {
        List<Move> spared = spelled(List.of(move));
        if (!spared.isEmpty()) {
            for (List<Move> piece : piecesOf(spelled(List.of(Move.deleting(move.to()))))) {
                SqlBuilder sql = where(begin("DELETE", "FROM " + dialect.quote(table.name())), piece);
                appendMatch(sql.append(" AND NOT "), spared);
                rows.runLong(sql);
            }
        }
    }

    /** Gives some of the columns their new values. No other column changes. */
    void update(List<TargetColumn> assigned, List<Move> moves) {
        boolean alike = moves.stream()
                .allMatch(move -> assigned.stream()
                        .mapToInt(columns::indexOf)
                        .allMatch(place -> Objects.deepEquals(
                                move.to()[place], moves.get(0).to()[place])));
        // On MySQL the CASE of a second column would see the first one's new value.
        if (!alike
                && (assigned.size() > 1
                        || !FIT_FOR_CASE.contains(assigned.get(0).source().type()))) {
            moves.stream().distinct().forEach(move -> update(assigned, List.of(move)));
            return;
        }
        SqlBuilder sql = begin("UPDATE", dialect.quote(table.name()));
        String opening = " SET ";
        for (TargetColumn column : assigned) {
            IntConsumer value =
                    place -> dialect.appendValue(sql, column, moves.get(place).to()[columns.indexOf(column)]);
            sql.append(opening + dialect.quote(column.name()) + " = ");
            if (alike) {
                value.accept(0);
            } else {
                appendCase(sql, moves, value);
                sql.append(" ELSE " + dialect.quote(column.name()) + " END");
            }
            opening = ", ";
        }
        rows.runLong(where(rows.keepSelfUpdating(sql, assigned), moves));
    }

    private SqlBuilder begin(String verb, String rest) {
        return SqlBuilder.of(verb + ' ' + dialect.indexHint(table.name()) + rest);
    }

    private void appendCase(SqlBuilder sql, List<Move> moves, IntConsumer result) {
        sql.append("CASE");
        for (int place = 0; place < moves.size(); place++) {
            appendMatch(sql.append(" WHEN "), List.of(moves.get(place)));
            sql.append(" THEN ");
            result.accept(place);
        }
    }

    private SqlBuilder where(SqlBuilder sql, List<Move> moves) {
        appendMatch(sql.append(" WHERE "), moves);
        return sql;
    }

    /** The plain comparison uses the index, and the exact one keeps out the other spellings that it may find. */
    private void appendMatch(SqlBuilder sql, List<Move> moves) {
        List<@Nullable Object[]> values =
                moves.stream().<@Nullable Object[]>map(Move::from).toList();
        if (folded.isEmpty()) {
            rows.appendMatch(sql, columns, values);
            return;
        }
        appendForEach(sql, moves, (column, wanted) -> {
            appendAny(sql, column, wanted);
            if (folded.containsKey(column)) {
                sql.append(" AND " + dialect.exactText(column) + " IN ").bindList(wanted);
            }
        });
    }

    /** Appends a condition that holds for every row which the moves hit on the source, and for few others. */
    private void appendCandidates(SqlBuilder sql, List<Move> moves) {
        appendForEach(sql, moves, (column, wanted) -> {
            if (!folded.containsKey(column)) {
                appendAny(sql, column, wanted);
                return;
            }
            Set<String> forms = new HashSet<>(Set.of(CascadeIndex.NOT_PLAIN));
            for (Object text : new HashSet<>(wanted)) {
                Set<String> plain = requireNonNull(equality.collationOf(column)).plainSpellings(text.toString());
                if (plain == null || forms.size() > ROWS_IN_MEMORY * 8) {
                    sql.append(dialect.quote(column.name()) + " IS NOT NULL");
                    return;
                }
                plain.forEach(
                        form -> forms.add(form.substring(0, Math.min(form.length(), CascadeIndex.FOLDED_LENGTH))));
            }
            sql.append(folded.get(column) + " IN ").bindList(filledUp(List.copyOf(forms)));
        });
    }

    /** Appends a condition for each column: on all moves at once if there is just one column, and else move by move. */
    private void appendForEach(SqlBuilder sql, List<Move> moves, BiConsumer<TargetColumn, List<Object>> condition) {
        String opening = "((";
        for (List<Move> some : columns.size() == 1
                ? List.of(moves)
                : moves.stream().map(List::of).toList()) {
            for (int i = 0; i < columns.size(); i++) {
                int place = i;
                sql.append(i == 0 ? opening : " AND ");
                condition.accept(
                        columns.get(i),
                        some.stream()
                                .map(move -> requireNonNull(move.from()[place]))
                                .toList());
            }
            opening = ") OR (";
        }
        sql.append("))");
    }

    private void appendAny(SqlBuilder sql, TargetColumn column, List<Object> values) {
        rows.appendMatch(
                sql,
                List.of(column),
                values.stream()
                        .<@Nullable Object[]>map(value -> new Object[] {value})
                        .toList());
    }

    private static <T> List<T> filledUp(List<T> some) {
        List<T> filled = new ArrayList<>(some);
        while (Integer.bitCount(filled.size()) > 1) {
            filled.add(some.get(some.size() - 1));
        }
        return filled;
    }
}
