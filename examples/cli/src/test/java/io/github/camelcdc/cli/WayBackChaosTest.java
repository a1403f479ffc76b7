package io.github.camelcdc.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelcdc.mysql.internal.source.Sql;
import io.github.camelcdc.mysql.testing.Shape;
import io.github.camelcdc.mysql.testing.SteadyWriter;
import io.github.camelcdc.mysql.testing.TestCapture;
import io.github.camelcdc.mysql.testing.TestServer;
import io.github.camelcdc.mysql.testing.TestTarget;
import io.github.camelcdc.mysql.testing.Writers;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.List;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** From 5.7 to 8.4 and back under writes, with a trigger and an event at work. Every command is killed once in the middle. */
@Tag("matrix")
class WayBackChaosTest {
    private static final int ROWS = 300;
    private static final List<Shape> SHAPES = List.of(Shape.INTEGER, Shape.TEXT, Shape.KEYLESS);
    private static final String LOGIC =
            "SELECT CONCAT((SELECT GROUP_CONCAT(trigger_name, sql_mode ORDER BY trigger_name) FROM information_schema.triggers WHERE trigger_schema = 'shop'),"
                    + " (SELECT GROUP_CONCAT(event_name, status) FROM information_schema.events))";

    @TempDir
    Path directory;

    private TestServer old;
    private TestServer current;

    @Test
    void oldServerEndsWithEveryWriteAndNothingHasFiredTwice() throws Exception {
        try (TestServer source = TestServer.startOfKind("5.7", "--event-scheduler=ON");
                TestTarget target = TestTarget.of("8.4")) {
            old = source;
            current = target.server();
            createShop();
            String logic = old.value(LOGIC);

            assertThat(goThere())
                    .contains("mysql-cdc sync --reverse --source mysql://root@127.0.0.1:" + old.port()
                            + " --tables 'shop.*' --target mysql://root@127.0.0.1:" + current.port());
            goBack();

            target.assertEquals(old, "shop");
            assertThat(old.value(LOGIC)).isEqualTo(logic);
            assertThat(old.value("SELECT COUNT(*) FROM shop.audit"))
                    .isEqualTo(old.value("SELECT COUNT(*) FROM shop.sale"));
            assertThat(old.value("SELECT COUNT(DISTINCT version) FROM shop.tick"))
                    .isEqualTo("2");
            old.executeIn("shop", "INSERT INTO sale (n) VALUES (0)");
            assertThat(old.value("SELECT MAX(sale) FROM shop.audit")).isEqualTo("900001");
        }
    }

    /** Returns the cut-over's report. */
    private String goThere() throws Exception {
        try (Writers unused = new Writers(old, "shop", SHAPES, ROWS, 1, 20);
                SteadyWriter unusedToo = sales(old);
                Run killed = run("sync")) {
            killed.awaitText("Caught up");
        }
        old.execute("SET GLOBAL event_scheduler = OFF", "SET GLOBAL super_read_only = ON");
        run("sync", "--until-caught-up").endsWith(0);
        killAtDdl(current, () -> run("cutover"));
        return run("cutover").endsWith(0).out();
    }

    private void goBack() throws Exception {
        try (Writers unused = new Writers(current, "shop", SHAPES, ROWS, 2, 20);
                SteadyWriter unusedToo = sales(current)) {
            current.executeIn(
                    "shop",
                    "ALTER TABLE sale ADD note VARCHAR(5) DEFAULT 'new'",
                    "CREATE TABLE fresh (id INT PRIMARY KEY)",
                    "INSERT INTO fresh VALUES (1)");
            old.execute("SET GLOBAL super_read_only = OFF");
            killAtDdl(old, () -> run("sync", "--reverse"));
            try (Run killed = run("sync", "--reverse")) {
                killed.awaitText("Caught up");
                old.execute("SET GLOBAL event_scheduler = ON");
                current.executeIn("shop", "RENAME TABLE fresh TO renamed");
            }
        }
        try (Run sync = run("sync", "--reverse");
                Run cutover = run("cutover", "--reverse", "--wait")) {
            try (Writers unused = new Writers(current, "shop", SHAPES, ROWS, 3, 20);
                    SteadyWriter unusedToo = sales(current)) {
                sync.awaitText("Caught up");
                cutover.awaitText("Ready to cut over");
            }
            current.executeIn(
                    "shop",
                    "INSERT INTO sale (id) VALUES (900000)",
                    "DELETE FROM sale WHERE id = 900000",
                    "DELETE FROM audit WHERE sale = 900000");
            old.execute("SET GLOBAL event_scheduler = OFF");
            killAtDdl(old, () -> {
                current.execute("SET GLOBAL event_scheduler = OFF", "SET GLOBAL super_read_only = ON");
                return cutover;
            });
        }
        assertThat(run("cutover", "--reverse").endsWith(0).out())
                .contains(
                        "SET GLOBAL event_scheduler = ON",
                        "SET GLOBAL read_only = OFF",
                        "root@127.0.0.1:" + old.port() + " is the application's");
    }

    /** Kills a command while its first DDL on the table with the trigger waits for a lock. The server then finishes that statement. */
    private void killAtDdl(TestServer server, Callable<Run> command) throws Exception {
        String waiting =
                "SELECT COUNT(*) FROM information_schema.processlist WHERE info REGEXP '^(ALTER|CREATE|DROP) '";
        try (Connection reader = server.connect("shop")) {
            reader.setAutoCommit(false);
            Sql.execute(reader, "SELECT 1 FROM sale LIMIT 1");
            try (Run unused = command.call()) {
                TestCapture.await(() -> !server.value(waiting + " AND state LIKE '%metadata lock'")
                        .equals("0"));
            }
        }
        TestCapture.await(() -> server.value(waiting).equals("0"));
    }

    private void createShop() {
        old.execute("CREATE DATABASE shop CHARACTER SET utf8mb4");
        SHAPES.forEach(shape -> shape.create(old, "shop", ROWS));
        old.executeIn(
                "shop",
                "CREATE TABLE sale (id INT AUTO_INCREMENT PRIMARY KEY, n INT)",
                "CREATE TABLE audit (sale INT)",
                "CREATE TABLE tick (id INT AUTO_INCREMENT PRIMARY KEY, version VARCHAR(40))",
                "CREATE TRIGGER counted BEFORE UPDATE ON by_integer FOR EACH ROW SET NEW.n = NEW.n + 1",
                "CREATE TRIGGER logged AFTER INSERT ON sale FOR EACH ROW INSERT INTO audit VALUES (NEW.id)",
                "CREATE EVENT ticking ON SCHEDULE EVERY 1 SECOND DO INSERT INTO tick (version) VALUES (VERSION())");
    }

    private static SteadyWriter sales(TestServer server) {
        return new SteadyWriter(server, "shop", 50, count -> "INSERT INTO sale (n) VALUES (" + count + ')');
    }

    private Run run(String command, String... more) throws IOException {
        return Run.piped(
                directory,
                Run.join(
                        List.of(
                                command,
                                "--source=mysql://root@127.0.0.1:" + old.port(),
                                "--tables=shop.*",
                                "--target=mysql://root@127.0.0.1:" + current.port()),
                        more));
    }
}
