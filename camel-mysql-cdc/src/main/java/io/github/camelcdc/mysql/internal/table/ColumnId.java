package io.github.camelcdc.mysql.internal.table;

/** A column's name, with that of its table. */
public record ColumnId(TableId table, String column) {
    @Override
    public String toString() {
        return table + "." + column;
    }
}
