package io.github.camelcdc.mysql.model;

/** What happens when rows change without full row events. */
public enum OnUnloggedChange {
    /** Stop the capture before the change. */
    FAIL,
    /** Deliver TRUNCATE and copy the table again. */
    RESNAPSHOT,
    /** Log it and go on; the sink may then differ from the source. */
    WARN
}
