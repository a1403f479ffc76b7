package io.github.camelcdc.mysql.internal.binlog;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.binlog.position.Offset;
import io.github.camelcdc.mysql.internal.binlog.position.Position;
import io.github.camelcdc.mysql.internal.source.Source;
import io.github.camelcdc.mysql.internal.source.SourceSettings;
import io.github.camelcdc.mysql.internal.value.Bytes;
import io.github.camelcdc.mysql.internal.value.Charsets;
import io.github.camelcdc.mysql.model.SslMode;
import io.github.camelcdc.mysql.testing.Proxy;
import io.github.camelcdc.mysql.testing.TestServer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Reads a server's binlog for a test, and tells rows of tables that start with an INT key as short texts. */
final class Reader implements AutoCloseable {
    final Source source;
    final Binlog binlog;
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private BinlogStream stream;
    private Position position;

    /** What was seen of a transaction with entries or missing rows. */
    record Seen(Offset start, Position end, String gtid, boolean xa, boolean incomplete, List<Entry> entries) {}

    Reader(TestServer server) {
        this(server.settings());
        server.awaitQuietBinlog();
    }

    Reader(SourceSettings settings) {
        source = new Source(settings);
        binlog = new Binlog(source, new Charsets(source), threads);
    }

    static SourceSettings settings(int port, String user, String password, SslMode sslMode, Path caFile) {
        long replicaId = new Random().nextLong(100_000, 1L << 31);
        return new SourceSettings("127.0.0.1", port, user, () -> password, sslMode, caFile, null, Map.of(), replicaId);
    }

    static SourceSettings through(Proxy proxy) {
        return settings(proxy.port(), "root", "", SslMode.DISABLED, null);
    }

    Reader fromNow() {
        return from(binlog.now());
    }

    /** Goes through the stored form, as after a restart. */
    Reader resuming(Position stored) {
        if (stream != null) {
            stream.close();
        }
        return from(binlog.resume(Position.fromFields(stored.toFields())));
    }

    Reader from(Position start) {
        if (stream != null) {
            stream.close();
        }
        position = start;
        stream = binlog.open(start, table -> !table.table().equals("unwanted"));
        return this;
    }

    BinlogStream stream() {
        return stream;
    }

    Position position() {
        return position;
    }

    Offset end() {
        return source.query(connection -> Binlog.end(connection, source.server().dialect()));
    }

    /** Reads to the present end of the log. */
    List<Seen> transactions() throws InterruptedException {
        Offset end = end();
        List<Seen> seen = new ArrayList<>();
        while (position.offset().isBefore(end)) {
            Transaction transaction = stream.poll(60_000);
            assertNotNull(transaction, "stuck at " + position + " before " + end);
            assertTrue(position.offset().isBefore(transaction.end().offset()));
            position = transaction.end();
            List<Entry> entries = new ArrayList<>();
            for (Entry entry = transaction.next(); entry != null; entry = transaction.next()) {
                entries.add(entry);
            }
            if (!entries.isEmpty() || transaction.incomplete()) {
                seen.add(new Seen(
                        transaction.start(),
                        position,
                        transaction.gtid(),
                        transaction.xa(),
                        transaction.incomplete(),
                        entries));
            }
        }
        return seen;
    }

    List<Entry> entries() throws InterruptedException {
        return transactions().stream().flatMap(each -> each.entries().stream()).toList();
    }

    /** Such as "INSERT t 7" for each row event, with the key of its first row. */
    List<String> rows() throws InterruptedException {
        return describe(entries());
    }

    static List<String> describe(List<Entry> entries) {
        List<String> texts = new ArrayList<>();
        for (Entry entry : entries) {
            if (entry instanceof Entry.Rows rows) {
                int key = rows.images().position() + (rows.layout().types().length + 7) / 8;
                texts.add(rows.kind() + " " + rows.table().table() + " "
                        + new Bytes(rows.images().data(), key, key + 4).i32());
            }
        }
        return texts;
    }

    /** Polls until the stream fails. */
    <T extends CaptureException> T failure(Class<T> type) {
        T fault = assertThrows(type, () -> {
            for (Transaction next = stream.poll(60_000); next != null; next = stream.poll(60_000)) {
                position = next.end();
            }
        });
        assertEquals(type, fault.getClass(), fault.getMessage());
        return fault;
    }

    @Override
    public void close() {
        binlog.close();
        source.close();
        threads.shutdown();
    }
}
