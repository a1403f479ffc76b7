package io.github.camelcdc.mysql.internal.verify;

import io.github.camelcdc.mysql.internal.target.sql.TargetSettings;

/** The target is the application's now, and a repair would undo what that has written. */
final class RepairRefusedException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    RepairRefusedException(TargetSettings target) {
        super("The target " + target
                + " has been cut over, so a repair would undo the application's writes. action=verify still works");
    }
}
