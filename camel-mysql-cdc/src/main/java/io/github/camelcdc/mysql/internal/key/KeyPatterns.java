package io.github.camelcdc.mysql.internal.key;

import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** A set of {@link KeyPattern}s. The time to match a key does not depend on their number. Not thread-safe. */
public final class KeyPatterns {

    private final Set<KeyPattern> patterns = new HashSet<>();

    /** The distinct choices of key columns among the patterns. */
    private final Set<Set<Integer>> shapes = new HashSet<>();

    public KeyPatterns(Collection<KeyPattern> first) {
        first.forEach(this::add);
    }

    public void add(KeyPattern pattern) {
        patterns.add(pattern);
        shapes.add(pattern.parts().keySet());
    }

    public int size() {
        return patterns.size();
    }

    public boolean includesAll() {
        return patterns.contains(KeyPattern.ALL);
    }

    /** Whether a key's parts are exactly those of a pattern. */
    public boolean matches(List<String> key) {
        return shapes.stream().anyMatch(places -> patterns.contains(KeyPattern.of(key, places)));
    }

    public boolean overlaps(KeyPattern other) {
        return patterns.stream().anyMatch(other::overlaps);
    }
}
