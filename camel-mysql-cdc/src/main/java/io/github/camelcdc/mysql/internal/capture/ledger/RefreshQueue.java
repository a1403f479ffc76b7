package io.github.camelcdc.mysql.internal.capture.ledger;

import io.github.camelcdc.mysql.internal.key.KeyPattern;
import io.github.camelcdc.mysql.internal.key.KeyPatterns;
import java.util.AbstractCollection;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * The conditions of the refreshes that wait for a table's present copy. Those that are {@link KeyPattern}s are
 * <i>rereads</i>: the capture itself asks for them, and runs many as one refresh. Guarded by the {@link Ledger}.
 */
final class RefreshQueue extends AbstractCollection<String> {

    /** Beyond this many patterns all rows are read again, so that the checkpoint stays small. */
    private static final int MAX_PATTERNS = 10_000;

    static final int PATTERNS_PER_REFRESH = 500;

    private final Set<String> conditions = new LinkedHashSet<>();
    private KeyPatterns patterns = new KeyPatterns(List.of());

    @Override
    public boolean add(String condition) {
        if (!KeyPattern.isText(condition)) {
            return conditions.add(condition);
        }
        if (patterns.includesAll()) {
            return false;
        }
        if (patterns.size() >= MAX_PATTERNS || condition.equals(KeyPattern.ALL.text())) {
            conditions.removeIf(KeyPattern::isText);
            patterns = new KeyPatterns(List.of(KeyPattern.ALL));
            return conditions.add(KeyPattern.ALL.text());
        }
        KeyPattern.parse(condition).forEach(patterns::add);
        return conditions.add(condition);
    }

    @Override
    public Iterator<String> iterator() {
        return conditions.iterator();
    }

    @Override
    public int size() {
        return conditions.size();
    }

    boolean hasRereads() {
        return patterns.size() > 0;
    }

    KeyPatterns patterns() {
        return patterns;
    }

    /** The same work in the order in which it runs: the oldest rereads as one condition, and then all the rest. */
    static List<String> gathered(Collection<String> queued) {
        List<String> ordered = new ArrayList<>();
        List<String> rereads = new ArrayList<>();
        for (String condition : queued) {
            boolean joins = KeyPattern.isText(condition)
                    && rereads.size() < PATTERNS_PER_REFRESH
                    && (!rereads.isEmpty() || ordered.isEmpty());
            (joins ? rereads : ordered).add(condition);
        }
        if (!rereads.isEmpty()) {
            ordered.add(0, String.join("", rereads));
        }
        return ordered;
    }
}
