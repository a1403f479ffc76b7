package io.github.camelcdc.mysql.internal.sync.write;

import io.github.camelcdc.mysql.internal.TempFile;
import java.io.IOException;
import java.io.InputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Holds rows that are added first and read afterwards. All but the last {@link #ROWS_IN_MEMORY} are in a temporary file. */
final class RowSpool implements AutoCloseable {
    private static final int ROWS_IN_MEMORY = 4096;

    private final ArrayList<@Nullable Object[]> last = new ArrayList<>();
    private @Nullable TempFile file;
    private long written;

    void add(@Nullable Object[] row) {
        if (last.size() == ROWS_IN_MEMORY) {
            try {
                file = file == null ? new TempFile() : file;
                ObjectOutputStream out = new ObjectOutputStream(file.out());
                out.writeObject(last.toArray(new Object[0][]));
                out.flush();
            } catch (IOException e) {
                throw TempFile.fault(e);
            }
            written++;
            last.clear();
        }
        last.add(row);
    }

    boolean isEmpty() {
        return last.isEmpty();
    }

    /** Passes the rows on, some at a time. */
    void read(Consumer<List<@Nullable Object[]>> each) {
        if (file != null) {
            try {
                InputStream in = file.rewind();
                for (long i = 0; i < written; i++) {
                    each.accept(Arrays.asList((Object[][]) new ObjectInputStream(in).readObject()));
                }
            } catch (IOException e) {
                throw TempFile.fault(e);
            } catch (ClassNotFoundException e) {
                throw new IllegalStateException(e);
            }
        }
        each.accept(last);
    }

    @Override
    public void close() {
        if (file != null) {
            file.close();
        }
    }
}
