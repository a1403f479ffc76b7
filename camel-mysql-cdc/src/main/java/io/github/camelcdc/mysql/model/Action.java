package io.github.camelcdc.mysql.model;

/** What a producer asks of the capture of its name. */
public enum Action {
    /** Answer with a {@link CaptureStatus}. */
    STATUS,
    /** Copy the tables named in the body again. */
    SNAPSHOT,
    /** Write the exchange's events and their progress to the capture's target. */
    APPLY
}
