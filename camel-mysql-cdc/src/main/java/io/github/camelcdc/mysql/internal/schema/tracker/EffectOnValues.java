package io.github.camelcdc.mysql.internal.schema.tracker;

/** What a change of definition does to the stored values, from best to worst. */
enum EffectOnValues {
    /** No value can have changed. */
    KEPT,
    /**
     * The definitions do not tell, or the values are the same in another form, as when a number becomes its digits.
     * Copying the table again corrects the sink, and the capture need not stop.
     */
    UNCERTAIN,
    /** Some value may have changed. Whether one did depends on the rows, which the binlog does not show. */
    REWRITTEN;

    static EffectOnValues keptIf(boolean kept) {
        return kept ? KEPT : REWRITTEN;
    }

    static EffectOnValues uncertainIf(boolean uncertain) {
        return uncertain ? UNCERTAIN : KEPT;
    }

    EffectOnValues worse(EffectOnValues other) {
        return compareTo(other) >= 0 ? this : other;
    }
}
