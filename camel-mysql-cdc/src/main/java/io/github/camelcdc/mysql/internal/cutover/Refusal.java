package io.github.camelcdc.mysql.internal.cutover;

import io.github.camelcdc.mysql.model.CutoverRefusedException;
import io.github.camelcdc.mysql.model.Verification;
import org.jspecify.annotations.Nullable;

/** Words the refusals of a cut-over. */
final class Refusal {
    private Refusal() {}

    /** @param why completes "Cannot cut over, because", and ends with the fix */
    static CutoverRefusedException of(CutoverRefusedException.Reason reason, String why) {
        return of(reason, why, null);
    }

    static CutoverRefusedException of(
            CutoverRefusedException.Reason reason, String why, @Nullable Verification result) {
        return new CutoverRefusedException(reason, "Cannot cut over, because " + why, result);
    }
}
