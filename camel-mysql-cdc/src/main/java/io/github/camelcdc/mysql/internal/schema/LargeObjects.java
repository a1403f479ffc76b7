package io.github.camelcdc.mysql.internal.schema;

import java.util.List;

/** The four sizes of TEXT and BLOB. */
public final class LargeObjects {
    private static final List<String> PREFIXES = List.of("tiny", "", "medium", "long");

    private LargeObjects() {}

    /** The most bytes that a type such as {@code mediumtext} holds. */
    public static long capacity(String typeName) {
        return capacityAt(PREFIXES.indexOf(typeName.replace("text", "").replace("blob", "")));
    }

    /** The name of the smallest TEXT or BLOB that holds this many bytes. */
    public static String smallest(ColumnType type, long bytes) {
        int size = 0;
        while (size < PREFIXES.size() - 1 && capacityAt(size) < bytes) {
            size++;
        }
        return PREFIXES.get(size) + (type == ColumnType.TEXT ? "text" : "blob");
    }

    private static long capacityAt(int size) {
        return (1L << (8 * (size + 1))) - 1;
    }
}
