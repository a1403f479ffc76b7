package io.github.camelcdc.mysql.internal.verify;

import io.github.camelcdc.mysql.model.Verification;
import org.jspecify.annotations.Nullable;

/** Aborts a worker's task when its table's comparison cannot continue. */
final class TableComparisonEnded extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /** Null if the table's comparison is to start again. */
    final Verification.@Nullable Outcome outcome;

    TableComparisonEnded(Verification.@Nullable Outcome outcome, String reason) {
        super(reason, null, false, false);
        this.outcome = outcome;
    }

    static TableComparisonEnded copying() {
        return new TableComparisonEnded(
                Verification.Outcome.COPYING,
                "The capture is still copying or rebuilding it. Ask again when that has ended");
    }

    static TableComparisonEnded behind(String what) {
        return new TableComparisonEnded(Verification.Outcome.BEHIND, behindReason(what));
    }

    static TableComparisonEnded anew() {
        return new TableComparisonEnded(null, "Its definition kept changing. Ask again when that has ended");
    }

    static String behindReason(String what) {
        return "The target has not yet applied " + what + ". Let the capture catch up, and ask again";
    }
}
