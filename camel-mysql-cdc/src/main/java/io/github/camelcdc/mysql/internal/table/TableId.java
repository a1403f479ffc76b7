package io.github.camelcdc.mysql.internal.table;

import org.jspecify.annotations.Nullable;

/** A table's name as the server stores it. */
public record TableId(String database, String table) {
    /** The name for use in SQL. */
    public String quoted() {
        return Names.quote(database) + '.' + Names.quote(table);
    }

    // Written out, since every change looks its table up, and a record's own methods are slow until fully compiled.
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof TableId id && table.equals(id.table) && database.equals(id.database);
    }

    @Override
    public int hashCode() {
        return 31 * database.hashCode() + table.hashCode();
    }

    @Override
    public String toString() {
        return database + '.' + table;
    }
}
