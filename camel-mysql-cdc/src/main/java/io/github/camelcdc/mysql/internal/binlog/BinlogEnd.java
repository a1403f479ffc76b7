package io.github.camelcdc.mysql.internal.binlog;

import io.github.camelcdc.mysql.internal.binlog.position.Offset;
import io.github.camelcdc.mysql.internal.source.Source;

/** Asks where the binlog ends, on a pooled connection. */
public final class BinlogEnd {
    private BinlogEnd() {}

    public static Offset of(Source source) {
        return source.query(connection -> Binlog.end(connection, source.server().dialect()));
    }
}
