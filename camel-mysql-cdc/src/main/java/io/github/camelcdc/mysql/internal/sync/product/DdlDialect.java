package io.github.camelcdc.mysql.internal.sync.product;

import io.github.camelcdc.mysql.internal.schema.Column;
import io.github.camelcdc.mysql.internal.source.Source;
import io.github.camelcdc.mysql.internal.sync.layout.ExistingTable;
import io.github.camelcdc.mysql.internal.sync.layout.LiveTable;
import io.github.camelcdc.mysql.internal.sync.layout.TableChange;
import io.github.camelcdc.mysql.internal.sync.layout.TableFit;
import io.github.camelcdc.mysql.internal.sync.layout.TableLayout;
import io.github.camelcdc.mysql.internal.sync.layout.TableModel;
import io.github.camelcdc.mysql.internal.table.TableId;
import io.github.camelcdc.mysql.internal.table.TargetTypes;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** How one product defines, changes and inspects tables. Immutable. */
public abstract class DdlDialect implements TableFit.Types {
    public final TargetDialect sql;

    protected DdlDialect(TargetDialect sql) {
        this.sql = sql;
    }

    /** Something in a row of the source that this product cannot store as it is. */
    public record Hazard(Kind kind, List<Column> columns, String condition) {
        public enum Kind {
            INVALID_DATE,
            NUL_CHARACTER,
            LONG_KEY
        }
    }

    /** What to look for in a table's rows. Each condition is SQL for the source. */
    public List<Hazard> hazardsOf(TableModel model) {
        return List.of();
    }

    /** Why the target would refuse to create some of these tables, each reason with its fix. It only reads, so it may miss a reason. */
    public abstract List<String> refusalsToCreate(Connection connection, Map<TableId, TableModel> tables)
            throws SQLException;

    protected static List<String> withTooManyColumns(Map<TableId, TableModel> tables, int most) {
        return tables.values().stream()
                .filter(model -> model.columns().size() > most)
                .map(model -> model.source().id() + " has " + model.columns().size()
                        + " columns, and a table on the target can have " + most
                        + ". List some in excludeColumns, or the table in excludeTables")
                .toList();
    }

    /** A name as the target will store it. */
    public abstract TableId tableName(TableId wanted);

    /** The name to use if {@link #tableName} would give two tables the same. */
    public TableId distinctTableName(TableId wanted) {
        return tableName(wanted);
    }

    /** How a column's values are converted for the type that a model maps it to, or null if they need not be. */
    public @Nullable Conversion conversionOf(TableModel model, Column column) {
        String type = model.mapping().types().get(column.name());
        return type == null ? null : conversion(model, column, type);
    }

    /** Null if the type holds every value as it is, or cannot take them at all. */
    public abstract @Nullable Conversion conversion(TableModel model, Column column, String type);

    /** Whether a type from {@link ColumnMapping#types} can take a column's values, converted or as they are. */
    public abstract boolean takes(TableModel model, Column column, String type);

    /** Whether users may choose the types and the letter case of columns. */
    public boolean mapsColumns() {
        return false;
    }

    /**
     * The entry in {@link ColumnMapping#types} for a type that {@code targetTypes} names. It throws if there is no such type.
     *
     * @param ownType the name for a type that has to be created for the column
     */
    public String chosenType(TargetTypes.Rule rule, TableId ownType) {
        throw TargetTypes.malformed(
                rule.text(),
                "is for PostgreSQL. On MySQL and MariaDB, create the table yourself with the types that you want");
    }

    /** Whether an entry in {@link ColumnMapping#types} names a type that was created for its column. */
    public boolean isOwnType(String type) {
        return false;
    }

    /**
     * The statements that create or extend the types which a model's columns need. They must be committed before a table
     * uses those types. Running them again does no harm.
     *
     * @param before the model for which the table was made, or null for a new table
     */
    public List<String> prepareTypes(TableModel model, @Nullable TableModel before) {
        return List.of();
    }

    /** The statements that drop the types which were created for a table, unless something else uses them. */
    public List<String> dropTypes(TableModel model) {
        return List.of();
    }

    /** For each of these names that no table has, the only table whose name differs from it just in letter case. */
    public Map<TableId, TableId> namesInOtherCase(Connection connection, Collection<TableId> tables)
            throws SQLException {
        return Map.of();
    }

    /**
     * Reads what this product needs to know of a source table beyond its definition. Returns null if that is nothing.
     *
     * @param before what the target's table was made for, or null if it is new
     * @param shared whether other captures may write to the target's table
     * @param copying whether all rows are about to be read, so that one more scan of the table is affordable
     * @param text what {@link #readTexts} has given for the table, if anything
     */
    public @Nullable LiveTable readLive(
            Source source,
            TableModel model,
            @Nullable TableModel before,
            boolean shared,
            boolean copying,
            @Nullable String text) {
        return null;
    }

    /** Reads ahead, in few round trips, the texts that {@link #readLive} would ask the source for. It may leave tables out. */
    public Map<TableId, String> readTexts(Source source, List<TableId> tables) {
        return Map.of();
    }

    /** What is known of a table once some of its partitions have been dropped. */
    public LiveTable withoutPartitions(LiveTable table, List<String> names) {
        return table;
    }

    /** What must follow a TIMESTAMP's literal for it to be read as UTC. */
    public String utcSuffix() {
        return "";
    }

    public abstract TableLayout layout(TableModel model, String tag, Set<String> refused);

    /** Whether DDL is transactional. If not, each method that changes a table returns at most one statement. */
    public abstract boolean isTransactional();

    public abstract boolean hasInvalidDates();

    public abstract String createDatabase(String name, String collation);

    public abstract String createRecordsTable(TableId name);

    public abstract List<String> create(TableId name, TableLayout layout);

    /**
     * Runs the DDL of many tables in one message, and returns for how many of the first tables it has succeeded. A refusal is not thrown:
     * running the rest one table at a time finds its cause. It may roll the transaction back.
     */
    public abstract int runMany(Connection connection, List<List<String>> tables) throws SQLException;

    /** Whether a session holds a {@linkplain #lock lock}. It does not wait, and the caller must end its transaction afterwards. */
    public abstract boolean isLocked(Connection connection, String name) throws SQLException;

    public abstract String createLike(TableId name, TableId model);

    public abstract List<String> alter(TableId name, TableChange change);

    /** The statement that adds an index for cascades to a table that lacks it. */
    public abstract String addCascadeIndex(TableId name, ExistingTable table, CascadeIndex index, String tag);

    public abstract IndexDialect indexBuilds();

    /** Renames tables in order, as one step. */
    public abstract List<String> rename(List<Map.Entry<TableId, TableId>> moves);

    /** The statements that update a newly filled table's statistics, which the query planner needs for a join. */
    public abstract List<String> analyze(TableId table);

    /** A condition that two columns of one type hold the very same value. */
    public abstract String same(String one, String other, Column column);

    /** Which of the tables exist. */
    public abstract Set<TableId> existing(Connection connection, Collection<TableId> tables) throws SQLException;

    public abstract boolean hasDatabase(Connection connection, String name) throws SQLException;

    /** The definitions of those of the tables that exist. */
    public abstract Map<TableId, ExistingTable> inspect(Connection connection, Collection<TableId> tables)
            throws SQLException;

    /** Why the database cannot store all text, with the fix; empty if it can. */
    public Optional<String> faultOfDatabase(Connection connection) throws SQLException {
        return Optional.empty();
    }

    /** The statements that give a renamed table the privileges that are now granted on its new name. */
    public List<String> grantsAfterRename(Connection connection, TableId from, TableId to) throws SQLException {
        return List.of();
    }

    /** Whether views or foreign keys depend on the table, and would follow it through a rename. */
    public abstract boolean hasDependents(Connection connection, TableId table) throws SQLException;

    /** A text that changes with the table's definition. It is needed only where DDL is not transactional. */
    public abstract String fingerprint(Connection connection, TableId table) throws SQLException;

    /**
     * Tries for a few seconds to get a named lock, which lasts until it is released or the server has ended the
     * session.
     */
    public abstract boolean lock(Connection connection, String name) throws SQLException;

    public abstract void unlock(Connection connection, String name) throws SQLException;

    public boolean exists(Connection connection, TableId table) throws SQLException {
        return !existing(connection, List.of(table)).isEmpty();
    }
}
