package io.github.camelcdc.mysql.internal.binlog;

import io.github.camelcdc.mysql.internal.binlog.wire.Event;
import io.github.camelcdc.mysql.internal.value.SizeLimit;
import org.jspecify.annotations.Nullable;

/** An event that is arriving in pieces. They are joined if its body is needed, and otherwise dropped as they come. */
final class LargeEvent {
    private final Event firstPiece;
    private final byte @Nullable [] body;

    /** Decides from the first piece, and refuses a needed body above the size limit before any of it is allocated. */
    LargeEvent(Event firstPiece, TableMaps tables) {
        this.firstPiece = firstPiece;
        this.body = needsBody(firstPiece, tables) ? new byte[(int) firstPiece.length()] : null;
    }

    /** Returns null until the last piece. Then it returns the event, or only its start if the rest was dropped. */
    @Nullable
    Event add(Event piece) {
        if (body != null) {
            System.arraycopy(piece.data(), 0, body, (int) piece.pieceStart(), piece.data().length);
        }
        if (!piece.isLastPiece()) {
            return null;
        }
        return body == null ? firstPiece : firstPiece.withBody(body);
    }

    private static boolean needsBody(Event firstPiece, TableMaps tables) {
        if (RowEvents.kindOf(firstPiece.type()) != null) {
            TableMap table = tables.of(firstPiece);
            if (table != null) {
                RowEvents.checkSize(firstPiece, table, firstPiece.length());
            }
            return table != null;
        }
        return switch (firstPiece.type()) {
            case Event.QUERY,
                    Event.COMPRESSED_QUERY,
                    Event.EXECUTE_LOAD_QUERY,
                    Event.TABLE_MAP,
                    Event.PREVIOUS_GTIDS,
                    Event.MARIADB_GTID_LIST -> {
                SizeLimit.check("The binlog event at " + firstPiece.startOffset(), firstPiece.length());
                yield true;
            }
            default -> false;
        };
    }
}
