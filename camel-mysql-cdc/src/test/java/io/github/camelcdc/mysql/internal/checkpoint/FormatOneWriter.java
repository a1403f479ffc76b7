package io.github.camelcdc.mysql.internal.checkpoint;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.camelcdc.mysql.internal.checkpoint.Checkpoint.Chunk;
import io.github.camelcdc.mysql.internal.checkpoint.Checkpoint.Copy;
import io.github.camelcdc.mysql.internal.checkpoint.Checkpoint.Partial;
import io.github.camelcdc.mysql.internal.schema.Column;
import io.github.camelcdc.mysql.internal.schema.Index;
import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.time.Instant;
import java.util.stream.Collectors;
import java.util.zip.CRC32;

/** Writes a checkpoint as the first release did. Like the fixture that it is checked against, it never changes. */
final class FormatOneWriter {
    private FormatOneWriter() {}

    static String write(String capture, Checkpoint checkpoint) {
        String progress = new JsonObject()
                .put("capture", capture)
                .put("position", JsonObject.of(checkpoint.position().toFields()))
                .put("current", checkpoint.partial() == null ? null : partial(checkpoint.partial()))
                .put("clean", checkpoint.clean())
                .put("selection", checkpoint.selection())
                .put(
                        "shadows",
                        checkpoint.shadows().stream().map(FormatOneWriter::id).toList())
                .put("snapshotOpen", checkpoint.snapshotOpen())
                .put(
                        "copies",
                        checkpoint.copies().stream().map(FormatOneWriter::copy).toList())
                .toString();
        String rest = checkpoint.schema().tables().values().stream()
                .map(table -> table(table).toString())
                .collect(Collectors.joining(
                        ",",
                        progress.substring(1, progress.length() - 1) + ",\"schema\":{\"databases\":"
                                + JsonObject.of(checkpoint.schema().databaseCollations()) + ",\"tables\":[",
                        "]}}"));
        CRC32 crc = new CRC32();
        crc.update("{\"version\":1,".getBytes(UTF_8));
        crc.update(rest.getBytes(UTF_8));
        return "{\"version\":1,\"checksum\":\"%08x\",".formatted(crc.getValue()) + rest;
    }

    private static JsonObject id(TableId table) {
        return new JsonObject().put("database", table.database()).put("table", table.table());
    }

    private static JsonObject partial(Partial partial) {
        return new JsonObject()
                .put("transaction", partial.transaction())
                .put("offset", partial.offset().toString())
                .put("time", Instant.ofEpochMilli(partial.timestamp()).toString())
                .put("statements", partial.statements())
                .put(
                        "changes",
                        partial.changes().entrySet().stream()
                                .map(entry -> id(entry.getKey()).put("count", entry.getValue()))
                                .toList());
    }

    private static JsonObject copy(Copy copy) {
        return id(copy.table())
                .putIfSet("recovering", copy.recovering())
                .putIfSet("truncateFirst", copy.truncateFirst())
                .putIfSet("planned", copy.planned())
                .put("rows", copy.rows())
                .putIfSet("nextChunk", copy.nextChunk())
                .put(
                        "chunks",
                        copy.chunks().stream().map(FormatOneWriter::chunk).toList());
    }

    private static JsonObject chunk(Chunk chunk) {
        return new JsonObject()
                .put("number", chunk.number())
                .put("partition", chunk.partition())
                .put("partitionId", chunk.partitionId() == -1 ? null : chunk.partitionId())
                .put("after", chunk.after())
                .put("upTo", chunk.upTo());
    }

    private static JsonObject table(TableDefinition table) {
        return id(table.id())
                .put("engine", table.engine())
                .put("collation", table.collation())
                .put(
                        "columns",
                        table.columns().stream().map(FormatOneWriter::column).toList())
                .put(
                        "indexes",
                        table.indexes().stream().map(FormatOneWriter::index).toList());
    }

    private static JsonObject column(Column column) {
        return new JsonObject()
                .put("name", column.name())
                .put("type", column.type().name())
                .putIfSet("length", column.length())
                .putIfSet("scale", column.scale())
                .putIfSet("unsigned", column.unsigned())
                .putIfSet("nullable", column.nullable())
                .put("charset", column.charset())
                .put("collation", column.collation())
                .putIfSet("members", column.members());
    }

    private static JsonObject index(Index index) {
        return new JsonObject()
                .put("name", index.name())
                .putIfSet("unique", index.unique())
                .putIfSet("hashed", index.hashed())
                .put(
                        "parts",
                        index.parts().stream()
                                .map(part -> new JsonObject()
                                        .put("column", part.column())
                                        .putIfSet("prefix", part.prefix())
                                        .putIfSet("descending", part.descending()))
                                .toList());
    }
}
