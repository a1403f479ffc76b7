package example;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.camelcdc.mysql.model.ChangeEvent;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.apache.camel.Exchange;
import org.apache.camel.InvalidPayloadException;
import org.apache.camel.Message;

/** What each application has to do: copy a table, and then follow a change of its definition and an insert. */
final class Scenario {
    static final String PORT = System.getenv("MYSQL_PORT");
    static final String MIRROR_URL = "jdbc:mysql://127.0.0.1:" + PORT + "/mirror";
    static final int PATIENCE_SECONDS = 60;

    private static final BlockingQueue<String> EVENTS = new LinkedBlockingQueue<>();

    private Scenario() {}

    static void createShop() throws SQLException {
        execute(
                "DROP DATABASE IF EXISTS shop",
                "CREATE DATABASE shop",
                "CREATE TABLE shop.orders (id INT PRIMARY KEY, item TEXT)",
                "INSERT INTO shop.orders VALUES (1, 'kettle')",
                "CREATE USER IF NOT EXISTS cdc IDENTIFIED BY '" + System.getenv("MYSQL_PASSWORD") + "'",
                "GRANT SELECT, REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO cdc");
    }

    /** A database to be the target, and the account {@code sync} for it. */
    static void createMirror() throws SQLException {
        execute(
                "DROP DATABASE IF EXISTS mirror",
                "CREATE DATABASE mirror",
                "CREATE USER IF NOT EXISTS sync IDENTIFIED BY '" + System.getenv("MYSQL_PASSWORD") + "'",
                "GRANT ALL ON mirror.* TO sync");
    }

    static void expectMirror() throws Exception {
        expectText("kettle", () -> fromMirror("item"));
        execute("ALTER TABLE shop.orders ADD colour TEXT", "INSERT INTO shop.orders VALUES (2, 'teapot', 'blue')");
        expectText("blue", () -> fromMirror("colour"));
    }

    /** A column's values, or the error while it is missing. */
    private static String fromMirror(String column) {
        try (Connection connection = connect();
                Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery("SELECT GROUP_CONCAT(" + column + ") FROM mirror.orders")) {
            rows.next();
            return String.valueOf(rows.getString(1));
        } catch (SQLException e) {
            return e.toString();
        }
    }

    record Order(long id, String item) {}

    /** Fails unless the platform has loaded the component's type converters. */
    static void receive(Exchange exchange) throws InvalidPayloadException {
        Message message = exchange.getMessage();
        String json = new String(message.getMandatoryBody(byte[].class), UTF_8);
        EVENTS.add(message.getMandatoryBody(ChangeEvent.class).operation() + " " + message.getMandatoryBody(Order.class)
                + json);
    }

    /** The ALTER runs the DDL parser on whichever ANTLR the platform has chosen. */
    static void expectCopyAndChange() throws SQLException, InterruptedException {
        expectEvent("READ", "kettle");
        execute("ALTER TABLE shop.orders ADD colour TEXT", "INSERT INTO shop.orders VALUES (2, 'teapot', 'blue')");
        expectEvent("INSERT", "blue");
    }

    static void expectText(String wanted, Callable<String> source) throws Exception {
        long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(PATIENCE_SECONDS);
        for (String text = source.call(); !text.contains(wanted); text = source.call()) {
            if (System.nanoTime() - deadline > 0) {
                throw new IllegalStateException("Expected " + wanted + " in " + text);
            }
            Thread.sleep(100);
        }
    }

    private static void expectEvent(String operation, String value) throws InterruptedException {
        String event = EVENTS.poll(PATIENCE_SECONDS, TimeUnit.SECONDS);
        if (event == null || !event.startsWith(operation) || !event.contains(value)) {
            throw new IllegalStateException("Expected " + operation + " of " + value + ", but got " + event);
        }
    }

    private static Connection connect() throws SQLException {
        return DriverManager.getConnection(
                "jdbc:mysql://127.0.0.1:" + PORT + "/?user=root&sslMode=DISABLED&allowPublicKeyRetrieval=true");
    }

    static void execute(String... statements) throws SQLException {
        try (Connection connection = connect();
                Statement statement = connection.createStatement()) {
            for (String sql : statements) {
                statement.execute(sql);
            }
        }
    }
}
