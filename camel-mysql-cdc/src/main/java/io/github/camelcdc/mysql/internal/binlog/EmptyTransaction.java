package io.github.camelcdc.mysql.internal.binlog;

import io.github.camelcdc.mysql.internal.binlog.position.Offset;
import io.github.camelcdc.mysql.internal.binlog.position.Position;
import org.jspecify.annotations.Nullable;

/** A stretch of the log that only moves the position. */
record EmptyTransaction(Offset start, Position end) implements Transaction {
    @Override
    public @Nullable String gtid() {
        return null;
    }

    @Override
    public long timestamp() {
        return end.timestamp();
    }

    @Override
    public boolean xa() {
        return false;
    }

    @Override
    public boolean incomplete() {
        return false;
    }

    @Override
    public @Nullable Entry next() {
        return null;
    }
}
