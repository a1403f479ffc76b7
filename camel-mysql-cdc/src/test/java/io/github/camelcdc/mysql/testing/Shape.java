package io.github.camelcdc.mysql.testing;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A table for tests under writes. Its rows are numbered, and {@code #} in an expression stands for the number.
 *
 * @param key the key's columns
 * @param values an expression for each of them
 */
public record Shape(String name, String definition, List<String> key, List<String> values) {
    public static final Shape INTEGER = simple("by_integer", "(id INT PRIMARY KEY, %s)");
    public static final Shape MYISAM = simple("in_myisam", "(id INT PRIMARY KEY, %s) ENGINE = MyISAM");
    public static final Shape KEYLESS = simple("without_key", "(id INT NOT NULL, %s, KEY (id))");
    public static final Shape PARTITIONED =
            simple("by_partition", "(id INT PRIMARY KEY, %s) PARTITION BY HASH (id) PARTITIONS 5");
    public static final Shape TEXT = new Shape(
            "by_text",
            "(id VARCHAR(20) COLLATE utf8mb4_unicode_ci PRIMARY KEY, %s)",
            List.of("id"),
            List.of("CONCAT(ELT(1 + # % 7, 'a', 'B', 'é', 'Z', 'F', '_', 'ß'), # DIV 7)"));
    public static final Shape UUID = new Shape(
            "by_uuid",
            "(id CHAR(36) PRIMARY KEY, %s)",
            List.of("id"),
            List.of(
                    "INSERT(INSERT(INSERT(INSERT(LEFT(SHA2(#, 256), 32), 21, 0, '-'), 17, 0, '-'), 13, 0, '-'), 9, 0, '-')"));
    public static final Shape COMPOSITE = new Shape(
            "by_composite",
            "(kind ENUM('z', 'a') NOT NULL, id INT NOT NULL, %s, PRIMARY KEY (kind, id DESC))",
            List.of("kind", "id"),
            List.of("IF(# % 50, 'z', 'a')", "#"));

    private static Shape simple(String name, String definition) {
        return new Shape(name, definition, List.of("id"), List.of("#"));
    }

    /** Makes the table with the even-numbered rows from 0, which leaves room for inserts between them. */
    public void create(TestServer server, String database, int rows) {
        String digit = IntStream.range(0, 10)
                .mapToObj(d -> "SELECT " + d + " d")
                .collect(Collectors.joining(" UNION ALL ", "(", ")"));
        int digits = String.valueOf(Math.max(0, rows - 1)).length();
        String sum = IntStream.range(0, digits)
                .mapToObj(i -> "d" + i + ".d * " + (int) Math.pow(10, i))
                .collect(Collectors.joining(" + "));
        String from = IntStream.range(0, digits).mapToObj(i -> digit + " d" + i).collect(Collectors.joining(", "));
        server.executeIn(
                database,
                "CREATE TABLE " + name + ' ' + definition.replace("%s", "n INT NOT NULL"),
                "INSERT INTO " + name + " SELECT " + String.join(", ", values).replace("#", "i")
                        + ", 0 FROM (SELECT 2 * (" + sum + ") i FROM " + from + ") numbers WHERE i < " + 2 * rows
                        + " ORDER BY i");
    }

    /** The statement that adds one to a row's counter. */
    public String increment(int row) {
        return "UPDATE " + name + " SET n = n + 1 WHERE " + keyOf(row, " AND ");
    }

    String insert(int row) {
        return "INSERT IGNORE INTO " + name + " VALUES ("
                + String.join(", ", values).replace("#", "" + row) + ", 0)";
    }

    /** {@code column = value} for each key column of a row. */
    String keyOf(int row, String separator) {
        return IntStream.range(0, key.size())
                .mapToObj(i -> key.get(i) + " = " + values.get(i).replace("#", "" + row))
                .collect(Collectors.joining(separator));
    }

    @Override
    public String toString() {
        return name;
    }
}
