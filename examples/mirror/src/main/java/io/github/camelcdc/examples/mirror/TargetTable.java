package io.github.camelcdc.examples.mirror;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toCollection;
import static java.util.stream.Collectors.toSet;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/**
 * A table on the target.
 *
 * @param name quoted, with its database
 * @param written the columns that are not generated
 */
record TargetTable(
        String name,
        Set<String> columns,
        Set<String> written,
        Set<String> enums,
        Set<String> bits,
        List<Set<String>> uniqueKeys) {

    static TargetTable describe(Connection connection, String name) throws SQLException {
        List<Map<String, String>> columns = Sql.query(connection, "SHOW COLUMNS FROM " + name);
        Map<String, Set<String>> uniqueKeys = Sql.query(connection, "SHOW INDEX FROM " + name).stream()
                .filter(part -> part.get("Non_unique").equals("0"))
                .collect(groupingBy(part -> part.get("Key_name"), mapping(part -> part.get("Column_name"), toSet())));
        return new TargetTable(
                name,
                names(columns, column -> true),
                names(columns, column -> !column.get("Extra").matches(".*(VIRTUAL|STORED) GENERATED.*")),
                names(columns, column -> column.get("Type").startsWith("enum(")),
                names(columns, column -> column.get("Type").startsWith("bit(")),
                List.copyOf(uniqueKeys.values()));
    }

    /** Refuses a row that could not be written so that the table ends equal. */
    void requireFit(Map<String, Object> key, Map<String, Object> row) {
        if (key == null) {
            throw new IllegalStateException(
                    name + " has no key, so a row that comes again after a crash cannot be told"
                            + " from a new one. Give it a primary key on both servers, or leave it out with exclude=, and restart");
        }
        if (uniqueKeys.size() != 1 || !uniqueKeys.get(0).equals(key.keySet())) {
            throw new IllegalStateException(
                    name + " has the unique keys " + uniqueKeys + " on the target; it must have " + key.keySet()
                            + " and no other, or an upsert could hit the wrong row. Make the others plain indexes");
        }
        if (!columns.equals(row.keySet())) {
            throw new IllegalStateException(
                    name + " has the columns " + columns + " on the target, but the source sent " + row.keySet()
                            + ". Alter the target as the source was altered, and the mirror goes on");
        }
    }

    void delete(Connection connection, Collection<Map<String, Object>> keys) throws SQLException {
        if (!keys.isEmpty()) {
            Set<String> key = uniqueKeys.get(0);
            Sql.batch(
                    connection,
                    "DELETE FROM " + name + " WHERE " + list(key, "%s = ?", " AND "),
                    key,
                    keys.stream().map(this::withBitsAsNumbers).toList());
        }
    }

    /** MariaDB stores bytes in a BIT column, but does not find them there. */
    private Map<String, Object> withBitsAsNumbers(Map<String, Object> key) {
        Map<String, Object> copy = new HashMap<>(key);
        copy.replaceAll((column, value) -> bits.contains(column) && value instanceof byte[] bytes
                ? new BigDecimal(new BigInteger(1, bytes))
                : value);
        return copy;
    }

    /** The key is assigned too, because under a case-blind collation 'A' may be replacing 'a'. */
    void upsert(Connection connection, Collection<Map<String, Object>> rows) throws SQLException {
        // An ENUM holds '' where it was given a wrong value, and a strict server takes that only with IGNORE.
        boolean wrongEnum =
                enums.stream().anyMatch(column -> rows.stream().anyMatch(row -> "".equals(row.get(column))));
        String sql = (wrongEnum ? "INSERT IGNORE INTO " : "INSERT INTO ") + name + " (" + list(written, "%s", ", ")
                + ") VALUES (" + list(written, "?", ", ") + ") ON DUPLICATE KEY UPDATE "
                + list(written, "%1$s = VALUES(%1$s)", ", ");
        Sql.batch(connection, sql, written, rows);
    }

    private static Set<String> names(List<Map<String, String>> columns, Predicate<Map<String, String>> wanted) {
        return columns.stream()
                .filter(wanted)
                .map(column -> column.get("Field"))
                .collect(toCollection(LinkedHashSet::new));
    }

    private static String list(Set<String> columns, String format, String separator) {
        return columns.stream().map(Sql::quote).map(format::formatted).collect(joining(separator));
    }
}
