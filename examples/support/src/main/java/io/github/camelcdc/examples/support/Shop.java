package io.github.camelcdc.examples.support;

import io.github.camelcdc.mysql.model.CaptureStatus;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.Callable;
import org.apache.camel.ProducerTemplate;

/** Sample data: the database {@code shop}, in SQL that every supported server takes. */
public final class Shop {
    public static final List<String> TABLES = List.of("customers", "orders", "products");

    /** One change of each kind. */
    public static final List<String> CHANGES = List.of(
            "INSERT INTO shop.customers (name, email) VALUES ('Ada', 'ada@example.com')",
            "UPDATE shop.products SET price = 19.90 WHERE id = 1",
            "DELETE FROM shop.orders WHERE id = 7");

    private Shop() {}

    /** Makes the shop afresh, with up to a million orders, a tenth as many customers and a hundredth as many products. */
    public static void load(ThrowawayServer server, int orders) throws SQLException {
        server.execute(
                "SET sql_log_bin = 0",
                "DROP DATABASE IF EXISTS shop",
                "CREATE DATABASE shop CHARACTER SET utf8mb4",
                "USE shop",
                "CREATE TABLE digits (n INT)",
                "INSERT INTO digits VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), (9)",
                "CREATE TABLE thousand SELECT a.n * 100 + b.n * 10 + c.n AS n FROM digits a, digits b, digits c",
                "CREATE VIEW numbers AS SELECT a.n * 1000 + b.n + 1 AS n FROM thousand a, thousand b WHERE a.n * 1000 < "
                        + orders,
                """
                CREATE TABLE customers (
                  id INT AUTO_INCREMENT PRIMARY KEY, name VARCHAR(40) NOT NULL, email VARCHAR(80) NOT NULL UNIQUE)""",
                "CREATE TABLE products (id INT PRIMARY KEY, name VARCHAR(40) NOT NULL, price DECIMAL(8, 2) NOT NULL)",
                """
                CREATE TABLE orders (
                  id BIGINT AUTO_INCREMENT PRIMARY KEY, customer INT NOT NULL, product INT NOT NULL,
                  status ENUM('new', 'paid', 'shipped') NOT NULL, placed DATE NOT NULL)""",
                fill("customers", "CONCAT('Customer ', n), CONCAT('c', n, '@example.com')", orders / 10),
                fill("products", "CONCAT('Product ', n), 4.99 + n % 90", orders / 100),
                fill(
                        "orders",
                        "1 + n % " + orders / 10 + ", 1 + n % " + orders / 100
                                + ", 1 + n % 3, '2025-01-01' + INTERVAL n DIV 500 DAY",
                        orders),
                "DROP VIEW numbers",
                "DROP TABLE digits, thousand",
                "ANALYZE TABLE customers, products, orders");
    }

    /** A shop of six rows, for the examples that print each one. */
    public static void loadSmall(ThrowawayServer server) throws SQLException {
        load(server, 100);
        server.execute(
                "DELETE FROM shop.customers WHERE id > 2", "DELETE FROM shop.orders WHERE id NOT BETWEEN 5 AND 7");
    }

    /** Prints and runs each of {@link #CHANGES}. Before the first and after each, it waits for the capture {@code shop}. */
    public static void showChanges(ThrowawayServer server, ProducerTemplate camel) throws Exception {
        Callable<Boolean> caughtUp = () -> camel.requestBody("mysql-cdc:shop?action=status", null, CaptureStatus.class)
                .caughtUp();
        Application.await("the copy", caughtUp);
        for (String change : CHANGES) {
            System.out.println("> " + change);
            server.execute(change);
            Application.await("the change", caughtUp);
        }
    }

    /** Prints and runs {@link #CHANGES}, without waiting for any capture. */
    public static void change(ThrowawayServer server) throws SQLException {
        for (String change : CHANGES) {
            System.out.println("> " + change);
            server.execute(change);
        }
    }

    private static String fill(String table, String values, int rows) {
        return "INSERT INTO " + table + " SELECT n, " + values + " FROM numbers WHERE n <= " + rows + " ORDER BY n";
    }
}
