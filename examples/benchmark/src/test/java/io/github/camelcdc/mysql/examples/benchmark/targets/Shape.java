package io.github.camelcdc.mysql.examples.benchmark.targets;

import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The inputs of {@link WideBenchmark}. Each differs from the plain table, or from the default options, in one way. */
enum Shape {
    PLAIN,
    TEXTKEY("ALTER TABLE orders MODIFY id CHAR(36) CHARACTER SET utf8mb4 NOT NULL", "UPDATE orders SET id = MD5(id)"),
    BLOBS("ALTER TABLE orders MODIFY note BLOB", "UPDATE orders SET note = RANDOM_BYTES(1000)"),
    JSON(
            "UPDATE orders SET note = JSON_OBJECT('id', id, 'email', email, 'tags', JSON_ARRAY(status, total, NULL),"
                    + " 'place', JSON_OBJECT('x', weight, 'ok', TRUE))",
            "ALTER TABLE orders MODIFY note JSON"),
    UNICODE(
            "ALTER TABLE orders CONVERT TO CHARACTER SET utf8mb4",
            "UPDATE orders SET note = CONCAT(REPEAT('Grüße, Привет, 你好 😀 ', 3), id)"),
    FILTER,
    MASKS,
    TLS,
    /** Each row is updated once after the copy, 100 in a transaction, and only those changes are timed. */
    BACKLOG,
    /** The same rows, spread over 300 tables. */
    MANY;

    private static final int MANY_TABLES = 300;

    @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
    private final List<String> statements;

    Shape(String... statements) {
        this.statements = List.of(statements);
    }

    /** The first rows of the plain table in this shape. They are loaded unless the source has them already. */
    Orders load(Orders plain, int rows) throws SQLException {
        List<String> tables = tables();
        int each = Math.max(1, rows / tables.size());
        Stream<String> filling = IntStream.range(0, tables.size())
                .boxed()
                .flatMap(i -> Stream.of(
                        "CREATE TABLE " + tables.get(i) + " LIKE " + plain.table(),
                        "INSERT INTO %s SELECT * FROM %s WHERE id > %d AND id <= %d"
                                .formatted(tables.get(i), plain.table(), i * each, (i + 1) * each)));
        Shape stored = statements.isEmpty() && this != BACKLOG && this != MANY ? PLAIN : this;
        return new Orders(plain.source(), stored + "_" + rows, each * tables.size())
                .load(Stream.concat(filling, statements.stream()));
    }

    List<String> tables() {
        return IntStream.range(0, this == MANY ? MANY_TABLES : 1)
                .mapToObj(i -> i == 0 ? "orders" : "orders" + i)
                .toList();
    }

    /** The condition that the delivered rows meet. */
    String condition() {
        return this == FILTER ? "quantity < 45 AND status <> 'new'" : "TRUE";
    }

    String sslMode() {
        return this == TLS ? "REQUIRED" : "DISABLED";
    }

    List<String> endpointOptions(Orders orders) {
        return switch (this) {
            case FILTER -> List.of("rowFilters=" + orders.table() + " WHERE " + condition());
            case MASKS -> List.of("maskColumns=" + orders.table() + ".email", "maskSecret=a secret for the benchmark");
            default -> List.of();
        };
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
