package io.github.camelcdc.mysql.internal.sync.postgres.ddl;

import static java.util.Objects.requireNonNull;

import io.github.camelcdc.mysql.internal.schema.ColumnType;
import io.github.camelcdc.mysql.internal.sync.layout.ColumnSpec;
import io.github.camelcdc.mysql.internal.sync.layout.IndexSpec;
import io.github.camelcdc.mysql.internal.sync.layout.TableChange;
import io.github.camelcdc.mysql.internal.sync.layout.TableLayout;
import io.github.camelcdc.mysql.internal.sync.postgres.expression.Quoting;
import io.github.camelcdc.mysql.internal.sync.records.StoredTable;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes the statements that create, alter and rename tables on PostgreSQL. */
public final class TableSql {
    private TableSql() {}

    static List<String> create(TableId name, TableLayout layout) {
        List<String> statements = new ArrayList<>(PostgresNames.freeName(name));
        statements.add(layout.columns().stream()
                .map(column -> definitionOf(column, column.defaultValue()))
                .collect(Collectors.joining(", ", "CREATE TABLE " + Quoting.table(name) + " (", ")")));
        layout.columns().stream()
                .filter(ColumnSpec::autoIncrement)
                .forEach(column -> statements.addAll(addCounter(name, column, layout)));
        layout.indexes().forEach(index -> statements.add(addIndex(name, index, index.name())));
        if (layout.indexes().stream().noneMatch(IndexSpec::primary)) {
            statements.add(replicaIdentity(name, layout, UnaryOperator.identity()));
        }
        return statements;
    }

    /** A publication refuses updates and deletes in a table that has neither a primary key nor a replica identity. */
    private static String replicaIdentity(TableId name, TableLayout layout, UnaryOperator<String> actualName) {
        return "ALTER TABLE " + Quoting.table(name) + " REPLICA IDENTITY "
                + layout.indexes().stream()
                        .filter(IndexSpec::key)
                        .map(key ->
                                key.primary() ? "DEFAULT" : "USING INDEX " + Quoting.name(actualName.apply(key.name())))
                        .findFirst()
                        .orElse("FULL");
    }

    static List<String> alter(TableId name, TableChange change) {
        String table = "ALTER TABLE " + Quoting.table(name) + ' ';
        List<String> statements = new ArrayList<>();
        List<IndexSpec> remade = remadeWithTheirPartners(change);
        Stream.concat(
                        change.droppedIndexes().stream(),
                        remade.stream().map(index -> new TableChange.DroppedIndex(index.name(), false, false)))
                .forEach(index -> statements.add(PostgresNames.underEitherName(
                        name,
                        index.name(),
                        actual -> index.constraint()
                                ? table + "DROP CONSTRAINT IF EXISTS " + Quoting.name(actual)
                                : "DROP INDEX IF EXISTS " + Quoting.table(new TableId(name.database(), actual)))));
        change.droppedColumns().forEach(column -> statements.add(table + "DROP COLUMN " + Quoting.name(column.name())));
        statements.replaceAll(PostgresViews::unlessDependedOn);
        statements.addAll(renameColumns(table, change));
        List<String> counters = new ArrayList<>();
        List<String> ofColumns = new ArrayList<>();
        for (TableChange.Step step : change.columns()) {
            ColumnSpec before = step.before();
            ColumnSpec after = step.after();
            if (step.redefined()) {
                (before == null ? add(after, change) : redefine(before, after, change))
                        .forEach(clause -> ofColumns.add(table + clause));
                if (after.autoIncrement() && (before == null || (change.ours() && !keepsCounter(before, after)))) {
                    counters.addAll(addCounter(name, after, change.after()));
                }
            }
        }
        List<String> retyped = change.columns().stream()
                .filter(step -> step.redefined()
                        && step.before() != null
                        && !step.before().type().equals(step.after().type()))
                .map(step -> step.after().name())
                .toList();
        statements.addAll(
                retyped.isEmpty()
                        ? ofColumns
                        : List.of(PostgresViews.remadeAround(Quoting.table(name), retyped, ofColumns)));
        statements.addAll(counters);
        Stream.concat(remade.stream(), change.addedIndexes().stream())
                .forEach(index -> statements.add(
                        PostgresNames.underEitherName(name, index.name(), actual -> addIndex(name, index, actual))));
        boolean keyMayChange =
                change.emptied() || change.addedIndexes().stream().anyMatch(IndexSpec::key);
        if (change.ours() && keyMayChange && !statements.isEmpty()) {
            // The columns of a replica identity's index cannot become nullable.
            statements.add(0, table + "REPLICA IDENTITY FULL");
            String key = change.after().indexes().stream()
                    .filter(IndexSpec::key)
                    .map(IndexSpec::name)
                    .findFirst()
                    .orElse("");
            statements.add(PostgresNames.underEitherName(
                    name, key, actual -> replicaIdentity(name, change.after(), unused -> actual)));
        }
        return statements;
    }

    /** Each column first gets a spare name, since its new name may be another column's old one. */
    private static List<String> renameColumns(String alterTable, TableChange change) {
        List<TableChange.Step> renamed =
                change.columns().stream().filter(TableChange.Step::renamed).toList();
        List<String> away = new ArrayList<>();
        List<String> back = new ArrayList<>();
        for (TableChange.Step step : renamed) {
            String spare = "mysql_cdc_renamed_" + away.size();
            away.add(alterTable + "RENAME "
                    + Quoting.name(requireNonNull(step.before()).name()) + " TO " + spare);
            back.add(alterTable + "RENAME " + spare + " TO "
                    + Quoting.name(step.after().name()));
        }
        away.addAll(back);
        return away;
    }

    /**
     * The B-trees that would stay although the index for uniqueness beside them changes. A table may have a unique index on a prefix
     * under the B-tree's name, which must not outlive that prefix.
     */
    private static List<IndexSpec> remadeWithTheirPartners(TableChange change) {
        return change.after().indexes().stream()
                .filter(index ->
                        change.ours() && !index.key() && !change.addedIndexes().contains(index))
                .filter(index -> change.droppedIndexes().stream()
                        .anyMatch(dropped -> index.name().equals(PostgresIndexes.plainPartnerOf(dropped.name()))))
                .toList();
    }

    private static List<String> add(ColumnSpec column, TableChange change) {
        String oldRows = change.emptied() || column.oldRows() == null ? column.defaultValue() : column.oldRows();
        String added = "ADD COLUMN " + definitionOf(column, oldRows);
        // The first label of an ENUM NOT NULL is its default, and the cut-over adds no default to a user's table.
        boolean keepsLabel = !change.ours()
                && column.defaultValue() == null
                && column.source().type() == ColumnType.ENUM
                && !column.nullable();
        return Objects.equals(oldRows, column.defaultValue()) || keepsLabel
                ? List.of(added)
                : List.of(added, setDefault(column));
    }

    /** A type changes without USING, so that the server refuses to cut a value, as it would under a cast. */
    private static List<String> redefine(ColumnSpec before, ColumnSpec after, TableChange change) {
        String column = "ALTER COLUMN " + Quoting.name(after.name());
        boolean retyped = !before.type().equals(after.type());
        // The default of a user's column stays for as long as its type does.
        boolean keepsCounter = keepsCounter(before, after) || (!change.ours() && !retyped);
        List<String> clauses = new ArrayList<>();
        if (!keepsCounter) {
            clauses.add(column + " DROP IDENTITY IF EXISTS");
            clauses.add(column + " DROP DEFAULT");
        }
        if (retyped) {
            clauses.add(column + " TYPE " + after.type() + (change.emptied() ? " USING NULL" : ""));
        }
        if (before.nullable() != after.nullable() || (after.nullable() && !change.ours())) {
            clauses.add(column + (after.nullable() ? " DROP NOT NULL" : " SET NOT NULL"));
        }
        if (!keepsCounter && after.defaultValue() != null) {
            clauses.add(setDefault(after));
        }
        return clauses;
    }

    private static String setDefault(ColumnSpec column) {
        return "ALTER COLUMN " + Quoting.name(column.name())
                + (column.defaultValue() == null ? " DROP DEFAULT" : " SET DEFAULT " + column.defaultValue());
    }

    private static String definitionOf(ColumnSpec column, @Nullable String defaultValue) {
        return Quoting.name(column.name())
                + ' '
                + column.type()
                + (column.nullable() ? "" : " NOT NULL")
                + (defaultValue == null ? "" : " DEFAULT " + defaultValue);
    }

    private static boolean keepsCounter(ColumnSpec before, ColumnSpec after) {
        return before.autoIncrement() && after.autoIncrement() && canBeIdentity(before) == canBeIdentity(after);
    }

    private static boolean canBeIdentity(ColumnSpec column) {
        return !column.type().startsWith("numeric");
    }

    private static List<String> addCounter(TableId name, ColumnSpec column, TableLayout layout) {
        String alter = "ALTER TABLE " + Quoting.table(name) + " ALTER COLUMN " + Quoting.name(column.name());
        if (canBeIdentity(column)) {
            return List.of(alter + " ADD GENERATED BY DEFAULT AS IDENTITY");
        }
        String sequence = Quoting.table(new TableId(name.database(), "sequence_" + layout.tag()));
        return List.of(
                "CREATE SEQUENCE IF NOT EXISTS " + sequence,
                "ALTER SEQUENCE " + sequence + " OWNED BY " + Quoting.table(name) + '.' + Quoting.name(column.name()),
                alter + " SET DEFAULT nextval(" + Quoting.plainLiteral(sequence) + ')');
    }

    public static String addIndex(TableId table, IndexSpec index, String name) {
        return index.primary()
                ? "ALTER TABLE " + Quoting.table(table) + " ADD CONSTRAINT " + Quoting.name(name) + " PRIMARY KEY "
                        + index.partList()
                : "CREATE " + (index.unique() ? "UNIQUE " : "") + "INDEX " + Quoting.name(name) + " ON "
                        + Quoting.table(table) + ' ' + index.method() + index.partList();
    }

    /** A table changes its schema under a spare name, since its own may be taken there. */
    static List<String> rename(List<Map.Entry<TableId, TableId>> moves) {
        List<String> statements = new ArrayList<>();
        for (Map.Entry<TableId, TableId> move : moves) {
            TableId from = move.getKey();
            TableId to = move.getValue();
            if (!from.database().equals(to.database())) {
                String spare = StoredTable.spareName(from, StoredTable.newTag()).table();
                statements.add("ALTER TABLE " + Quoting.table(from) + " RENAME TO " + Quoting.name(spare));
                statements.add("ALTER TABLE " + Quoting.table(new TableId(from.database(), spare)) + " SET SCHEMA "
                        + Quoting.name(to.database()));
                from = new TableId(to.database(), spare);
            }
            statements.addAll(PostgresNames.freeName(to));
            statements.add("ALTER TABLE " + Quoting.table(from) + " RENAME TO " + Quoting.name(to.table()));
        }
        return statements;
    }
}
