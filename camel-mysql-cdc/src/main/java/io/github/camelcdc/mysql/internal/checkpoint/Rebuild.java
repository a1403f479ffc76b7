package io.github.camelcdc.mysql.internal.checkpoint;

import org.jspecify.annotations.Nullable;

/**
 * Why a table needs a pass of a rebuild, which compares all of its rows with the source's.
 *
 * @param cause a sentence for the status, without its full stop
 * @param since since when the table is known to be behind, in epoch milliseconds; 0 if a user asked for the pass
 * @param checkOnly whether the table may only lack rows. None of its rows is stale, so none may be deleted to free a unique value
 */
public record Rebuild(String cause, long since, boolean checkOnly) {

    /** Merges the causes of two passes, so that one pass serves both. Either may be null. */
    public static @Nullable Rebuild gather(@Nullable Rebuild earlier, @Nullable Rebuild later) {
        if (earlier == null || later == null) {
            return earlier == null ? later : earlier;
        }
        return new Rebuild(
                earlier.checkOnly || earlier.since == 0 ? later.cause : earlier.cause,
                earlier.since == 0 ? later.since : earlier.since,
                earlier.checkOnly && later.checkOnly);
    }

    static @Nullable Rebuild read(JsonObject parent, String name) {
        JsonObject json = parent.has(name) ? parent.object(name) : null;
        return json == null ? null : new Rebuild(json.string("cause"), json.number("since"), json.flag("checkOnly"));
    }

    static @Nullable JsonObject write(@Nullable Rebuild rebuild) {
        return rebuild == null
                ? null
                : new JsonObject()
                        .put("cause", rebuild.cause)
                        .put("since", rebuild.since)
                        .putIfSet("checkOnly", rebuild.checkOnly);
    }
}
