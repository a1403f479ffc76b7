package io.github.camelcdc.mysql.internal.capture.delivery;

import io.github.camelcdc.mysql.internal.capture.tables.TableAccess;
import io.github.camelcdc.mysql.internal.checkpoint.Checkpoint;
import io.github.camelcdc.mysql.internal.event.Event;
import org.jspecify.annotations.Nullable;

/**
 * Takes the stream's changes to the route, in order. One thread submits; any may ask how far the route has got. Changes
 * are numbered from 1 in the order of their submission.
 */
interface ChangeDispatcher {
    /** Once this returns, the change is either finished or counted by {@link #submitted()}. */
    void submit(Event change, TableAccess table);

    /** Notes the ledger's state before the changes that are submitted next, for {@link #close}. */
    void bookmark();

    long submitted();

    /** Whether the route has finished every change up to this number. */
    boolean hasFinished(long number);

    /** Waits for {@link #hasFinished}, and has batches sent before they are full. */
    void await(long number);

    /** Lets the route finish what it can. Returns the state before its first unfinished change, or null if that is not known. */
    @Nullable
    Checkpoint close();
}
