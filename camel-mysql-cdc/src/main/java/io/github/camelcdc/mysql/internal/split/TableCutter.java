package io.github.camelcdc.mysql.internal.split;

import io.github.camelcdc.mysql.internal.filter.Condition;
import io.github.camelcdc.mysql.internal.filter.KeyBound;
import io.github.camelcdc.mysql.internal.filter.KeyBounds;
import io.github.camelcdc.mysql.internal.filter.RowFilter;
import io.github.camelcdc.mysql.internal.filter.RowFilters;
import io.github.camelcdc.mysql.internal.key.KeyCodec;
import io.github.camelcdc.mysql.internal.key.KeyRange;
import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import io.github.camelcdc.mysql.internal.snapshot.KeySample;
import io.github.camelcdc.mysql.internal.snapshot.TableReader;
import io.github.camelcdc.mysql.internal.source.Source;
import io.github.camelcdc.mysql.internal.value.Charsets;
import io.github.camelcdc.mysql.internal.value.RowCodec;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Cuts a table into key ranges with about the same number of rows. The rows are counted, so gaps and skew in the keys
 * do not matter.
 */
final class TableCutter {
    private static final Logger LOG = LoggerFactory.getLogger(TableCutter.class);

    /**
     * How many keys to sample for each part. A sample has at least half as many as asked for, so a range's size is off
     * by at most an eighth of the average.
     */
    private static final int KEYS_PER_PART = 16;

    private final Source source;
    private final RowFilters filters;
    private final Charsets charsets;

    /** Takes the user's own row filters. Only rows in the key range that those filters can match are counted. */
    TableCutter(Source source, RowFilters filters) {
        this.source = source;
        this.filters = filters;
        this.charsets = new Charsets(source);
    }

    /**
     * Returns the conditions for at most {@code parts} key ranges, such that every possible key is in exactly one.
     * Returns an empty list if the table cannot be cut.
     */
    List<String> cut(TableDefinition table, int parts) {
        RowCodec codec = new RowCodec(table, source.server().dialect(), charsets);
        TableReader reader = new TableReader(codec, source);
        KeyCodec keys = reader.keys();
        if (keys == null) {
            return leaveWhole(table, "it has no key");
        }
        KeyBounds bounds = new KeyBounds(codec, keys, source);
        if (!bounds.narrowTheCopy()) {
            return leaveWhole(table, "its index holds only prefixes, or has an order that is not known");
        }
        KeyRange range = rangeOf(filters.conditionFor(table.id()), codec, reader);
        KeySample sample = source.query(connection -> KeySample.take(connection, reader, range, parts * KEYS_PER_PART));
        Map<KeyBound, Long> rowsUpTo = new TreeMap<>();
        sample.keys().forEach((position, key) -> {
            KeyBound bound = bounds.after(key);
            if (bound != null) {
                rowsUpTo.merge(bound, position, Math::max);
            }
        });
        if (rowsUpTo.isEmpty()) {
            return leaveWhole(
                    table, sample.rows() == 0 ? "it is empty" : "a filter cannot compare its key with < and >");
        }
        return conditionsBetween(evenBounds(rowsUpTo, sample.rows(), parts));
    }

    private KeyRange rangeOf(@Nullable Condition condition, RowCodec codec, TableReader reader) {
        if (condition == null) {
            return KeyRange.ALL;
        }
        RowFilter filter = condition.bind(codec, source);
        return source.query(connection -> filter.keyRange(connection, reader, null));
    }

    private static SortedSet<KeyBound> evenBounds(Map<KeyBound, Long> rowsUpTo, long rows, int parts) {
        SortedSet<KeyBound> chosen = new TreeSet<>();
        for (int part = 1; part < parts; part++) {
            double ideal = (double) rows * part / parts;
            chosen.add(Collections.min(
                            rowsUpTo.entrySet(),
                            Comparator.comparingDouble(entry -> Math.abs(entry.getValue() - ideal)))
                    .getKey());
        }
        return chosen;
    }

    private static List<String> conditionsBetween(SortedSet<KeyBound> bounds) {
        List<String> conditions = new ArrayList<>();
        String above = "";
        for (KeyBound bound : bounds) {
            conditions.add(above + bound.keysBefore());
            above = bound.keysAfter() + " AND ";
        }
        conditions.add(bounds.last().keysAfter());
        return conditions;
    }

    private static List<String> leaveWhole(TableDefinition table, String reason) {
        LOG.warn("{} stays whole in one part, because {}", table.id(), reason);
        return List.of();
    }
}
