package io.github.camelcdc.mysql.internal.schema.tracker;

import io.github.camelcdc.mysql.internal.schema.Column;
import io.github.camelcdc.mysql.internal.schema.ColumnType;
import io.github.camelcdc.mysql.internal.schema.Effect;
import io.github.camelcdc.mysql.internal.schema.Index;
import io.github.camelcdc.mysql.internal.schema.Partitioning;
import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import io.github.camelcdc.mysql.internal.schema.ddl.Clause;
import io.github.camelcdc.mysql.internal.schema.ddl.Expressions;
import io.github.camelcdc.mysql.internal.schema.ddl.SqlMode;
import io.github.camelcdc.mysql.internal.source.Dialect;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Compares a table's definitions before and after a change, and decides what the change means for a sink's rows. */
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
        // A CHECK on new columns alone may be broken by their defaults, and IGNORE then deletes the rows.
        boolean mayBreakCheck =
                ignore && !Clause.only(Clause.AddCheck.class, clauses).isEmpty();
        return effect(table, values, mayBreakCheck || mayLoseRowsOfPartitions(clauses), repartitioned);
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
        EffectOnValues worst = EffectOnValues.uncertainIf(uncertain
                || reusesColumnName()
                || mayRecomputeColumn(values.server().dialect()));
        for (int place = 0; place < origins.length; place++) {
            Column column = after.columns().get(place);
            worst = worst.worse(
                    origins[place] == NEW
                            ? EffectOnValues.keptIf(!column.autoIncrement() && !replacesDroppedColumn(column))
                            : values.judge(before.columns().get(origins[place]), column));
            if (worst == EffectOnValues.REWRITTEN) {
                return new Effect.Unlogged(
                        table,
                        "the new definition of column " + column.name() + " can change its values without row events");
            }
        }
        if (!hasSameKeyColumns() || !hasSameKeyHeader()) {
            return new Effect.Rekeyed(table);
        }
        if (worst == EffectOnValues.UNCERTAIN) {
            // Report an incomplete definition as unknown. It is then read from information_schema, so the next
            // statement is not uncertain too.
            return after.isComplete() ? new Effect.RowsInDoubt(table) : new Effect.Unknown(table);
        }
        return new Effect.Altered(table, repartitioned || !hasSameKeyOrder());
    }

    /** Whether a column takes the old name of another column, whose values a sink still holds under that name. */
    private boolean reusesColumnName() {
        return IntStream.range(0, origins.length).anyMatch(place -> {
            int namesake = before.indexOf(after.columns().get(place).name());
            return namesake >= 0 && namesake != origins[place];
        });
    }

    /** Whether an old generated column reads a column whose new definition can give its expression another result. */
    private boolean mayRecomputeColumn(Dialect dialect) {
        return IntStream.range(0, origins.length)
                .filter(place -> origins[place] != NEW)
                .mapToObj(after.columns()::get)
                .flatMap(column -> Stream.ofNullable(column.extras().generationSql()))
                .flatMap(expression -> Expressions.names(expression, dialect).stream())
                .mapToInt(after::indexOf)
                .anyMatch(place -> isOldColumn(place)
                        && !ValueRewrites.readsAlike(
                                before.columns().get(origins[place]),
                                after.columns().get(place)));
    }

    /** @param place in the new table, or negative for a name that is no column */
    private boolean isOldColumn(int place) {
        return place >= 0 && origins[place] != NEW;
    }

    private boolean replacesDroppedColumn(Column column) {
        int namesake = before.indexOf(column.name());
        return namesake >= 0 && isDropped(namesake);
    }

    private boolean isDropped(int oldPlace) {
        return Arrays.stream(origins).noneMatch(origin -> origin == oldPlace);
    }

    /**
     * Whether a swap may have renamed a column and changed its values. Columns are matched by name, so a renamed one
     * looks like one dropped and one added.
     */
    private boolean mayRewriteRenamedColumn(ValueRewrites values) {
        List<Column> gone = IntStream.range(0, before.columns().size())
                .filter(this::isDropped)
                .mapToObj(before.columns()::get)
                .toList();
        return IntStream.range(0, origins.length)
                .filter(place -> origins[place] == NEW)
                .mapToObj(after.columns()::get)
                .anyMatch(added -> gone.stream().anyMatch(old -> values.judge(old, added) != EffectOnValues.KEPT));
    }

    private @Nullable String rowChangingOperation(List<Clause> clauses) {
        for (Clause clause : clauses) {
            if (clause instanceof Clause.ChangeRows change) {
                return change.operation();
            }
            if (clause instanceof Clause.TruncatePartitions) {
                return "TRUNCATE PARTITION";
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
        List<String> allNull = Clause.only(Clause.AddColumn.class, clauses).stream()
                .filter(add -> add.column().attributes().startsAsNull())
                .map(add -> add.column().name())
                .toList();
        return Clause.only(Clause.AddCheck.class, clauses).stream()
                        .flatMap(check -> check.names().stream())
                        .anyMatch(name -> isOldColumn(after.indexOf(name)))
                || clauses.stream()
                        .anyMatch(clause -> clause instanceof Clause.PartitionBy by
                                && !by.partitions().isEmpty())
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

    /** Whether each row's key header has the same text as before. The key must have the same columns. */
    private boolean hasSameKeyHeader() {
        return Arrays.stream(after.keyColumns()).allMatch(place -> {
            Column was = before.columns().get(origins[place]);
            Column is = after.columns().get(place);
            return was.name().equals(is.name())
                    && familyOf(was.type()) == familyOf(is.type())
                    && was.scale() == is.scale()
                    && (was.type() != ColumnType.BIT || was.length() == is.length());
        });
    }

    /** Maps all types whose values look the same in a key header to one type. */
    private static ColumnType familyOf(ColumnType type) {
        return switch (type) {
            case TINYINT, SMALLINT, MEDIUMINT, INT, BIGINT -> ColumnType.BIGINT;
            case CHAR, VARCHAR, TEXT, ENUM, SET -> ColumnType.TEXT;
            case BINARY, VARBINARY, BLOB -> ColumnType.BLOB;
            default -> type;
        };
    }

    /** Whether keys are stored and sorted as before. The key must have the same columns. */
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
                    && oldColumn.withDetails(null).equals(newColumn.withDetails(null));
        });
    }
}
