package io.github.camelcdc.mysql.internal.source;

/** A table's name as the server stores it. */
public record TableId(String database, String table) {
    /** The name for use in SQL. */
    public String quoted() {
        return Sql.quote(database) + '.' + Sql.quote(table);
    }

    @Override
    public String toString() {
        return database + '.' + table;
    }
}
