package io.github.camelcdc.mysql.internal.capture.ledger;

import io.github.camelcdc.mysql.internal.checkpoint.Checkpoint;
import io.github.camelcdc.mysql.internal.key.Key;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** Converts a {@link TableCopy} to the form in which a checkpoint stores it, and back. */
final class StoredCopies {

    private StoredCopies() {}

    static Checkpoint.Copy store(TableCopy copy) {
        return progressOf(copy)
                .withRefreshes(copy.refreshCondition(), List.copyOf(copy.queuedRefreshes))
                .withRebuilds(copy.rebuild, copy.nextRebuild);
    }

    static TableCopy restore(Checkpoint.Copy stored, Ledger.KeyParser parser) {
        TableCopy copy = new TableCopy(stored.table(), stored.recovering(), stored.truncateFirst(), stored.refresh());
        copy.queuedRefreshes.addAll(stored.queuedRefreshes());
        copy.hasRereads = copy.queuedRefreshes.hasRereads();
        copy.lacksRows = copy.awaitsRereads();
        copy.planned = stored.planned();
        copy.started = stored.planned();
        copy.resumed = stored.planned();
        copy.rows = stored.rows();
        copy.rebuild = stored.rebuild();
        copy.nextRebuild = stored.nextRebuild();
        copy.chunks.nextNumber = stored.nextChunk();
        List<List<String>> texts = stored.chunks().stream()
                .flatMap(chunk -> Stream.of(chunk.after(), chunk.upTo()))
                .filter(Objects::nonNull)
                .toList();
        Iterator<Key> bounds = (texts.isEmpty() ? List.<Key>of() : parser.parse(stored.table(), texts)).iterator();
        for (Checkpoint.Chunk chunk : stored.chunks()) {
            Key after = chunk.after() == null ? null : bounds.next();
            Key upTo = chunk.upTo() == null ? null : bounds.next();
            copy.chunks.add(new Chunk(copy, chunk.number(), chunk.partitionId(), chunk.partition(), after, upTo));
        }
        copy.swept = copy.isCopied();
        return copy;
    }

    private static Checkpoint.Copy progressOf(TableCopy copy) {
        if ((copy.unresumable && !copy.isCopied()) || copy.awaitsSweep()) {
            return copy.isRefresh() ? Checkpoint.Copy.first(copy.table) : Checkpoint.Copy.again(copy.table);
        }
        if (!copy.started || copy.truncateFirst) {
            return new Checkpoint.Copy(copy.table, copy.recovering, copy.truncateFirst, false, 0, 0, List.of());
        }
        List<Chunk> left = copy.chunks.all();
        long rows = copy.rows
                + left.stream().mapToLong(chunk -> chunk.rowsBeforeStop).sum();
        return new Checkpoint.Copy(
                copy.table,
                copy.recovering,
                false,
                true,
                rows,
                copy.chunks.nextNumber,
                left.stream().map(Chunk::stored).toList());
    }
}
