package io.github.camelcdc.mysql.model;

import java.io.Serializable;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The answer to {@code action=cutover}: the target now belongs to the application. A refusal is a {@link
 * CutoverRefusedException}.
 *
 * @param verification the comparison that allowed the cut-over, or null if the target had been cut over before
 * @param counters the lowest id that the target will generate next, by the source's {@code database.table}
 * @param foreignKeys the foreign keys that the target has now, each as {@code database.table.name} on the source
 * @param losses where the target silently behaves differently from the source, as accepted by {@code acceptLosses}
 * @param differences where the target differs because it is another product, or gives an error when a missing object is
 *     used
 * @param wayBack whether the application can return to the source; null after a cut-over with {@code reverse}
 */
public record Cutover(
        @Nullable Verification verification,
        Map<String, BigInteger> counters,
        List<String> foreignKeys,
        List<Omission> losses,
        List<Omission> differences,
        @Nullable WayBack wayBack)
        implements Serializable {

    /**
     * Whether a capture with {@code reverse} can carry the target's changes back. One of the two components is null.
     *
     * @param position the target's binlog position from which it would start, as {@code file:offset}
     * @param obstacle why there is no way back
     */
    public record WayBack(
            @Nullable String position, @Nullable String obstacle) implements Serializable {}
    /** Whether the target had been cut over before, so that nothing was compared. */
    public boolean repeated() {
        return verification == null;
    }

    /**
     * Something that the source has and the target lacks.
     *
     * @param kind for a loss, its name in {@code acceptLosses}; for a difference, a word such as {@code view} or {@code
     *     index}
     * @param name its name on the source, with its database and any table
     * @param reason what it means, and what to do about it
     */
    public record Omission(String kind, String name, String reason) implements Serializable {}
}
