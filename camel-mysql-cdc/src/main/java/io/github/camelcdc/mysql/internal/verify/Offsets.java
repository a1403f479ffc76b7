package io.github.camelcdc.mysql.internal.verify;

import io.github.camelcdc.mysql.internal.binlog.position.Offset;

/** The earlier and the later of two places in one server's binlog. */
final class Offsets {
    private Offsets() {}

    static Offset min(Offset one, Offset other) {
        return one.isBefore(other) ? one : other;
    }

    static Offset max(Offset one, Offset other) {
        return one.isBefore(other) ? other : one;
    }
}
