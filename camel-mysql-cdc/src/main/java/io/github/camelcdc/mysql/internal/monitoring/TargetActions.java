package io.github.camelcdc.mysql.internal.monitoring;

import io.github.camelcdc.mysql.model.Cutover;
import io.github.camelcdc.mysql.model.Verification;
import org.jspecify.annotations.Nullable;

/** The actions on one capture's target. Each returns when it is done, and an empty list of tables stands for all. */
public interface TargetActions {
    Verification verify(@Nullable String tables) throws Exception;

    Verification repair(@Nullable String tables) throws Exception;

    Cutover cutover() throws Exception;
}
