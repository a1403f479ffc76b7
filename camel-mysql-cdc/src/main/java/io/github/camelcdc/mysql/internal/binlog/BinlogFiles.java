package io.github.camelcdc.mysql.internal.binlog;

import io.github.camelcdc.mysql.internal.binlog.position.Offset;
import io.github.camelcdc.mysql.internal.binlog.wire.Dump;
import io.github.camelcdc.mysql.internal.binlog.wire.DumpFaults;
import io.github.camelcdc.mysql.internal.binlog.wire.DumpSlot;
import io.github.camelcdc.mysql.internal.binlog.wire.Event;
import io.github.camelcdc.mysql.internal.source.Source;
import io.github.camelcdc.mysql.internal.source.Sql;
import java.util.List;

/**
 * The server's binlog files, as SHOW BINARY LOGS lists them.
 *
 * @param ends the end offset of each file, oldest file first
 */
record BinlogFiles(List<Offset> ends) {

    static BinlogFiles list(Source source) {
        return new BinlogFiles(new DumpFaults(source)
                .status(connection ->
                        Sql.list(connection, "SHOW BINARY LOGS", row -> new Offset(row.getString(1), row.getLong(2)))));
    }

    /** When a file was created, in epoch milliseconds. This opens a binlog connection to read its first event. */
    static long createdAt(String file, DumpSlot dumps) {
        try (Dump dump = dumps.next()) {
            dump.scan(new Offset(file, Dump.FIRST_OFFSET));
            for (Event event = dump.next(); event != null; event = dump.next()) {
                if (event.type() == Event.FORMAT_DESCRIPTION) {
                    return event.seconds() * 1000;
                }
            }
        }
        throw Dump.ended();
    }

    /** Where the oldest file starts. */
    Offset start() {
        return new Offset(ends.get(0).file(), Dump.FIRST_OFFSET);
    }

    /** Where the newest file ends. */
    Offset end() {
        return ends.get(ends.size() - 1);
    }

    /** The file's length, or -1 if the server does not have it. */
    long lengthOf(String file) {
        return ends.stream()
                .filter(end -> end.file().equals(file))
                .mapToLong(Offset::offset)
                .findAny()
                .orElse(-1);
    }

    /** Whether the offset is in a file that is older than every file the server still has. */
    boolean allNewerThan(Offset offset) {
        return lengthOf(offset.file()) < 0 && offset.isBefore(ends.get(0));
    }

    @Override
    public String toString() {
        return start() + " to " + end();
    }
}
