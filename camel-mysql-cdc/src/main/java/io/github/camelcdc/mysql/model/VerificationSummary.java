package io.github.camelcdc.mysql.model;

import java.io.Serializable;

/**
 * The totals of a {@link Verification}, as the target's records keep them. It holds no key and no value.
 *
 * @param time when the comparison ended, in milliseconds since the epoch
 * @param tables how many tables it was asked to compare
 * @param notCompared how many of those it could not compare in full
 * @param leftOut how many other tables the capture has
 */
public record VerificationSummary(
        long time,
        boolean equal,
        boolean behind,
        long tables,
        long notCompared,
        long leftOut,
        long rows,
        long missing,
        long extra,
        long different,
        long repaired)
        implements Serializable {}
