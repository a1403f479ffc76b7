package io.github.camelcdc.mysql.internal.verify;

import static java.util.Objects.requireNonNull;

import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.PausePoints;
import io.github.camelcdc.mysql.internal.binlog.position.Offset;
import io.github.camelcdc.mysql.internal.snapshot.WholeTables;
import io.github.camelcdc.mysql.internal.sync.connection.TargetConnection;
import io.github.camelcdc.mysql.internal.sync.product.SqlBuilder;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The first pass over a group of small tables, which share a few round trips to each server. It can only find a table equal. Every other
 * table is then compared by itself, which also finds the cause of a failure. One worker uses it.
 */
record SmallTables(WholeTables group, TablePairs pairs, SourceAndTarget sides) {
    private static final Logger LOG = LoggerFactory.getLogger(SmallTables.class);

    /** A table that has the same rows on both sides. */
    record Equal(TablePair pair, int rows) {}

    /** The caller must have {@linkplain Moves#beginScan begun the scan} of each table. */
    Map<TableId, Equal> findEqual(SourceRows source) {
        try {
            Map<TableId, Equal> equal = compare(source, plainPairs());
            Offset fence = sides.binlog().fence();
            // A cascade that has changed keys meanwhile needs the recheck of MovedRows.
            equal.values()
                    .removeIf(table -> !List.of()
                            .equals(sides.log()
                                    .moves()
                                    .between(table.pair().id(), table.pair().since(), fence)));
            return equal;
        } catch (CaptureException e) {
            LOG.debug("A group of small tables has failed, and they are compared one at a time", e);
            return Map.of();
        }
    }

    /** The tables that are fully copied, have a key, and have no DDL or earlier change on its way to the target. */
    private List<TablePair> plainPairs() {
        sides.target().awaitEndOfCopies(group.sizes().keySet());
        TargetState state = sides.target().latest();
        List<TableId> current = group.sizes().keySet().stream()
                .filter(table -> state.definitions().of(table) != null
                        && !state.copying().contains(table)
                        && sides.log().barrierAfter(table, state.position()) == null
                        && sides.log()
                                .identities(
                                        table, state.position(), sides.binlog().endAtStart())
                                .isEmpty())
                .toList();
        return pairs.pairsOf(state, current).stream()
                .filter(pair -> pair.complete()
                        && pair.lacking().isEmpty()
                        && !pair.shared()
                        && pair.form().isKeyed())
                .toList();
    }

    private Map<TableId, Equal> compare(SourceRows source, List<TablePair> tables) {
        source.awaitTurn();
        Map<TableId, List<@Nullable Object[]>> sourceRows = source.wholeTables(group, tables);
        sides.pausePoints().reached(PausePoints.Point.SOURCE_READ);
        List<Match> matches = tables.stream()
                .filter(pair -> sourceRows.containsKey(pair.id()))
                .map(pair -> new Match(pair, requireNonNull(sourceRows.get(pair.id()))))
                .toList();
        Map<TableId, Equal> equal = new HashMap<>();
        if (!matches.isEmpty() && readTarget(matches)) {
            matches.stream()
                    .filter(match -> !match.differs && match.unmatched.isEmpty())
                    .forEach(match -> equal.put(match.pair.id(), new Equal(match.pair, match.rows)));
        }
        return equal;
    }

    /** Each query asks for one row more than the source has, which shows an extra row and bounds the memory. */
    private boolean readTarget(List<Match> matches) {
        try (TargetConnection connection = sides.database().connect()) {
            SqlBuilder queries = new SqlBuilder();
            List<SqlBuilder.RowReader> readers = new ArrayList<>();
            for (Match match : matches) {
                TargetRows target = new TargetRows(connection, match.pair);
                queries.then(target.selectFirst(match.rows + 1));
                readers.add(target.readerOfRows(match::accept));
            }
            return connection.run(
                    "read small tables", jdbc -> connection.dialect().queryTogether(jdbc, queries, readers));
        }
    }

    /** Matches the target's rows of one table with the source's. */
    private static final class Match {
        final TablePair pair;
        final Map<RowKey, @Nullable Object[]> unmatched;
        final int rows;
        boolean differs;

        Match(TablePair pair, List<@Nullable Object[]> sourceRows) {
            this.pair = pair;
            this.unmatched = pair.form().targetRowsByKey(sourceRows);
            this.rows = unmatched.size();
        }

        void accept(@Nullable Object[] found) {
            @Nullable Object[] expected = unmatched.remove(pair.form().keyOfTargetRow(found));
            differs |= expected == null
                    || !pair.form().differences(expected, found).isEmpty();
        }
    }
}
