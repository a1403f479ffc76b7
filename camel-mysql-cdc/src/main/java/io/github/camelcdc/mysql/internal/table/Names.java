package io.github.camelcdc.mysql.internal.table;

import java.util.Collection;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Helpers for writing names in SQL and in messages. */
public final class Names {
    private static final int SHOWN = 5;

    private Names() {}

    /** Quotes a name as a MySQL identifier. */
    public static String quote(String identifier) {
        return '`' + identifier.replace("`", "``") + '`';
    }

    /** The reverse of {@link #quote}. */
    public static String unquote(String quoted) {
        return quoted.substring(1, quoted.length() - 1).replace("``", "`");
    }

    /** Lists the first few names, and says how many more there are. */
    public static String some(Collection<?> names) {
        String shown = names.stream().limit(SHOWN).map(String::valueOf).collect(Collectors.joining(", "));
        return names.size() > SHOWN ? shown + " and " + (names.size() - SHOWN) + " more" : shown;
    }

    /**
     * Returns the candidate that differs least from the typed name, if by at most two characters. Otherwise returns
     * null.
     */
    public static @Nullable String nearest(String typed, Collection<String> candidates) {
        String nearest = null;
        int best = 3;
        for (String candidate : candidates) {
            if (Math.abs(candidate.length() - typed.length()) < best) {
                int distance = distance(typed.toLowerCase(Locale.ROOT), candidate.toLowerCase(Locale.ROOT));
                if (distance < best) {
                    best = distance;
                    nearest = candidate;
                }
            }
        }
        return nearest;
    }

    /**
     * Returns the edit distance: the fewest insertions, deletions and replacements that turn one text into the other.
     */
    private static int distance(String a, String b) {
        int[] row = IntStream.rangeClosed(0, b.length()).toArray();
        for (int i = 1; i <= a.length(); i++) {
            int diagonal = row[0];
            row[0] = i;
            for (int j = 1; j <= b.length(); j++) {
                int replaced = diagonal + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
                diagonal = row[j];
                row[j] = Math.min(replaced, Math.min(row[j], row[j - 1]) + 1);
            }
        }
        return row[b.length()];
    }
}
