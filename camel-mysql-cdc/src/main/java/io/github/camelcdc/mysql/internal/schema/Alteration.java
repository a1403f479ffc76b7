package io.github.camelcdc.mysql.internal.schema;

import io.github.camelcdc.mysql.internal.schema.ddl.Clause;
import io.github.camelcdc.mysql.internal.schema.ddl.SqlMode;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A table before and after a change of its definition, and what that change means for a sink. It is pure. */
final class Alteration {
    private static final int NEW = -1;

    private final TableDefinition before;
    private final TableDefinition after;
    /** For each column of the new table, its place in the old one, or {@link #NEW}. */
    private final int[] origins;

    /** @param origins for each column of the new table, its name in the old one, or null if it is new */
    Alteration(TableDefinition before, TableDefinition after, List<? extends @Nullable String> origins) {
        this.before = before;
        this.after = after;
        this.origins = origins.stream()
                .mapToInt(name -> name == null ? NEW : before.indexOf(name))
                .toArray();
    }

    /** The same rows in another table, whose columns are matched by their names. */
    static Alteration byName(TableDefinition before, TableDefinition after) {
        return new Alteration(
                before, after, after.columns().stream().map(Column::name).toList());
    }

    TableDefinition after() {
        return after;
    }

    /** The effect of an ALTER TABLE with these clauses. */
    Effect effectOfStatement(List<Clause> clauses, ServerRules server, SqlMode mode) {
        TableId table = before.id();
        boolean ignore = clauses.contains(new Clause.Ignore());
        ValueRewrites values = new ValueRewrites(server, mode, mode.strict() && !ignore);
        String operation = rowChangingOperation(clauses);
        if (operation == null && ignore && addsConstraint(clauses)) {
            operation = "ALTER IGNORE TABLE with a new constraint";
        }
        if (operation != null) {
            return new Effect.Unlogged(table, operation + " changes rows without logging them");
        }
        boolean repartitioned = clauses.stream().anyMatch(this::repartitions);
        return effect(table, values, mayLoseRowsOfPartitions(clauses), repartitioned);
    }

    /**
     * The effect of a migration that swaps in its copy. The tools fill the copy with INSERT IGNORE, which cuts off what
     * does not fit and skips a row that breaks a unique key.
     */
    Effect effectOfSwap(ServerRules server) {
        ValueRewrites values = new ValueRewrites(server, new SqlMode(0), false);
        boolean maySkipRows =
                hasSameKeyColumns() && after.indexes().stream().anyMatch(index -> isNewConstraint(index, List.of()));
        return effect(before.id(), values, maySkipRows || mayRewriteRenamedColumn(values), false);
    }

    private Effect effect(TableId table, ValueRewrites values, boolean uncertain, boolean repartitioned) {
        Verdict worst = uncertain ? Verdict.UNCERTAIN : Verdict.KEPT;
        for (int place = 0; place < origins.length; place++) {
            Column column = after.columns().get(place);
            worst = worst.worse(
                    origins[place] == NEW
                            ? Verdict.keptIf(!column.autoIncrement() && !replacesDroppedColumn(column))
                            : values.judge(before.columns().get(origins[place]), column));
            if (worst == Verdict.REWRITTEN) {
                return new Effect.Unlogged(
                        table,
                        "the new definition of column " + column.name() + " can change its values without row events");
            }
        }
        if (worst == Verdict.UNCERTAIN) {
            return new Effect.Unknown(table);
        }
        return hasSameKeyColumns()
                ? new Effect.Altered(table, repartitioned || !hasSameKeyOrder())
                : new Effect.Rekeyed(table);
    }

    private boolean replacesDroppedColumn(Column column) {
        int namesake = before.indexOf(column.name());
        return namesake >= 0 && isDropped(namesake);
    }

    private boolean isDropped(int oldPlace) {
        return Arrays.stream(origins).noneMatch(origin -> origin == oldPlace);
    }

    /** Matched by name, a column that was renamed looks like one that was dropped and one that was added. */
    private boolean mayRewriteRenamedColumn(ValueRewrites values) {
        List<Column> gone = IntStream.range(0, before.columns().size())
                .filter(this::isDropped)
                .mapToObj(before.columns()::get)
                .toList();
        return IntStream.range(0, origins.length)
                .filter(place -> origins[place] == NEW)
                .mapToObj(after.columns()::get)
                .anyMatch(added -> gone.stream().anyMatch(old -> values.judge(old, added) != Verdict.KEPT));
    }

    private @Nullable String rowChangingOperation(List<Clause> clauses) {
        for (Clause clause : clauses) {
            if (clause instanceof Clause.ChangeRows change) {
                return change.operation();
            }
            if (clause instanceof Clause.DropPartitions drop && (!drop.ifExists() || hasAny(drop.names()))) {
                return "DROP PARTITION";
            }
        }
        boolean storesNothing =
                after.engine().equals("blackhole") || after.engine().equals("mrg_myisam");
        return storesNothing && !after.engine().equals(before.engine()) ? "ENGINE = " + after.engine() : null;
    }

    private boolean hasAny(List<String> partitions) {
        Partitioning partitioning = before.partitioning();
        return partitioning != null && partitions.stream().anyMatch(partitioning::has);
    }

    /** Reorganizing LIST partitions deletes the rows whose values are no longer listed. */
    private boolean mayLoseRowsOfPartitions(List<Clause> clauses) {
        Partitioning partitioning = before.partitioning();
        return clauses.stream()
                .anyMatch(clause -> clause instanceof Clause.ChangePartitions change
                        ? change.listsValues() && !change.removed().isEmpty()
                        : clause instanceof Clause.DropPartitions && partitioning == null);
    }

    private boolean repartitions(Clause clause) {
        return clause instanceof Clause.PartitionBy || clause instanceof Clause.ChangePartitions;
    }

    private boolean addsConstraint(List<Clause> clauses) {
        List<String> allNull = TableEditor.only(Clause.AddColumn.class, clauses).stream()
                .filter(add -> add.column().attributes().startsAsNull())
                .map(add -> add.column().name())
                .toList();
        return clauses.contains(new Clause.AddCheck())
                || clauses.stream()
                        .anyMatch(clause -> clause instanceof Clause.PartitionBy by
                                && !by.names().isEmpty())
                || after.indexes().stream().anyMatch(index -> isNewConstraint(index, allNull));
    }

    /**
     * Whether the old rows can break an index of the new table.
     *
     * @param allNull the columns that, if they are new and nullable, are NULL in every row
     */
    private boolean isNewConstraint(Index index, List<String> allNull) {
        boolean alwaysHasNull = index.parts().stream().anyMatch(part -> {
            int place = after.indexOf(part.column());
            return origins[place] == NEW && after.columns().get(place).nullable() && allNull.contains(part.column());
        });
        return index.unique()
                && !alwaysHasNull
                && before.indexes().stream()
                        .filter(Index::unique)
                        .noneMatch(old -> old.parts().stream()
                                .allMatch(was -> index.parts().stream().anyMatch(is -> distinguishes(was, is))));
    }

    /** Whether values that differ in a part of an old index also differ in a part of a new one. */
    private boolean distinguishes(Index.Part was, Index.Part is) {
        int oldPlace = before.indexOf(was.column());
        int place = after.indexOf(is.column());
        return origins[place] == oldPlace
                && (is.prefix() == 0 || (was.prefix() > 0 && is.prefix() >= was.prefix()))
                && comparesAlike(
                        before.columns().get(oldPlace).collation(),
                        after.columns().get(place).collation());
    }

    private static boolean comparesAlike(@Nullable String was, @Nullable String is) {
        return Objects.equals(was, is)
                || (was != null && was.replace("utf8mb3", "utf8mb4").equals(is));
    }

    private boolean hasSameKeyColumns() {
        return Arrays.equals(
                before.keyColumns(),
                Arrays.stream(after.keyColumns()).map(place -> origins[place]).toArray());
    }

    /** Given the same key columns, whether keys are stored and sorted as before. */
    private boolean hasSameKeyOrder() {
        Index oldKey = before.key();
        Index newKey = after.key();
        if (oldKey == null || newKey == null) {
            return true;
        }
        return IntStream.range(0, oldKey.parts().size()).allMatch(i -> {
            Index.Part was = oldKey.parts().get(i);
            Index.Part is = newKey.parts().get(i);
            Column oldColumn = before.columns().get(before.indexOf(was.column()));
            Column newColumn = after.columns().get(after.indexOf(is.column()));
            return was.prefix() == is.prefix()
                    && was.descending() == is.descending()
                    && oldColumn
                            .withDetails(null)
                            .equals(newColumn.withDetails(null).withName(oldColumn.name()));
        });
    }
}
