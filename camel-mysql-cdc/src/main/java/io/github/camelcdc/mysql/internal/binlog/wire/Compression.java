package io.github.camelcdc.mysql.internal.binlog.wire;

import com.github.luben.zstd.RecyclingBufferPool;
import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.value.Bytes;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.function.Consumer;
import java.util.zip.InflaterInputStream;

/** MariaDB's compressed events and MySQL's compressed transactions. No claimed length is allocated before it is met. */
public final class Compression {
    private static final int END_OF_HEADER = 0;
    private static final int ALGORITHM = 2;
    private static final int ZSTD = 0;
    private static final int NONE = 255;

    private Compression() {}

    /** Inflates the rest of a MariaDB event. */
    public static byte[] inflate(Event event, Bytes in) {
        int header = in.u8();
        long length = in.bigEndian(header & 7);
        if ((header & 0xf0) != 0x80 || length > Event.LONGEST) {
            throw event.damaged("its compression header is malformed");
        }
        try (InputStream plain =
                new InflaterInputStream(new ByteArrayInputStream(in.data(), in.position(), in.remaining()))) {
            byte[] data = readExactly(plain, length);
            if (plain.read() >= 0) {
                throw event.damaged("it inflates to more than it says");
            }
            return data;
        } catch (IOException e) {
            throw event.damaged("it cannot be inflated: " + e.getMessage());
        }
    }

    /** Passes on the events of a MySQL payload one by one, each with the payload's place in the log. */
    public static void unpack(Event payload, InputStream body, Consumer<Event> events) {
        try (InputStream in = decompressing(payload, body)) {
            byte[] head = new byte[Event.HEADER_LENGTH];
            for (int read = in.readNBytes(head, 0, head.length); read > 0; read = in.readNBytes(head, 0, head.length)) {
                Bytes header = new Bytes(head, 0, read);
                long seconds = header.u32();
                int type = header.u8();
                long serverId = header.u32();
                long size = header.u32();
                header.skip(4); // an end offset of zero
                int flags = header.u16();
                if (size < Event.HEADER_LENGTH || size > Event.LONGEST || type == Event.PAYLOAD) {
                    throw payload.damaged("an event inside it is malformed");
                }
                byte[] data = readExactly(in, size - Event.HEADER_LENGTH);
                events.accept(new Event(
                        type, flags, seconds, serverId, data, payload.file(), payload.start(), payload.end()));
            }
        } catch (IOException e) {
            throw payload.damaged("it cannot be decompressed: " + e.getMessage());
        }
    }

    private static InputStream decompressing(Event payload, InputStream body) throws IOException {
        long algorithm = ZSTD;
        for (int field = body.read(); field != END_OF_HEADER; field = body.read()) {
            Bytes value = new Bytes(readExactly(body, readExactly(body, 1)[0] & 0xff));
            if (field == ALGORITHM) {
                algorithm = value.packed();
            }
        }
        if (algorithm != ZSTD && algorithm != NONE) {
            throw new CaptureException("The transaction at " + payload.startOffset() + " is compressed with algorithm "
                    + algorithm + "; only zstd is supported. Set binlog_transaction_compression = OFF");
        }
        return algorithm == NONE
                ? body
                : new BufferedInputStream(new ZstdInputStreamNoFinalizer(body, RecyclingBufferPool.INSTANCE));
    }

    private static byte[] readExactly(InputStream in, long length) throws IOException {
        byte[] data = in.readNBytes((int) length);
        if (data.length < length) {
            throw new EOFException("it ends early");
        }
        return data;
    }
}
