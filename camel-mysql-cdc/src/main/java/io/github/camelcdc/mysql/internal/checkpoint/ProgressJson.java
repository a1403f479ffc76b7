package io.github.camelcdc.mysql.internal.checkpoint;

import io.github.camelcdc.mysql.internal.binlog.position.Offset;
import io.github.camelcdc.mysql.internal.binlog.position.Position;
import io.github.camelcdc.mysql.internal.checkpoint.Checkpoint.Chunk;
import io.github.camelcdc.mysql.internal.checkpoint.Checkpoint.Copy;
import io.github.camelcdc.mysql.internal.checkpoint.Checkpoint.Partial;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Reads and writes the JSON for a capture's position and copies, which is the same in every checkpoint format. */
final class ProgressJson {
    private ProgressJson() {}

    /**
     * Writes the head: the members that nearly every save changes. Its size does not depend on the number of tables.
     */
    static JsonObject writeHead(Checkpoint checkpoint) {
        Partial partial = checkpoint.partial();
        return new JsonObject()
                .put("position", JsonObject.of(checkpoint.position().toFields()))
                .put("current", partial == null ? null : writePartial(partial))
                .put("clean", checkpoint.clean())
                .put("snapshotOpen", checkpoint.snapshotOpen());
    }

    static Position readPosition(JsonObject head) {
        return Position.fromFields(head.object("position").toStrings());
    }

    static Partial readPartial(JsonObject json, Map<TableId, Long> changes) {
        return new Partial(
                json.string("transaction"),
                Offset.parse(json.string("offset")),
                Instant.parse(json.string("time")).toEpochMilli(),
                json.integer("statements", 0),
                changes);
    }

    static JsonObject writeCopy(Copy copy) {
        return new JsonObject()
                .putIfSet("recovering", copy.recovering())
                .putIfSet("truncateFirst", copy.truncateFirst())
                .putIfSet("planned", copy.planned())
                .put("rows", copy.rows())
                .putIfSet("nextChunk", copy.nextChunk())
                .put("refresh", copy.refresh())
                .put("rebuild", Rebuild.write(copy.rebuild()))
                .put("nextRebuild", Rebuild.write(copy.nextRebuild()))
                .put("queuedRefreshes", copy.queuedRefreshes().isEmpty() ? null : copy.queuedRefreshes())
                .put(
                        "chunks",
                        copy.chunks().stream().map(ProgressJson::writeChunk).toList());
    }

    static Copy readCopy(TableId table, JsonObject json) {
        return new Copy(
                table,
                json.flag("recovering"),
                json.flag("truncateFirst"),
                json.flag("planned"),
                json.number("rows"),
                json.integer("nextChunk", 0),
                json.objects("chunks", ProgressJson::readChunk),
                json.stringOrNull("refresh"),
                Objects.requireNonNullElse(json.stringsOrNull("queuedRefreshes"), List.of()),
                Rebuild.read(json, "rebuild"),
                Rebuild.read(json, "nextRebuild"));
    }

    private static JsonObject writePartial(Partial partial) {
        return new JsonObject()
                .put("transaction", partial.transaction())
                .put("offset", partial.offset().toString())
                .put("time", Instant.ofEpochMilli(partial.timestamp()).toString())
                .put("statements", partial.statements());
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
}
