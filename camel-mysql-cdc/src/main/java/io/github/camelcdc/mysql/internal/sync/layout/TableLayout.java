package io.github.camelcdc.mysql.internal.sync.layout;

import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A table as the capture would define it on one target.
 * @param options its table options, index options and partitions
 * @param surrogateKey whether it gets a key of its own, because the source's has none and the target insists on one
 * @param optional the features that it has, and could do without if the target refused them
 * @param leftOut the source's features that it lacks
 */
public record TableLayout(
        String tag,
        List<ColumnSpec> columns,
        List<IndexSpec> indexes,
        TableOptions options,
        boolean surrogateKey,
        List<String> optional,
        List<String> leftOut) {

    public TableLayout withoutIndexes(Predicate<IndexSpec> absent) {
        return new TableLayout(
                tag,
                columns,
                indexes.stream().filter(absent.negate()).toList(),
                options,
                surrogateKey,
                optional,
                leftOut);
    }

    /** The column of a source name in any letter case, or null. */
    @Nullable
    public ColumnSpec column(String sourceName) {
        return columns.stream()
                .filter(column -> column.source().name().equalsIgnoreCase(sourceName))
                .findFirst()
                .orElse(null);
    }

    /**
     * Whether an index that was found in a table has the name of one of ours. The tags in the two names may differ, as they do if the
     * table was created from the output of {@code schema}.
     */
    public boolean isSameIndex(String ours, String found, ExistingTable table) {
        int at = ours.lastIndexOf('_' + tag) + 1;
        return table.isSame(ours, found)
                || (at > 0
                        && found.matches(Pattern.quote(ours.substring(0, at)) + "[0-9a-f]{" + tag.length() + '}'
                                + Pattern.quote(ours.substring(at + tag.length()))));
    }
}
