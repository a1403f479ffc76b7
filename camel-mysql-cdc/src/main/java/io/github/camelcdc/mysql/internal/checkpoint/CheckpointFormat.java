package io.github.camelcdc.mysql.internal.checkpoint;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.io.JsonEOFException;
import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.binlog.position.Offset;
import io.github.camelcdc.mysql.internal.binlog.position.Position;
import io.github.camelcdc.mysql.internal.checkpoint.Checkpoint.Chunk;
import io.github.camelcdc.mysql.internal.checkpoint.Checkpoint.Copy;
import io.github.camelcdc.mysql.internal.checkpoint.Checkpoint.Partial;
import io.github.camelcdc.mysql.internal.schema.Schema;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.io.IOException;
import java.time.Instant;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/**
 * A checkpoint as one line of ASCII JSON, described in docs/checkpoints.md. The checksum covers the compact form of
 * all other members, so indenting the text does no harm.
 *
 * <p>An instance remembers the last definitions it wrote, which are large and seldom change. One thread uses it.
 */
public final class CheckpointFormat {
    private static final int VERSION = 1;
    private static final String OPENING = "{\"version\":" + VERSION + ',';
    private static final String WAY_OUT =
            "It has been left as it is. Restore it from a backup, or remove it to copy the tables again";

    private @Nullable Schema lastSchema;
    private String lastSchemaText = "";

    @SuppressWarnings("ReferenceEquality") // Comparing the definitions would cost as much as writing them.
    public String write(String capture, Checkpoint checkpoint) {
        if (checkpoint.schema() != lastSchema) {
            lastSchemaText = SchemaJson.write(checkpoint.schema()).toString();
            lastSchema = checkpoint.schema();
        }
        Partial partial = checkpoint.partial();
        String progress = new JsonObject()
                .put("capture", capture)
                .put("position", JsonObject.of(checkpoint.position().toFields()))
                .put("current", partial == null ? null : writePartial(partial))
                .put("clean", checkpoint.clean())
                .put("selection", checkpoint.selection())
                .put(
                        "shadows",
                        checkpoint.shadows().stream()
                                .sorted(Comparator.comparing(TableId::toString))
                                .map(SchemaJson::writeId)
                                .toList())
                .put("snapshotOpen", checkpoint.snapshotOpen())
                .put(
                        "copies",
                        checkpoint.copies().stream()
                                .map(CheckpointFormat::writeCopy)
                                .toList())
                .toString();
        String middle = progress.substring(1, progress.length() - 1) + ",\"schema\":";
        String checksum = checksum(OPENING, middle, lastSchemaText, "}");
        return OPENING + "\"checksum\":\"" + checksum + "\"," + middle + lastSchemaText + '}';
    }

    /**
     * Refuses a text that is damaged, newer or another capture's.
     *
     * @param where the store's description
     */
    public static Checkpoint read(String capture, String text, String where) {
        String subject = "The checkpoint in " + where;
        if (text.isBlank()) {
            throw new CaptureException(subject + " is empty. " + WAY_OUT);
        }
        try {
            // Some editors put a byte order mark first.
            JsonObject json = JsonObject.parse(text.startsWith("\uFEFF") ? text.substring(1) : text);
            long version = json.number("version");
            if (version > VERSION) {
                throw new CaptureException(
                        subject + " has format version " + version + ", and this release reads up to " + VERSION
                                + ". It has been left as it is. Run the newer release that wrote it");
            }
            String stored = json.string("checksum");
            json.remove("checksum");
            if (!stored.equals(checksum(json.toString()))) {
                throw new IllegalArgumentException("its checksum does not match its content");
            }
            if (!json.string("capture").equals(capture)) {
                throw new CaptureException(
                        subject + " belongs to the capture '" + json.string("capture") + "', not to '" + capture
                                + "'. It has been left as it is. Use that name, or another place for this checkpoint");
            }
            return readVerified(json);
        } catch (JsonEOFException e) {
            throw new CaptureException(subject + " is damaged: it is cut short. " + WAY_OUT, e);
        } catch (IOException | IllegalArgumentException e) {
            String cause = e instanceof JsonProcessingException json
                    ? "it is not complete JSON (" + json.getOriginalMessage() + ')'
                    : e.getMessage();
            throw new CaptureException(subject + " is damaged: " + cause + ". " + WAY_OUT, e);
        }
    }

    private static Checkpoint readVerified(JsonObject json) {
        try {
            return new Checkpoint(
                    Position.fromFields(json.object("position").toStrings()),
                    json.has("current") ? readPartial(json.object("current")) : null,
                    json.string("selection"),
                    SchemaJson.read(json.object("schema")),
                    Set.copyOf(json.objects("shadows", SchemaJson::readId)),
                    json.objects("copies", CheckpointFormat::readCopy),
                    json.flag("snapshotOpen"),
                    json.flag("clean"));
        } catch (RuntimeException e) {
            throw new IllegalArgumentException(e.getMessage(), e);
        }
    }

    private static JsonObject writePartial(Partial partial) {
        return new JsonObject()
                .put("transaction", partial.transaction())
                .put("offset", partial.offset().toString())
                .put("time", Instant.ofEpochMilli(partial.timestamp()).toString())
                .put("statements", partial.statements())
                .put(
                        "changes",
                        partial.changes().entrySet().stream()
                                .map(entry -> SchemaJson.writeId(entry.getKey()).put("count", entry.getValue()))
                                .toList());
    }

    private static Partial readPartial(JsonObject json) {
        Map<TableId, Long> changes = new LinkedHashMap<>();
        for (JsonObject entry : json.objects("changes", Function.identity())) {
            changes.put(SchemaJson.readId(entry), entry.number("count"));
        }
        return new Partial(
                json.string("transaction"),
                Offset.parse(json.string("offset")),
                Instant.parse(json.string("time")).toEpochMilli(),
                json.integer("statements", 0),
                changes);
    }

    private static JsonObject writeCopy(Copy copy) {
        return SchemaJson.writeId(copy.table())
                .putIfSet("recovering", copy.recovering())
                .putIfSet("truncateFirst", copy.truncateFirst())
                .putIfSet("planned", copy.planned())
                .put("rows", copy.rows())
                .putIfSet("nextChunk", copy.nextChunk())
                .put(
                        "chunks",
                        copy.chunks().stream().map(CheckpointFormat::writeChunk).toList());
    }

    private static Copy readCopy(JsonObject json) {
        return new Copy(
                SchemaJson.readId(json),
                json.flag("recovering"),
                json.flag("truncateFirst"),
                json.flag("planned"),
                json.number("rows"),
                json.integer("nextChunk", 0),
                json.objects("chunks", CheckpointFormat::readChunk));
    }

    private static JsonObject writeChunk(Chunk chunk) {
        return new JsonObject()
                .put("number", chunk.number())
                .put("partition", chunk.partition())
                .put("partitionId", chunk.partitionId() == -1 ? null : chunk.partitionId())
                .put("after", chunk.after())
                .put("upTo", chunk.upTo());
    }

    private static Chunk readChunk(JsonObject json) {
        return new Chunk(
                json.integer("number", 0),
                json.integer("partitionId", -1),
                json.stringOrNull("partition"),
                json.stringsOrNull("after"),
                json.stringsOrNull("upTo"));
    }

    private static String checksum(String... pieces) {
        CRC32 crc = new CRC32();
        for (String piece : pieces) {
            crc.update(piece.getBytes(UTF_8));
        }
        return HexFormat.of().toHexDigits((int) crc.getValue());
    }
}
