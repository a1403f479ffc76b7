package io.github.camelcdc.mysql.internal.capture.ledger;

/** What the stream must do with a change to a table that is being copied. */
public sealed interface Verdict {
    Verdict DELIVER = new Deliver();
    Verdict WITHHOLD = new Withhold();

    /** The key has been copied, so the route gets the change. */
    record Deliver() implements Verdict {}

    /** The key has not been copied yet, so the change reaches the route inside a later page. */
    record Withhold() implements Verdict {}

    /** The key is in a page that the route is getting now, so the change must follow that row's READ. */
    record DeliverAfter(Page page) implements Verdict {}
}
