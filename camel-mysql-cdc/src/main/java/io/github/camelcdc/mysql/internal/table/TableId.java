package io.github.camelcdc.mysql.internal.table;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A table's name as the server stores it. */
public record TableId(String database, String table) {
    /** Returns the name quoted for use in SQL. */
    public String quoted() {
        return Names.quote(database) + '.' + Names.quote(table);
    }

    public TableId toLowerCase() {
        return new TableId(database.toLowerCase(Locale.ROOT), table.toLowerCase(Locale.ROOT));
    }

    // equals and hashCode are written out because every change looks up its table, and a record's generated methods are
    // slow until the JIT has fully compiled them.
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
