package io.github.camelcdc.mysql.internal.sync.mysql.ddl;

import io.github.camelcdc.mysql.internal.sync.layout.ColumnSpec;
import io.github.camelcdc.mysql.internal.sync.layout.Features;
import io.github.camelcdc.mysql.internal.sync.layout.IndexSpec;
import io.github.camelcdc.mysql.internal.sync.layout.LiveTable;
import io.github.camelcdc.mysql.internal.sync.layout.TableModel;
import io.github.camelcdc.mysql.internal.sync.layout.TableOptions;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Chooses which of the source's table options, index options and partitions a table gets. */
public record MySqlOptions(MySqlLayouts layouts, TableModel model, TableText text) {
    /** The options of the source that say how and where its own server stores the table. The target has its own. */
    static final Set<String> OWN = Set.of("ENGINE", "CHARSET", "COLLATE", "AUTO_INCREMENT");

    private static final Pattern OF_BOTH_PRODUCTS = Pattern.compile(
            "COMMENT|STATS_\\w+|M.._ROWS|AVG_ROW_LENGTH|PACK_KEYS|CHECKSUM|DELAY_KEY_WRITE|ROW_FORMAT|KEY_BLOCK_SIZE");
    private static final Pattern OF_ONE_PRODUCT = Pattern.compile("COMPRESSION|ENCRYPTION|AUTOEXTEND_SIZE|`\\w+`");

    /** The value that takes an option away. */
    static String defaultOf(String option) {
        return switch (option) {
            case "COMMENT", "COMPRESSION" -> "''";
            case "ENCRYPTION" -> "'N'";
            default -> option.matches("STATS_.*|PACK_KEYS|ROW_FORMAT|`.*") ? "DEFAULT" : "0";
        };
    }

    public static boolean isCopied(String option) {
        return OF_BOTH_PRODUCTS.matcher(option).matches()
                || OF_ONE_PRODUCT.matcher(option).matches();
    }

    TableOptions choose(List<IndexSpec> indexes, List<ColumnSpec> columns, Features features) {
        String collation = layouts.collations().nearestClause(model.source().collation());
        Map<String, String> table = new LinkedHashMap<>();
        table.put("COLLATE", collation.substring(" COLLATE ".length()));
        if (model.live() == null || !layouts.dynamicByDefault()) {
            table.put("ROW_FORMAT", "DYNAMIC");
        }
        Map<String, String> ofIndexes = new HashMap<>();
        for (IndexSpec index : indexes) {
            TableText.Key key = text.indexes().get(index.name());
            if (key != null) {
                ofIndexes.put(index.name(), optionsOf(index.name(), key, features));
            }
        }
        String partitions = partitions(features);
        text.options().forEach((name, value) -> {
            if (!OWN.contains(name) && features.take("the option " + name, suits(name))) {
                table.put(name, value);
            }
        });
        // MySQL shows whether a column has stated its collation.
        Set<String> inheriting = columns.stream()
                .filter(column -> column.type().endsWith(collation)
                        && text.columns().containsKey(column.name())
                        && text.attribute(column.name(), "CHARACTER").isEmpty())
                .map(ColumnSpec::name)
                .collect(Collectors.toSet());
        return new TableOptions(table, ofIndexes, partitions, inheriting);
    }

    /** A row format or a block size of another engine means something else to InnoDB. */
    private boolean suits(String option) {
        return OF_BOTH_PRODUCTS.matcher(option).matches()
                ? model.source().transactional() || !option.matches("ROW_FORMAT|KEY_BLOCK_SIZE")
                : isCopied(option)
                        && layouts.isSameProduct(model)
                        && model.source().transactional();
    }

    private String optionsOf(String name, TableText.Key key, Features features) {
        if (layouts.isSameProduct(model) && model.source().transactional()) {
            boolean all = key.options().isEmpty() || features.take("the options of index " + name, true);
            return all
                    ? key.options().stream().map(word -> ' ' + word).collect(Collectors.joining())
                    : TableText.attribute(key.options(), "COMMENT");
        }
        // USING HASH makes a slow kind of unique index on MariaDB, and means nothing to InnoDB on MySQL.
        String parser = TableText.attribute(key.options(), "PARSER");
        return (key.options().contains("BTREE") ? " USING BTREE" : "")
                + (!parser.isEmpty()
                                && features.take("the fulltext parser of index " + name, layouts.isSameProduct(model))
                        ? " WITH" + parser
                        : "")
                + TableText.attribute(key.options(), "COMMENT");
    }

    /** RANGE and LIST partitions need the source's very values, and a collation that puts them in the same partitions. */
    private String partitions(Features features) {
        LiveTable live = model.live();
        if (live == null || live.partitions().isEmpty()) {
            return "";
        }
        Partitions partitions = Partitions.of(live.partitions());
        boolean fits = !partitions.isBounded()
                || layouts.handedOver()
                || (model.showsInputsOf(partitions.method())
                        && model.readBy(partitions.method()).stream().allMatch(layouts::hasCollationOf));
        return features.take("the partitions", fits) ? live.partitions() : "";
    }
}
