package io.github.camelcdc.mysql.internal.sync.mysql.ddl;

import io.github.camelcdc.mysql.internal.source.Dialect;
import io.github.camelcdc.mysql.internal.sync.layout.ColumnSpec;
import io.github.camelcdc.mysql.internal.sync.layout.IndexSpec;
import io.github.camelcdc.mysql.internal.sync.layout.TableChange;
import io.github.camelcdc.mysql.internal.sync.layout.TableLayout;
import io.github.camelcdc.mysql.internal.sync.layout.TableOptions;
import io.github.camelcdc.mysql.internal.table.Names;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Writes the CREATE TABLE and ALTER TABLE statements for layouts. */
public record TableSql(Dialect server) {
    private static final String SURROGATE_KEY =
            "`mysql_cdc_row_id` bigint unsigned NOT NULL AUTO_INCREMENT INVISIBLE PRIMARY KEY";

    public String create(TableId name, TableLayout layout) {
        TableOptions options = layout.options();
        StringJoiner parts = new StringJoiner(", ", "CREATE TABLE " + name.quoted() + " (", ") ENGINE=InnoDB");
        layout.columns().forEach(column -> parts.add(definitionOf(column, options)));
        if (layout.surrogateKey()) {
            parts.add(SURROGATE_KEY);
        }
        layout.indexes().forEach(index -> parts.add(definitionOf(index, options)));
        return (parts + " " + String.join(" ", changes(Map.of(), options.table())) + ' ' + options.partitions())
                .strip();
    }

    /** Returns one statement, or none. A table that is not ours keeps its options and partitions. */
    List<String> alter(TableId name, TableChange change) {
        TableOptions old = change.ours() ? change.before().options() : TableOptions.NONE;
        TableOptions options = change.ours() ? change.after().options() : TableOptions.NONE;
        List<String> clauses = new ArrayList<>();
        List<IndexSpec> added = new ArrayList<>(change.addedIndexes());
        for (TableChange.DroppedIndex index : change.droppedIndexes()) {
            IndexSpec renamed = renamed(index, added, change);
            added.remove(renamed);
            clauses.add(
                    renamed == null
                            ? drop(index.name(), index.primary())
                            : "RENAME INDEX " + Names.quote(index.name()) + " TO " + Names.quote(renamed.name()));
        }
        for (IndexSpec index : change.after().indexes()) {
            String wanted = options.indexes().get(index.name());
            if (wanted != null
                    && !change.addedIndexes().contains(index)
                    && !wanted.equals(old.indexes().getOrDefault(index.name(), ""))) {
                clauses.add(drop(index.name(), index.primary()));
                added.add(index);
            }
        }
        change.droppedColumns().forEach(column -> clauses.add("DROP COLUMN " + Names.quote(column.name())));
        clauses.addAll(changesOfColumns(change, options));
        added.forEach(index -> clauses.add("ADD " + definitionOf(index, options)));
        clauses.addAll(changes(old.table(), options.table()));
        String sql = String.join(", ", clauses);
        if (!old.partitions().equals(options.partitions())) {
            Partitions partitions = Partitions.of(options.partitions());
            sql = clauses.isEmpty()
                    ? partitions.changing(Partitions.of(old.partitions()))
                    : sql + ' ' + partitions.replacing();
        }
        return sql.isEmpty() ? List.of() : List.of("ALTER TABLE " + name.quoted() + ' ' + sql);
    }

    /** The table options that turn one set of options into another. */
    public static List<String> changes(Map<String, String> before, Map<String, String> after) {
        Map<String, String> changed = new LinkedHashMap<>(after);
        before.keySet().forEach(option -> changed.putIfAbsent(option, MySqlOptions.defaultOf(option)));
        return changed.entrySet().stream()
                .filter(option -> !option.getValue().equals(before.get(option.getKey())))
                .map(option -> option.getKey() + '=' + option.getValue())
                .toList();
    }

    public static String drop(String index, boolean primary) {
        return primary ? "DROP PRIMARY KEY" : "DROP INDEX " + Names.quote(index);
    }

    /** MariaDB allows no word about NULL in a generated column. */
    public String definitionOf(ColumnSpec column, TableOptions options) {
        boolean generated = column.generation() != null;
        String nulls =
                generated && (column.nullable() || server.mariaDb()) ? "" : column.nullable() ? " NULL" : " NOT NULL";
        return Names.quote(column.name())
                + ' '
                + (options.inheriting().contains(column.name())
                        ? column.type().substring(0, column.type().lastIndexOf(" COLLATE "))
                        : column.type())
                + (generated ? column.generation() : "")
                + nulls
                + (column.defaultValue() == null ? "" : " DEFAULT " + column.defaultValue())
                + (column.autoIncrement() ? " AUTO_INCREMENT" : "")
                + column.attributes();
    }

    public String definitionOf(IndexSpec index, TableOptions options) {
        String head = index.primary()
                ? "PRIMARY KEY"
                : ((index.unique() ? "UNIQUE" : index.method()) + " INDEX " + Names.quote(index.name())).strip();
        return head + ' ' + index.partList() + options.indexes().getOrDefault(index.name(), "");
    }

    private List<String> changesOfColumns(TableChange change, TableOptions options) {
        List<String> clauses = new ArrayList<>();
        String place = " FIRST";
        for (TableChange.Step step : change.columns()) {
            ColumnSpec before = step.before();
            if (before == null) {
                clauses.add("ADD COLUMN " + definitionOf(step.after(), options) + (change.ours() ? place : ""));
            } else if (step.redefined()
                    || change.reordered()
                    || (step.renamed() && (change.ours() || !renames(80000)))) {
                clauses.add("CHANGE COLUMN " + Names.quote(before.name()) + ' ' + definitionOf(step.after(), options)
                        + (change.reordered() ? place : ""));
            } else if (step.renamed()) {
                clauses.add("RENAME COLUMN " + Names.quote(before.name()) + " TO "
                        + Names.quote(step.after().name()));
            }
            place = " AFTER " + Names.quote(step.after().name());
        }
        return clauses;
    }

    /** The added index that is a dropped one under another name, or null. A rename keeps its entries and its place. */
    private @Nullable IndexSpec renamed(TableChange.DroppedIndex dropped, List<IndexSpec> added, TableChange change) {
        boolean onlyIndexes = change.droppedColumns().isEmpty()
                && change.columns().stream().noneMatch(step -> step.before() == null || step.renamed());
        if (!change.ours()
                || dropped.primary()
                || !onlyIndexes
                || !renames(50700)
                || added.stream().anyMatch(index -> index.name().equalsIgnoreCase(dropped.name()))) {
            return null;
        }
        IndexSpec old = change.before().indexes().stream()
                .filter(index -> index.name().equals(dropped.name()))
                .findFirst()
                .orElseThrow();
        String oldOptions = change.before().options().indexes().getOrDefault(old.name(), "");
        return added.stream()
                .filter(index -> !index.primary()
                        && index.unique() == old.unique()
                        && index.method().equals(old.method())
                        && index.parts().equals(old.parts())
                        && change.before().indexes().stream()
                                .noneMatch(other -> other.name().equalsIgnoreCase(index.name()))
                        && oldOptions.equals(change.after().options().indexes().getOrDefault(index.name(), "")))
                .findFirst()
                .orElse(null);
    }

    /** Whether the server has a RENAME clause that MySQL got in this version. MariaDB got them together. */
    private boolean renames(int mySqlVersion) {
        return server.version() >= (server.mariaDb() ? 100502 : mySqlVersion);
    }
}
