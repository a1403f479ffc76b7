package io.github.camelcdc.mysql.cutover;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.camelcdc.mysql.model.Finding;
import io.github.camelcdc.mysql.testing.Certificates;
import io.github.camelcdc.mysql.testing.TestServer;
import io.github.camelcdc.mysql.testing.TestTarget;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("matrix")
class WayBackAcrossVersionsTest extends WayBackTestBase {
    @ParameterizedTest
    @CsvSource({"5.7, 8.4", "8.4, mariadb", "mariadb, 8.4"})
    void printedStatementsLeadThereAndBack(String from, String to) throws Exception {
        use(closeLater(TestServer.startOfKind(from)));
        into(closeLater(TestTarget.of(to)));
        boolean mariaDb = from.equals("mariadb");
        sql(
                "CREATE TABLE item (id INT AUTO_INCREMENT PRIMARY KEY, code VARCHAR(20) UNIQUE, doc JSON, price DECIMAL(8,2) CHECK (price > 0), kind ENUM('a', 'b'),"
                        + " tag VARCHAR(30) AS (CONCAT(code, '!')) STORED, seen TIMESTAMP DEFAULT CURRENT_TIMESTAMP ON UPDATE CURRENT_TIMESTAMP,"
                        + (mariaDb ? " uid UUID, ip INET6)" : " uid CHAR(36), ip VARCHAR(45))"),
                "CREATE TABLE word (word VARCHAR(20) PRIMARY KEY, item INT, FOREIGN KEY (item) REFERENCES item (id) ON DELETE CASCADE)",
                "CREATE TABLE audit (doc JSON)",
                "CREATE TRIGGER logged AFTER INSERT ON item FOR EACH ROW INSERT INTO audit VALUES (NEW.doc)",
                "CREATE EVENT nightly ON SCHEDULE EVERY 1 DAY STARTS '2037-01-01' DO DELETE FROM audit",
                "CREATE VIEW codes AS SELECT code FROM item",
                "CREATE PROCEDURE tidy() DELETE FROM audit",
                "INSERT INTO item (code, doc) VALUES ('a', '{\"x\": 1}')",
                "INSERT INTO word VALUES ('one', 1)");
        useAccount(server);
        target.execute("CREATE USER mover");
        capture.with("targetUsername=mover&checkpointInterval=50" + (mariaDb ? "&acceptLosses=checks" : ""));
        for (boolean reverse : List.of(false, false, true, true)) {
            runPrintedStatements(reverse);
        }
        assertThat(problemsOfWayBack()).isEmpty();
        List<String> logic = logic();
        List<String> word = onOld("SHOW CREATE TABLE word");
        String columns =
                "SELECT CONCAT_WS(' ', column_name, column_type, collation_name, column_default, column_key, extra) FROM information_schema.columns"
                        + " WHERE table_schema = DATABASE() AND table_name = 'item' AND column_name <> 'note' ORDER BY ordinal_position";
        List<String> item = onOld(columns);

        migrate();
        if (!mariaDb) {
            server.execute("SET GLOBAL super_read_only = ON");
            assertThatThrownBy(this::startBack)
                    .hasStackTraceContaining("SET GLOBAL event_scheduler = OFF; SET GLOBAL super_read_only = OFF");
            runPrintedStatements(true);
        }
        onNew(
                "INSERT INTO item (code, doc, uid, ip) VALUES ('b', '{\"z\":1.50,\"a\":[1]}', '123e4567-e89b-12d3-a456-426655440000', '::1'), ('c', '[1,2]', NULL, NULL)",
                "DELETE FROM audit WHERE JSON_LENGTH(doc, '$.a') = 1",
                "INSERT INTO word VALUES ('Two', 2)",
                "DELETE FROM item WHERE id = 1",
                "ALTER TABLE item ADD note VARCHAR(10) DEFAULT 'none'",
                "UPDATE item SET note = 'é' WHERE id = 3",
                "CREATE TABLE fresh (name VARCHAR(10) PRIMARY KEY)",
                "INSERT INTO fresh VALUES ('x')");
        int before = capture.events("READ").size();
        startBack();
        assertThat(cutBack().verification().equal()).isTrue();

        assertThat(server.value("SELECT @@read_only")).isIn("1", "ON");
        assertThat(capture.events("READ")).hasSize(before);
        assertThat(logic()).isEqualTo(logic);
        assertThat(onOld("SHOW CREATE TABLE word")).isEqualTo(word);
        assertThat(onOld("SELECT CONCAT(tag, note) FROM item ORDER BY id")).containsExactly("b!none", "c!é");
        assertThat(onOld(columns)).isEqualTo(item);
    }

    @Test
    void valueOrDefinitionThatTheOldServerCannotTakeStopsTheWayBackAndLosesNothing() throws Exception {
        use(closeLater(TestServer.startOfKind("5.7")));
        into(closeLater(TestTarget.of("8.4")));
        capture.with("checkpointInterval=50");
        sql(
                "CREATE TABLE item (id INT PRIMARY KEY, name VARCHAR(5))",
                "CREATE TABLE other (id INT PRIMARY KEY)",
                "CREATE TABLE part (id INT PRIMARY KEY, item INT, CONSTRAINT whole FOREIGN KEY (item) REFERENCES item (id))",
                "CREATE TABLE tag (id INT PRIMARY KEY, part INT, CONSTRAINT tagged FOREIGN KEY (part) REFERENCES part (id))");
        migrate();
        onNew(
                "ALTER TABLE other ADD n INT DEFAULT (id + 1), ADD CONSTRAINT small CHECK (id < 9)",
                "INSERT INTO other (id) VALUES (1)");
        sql("ALTER TABLE item MODIFY name VARCHAR(5) COMMENT 'kept'");
        onNew(
                "CREATE TABLE wide (id INT PRIMARY KEY, place POINT NOT NULL SRID 0)",
                "INSERT INTO wide VALUES (1, POINT(1, 2))");
        startBack();
        capture.catchUp();
        assertThatThrownBy(this::cutBack).hasMessageContainingAll("checks", "defaults");

        sql("ALTER TABLE item MODIFY name VARCHAR(2)");
        onNew("INSERT INTO item VALUES (1, 'long')", "INSERT INTO item VALUES (2, 'ok')");
        assertThat(awaitError("item")).contains("name");
        sql("ALTER TABLE item MODIFY name VARCHAR(5)");
        startBack();
        assertTargetEqualsSource();

        // The old server still has the foreign key, and so refuses to drop its column.
        onNew(
                "INSERT INTO part VALUES (1, 1)",
                "INSERT INTO tag VALUES (1, 1)",
                "ALTER TABLE part DROP FOREIGN KEY whole",
                "ALTER TABLE part DROP item",
                "INSERT INTO part VALUES (2)");
        assertTargetEqualsSource();
        capture.with("acceptLosses=checks,defaults").restart();
        cutBack();
        assertThat(
                        onOld(
                                "SELECT referenced_table_name FROM information_schema.referential_constraints WHERE constraint_schema = DATABASE()"))
                .containsExactly("part");
        sql("INSERT INTO tag VALUES (2, 2)");
        assertThatThrownBy(() -> sql("INSERT INTO tag VALUES (3, 404)")).hasMessageContaining("tagged");
    }

    @Test
    void bothServersKeepTheirVerifiedTls() throws Exception {
        Path certificate = Certificates.selfSigned(directory, "both");
        String[] tls = {"--ssl-cert=" + certificate, "--ssl-key=" + directory.resolve("both.key")};
        use(closeLater(TestServer.startOfKind("8.4", tls)));
        into(closeLater(TestTarget.of("8.4")));
        target.server().restart(tls);
        for (TestServer each : List.of(server, target.server())) {
            each.execute("CREATE USER mover REQUIRE SSL", "GRANT ALL ON *.* TO mover");
        }
        sql("CREATE TABLE item (id INT PRIMARY KEY)");
        capture.with("checkpointInterval=50&username=mover&targetUsername=mover&sslMode=VERIFY_CA&sslCaFile="
                        + certificate)
                .with(
                        "targetUrl",
                        "RAW(jdbc:mysql://127.0.0.1:" + target.port()
                                + "/?sslMode=VERIFY_CA&trustCertificateKeyStorePassword=" + Certificates.PASSWORD
                                + "&trustCertificateKeyStoreUrl="
                                + directory.resolve("both.p12").toUri() + ')');
        migrate();
        onNew("INSERT INTO item VALUES (1)");
        startBack();
        assertTargetEqualsSource();
    }

    @Test
    void targetWithoutAUsableBinlogHasNoWayBack() throws Exception {
        into(closeLater(new TestTarget(TestTarget.Kind.MYSQL)));
        sql("CREATE TABLE item (id INT PRIMARY KEY)");
        target.execute("SET GLOBAL binlog_row_image = MINIMAL");
        assertThat(check(false))
                .map(Finding::message)
                .anyMatch(message -> message.contains("no way back: the target's binlog_row_image"));
        assertThat(migrate().wayBack().obstacle()).contains("binlog_row_image");
        assertThatThrownBy(this::startBack).hasStackTraceContaining("no way back");
    }

    private void runPrintedStatements(boolean reverse) throws Exception {
        for (Finding finding : check(reverse)) {
            finding.statements().stream()
                    .filter(statement -> statement.matches(
                            "GRANT .*|SET GLOBAL (log_bin_trust|super_read_only|event_scheduler = OFF).*"))
                    .forEach(finding.side() == Finding.Side.SOURCE ? server::execute : target::execute);
        }
    }
}
