package io.github.camelcdc.mysql.internal.binlog.wire;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.function.Consumer;

/** Reads a dump from an array in place of a socket. */
public final class RecordedDump {
    private RecordedDump() {}

    public static void read(byte[] packets, Consumer<Event> events) throws IOException {
        byte[] ended = Arrays.copyOf(packets, packets.length + 5);
        ended[packets.length] = 1;
        ended[packets.length + 4] = Login.END;
        EventReader reader = new EventReader(new ByteArrayInputStream(ended));
        for (Event event = reader.next(); event != null; event = reader.next()) {
            events.accept(event);
        }
    }
}
