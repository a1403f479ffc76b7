package io.github.camelcdc.mysql.internal.capture.tables;

import static java.util.Objects.requireNonNull;

import io.github.camelcdc.mysql.internal.event.TableView;
import io.github.camelcdc.mysql.internal.key.KeyCodec;
import io.github.camelcdc.mysql.internal.schema.Index;
import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import io.github.camelcdc.mysql.internal.snapshot.TableReader;
import io.github.camelcdc.mysql.internal.source.Source;
import io.github.camelcdc.mysql.internal.table.TableId;
import io.github.camelcdc.mysql.internal.value.Charsets;
import io.github.camelcdc.mysql.internal.value.RowCodec;
import io.github.camelcdc.mysql.internal.value.RowDecoder;
import io.github.camelcdc.mysql.internal.value.RowLayout;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The means to decode, read and show the rows of one table definition. */
public final class TableAccess {
    private static final Logger LOG = LoggerFactory.getLogger(TableAccess.class);

    private final TableDefinition definition;
    private final RowCodec codec;
    private final TableView view;

    private final Source source;
    private final int[] keyColumns;
    private final boolean collatedKey;
    private @Nullable TableReader reader;
    private @Nullable Boolean paged;

    // The stream's thread alone uses these.
    private @Nullable RowLayout layout;
    private @Nullable RowDecoder decoder;

    TableAccess(TableDefinition definition, TableView view, Source source, Charsets charsets) {
        this.definition = definition;
        this.view = view;
        this.source = source;
        this.codec = new RowCodec(definition, source.server().dialect(), charsets);
        this.keyColumns = definition.keyColumns();
        Index key = definition.key();
        this.collatedKey = key != null
                && key.parts().stream()
                        .anyMatch(part -> part.prefix() > 0
                                || definition
                                                .columns()
                                                .get(definition.indexOf(part.column()))
                                                .collation()
                                        != null);
    }

    public TableDefinition definition() {
        return definition;
    }

    /** The columns that the route sees. */
    public TableView view() {
        return view;
    }

    public TableId id() {
        return definition.id();
    }

    public boolean hasKey() {
        return keyColumns.length > 0;
    }

    /** Whether the server may take two different values of the key for the same. */
    public boolean hasCollatedKey() {
        return collatedKey;
    }

    /** Made at first use, because only a table that is being copied needs its key's order. */
    public synchronized TableReader reader() {
        if (reader == null) {
            reader = new TableReader(codec, source);
        }
        return reader;
    }

    /** Whether it is copied in pages. If not, it is copied as a table without a key is, and its changes have no Key. */
    public synchronized boolean isPaged() {
        if (paged == null) {
            String obstacle = hasKey() ? keys().whyUnordered() : null;
            if (obstacle != null) {
                LOG.warn("{}. It is copied as one chunk, like a table without a key", obstacle);
            }
            paged = hasKey() && obstacle == null;
        }
        return paged;
    }

    public KeyCodec keys() {
        return requireNonNull(reader().keys());
    }

    @SuppressWarnings("ReferenceEquality") // The binlog keeps the instance while the layout is unchanged.
    public RowDecoder decoder(RowLayout logged) {
        if (decoder == null || logged != layout) {
            decoder = codec.decoder(logged);
            layout = logged;
        }
        return decoder;
    }

    public boolean sameKey(@Nullable Object[] before, @Nullable Object[] after) {
        for (int part = 0; part < keyColumns.length; part++) {
            if (!Objects.deepEquals(codec.keyValue(before, part), codec.keyValue(after, part))) {
                return false;
            }
        }
        return true;
    }

    /** A hash of the row's key, which is the same for all rows of a table without a key. */
    public int keyHash(@Nullable Object[] row) {
        int hash = id().hashCode();
        for (int column : keyColumns) {
            hash = 31 * hash
                    + (row[column] instanceof byte[] bytes ? Arrays.hashCode(bytes) : Objects.hashCode(row[column]));
        }
        // Keys that rise in steps would otherwise share a few lanes.
        return (hash * 0x9E3779B9) >>> 16;
    }
}
