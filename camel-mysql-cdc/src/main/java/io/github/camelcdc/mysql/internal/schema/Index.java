package io.github.camelcdc.mysql.internal.schema;

import java.util.List;

/**
 * An index. Those that are not unique matter only because they take up names.
 *
 * @param name {@code PRIMARY} for the primary key
 * @param unique true only if the index is unique and made of plain columns
 * @param hashed MariaDB's long unique key, which has no order and adds a hidden column to row events
 */
public record Index(String name, boolean unique, boolean hashed, List<Part> parts) {
    public static final String PRIMARY = "PRIMARY";

    /**
     * A column of the index.
     *
     * @param prefix the indexed length, or 0 for the whole value
     */
    public record Part(String column, int prefix, boolean descending) {}
}
