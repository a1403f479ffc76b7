package io.github.camelcdc.mysql.internal.cutover;

import io.github.camelcdc.mysql.internal.sync.product.Loss;
import io.github.camelcdc.mysql.internal.sync.product.LossKind;
import io.github.camelcdc.mysql.model.Cutover;
import io.github.camelcdc.mysql.model.CutoverRefusedException;
import io.github.camelcdc.mysql.model.CutoverRefusedException.Reason;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Holds a cut-over's losses against the kinds that the user has accepted. */
public final class Losses {
    private static final int MOST_SHOWN_OF_A_KIND = 10;

    private Losses() {}

    /** The value of {@code acceptLosses} that lets all of these pass. */
    public static String kindsOf(List<Loss> losses) {
        return losses.stream()
                .map(Loss::kind)
                .distinct()
                .sorted()
                .map(LossKind::toString)
                .collect(Collectors.joining(","));
    }

    static List<Loss> blocking(List<Loss> losses, Set<LossKind> accepted) {
        return losses.stream().filter(loss -> !accepted.contains(loss.kind())).toList();
    }

    static void requireAccepted(List<Loss> losses, Set<LossKind> accepted) {
        List<Loss> blocking = blocking(losses, accepted);
        if (!blocking.isEmpty()) {
            throw new CutoverRefusedException(
                    blocking.stream().anyMatch(loss -> loss.kind() == LossKind.WRITABLE)
                            ? Reason.SOURCE_WRITTEN
                            : Reason.LOSSES,
                    "Cannot cut over, because something could be lost:\n" + describe(blocking)
                            + "\nFix that and ask again, or go on regardless with acceptLosses=" + kindsOf(losses),
                    null,
                    published(blocking));
        }
    }

    /** One indented line for each loss, up to a limit for each kind. */
    static String describe(List<Loss> losses) {
        List<String> lines = new ArrayList<>();
        losses.stream()
                .collect(Collectors.groupingBy(Loss::kind, TreeMap::new, Collectors.toList()))
                .forEach((kind, ofKind) -> {
                    ofKind.stream()
                            .limit(MOST_SHOWN_OF_A_KIND)
                            .forEach(loss -> lines.add("  " + kind + ": " + loss.reason()));
                    if (ofKind.size() > MOST_SHOWN_OF_A_KIND) {
                        lines.add("  " + kind + ": and " + (ofKind.size() - MOST_SHOWN_OF_A_KIND)
                                + " more, which check lists");
                    }
                });
        return String.join("\n", lines);
    }

    static List<Cutover.Omission> published(List<Loss> losses) {
        return losses.stream()
                .map(loss -> new Cutover.Omission(loss.kind().toString(), loss.name(), loss.reason()))
                .toList();
    }
}
