package io.github.camelcdc.mysql.internal.value;

import io.github.camelcdc.mysql.internal.protocol.WireType;
import io.github.camelcdc.mysql.internal.source.Dialect;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/**
 * Parses the optional metadata of a table map event. Most of its fields have entries only for the columns of certain
 * types, in column order.
 */
final class RowMetadata {
    private static final int SIGNEDNESS = 1;
    private static final int DEFAULT_CHARSET = 2;
    private static final int COLUMN_CHARSET = 3;
    private static final int COLUMN_NAME = 4;
    private static final int SET_LABELS = 5;
    private static final int ENUM_LABELS = 6;
    private static final int MEMBER_DEFAULT_CHARSET = 10;
    private static final int MEMBER_COLUMN_CHARSET = 11;

    private final Map<Integer, byte[]> fields = new HashMap<>();
    private final List<LoggedColumn> columns = new ArrayList<>();

    RowMetadata(RowLayout layout) {
        Bytes in = new Bytes(layout.optionalMetadata());
        while (in.hasMore()) {
            fields.put(in.u8(), in.bytes(in.packed()));
        }
        for (int i = 0; i < layout.types().length; i++) {
            columns.add(LoggedColumn.of(layout, i));
        }
        readLabels(ENUM_LABELS, WireType.ENUM);
        readLabels(SET_LABELS, WireType.SET);
    }

    List<LoggedColumn> columns() {
        return columns;
    }

    /** Returns the column names, or an empty list if the server does not log them. */
    List<String> names() {
        List<String> names = new ArrayList<>();
        Bytes in = field(COLUMN_NAME);
        while (in.hasMore()) {
            names.add(in.utf8(in.packed()));
        }
        return names;
    }

    /**
     * Returns whether each numeric column is unsigned, by column index. {@code yearHasBit} says whether YEAR counts as
     * numeric, which it does not in early releases of MySQL 8.0.
     */
    Map<Integer, Boolean> unsigned(boolean yearHasBit) {
        int[] places = placesOf(type -> switch (type) {
            case WireType.TINY, WireType.SHORT, WireType.INT24, WireType.LONG, WireType.LONGLONG -> true;
            case WireType.DECIMAL, WireType.FLOAT, WireType.DOUBLE -> true;
            default -> type == WireType.YEAR && yearHasBit;
        });
        byte[] bits = field(SIGNEDNESS).data();
        Map<Integer, Boolean> unsigned = new HashMap<>();
        for (int i = 0; i < Math.min(places.length, bits.length * 8); i++) {
            unsigned.put(places[i], (bits[i / 8] & 0x80 >> i % 8) != 0);
        }
        return unsigned;
    }

    /** Returns the collation id of each column that has one logged, by column index. */
    Map<Integer, Integer> collations(Dialect dialect) {
        Map<Integer, Integer> collations = new TreeMap<>();
        int[] strings = placesOf(type -> switch (type) {
            case WireType.STRING, WireType.VARCHAR, WireType.VAR_STRING, WireType.BLOB, WireType.VECTOR -> true;
            case WireType.VARCHAR_COMPRESSED, WireType.BLOB_COMPRESSED -> true;
            default -> type == WireType.GEOMETRY && dialect.mariaDb();
        });
        readCollations(DEFAULT_CHARSET, COLUMN_CHARSET, strings, collations);
        int[] members = placesOf(type -> type == WireType.ENUM || type == WireType.SET);
        readCollations(MEMBER_DEFAULT_CHARSET, MEMBER_COLUMN_CHARSET, members, collations);
        return collations;
    }

    /**
     * Reads collations in either of the two forms that the server sends: a default with exceptions, or a plain list.
     */
    private void readCollations(int defaultField, int listField, int[] places, Map<Integer, Integer> collations) {
        Bytes exceptions = field(defaultField);
        Bytes list = field(listField);
        if (exceptions.hasMore()) {
            int usual = (int) exceptions.packed();
            Map<Long, Integer> others = new HashMap<>();
            while (exceptions.hasMore()) {
                others.put(exceptions.packed(), (int) exceptions.packed());
            }
            for (int i = 0; i < places.length; i++) {
                collations.put(places[i], others.getOrDefault((long) i, usual));
            }
        } else if (list.hasMore()) {
            for (int place : places) {
                collations.put(place, (int) list.packed());
            }
        }
    }

    private void readLabels(int field, int type) {
        Bytes in = field(field);
        if (in.hasMore()) {
            for (int place : placesOf(each -> each == type)) {
                List<byte[]> labels = new ArrayList<>();
                for (long left = in.packed(); left > 0; left--) {
                    labels.add(in.bytes(in.packed()));
                }
                columns.set(place, columns.get(place).withLabels(labels));
            }
        }
    }

    private int[] placesOf(IntPredicate types) {
        return IntStream.range(0, columns.size())
                .filter(place -> types.test(columns.get(place).type()))
                .toArray();
    }

    private Bytes field(int field) {
        return new Bytes(fields.getOrDefault(field, new byte[0]));
    }
}
