package io.github.camelcdc.mysql.internal.schema.ddl;

import io.github.camelcdc.mysql.internal.source.Dialect;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A RANGE or LIST partition.
 *
 * @param values the SQL after VALUES LESS THAN or VALUES IN, without its outer parentheses; empty if it is not known
 */
public record PartitionBound(String name, String values) {
    public PartitionBound {
        name = name.toLowerCase(Locale.ROOT);
    }

    /** The values as SQL, in tuples of one value for each column. */
    public List<List<String>> tuples(Dialect dialect) {
        return new Tokens(SqlText.tokens(values, dialect))
                .items().stream()
                        .map(Tokens::rest)
                        .map(item -> item.size() == 1 && item.get(0).isGroup()
                                ? item.get(0).children()
                                : item)
                        .map(tuple -> new Tokens(tuple)
                                .items().stream()
                                        .map(value -> SqlText.of(value.rest()))
                                        .toList())
                        .toList();
    }

    /**
     * The same bound for a session in UTC. UNIX_TIMESTAMP is the only function here that depends on the session.
     *
     * @param zone that of the session which defined the partition, or null if it is not known
     */
    public PartitionBound inUtc(@Nullable String zone) {
        if (!values.toUpperCase(Locale.ROOT).contains("UNIX_TIMESTAMP")) {
            return this;
        }
        Matcher call =
                Pattern.compile("(?i)UNIX_TIMESTAMP ?\\( ?('[-\\d :.]+') ?\\)").matcher(values);
        return new PartitionBound(
                name,
                zone != null && call.matches()
                        ? "UNIX_TIMESTAMP(CONVERT_TZ(" + call.group(1) + ", " + SqlText.literal(zone) + ", '+00:00'))"
                        : "");
    }
}
