package io.github.camelcdc.mysql.cutover;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.camelcdc.mysql.internal.PausePoints;
import io.github.camelcdc.mysql.model.Cutover;
import io.github.camelcdc.mysql.model.Finding;
import io.github.camelcdc.mysql.testing.Pauses;
import io.github.camelcdc.mysql.testing.TestCapture;
import io.github.camelcdc.mysql.testing.TestTarget;
import java.util.List;
import java.util.stream.Stream;
import org.apache.camel.CamelContext;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.impl.DefaultCamelContext;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WayBackTest extends WayBackTestBase {
    @BeforeEach
    void createSales() {
        into(TestTarget.Kind.MYSQL);
        sql(
                "CREATE TABLE sale (id INT AUTO_INCREMENT PRIMARY KEY, n INT)",
                "CREATE TABLE audit (sale INT, what VARCHAR(10))",
                "CREATE TRIGGER second AFTER INSERT ON sale FOR EACH ROW INSERT INTO audit VALUES (NEW.id, 'second')",
                "CREATE TRIGGER first AFTER INSERT ON sale FOR EACH ROW PRECEDES second INSERT INTO audit VALUES (NEW.id, 'first')",
                "CREATE EVENT nightly ON SCHEDULE EVERY 1 DAY STARTS '2037-01-01' DO DELETE FROM audit",
                "INSERT INTO sale (n) VALUES (1), (2)");
    }

    @Test
    void oldServerGetsEveryWriteItsCountersAndItsLogicWithoutACopy() throws Exception {
        List<String> logic = logic();
        assertThat(problemsOfWayBack()).isEmpty();
        assertThat(migrate().wayBack().position()).matches(".+:\\d+");
        onNew("INSERT INTO sale (n) VALUES (3), (4)", "DELETE FROM sale WHERE n IN (1, 4)");
        assertThat(problemsOfWayBack()).isEmpty();
        int before = capture.events("READ").size();

        startBack();
        assertThat(logic()).isEmpty();
        onNew("UPDATE sale SET n = 20 WHERE n = 2");
        assertTargetEqualsSource();
        assertThat(verify().equal()).isTrue();
        Cutover back = cutBack();

        assertThat(back.wayBack()).isNull();
        assertThat(back.losses()).isEmpty();
        assertThat(capture.events("READ")).hasSize(before);
        assertThat(logic()).isEqualTo(logic);
        sql("INSERT INTO sale (n) VALUES (5)");
        assertThat(onOld("SELECT id FROM sale")).containsExactly("2", "3", "5");
        assertThat(onOld("SELECT COUNT(*) FROM audit")).containsExactly("10");
        assertThatThrownBy(this::startBack).hasStackTraceContaining("The way back has been cut over");
    }

    @Test
    @Tag("matrix")
    void schemaAndLogicThatChangedOnTheNewServerComeBack() throws Exception {
        sql(
                "CREATE TABLE gone (id INT PRIMARY KEY)",
                "CREATE TRIGGER of_gone BEFORE INSERT ON gone FOR EACH ROW SET NEW.id = 1",
                "CREATE TABLE former (id INT PRIMARY KEY)",
                "INSERT INTO former VALUES (1)",
                "CREATE TRIGGER of_former BEFORE INSERT ON former FOR EACH ROW SET NEW.id = NEW.id + 1",
                "CREATE TABLE line (id INT PRIMARY KEY, sale INT, FOREIGN KEY (sale) REFERENCES sale (id) ON DELETE CASCADE)",
                "INSERT INTO line VALUES (1, 1), (2, 2)");
        migrate();
        int before = capture.events("READ").size();
        onNew(
                "INSERT INTO sale (n) VALUES (3)",
                "ALTER TABLE sale ADD note VARCHAR(10) DEFAULT 'none'",
                "INSERT INTO sale (n, note) VALUES (4, 'new')",
                "DELETE FROM sale WHERE id = 1",
                "DROP TABLE gone",
                "RENAME TABLE former TO latter",
                "INSERT INTO latter VALUES (5)",
                "CREATE TABLE fresh (id INT AUTO_INCREMENT PRIMARY KEY, sale INT, FOREIGN KEY (sale) REFERENCES sale (id))",
                "INSERT INTO fresh VALUES (7, 2)",
                "DROP TRIGGER first",
                "CREATE TRIGGER first AFTER INSERT ON sale FOR EACH ROW PRECEDES second INSERT INTO audit VALUES (NEW.id, 'FIRST')",
                "DROP EVENT nightly",
                "TRUNCATE audit",
                "ALTER TABLE line ALTER sale SET DEFAULT 2");

        startBack();
        capture.catchUp();
        assertThat(capture.events("READ")).hasSize(before);
        capture.snapshot(database + ".sale");
        capture.catchUp();
        capture.refresh(database + ".line");
        assertThat(cutBack().losses()).isEmpty();

        target.assertEquals(server, database);
        assertThat(logic())
                .satisfiesExactly(
                        first -> assertThat(first).startsWith("first sale 1").contains("'FIRST'"),
                        renamed -> assertThat(renamed).startsWith("of_former latter"),
                        second -> assertThat(second).startsWith("second sale 2"));
        assertThat(onOld("SHOW CREATE TABLE fresh").get(0)).contains("FOREIGN KEY", "AUTO_INCREMENT=8");
        assertThat(onOld("SHOW CREATE TABLE line").get(0)).containsPattern("DEFAULT '?2");
    }

    @Test
    @Tag("matrix")
    void namesAreMappedBackAndATriggerThatStayedBehindReturns() throws Exception {
        String home = target.server().newDatabase() + "_dw";
        sql("CREATE TABLE People (id INT PRIMARY KEY)");
        target.execute("CREATE DATABASE " + home, "CREATE TABLE " + home + ".old_foreign (id INT PRIMARY KEY)");
        capture.with("targetCase=lower&acceptLosses=triggers,events,tables,names")
                .with("targetNames", database + ".* AS " + home + ".old_*");
        List<String> logic = logic();
        assertThat(migrate().losses()).map(Cutover.Omission::kind).contains("triggers");
        target.server()
                .executeIn(
                        home,
                        "INSERT INTO old_people VALUES (1)",
                        "CREATE TABLE old_fresh (id INT PRIMARY KEY)",
                        "INSERT INTO old_fresh VALUES (2)",
                        "INSERT INTO old_foreign VALUES (3)");

        startBack();
        cutBack();

        assertThat(onOld("SHOW TABLES")).containsExactlyInAnyOrder("People", "audit", "fresh", "sale");
        assertThat(onOld("SELECT id FROM People UNION ALL SELECT id FROM fresh"))
                .containsExactly("1", "2");
        assertThat(logic()).isEqualTo(logic);
    }

    @Test
    @Tag("matrix")
    void writeToTheOldServerIsRefusedUntilItIsGivenUp() throws Exception {
        migrate();
        List<String> logic = logic();
        sql("INSERT INTO sale (n) VALUES (99)");
        onNew("INSERT INTO sale (n) VALUES (3)");

        assertThatThrownBy(this::startBack)
                .hasStackTraceContaining("has been written since the cut-over")
                .hasStackTraceContaining(database + ".sale");
        assertThat(logic()).isEqualTo(logic);
        check(true).stream()
                .filter(finding -> finding.message().contains("has been written"))
                .flatMap(finding -> finding.statements().stream())
                .forEach(target::execute);
        startBack();
        assertTargetEqualsSource();

        sql("UPDATE sale SET n = 98 WHERE id = 1");
        assertThatThrownBy(this::cutBack).hasMessageContaining("has been written during the way back");
        assertThat(repair().repaired()).isOne();

        Waiting cutover = new Waiting().awaitReady();
        Pauses.Watch round = cutover.heldAt(capture.pauses.hold(PausePoints.Point.ROWS_RECHECKED));
        sql("INSERT INTO sale VALUES (50, 97)");
        onNew("INSERT INTO sale VALUES (50, 4)");
        assertTargetEqualsSource();
        round.release();
        assertThat(cutover.refusal()).hasMessageContaining("has been written during the way back");
        assertThat(repair().repaired()).isZero();
        cutBack();
        assertThat(logic()).isEqualTo(logic);
    }

    @Test
    @Tag("matrix")
    void myIsamTableIsRefusedUntilItIsConverted() throws Exception {
        sql("CREATE TABLE visit (id INT PRIMARY KEY) ENGINE = MyISAM");
        assertThat(problemsOfWayBack()).singleElement().asString().contains("ENGINE = InnoDB");
        migrate();
        onNew("INSERT INTO visit VALUES (1)");
        assertThatThrownBy(this::startBack).hasStackTraceContaining("`visit` ENGINE = InnoDB");
        assertThat(logic()).hasSize(3);

        sql("ALTER TABLE visit ENGINE = InnoDB");
        startBack();
        assertTargetEqualsSource();
    }

    @Test
    @Tag("matrix")
    void interruptedStepsAreFinishedAndTheRoundTripCanBeRepeated() throws Exception {
        List<String> logic = logic();
        for (int round = 0; round < 3; round++) {
            migrate();
            onNew("INSERT INTO sale (n) VALUES (3)");
            if (round == 1) {
                goBackWithInterruptions();
            } else {
                startBack();
            }
            if (round == 2) {
                assertTargetEqualsSource();
                return;
            }
            cutBack();
            assertThat(ask("cutover&acceptLosses=writable", null, Cutover.class).repeated())
                    .isTrue();
            target.assertEquals(server, database);
            assertThat(logic()).isEqualTo(logic);

            capture.stop();
            capture.with("reverse", null);
            target.execute("DROP DATABASE " + database);
            if (round == 0) {
                target.execute("DROP DATABASE cdc_" + database);
            } else {
                capture.with("checkpointTable=cdc_" + database + ".again");
            }
        }
    }

    private void goBackWithInterruptions() throws Exception {
        assertThatThrownBy(() -> askElsewhere("verify&reverse=true", Object.class))
                .hasMessageContaining("has not begun");
        try (CamelContext context = new DefaultCamelContext()) {
            context.getRegistry().bind(PausePoints.BEAN, (PausePoints) point -> {
                throw new IllegalStateException("killed at " + point);
            });
            RouteBuilder.addRoutes(
                    context,
                    route -> route.from(capture.uri() + "&reverse=true").to(TestCapture.APPLY));
            assertThatThrownBy(context::start).hasStackTraceContaining("killed at SET_ASIDE");
        }
        assertThat(logic()).hasSize(2);
        startBack();
        capture.restart();
    }

    @ParameterizedTest
    @Tag("matrix")
    @CsvSource({"excludeColumns, *.audit.what", "rowFilters, *.sale WHERE id > 1"})
    void checkSaysThatAnOptionLeavesNoWayBack(String option, String value) throws Exception {
        capture.with(option + '=' + value);

        assertThat(check(false))
                .map(Finding::message)
                .anyMatch(message -> message.contains("no way back") && message.contains(option));
    }

    @ParameterizedTest
    @Tag("matrix")
    @CsvSource(
            delimiter = '|',
            value = {"MYSQL | maskColumns=*.sale.n&maskSecret=k | maskColumns", "POSTGRESQL | | PostgreSQL"})
    void checkAndCutoverSayWhyThereIsNoWayBack(TestTarget.Kind kind, String options, String reason) throws Exception {
        into(kind);
        capture.with(options == null ? "" : options).with("acceptLosses=triggers,events");
        assertThat(check(false))
                .map(Finding::message)
                .anyMatch(message -> message.contains("no way back") && message.contains(reason));
        assertThat(migrate().wayBack().obstacle()).contains("no way back", reason);

        Stream.of("maskColumns", "maskSecret").forEach(option -> capture.with(option, null));
        assertThat(problemsOfWayBack()).singleElement().asString().contains("no way back", reason);
        assertThatThrownBy(this::startBack)
                .hasStackTraceContaining("no way back")
                .hasStackTraceContaining(reason);
        assertThat(logic()).hasSize(3);
    }
}
