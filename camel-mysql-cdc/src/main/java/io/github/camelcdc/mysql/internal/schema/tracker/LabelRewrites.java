package io.github.camelcdc.mysql.internal.schema.tracker;

import static io.github.camelcdc.mysql.internal.schema.StoredText.folded;
import static io.github.camelcdc.mysql.internal.schema.tracker.EffectOnValues.KEPT;
import static io.github.camelcdc.mysql.internal.schema.tracker.EffectOnValues.REWRITTEN;
import static io.github.camelcdc.mysql.internal.schema.tracker.EffectOnValues.UNCERTAIN;
import static io.github.camelcdc.mysql.internal.schema.tracker.EffectOnValues.keptIf;

import io.github.camelcdc.mysql.internal.schema.Column;
import io.github.camelcdc.mysql.internal.schema.ColumnType;
import io.github.camelcdc.mysql.internal.schema.StoredText;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/** Decides whether giving an ENUM or a SET other labels, or another collation, can change its stored values. */
final class LabelRewrites {
    private LabelRewrites() {}

    /** The server carries a value over by its label, which it looks up under the new collation. */
    static EffectOnValues judge(Column before, Column after, boolean strict) {
        List<String> labels = spelledAsAfter(before.members(), after.members());
        Set<String> remaining = new HashSet<>(after.members());
        List<String> kept = labels.stream().filter(remaining::contains).toList();
        List<String> dropped =
                labels.stream().filter(label -> !remaining.contains(label)).toList();
        // A SET prints its members in the order of the definition.
        if (after.type() == ColumnType.SET
                && !kept.equals(after.members().stream().filter(kept::contains).toList())) {
            return REWRITTEN;
        }
        if (dropped.isEmpty()) {
            return strict ? KEPT : duplicateLabels(kept, before, after);
        }
        // A label that is not found is tried as a member's number.
        Set<String> lookalikes =
                after.members().stream().map(label -> folded(label, after)).collect(Collectors.toSet());
        return keptIf(strict
                && dropped.stream()
                        .noneMatch(
                                label -> label.matches("\\s*\\+?\\d+") || lookalikes.contains(folded(label, after))));
    }

    /**
     * Outside strict mode a definition may have labels that its collation cannot tell apart, and a value then gets the
     * first of them. Which accents a collation ignores is not known here, so only letter case makes that certain.
     */
    private static EffectOnValues duplicateLabels(List<String> kept, Column before, Column after) {
        boolean sameCollation = Objects.equals(before.collation(), after.collation());
        if ((sameCollation && before.members().equals(after.members()))
                || String.valueOf(after.collation()).contains("_cs")) {
            return KEPT;
        }
        Map<String, String> firstLabels = new HashMap<>();
        after.members().forEach(label -> firstLabels.putIfAbsent(folded(label, after), label));
        EffectOnValues worst = KEPT;
        for (String label : kept) {
            String first = firstLabels.getOrDefault(folded(label, after), label);
            if (!first.equals(label)) {
                boolean newDuplicate = !sameCollation || !before.members().contains(first);
                worst = worst.worse(newDuplicate && first.equalsIgnoreCase(label) ? REWRITTEN : UNCERTAIN);
            }
        }
        return worst;
    }

    /**
     * The old labels, with garbled ones restored. information_schema prints '?' for a character beyond U+FFFF, so such
     * a label is assumed to be the new label at the same index.
     */
    private static List<String> spelledAsAfter(List<String> before, List<String> after) {
        List<String> labels = new ArrayList<>(before);
        for (int i = 0; i < Math.min(before.size(), after.size()); i++) {
            if (before.get(i).equals(StoredText.asListed(after.get(i)))) {
                labels.set(i, after.get(i));
            }
        }
        return labels;
    }
}
