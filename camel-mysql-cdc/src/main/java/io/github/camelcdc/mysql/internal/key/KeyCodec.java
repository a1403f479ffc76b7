package io.github.camelcdc.mysql.internal.key;

import static java.util.Objects.requireNonNull;

import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.schema.Column;
import io.github.camelcdc.mysql.internal.schema.ColumnType;
import io.github.camelcdc.mysql.internal.schema.Index;
import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import io.github.camelcdc.mysql.internal.source.Source;
import io.github.camelcdc.mysql.internal.value.RowCodec;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Makes the keys of one table, and the SQL that compares its rows with them. Thread-safe. */
public final class KeyCodec implements KeyOrder {
    private final RowCodec rows;
    private final Index index;
    private final List<KeyPart> parts = new ArrayList<>();
    private final List<KeyPart> wholeColumns = new ArrayList<>();

    /** The table must have a key. */
    public KeyCodec(RowCodec rows, Source source) {
        TableDefinition table = rows.table();
        this.rows = rows;
        this.index = requireNonNull(table.key(), "key");
        for (Index.Part part : index.parts()) {
            Column column = table.columns().get(table.indexOf(part.column()));
            parts.add(KeyPart.of(table.id(), column, part.prefix(), source));
            wholeColumns.add(KeyPart.of(table.id(), column, 0, source));
        }
    }

    @Override
    public List<Key> keysOf(List<@Nullable Object[]> batch) {
        List<List<String>> texts = new ArrayList<>(batch.size());
        for (@Nullable Object[] row : batch) {
            texts.add(texts(row, parts));
        }
        return parse(texts);
    }

    /** Why the order of these keys cannot be known, or null if it can. */
    public @Nullable String whyUnordered() {
        TableDefinition table = rows.table();
        for (int place : table.keyColumns()) {
            Column column = table.columns().get(place);
            if (column.type() == ColumnType.GEOMETRY) {
                return "The key of " + table.id() + " has the spatial column " + column.name()
                        + ", of which the server cannot read a range, so the table cannot be copied in parts unless it"
                        + " gets another key";
            }
        }
        try {
            for (KeyPart part : parts) {
                if (part instanceof TextPart) {
                    SortBytes builder = new SortBytes();
                    builder.startPart();
                    part.order(List.of("a"), List.of(builder));
                }
            }
            return null;
        } catch (UnorderedKeyException e) {
            return e.getMessage();
        }
    }

    /** The {@link Key#parts() parts} of a row's key, for which the server is not needed. */
    public List<String> partsOf(@Nullable Object[] row) {
        return texts(row, parts);
    }

    /** The keys that have these {@link Key#parts() parts}. */
    public List<Key> parse(List<List<String>> texts) {
        List<SortBytes> builders = new ArrayList<>(texts.size());
        for (List<String> each : texts) {
            if (each.size() != parts.size()) {
                throw new CaptureException("A stored key of " + rows.table().id() + " has " + each.size()
                        + " parts, but the table's has " + parts.size() + ". Delete the checkpoint to copy again");
            }
            builders.add(new SortBytes());
        }
        for (int i = 0; i < parts.size(); i++) {
            int place = i;
            builders.forEach(SortBytes::startPart);
            parts.get(i).order(texts.stream().map(each -> each.get(place)).toList(), builders);
            if (descends(i)) {
                builders.forEach(SortBytes::reversePart);
            }
        }
        List<Key> keys = new ArrayList<>(texts.size());
        for (int i = 0; i < texts.size(); i++) {
            keys.add(new Key(List.copyOf(texts.get(i)), builders.get(i).toArray()));
        }
        return keys;
    }

    public Key parseOne(List<String> texts) {
        return parse(List.of(texts)).get(0);
    }

    public Index index() {
        return index;
    }

    public List<KeyPart> parts() {
        return parts;
    }

    /** The columns that {@link #selected} reads. */
    public String select() {
        return parts.stream().map(KeyPart::select).collect(Collectors.joining(", "));
    }

    public List<String> selected(ResultSet row) throws SQLException {
        List<String> texts = new ArrayList<>();
        for (KeyPart part : parts) {
            texts.add(part.selected(row.getString(texts.size() + 1)));
        }
        return texts;
    }

    /** The ORDER BY clause for so many leading parts. */
    public String orderBy(int count) {
        return count == 0
                ? ""
                : IntStream.range(0, count)
                        .mapToObj(i -> parts.get(i).indexed() + (descends(i) ? " DESC" : ""))
                        .collect(Collectors.joining(", ", " ORDER BY ", ""));
    }

    public Fragment after(List<String> key) {
        return beyond(key, 0, true);
    }

    public Fragment upTo(List<String> key) {
        return beyond(key, 0, false);
    }

    /** The condition for the row that has this row's key. */
    public Fragment matching(@Nullable Object[] row) {
        List<String> texts = texts(row, wholeColumns);
        Fragment condition = Fragment.TRUE;
        for (int i = 0; i < texts.size(); i++) {
            condition = condition.and(wholeColumns.get(i).compare(Relation.EQUAL, texts.get(i)));
        }
        return condition;
    }

    /** Spelt out part by part, because the server does not seek by {@code (a, b) > (?, ?)}. */
    private Fragment beyond(List<String> key, int place, boolean later) {
        KeyPart part = parts.get(place);
        String text = key.get(place);
        boolean higher = later != descends(place);
        Relation strictly = higher ? Relation.ABOVE : Relation.BELOW;
        if (place == parts.size() - 1) {
            return part.compare(later ? strictly : higher ? Relation.AT_LEAST : Relation.AT_MOST, text);
        }
        return part.compare(strictly, text)
                .or(part.compare(Relation.EQUAL, text).and(beyond(key, place + 1, later)));
    }

    private boolean descends(int place) {
        return index.parts().get(place).descending();
    }

    private List<String> texts(@Nullable Object[] row, List<KeyPart> of) {
        String[] texts = new String[of.size()];
        for (int i = 0; i < texts.length; i++) {
            texts[i] = of.get(i).text(rows.keyValue(row, i));
        }
        return List.of(texts);
    }
}
