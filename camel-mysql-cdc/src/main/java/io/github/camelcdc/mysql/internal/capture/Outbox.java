package io.github.camelcdc.mysql.internal.capture;

import io.github.camelcdc.mysql.internal.checkpoint.Checkpoint;
import io.github.camelcdc.mysql.internal.event.Event;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Takes the stream's changes to the route. One thread submits; any may ask how far the route has got. Changes are
 * numbered from 1 in the order of their submission.
 */
interface Outbox {
    /** Once this returns, the change is either finished or counted by {@link #submitted()}. */
    void submit(Event change, TableAccess table);

    /** Notes where the changes that are submitted next begin. */
    default void bookmark(Ledger ledger) {}

    long submitted();

    /** Whether the route has finished every change up to this number. */
    boolean hasFinished(long number);

    /** Waits for {@link #hasFinished}, and has batches sent before they are full. */
    void await(long number);

    /** Waits until the route has finished all changes submitted so far. */
    default void drain() {
        await(submitted());
    }

    /**
     * Lets the route finish what it can. Returns the state before the first change that it has not finished, or null
     * if that is not known.
     */
    @Nullable
    Checkpoint close(Ledger ledger);

    /** Runs the route on the stream's own thread, so nothing is ever outstanding. */
    record Direct(Courier courier, Halt halt) implements Outbox {
        @Override
        public void submit(Event change, TableAccess table) {
            courier.deliver(List.of(change), halt);
        }

        @Override
        public long submitted() {
            return 0;
        }

        @Override
        public boolean hasFinished(long number) {
            return true;
        }

        @Override
        public void await(long number) {}

        @Override
        public Checkpoint close(Ledger ledger) {
            return ledger.checkpoint(true);
        }
    }
}
