package io.github.camelcdc.mysql.examples.benchmark;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDateTime;

/** A row of orders.sql. Its enum and its primitives need conversions, as an application's would. */
record OrderRecord(
        long id,
        long customerId,
        Status status,
        BigDecimal total,
        short quantity,
        double weight,
        String email,
        String note,
        LocalDateTime created,
        Instant updated) {
    enum Status {
        NEW,
        PAID,
        SHIPPED
    }

    /** Reads every value, as the consumer of maps does. */
    int digest() {
        return Long.hashCode(id + customerId)
                + status.name().length()
                + quantity
                + Double.hashCode(weight)
                + Tally.digest(total)
                + Tally.digest(email)
                + Tally.digest(note)
                + Tally.digest(created)
                + Tally.digest(updated);
    }
}
