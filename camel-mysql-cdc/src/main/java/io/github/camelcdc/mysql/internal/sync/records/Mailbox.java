package io.github.camelcdc.mysql.internal.sync.records;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.checkpoint.Digests;
import io.github.camelcdc.mysql.internal.checkpoint.JsonObject;
import io.github.camelcdc.mysql.internal.sync.connection.TargetConnection;
import io.github.camelcdc.mysql.internal.sync.product.SqlBuilder;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;

/**
 * The rows of the records table through which other processes reach a running capture: its {@link Heartbeat}, requests, answers, and
 * the copies that it has accepted. They have keys of their own, so reading them touches no table's record, and no transaction that
 * writes rows locks a request. Nothing here commits.
 *
 * <p>Whoever deletes a request's row decides its fate: the capture does so to answer it, and the sender to withdraw it.
 */
public final class Mailbox {
    private static final String HEARTBEAT = "heartbeat";
    private static final String REQUEST = "request-";
    private static final String COPY = "copy-";

    /** A longer text is compressed. The status of 10,000 tables would otherwise come near max_allowed_packet. */
    private static final int LONGEST_PLAIN_TEXT = 16 << 10;

    private final RecordRows inbox;
    private final RecordRows answers;

    /**
     * What one instance is asked to do. No other instance does it, so a request never fires after a restart.
     *
     * @param id begins with the time of sending, so ids sort by age
     */
    public record Request(String id, String instance, String action, String body) {
        public static Request of(long now, String instance, String action, String body) {
            return new Request(timeInId(now) + UUID.randomUUID().toString().replace("-", ""), instance, action, body);
        }

        public boolean wasSentBefore(long time) {
            return id.compareTo(timeInId(time)) < 0;
        }
    }

    /**
     * All that waits for the capture, oldest first.
     *
     * @param copies the ids of the accepted requests that no checkpoint holds yet
     */
    public record Inbox(@Nullable Heartbeat heartbeat, List<Request> requests, List<String> copies) {}

    public Mailbox(ProgressTable progress) {
        TableId table = TableRecords.tableBeside(progress.location());
        this.inbox = new RecordRows(Digests.partPrefix(progress.capture()) + "inbox", table);
        this.answers = new RecordRows(Digests.partPrefix(progress.capture()) + "answers", table);
    }

    /** The target's time in epoch milliseconds. Sender and capture may be on machines whose clocks differ. */
    public static long now(TargetConnection connection) {
        return connection
                .list(
                        "read the time",
                        SqlBuilder.of("SELECT " + connection.dialect().epochMillisOf("CURRENT_TIMESTAMP(3)")),
                        row -> row.getLong(1))
                .get(0);
    }

    public boolean exists(TargetConnection connection) {
        return ProgressTable.exists(connection, inbox.table());
    }

    public void create(TargetConnection connection) {
        connection.update(
                "create " + inbox.table(), SqlBuilder.of(connection.ddl().createRecordsTable(inbox.table())));
    }

    /** One query. It leaves out the texts of accepted copies, which may name thousands of tables. */
    public Inbox read(TargetConnection connection) {
        Heartbeat heartbeat = null;
        List<Request> requests = new ArrayList<>();
        List<String> copies = new ArrayList<>();
        SqlBuilder query = SqlBuilder.of(
                "SELECT id, CASE WHEN id LIKE '" + COPY + "%' THEN '' ELSE content END FROM "
                        + connection.dialect().quote(inbox.table()) + " WHERE capture = ? ORDER BY id",
                inbox.capture());
        for (Map.Entry<String, String> row :
                connection.list("read " + inbox.table(), query, row -> Map.entry(row.getString(1), row.getString(2)))) {
            String key = row.getKey();
            if (key.equals(HEARTBEAT)) {
                heartbeat = Heartbeat.parse(row.getValue());
            } else if (key.startsWith(COPY)) {
                copies.add(key.substring(COPY.length()));
            } else if (key.startsWith(REQUEST)) {
                requests.add(requestOf(key.substring(REQUEST.length()), row.getValue()));
            }
        }
        return new Inbox(heartbeat, requests, copies);
    }

    public void write(TargetConnection connection, Heartbeat heartbeat) {
        inbox.write(connection, HEARTBEAT, "", heartbeat.toText());
    }

    public void send(TargetConnection connection, Request request) {
        Map<String, String> fields =
                Map.of("instance", request.instance(), "action", request.action(), "body", request.body());
        inbox.write(connection, REQUEST + request.id(), "", pack(JsonObject.of(fields)));
    }

    /** Deletes a request, and returns false if someone else has. It waits for their commit. */
    public boolean take(TargetConnection connection, Request request) {
        return delete(connection, inbox, "=", REQUEST + request.id());
    }

    public void answer(TargetConnection connection, Request request, JsonObject answer) {
        answers.write(connection, request.id(), "", pack(answer));
    }

    public @Nullable JsonObject answerTo(TargetConnection connection, Request request) {
        return answers.read(connection, request.id()).map(this::unpack).orElse(null);
    }

    public void deleteAnswer(TargetConnection connection, Request request) {
        delete(connection, answers, "=", request.id());
    }

    public void deleteAnswersBefore(TargetConnection connection, long time) {
        delete(connection, answers, "<", timeInId(time));
    }

    public void writeCopy(TargetConnection connection, String id, JsonObject copy) {
        inbox.write(connection, COPY + id, "", pack(copy));
    }

    public @Nullable JsonObject readCopy(TargetConnection connection, String id) {
        return inbox.read(connection, COPY + id).map(this::unpack).orElse(null);
    }

    public void deleteCopy(TargetConnection connection, String id) {
        delete(connection, inbox, "=", COPY + id);
    }

    private static boolean delete(TargetConnection connection, RecordRows rows, String comparison, String id) {
        SqlBuilder statement = SqlBuilder.of(
                "DELETE FROM " + connection.dialect().quote(rows.table()) + " WHERE capture = ? AND id " + comparison
                        + " ?",
                rows.capture(),
                id);
        return connection.update("write to " + rows.table(), statement) > 0;
    }

    /** A damaged request is addressed to nobody, and so expires. */
    private Request requestOf(String id, String text) {
        try {
            JsonObject json = unpack(text);
            return new Request(id, json.string("instance"), json.string("action"), json.string("body"));
        } catch (CaptureException | IllegalArgumentException e) {
            return new Request(id, "", "", "");
        }
    }

    private static String timeInId(long millis) {
        return String.format(Locale.ROOT, "%014d", millis);
    }

    private static String pack(JsonObject json) {
        String text = json.toString();
        if (text.length() <= LONGEST_PLAIN_TEXT) {
            return text;
        }
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(bytes)) {
            out.write(text.getBytes(UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return Base64.getEncoder().encodeToString(bytes.toByteArray());
    }

    private JsonObject unpack(String text) {
        try {
            if (text.startsWith("{")) {
                return JsonObject.parse(text);
            }
            try (InputStream in = new GZIPInputStream(
                    new ByteArrayInputStream(Base64.getDecoder().decode(text)))) {
                return JsonObject.parse(new String(in.readAllBytes(), UTF_8));
            }
        } catch (IOException | IllegalArgumentException e) {
            throw new CaptureException(
                    "The target's table " + inbox.table() + " has a damaged request. Delete its rows whose capture is '"
                            + inbox.capture() + "'",
                    e);
        }
    }
}
