package io.github.camelcdc.mysql.internal.capture.ledger;

/**
 * What the ledger holds about one table.
 *
 * @param defined whether its definition is known
 * @param scheduled whether it has a copy whose end has not been announced
 * @param copying whether rows are left to copy
 * @param byPartition whether its ranges are kept by partition
 * @param empty whether it has had no row since this session saw it made or emptied
 */
public record TableState(boolean defined, boolean scheduled, boolean copying, boolean byPartition, boolean empty) {
    /** Whether it waits for its definition, and will then be copied whole whatever happens to it meanwhile. */
    boolean awaitsFirstRead() {
        return scheduled && !defined;
    }
}
