package io.github.camelcdc.mysql.internal.sync.write;

import io.github.camelcdc.mysql.internal.read.RowSpool;
import io.github.camelcdc.mysql.internal.sync.connection.TargetConnection;
import io.github.camelcdc.mysql.internal.sync.product.TargetColumn;
import io.github.camelcdc.mysql.internal.sync.product.TargetTable;
import io.github.camelcdc.mysql.internal.table.TableId;
import io.github.camelcdc.mysql.internal.value.RowCodec;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Repeats on a target what a foreign key did on the source, through all levels and for many parents at once. The events
 * identify the rows of the first level, and the target's own rows identify those of the next. Each level is read once,
 * so the work grows with the number of rows. For one transaction.
 */
final class Cascades {
    private static final long PARENT_BYTES_IN_MEMORY = 1 << 20;
    private static final int PARENTS_AT_ONCE = 4096;

    private final TargetConnection connection;
    private final TargetTables tables;
    private final UnfitValues unfit;
    private final SourceEquality equality;
    private final Consumer<TableId> flush;
    private final Map<List<Object>, CascadeStatements> statements = new HashMap<>();

    /**
     * @param flush writes a table's earlier changes, which a cascade into that table must see
     */
    Cascades(
            TargetConnection connection,
            TargetTables tables,
            UnfitValues unfit,
            SourceEquality equality,
            Consumer<TableId> flush) {
        this.connection = connection;
        this.tables = tables;
        this.unfit = unfit;
        this.equality = equality;
        this.flush = flush;
    }

    /** Carries out some groups of cascades. */
    void carryOut(Map<CascadeReach, List<Move>> groups) {
        List<TargetTable> reached =
                groups.keySet().stream().flatMap(CascadeReach::tables).toList();
        connection.prepareWrites(reached.stream().map(TargetTable::name).toList());
        reached.forEach(table -> flush.accept(table.source()));
        connection.byIndexes(
                "carry out a cascade",
                () -> groups.forEach((reach, moves) -> {
                    CascadeReach.Step first = reach.first();
                    carryOut(first.table(), first.columns(), first.assigned(), moves);
                }));
    }

    /** @param assigned the columns that get new values; empty if the rows are deleted */
    private void carryOut(
            TargetTable table, List<TargetColumn> columns, List<TargetColumn> assigned, List<Move> moves) {
        CascadeStatements sql = statements.computeIfAbsent(
                List.of(table, columns), unused -> new CascadeStatements(connection, table, columns, equality));
        List<Link> links = Link.from(tables, table, assigned);
        List<TargetColumn> read = Link.referredTo(links);
        List<Move> possible = assigned.isEmpty() ? moves : makeWayFor(table, columns, moves, sql);
        for (List<Move> piece : sql.piecesOf(sql.spelled(possible))) {
            try (RowSpool parents = new RowSpool(PARENT_BYTES_IN_MEMORY)) {
                if (!links.isEmpty()) {
                    sql.select(read, piece, !assigned.isEmpty(), row -> parents.add(row, RowCodec.sizeOf(row)));
                    if (!parents.hasNext()) {
                        continue;
                    }
                }
                // Change the parents before their children, so that the recursion ends in a cycle.
                if (assigned.isEmpty()) {
                    sql.delete(piece);
                } else {
                    sql.update(assigned, piece);
                }
                while (parents.hasNext()) {
                    List<@Nullable Object[]> rows = parents.next(PARENTS_AT_ONCE);
                    links.forEach(link -> follow(link, rows.stream().map(row -> {
                        Move move = piece.get((Integer) Objects.requireNonNull(row[read.size()]));
                        @Nullable Object[] was = pick(row, read, link.parentColumns());
                        @Nullable Object[] is = was.clone();
                        for (int i = 0; i < is.length; i++) {
                            TargetColumn column = link.parentColumns().get(i);
                            is[i] = assigned.contains(column) ? move.to()[columns.indexOf(column)] : was[i];
                        }
                        return new Move(was, is);
                    })));
                }
            }
        }
    }

    private void follow(Link link, Stream<Move> ofParents) {
        ofParents
                .flatMap(move -> Stream.ofNullable(link.follow(move)))
                .collect(Collectors.groupingBy(move -> move.assigned(link.columns())))
                .forEach((assigned, moves) -> carryOut(link.child(), link.columns(), assigned, moves));
    }

    /** Returns the moves whose new values fit the columns. It throws if one of the others hits a row. */
    private List<Move> makeWayFor(
            TargetTable table, List<TargetColumn> columns, List<Move> moves, CascadeStatements sql) {
        List<Move> fitting = new ArrayList<>();
        boolean outOfDate = tables.isOutOfDate(table.source());
        for (Move move : moves) {
            if (RowStatements.storable(columns, Collections.singletonList(move.to()))
                    .isEmpty()) {
                List<Move> hit = new ArrayList<>();
                sql.piecesOf(sql.spelled(List.of(move)))
                        .forEach(piece -> sql.select(
                                columns, piece, false, row -> hit.addAll(hit.isEmpty() ? piece : List.of())));
                if (!hit.isEmpty()) {
                    throw unfit.refusalOf(table, columns, move.to());
                }
                continue;
            }
            if (outOfDate && !Arrays.asList(move.to()).contains(null)) {
                // The source no longer has the stale rows that hold the new values, and a unique index would refuse
                // the update for ever.
                sql.deleteInTheWayOf(move);
            }
            fitting.add(move);
        }
        return fitting;
    }

    private static @Nullable Object[] pick(@Nullable Object[] row, List<TargetColumn> all, List<TargetColumn> some) {
        return some.stream().map(column -> row[all.indexOf(column)]).toArray();
    }

    /** Some columns of the rows. Those with a NULL among them are left out, since nothing refers to them. */
    static List<@Nullable Object[]> project(
            List<@Nullable Object[]> rows, List<TargetColumn> all, List<TargetColumn> some) {
        return rows.stream()
                .<@Nullable Object[]>map(row -> pick(row, all, some))
                .filter(values -> !Arrays.asList(values).contains(null))
                .toList();
    }
}
