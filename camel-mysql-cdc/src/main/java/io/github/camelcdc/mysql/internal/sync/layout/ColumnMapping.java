package io.github.camelcdc.mysql.internal.sync.layout;

import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The columns of a target's table that have another name or type than usual, because the options ask for that or because a user made the
 * table so. The keys of both maps are the source's column names.
 *
 * @param lowerCase whether columns that have no entry in {@code names} are named in lower case
 * @param types in a form that only the product reads
 * @param zone the id of the time zone in which a local time is an instant, or null if it is not known
 */
public record ColumnMapping(
        boolean lowerCase,
        Map<String, String> names,
        Map<String, String> types,
        @Nullable String zone) {
    public static final ColumnMapping NONE = new ColumnMapping(false, Map.of(), Map.of(), null);

    /** Folds a name as PostgreSQL folds one that is written without quotes, which leaves letters outside ASCII alone. */
    public static String toLowerCase(String name) {
        return Pattern.compile("[A-Z]+")
                .matcher(name)
                .replaceAll(letters -> letters.group().toLowerCase(Locale.ROOT));
    }

    public ColumnMapping with(Map<String, String> otherNames, Map<String, String> otherTypes) {
        return new ColumnMapping(lowerCase, Map.copyOf(otherNames), Map.copyOf(otherTypes), zone);
    }
}
