package io.github.camelcdc.mysql.internal.read;

import static java.util.Objects.requireNonNull;

import io.github.camelcdc.mysql.internal.TempFile;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Queue;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A queue of rows that is filled once and then read once. Rows beyond a memory limit go to a temporary file. Not
 * thread-safe.
 */
public final class RowSpool implements Iterator<@Nullable Object[]>, AutoCloseable {
    /** Rows are written in blocks of this size, which takes far less room and time than writing each alone. */
    private static final long BLOCK_BYTES = 32 << 10;

    /** The rows come in this order: those in memory, those in the file, and those of the block that is not full yet. */
    private final Queue<@Nullable Object[]> memory = new ArrayDeque<>();

    private final Queue<@Nullable Object[]> block = new ArrayDeque<>();
    private long memoryLeft;
    private long blockBytes;
    private @Nullable TempFile file;
    private @Nullable ObjectOutputStream out;
    private @Nullable ObjectInputStream in;
    private long inFile;

    public RowSpool(long memoryBytes) {
        this.memoryLeft = memoryBytes;
    }

    public void add(@Nullable Object[] values, long bytes) {
        memoryLeft -= bytes;
        if (memoryLeft >= 0) {
            memory.add(values);
            return;
        }
        block.add(values);
        blockBytes += bytes;
        if (blockBytes > BLOCK_BYTES) {
            writeBlock();
        }
    }

    public long size() {
        return memory.size() + inFile + block.size();
    }

    @Override
    public boolean hasNext() {
        return size() > 0;
    }

    @Override
    public @Nullable Object[] next() {
        if (memory.isEmpty() && inFile > 0) {
            readBlock();
        }
        return memory.isEmpty() ? block.remove() : memory.remove();
    }

    /** Takes the next rows, at most so many. */
    public List<@Nullable Object[]> next(int most) {
        return Stream.<@Nullable Object[]>generate(this::next)
                .limit(Math.min(most, size()))
                .toList();
    }

    @Override
    public void close() {
        if (file != null) {
            file.close();
        }
    }

    private void writeBlock() {
        try {
            if (out == null) {
                file = new TempFile();
                out = new ObjectOutputStream(file.out());
            }
            out.writeObject(block.toArray(new Object[0][]));
            // Without a reset, the object streams keep a reference to every value written.
            out.reset();
        } catch (IOException e) {
            throw TempFile.fault(e);
        }
        inFile += block.size();
        block.clear();
        blockBytes = 0;
    }

    private void readBlock() {
        try {
            if (in == null) {
                requireNonNull(out).flush();
                in = new ObjectInputStream(requireNonNull(file).rewind());
            }
            Collections.addAll(memory, (Object[][]) in.readObject());
            inFile -= memory.size();
        } catch (IOException e) {
            throw TempFile.fault(e);
        } catch (ClassNotFoundException e) {
            throw new IllegalStateException(e);
        }
    }
}
