package io.github.camelcdc.mysql.internal.sync.mysql.handover;

import static java.util.Objects.requireNonNull;

import io.github.camelcdc.mysql.internal.sync.layout.IndexSpec;
import io.github.camelcdc.mysql.internal.sync.layout.TableLayout;
import io.github.camelcdc.mysql.internal.sync.mysql.ddl.MySqlLayouts;
import io.github.camelcdc.mysql.internal.sync.mysql.ddl.MySqlOptions;
import io.github.camelcdc.mysql.internal.sync.mysql.ddl.Partitions;
import io.github.camelcdc.mysql.internal.sync.mysql.ddl.TableSql;
import io.github.camelcdc.mysql.internal.sync.mysql.ddl.TableText;
import io.github.camelcdc.mysql.internal.sync.mysql.handover.TableAdditions.Addition;
import io.github.camelcdc.mysql.internal.sync.product.LossKind;
import io.github.camelcdc.mysql.internal.sync.product.Migration;
import io.github.camelcdc.mysql.internal.table.Names;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Compares one table's indexes, options, partitions and engine with the source's, and plans what it lacks. */
record TableHandover(
        MySqlLayouts layouts,
        Migration.Table table,
        TableAdditions additions,
        TableLayout wanted,
        TableText source,
        TableText target) {

    void planIndexes() {
        for (Map.Entry<String, TableText.Key> entry : source.indexes().entrySet()) {
            TableText.Key key = entry.getValue();
            String name = table.nameOf(entry.getKey());
            TableText.Key found = target.indexes().get(entry.getKey());
            IndexSpec index = wanted.indexes().stream()
                    .filter(each -> each.name().equals(entry.getKey()))
                    .findFirst()
                    .orElse(null);
            boolean unique = key.head().matches("(?s)(UNIQUE|PRIMARY) .*");
            if (index == null) {
                if (found == null && !unique) {
                    additions.differs(
                            "index",
                            name,
                            "The target cannot have it. Queries that used it may be slow, and MATCH fails without its fulltext index");
                }
            } else if (found != null) {
                planIndex(index, name, key, found);
            } else if (!unique) {
                additions.add(new Addition(
                        "index",
                        name,
                        null,
                        true,
                        List.of("ADD " + definitionOf(index)
                                + (key.invisible() && hidesIndexes() ? ' ' + visibility(true) : ""))));
            }
        }
    }

    /** @param collation the default collation of the target's table, or null if a capture has yet to make the table */
    void planOptions(@Nullable String collation) {
        String name = table.id().toString();
        Map<String, String> present = new LinkedHashMap<>(target.options());
        Map<String, String> options = new LinkedHashMap<>(wanted.options().table());
        present.keySet()
                .removeIf(option ->
                        !MySqlOptions.isCopied(option) || !(options.containsKey(option) || option.equals("COMMENT")));
        present.put("COLLATE", collation == null ? requireNonNull(options.get("COLLATE")) : Names.quote(collation));
        for (String option : TableSql.changes(present, options)) {
            additions.add(new Addition(
                    "table option", name, null, !option.matches("(?s)(COMMENT|COLLATE)=.*"), List.of(option)));
        }
        Partitions partitions = Partitions.of(wanted.options().partitions());
        if (!wanted.leftOut().contains("the partitions")
                && !partitions.areAlike(Partitions.of(target.partitions()))
                && (!partitions.sql().isEmpty()
                        || !table.layout().options().partitions().isEmpty())) {
            additions.add(new Addition("partitions", name, null, true, List.of(partitions.replacing())));
        }
        wanted.leftOut().stream()
                .filter(feature -> feature.matches("(?s)the (option|options|fulltext parser|partitions)\\b.*"))
                .forEach(feature -> additions.differs(
                        "table",
                        name,
                        "The target's table lacks " + feature
                                + (feature.contains("parser") ? ", so MATCH finds other rows" : "")));
        if (wanted.surrogateKey()) {
            additions.differs(
                    "table",
                    name,
                    "The target insists on a primary key, so the table has the invisible column mysql_cdc_row_id");
        }
    }

    /**
     * A sync needs InnoDB, in which rows commit together with the progress.
     *
     * @param convertible whether the table can safely get the source's engine at the cut-over
     */
    void planEngine(boolean convertible) {
        String engine = source.options().get("ENGINE");
        if (engine == null || engine.equalsIgnoreCase(target.options().get("ENGINE"))) {
            return;
        }
        if (convertible) {
            List<String> clauses = new ArrayList<>(List.of("ENGINE=" + engine));
            source.options().entrySet().stream()
                    .filter(option -> option.getKey().matches("ROW_FORMAT|KEY_BLOCK_SIZE|PAGE_CHECKSUM|TRANSACTIONAL"))
                    .forEach(option -> clauses.add(option.toString()));
            additions.add(new Addition("engine", table.id().toString(), null, true, clauses));
        } else {
            additions.differs(
                    "engine",
                    table.id().toString(),
                    "It is " + engine
                            + " on the source and InnoDB on the target. Keep that, or run ALTER TABLE with ENGINE="
                            + engine + " after the cut-over");
        }
    }

    private void planIndex(IndexSpec index, String name, TableText.Key key, TableText.Key found) {
        String drop = TableSql.drop(index.name(), index.primary());
        List<String> options = TableText.words(wanted.options().indexes().getOrDefault(index.name(), ""));
        if (key.head().contains(" WITHOUT OVERLAPS") && !found.head().contains(" WITHOUT OVERLAPS")) {
            if (layouts.server().mariaDb()) {
                additions.add(new Addition(
                        "unique index", name, LossKind.UNIQUE_KEYS, true, List.of(drop, "ADD " + key.head())));
            } else {
                additions.lacks(
                        "WITHOUT OVERLAPS", name, LossKind.UNIQUE_KEYS, "Only MariaDB has periods. Use a trigger");
            }
        } else if (!found.options().containsAll(options)) {
            additions.add(new Addition(
                    "index option",
                    name,
                    null,
                    true,
                    List.of(
                            drop,
                            "ADD " + definitionOf(index)
                                    + (key.invisible() && hidesIndexes() ? ' ' + visibility(true) : ""))));
        } else if (key.invisible() != found.invisible()) {
            if (hidesIndexes()) {
                additions.add(new Addition(
                        "index visibility",
                        name,
                        null,
                        !layouts.isSameProduct(table.model()),
                        List.of("ALTER INDEX " + Names.quote(index.name()) + ' ' + visibility(key.invisible()))));
            } else {
                additions.differs("index", name, "The target cannot hide it from queries");
            }
        }
    }

    private boolean hidesIndexes() {
        return layouts.server().version() >= (layouts.server().mariaDb() ? 100600 : 80000);
    }

    private String visibility(boolean hidden) {
        if (layouts.server().mariaDb()) {
            return hidden ? "IGNORED" : "NOT IGNORED";
        }
        return hidden ? "INVISIBLE" : "VISIBLE";
    }

    private String definitionOf(IndexSpec index) {
        return new TableSql(layouts.server()).definitionOf(index, wanted.options());
    }
}
