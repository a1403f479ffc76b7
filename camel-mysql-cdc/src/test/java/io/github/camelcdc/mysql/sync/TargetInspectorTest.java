package io.github.camelcdc.mysql.sync;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelcdc.mysql.MySqlCdcEndpoint;
import io.github.camelcdc.mysql.MySqlCdcInspector;
import io.github.camelcdc.mysql.model.Finding;
import io.github.camelcdc.mysql.model.Finding.Severity;
import io.github.camelcdc.mysql.testing.CaptureTestBase;
import io.github.camelcdc.mysql.testing.TestTarget;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.camel.CamelContext;
import org.apache.camel.impl.DefaultCamelContext;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class TargetInspectorTest extends CaptureTestBase {
    @ParameterizedTest
    @EnumSource
    void statementsGiveABareAccountAllThatACopyNeeds(TestTarget.Kind kind) throws Exception {
        TestTarget target = TestTarget.shared(kind);
        sql("CREATE TABLE t (id INT PRIMARY KEY, n INT, KEY (n))", "INSERT INTO t VALUES (1, 1)");
        target.execute("CREATE USER etl_" + database);
        capture.into(target).with("targetUsername", "etl_" + database);

        List<Finding> findings = check();

        assertThat(messages(findings, Severity.PROBLEM)).contains("lacks", "CREATE");
        assertThat(target.values("SELECT schema_name FROM information_schema.schemata"))
                .doesNotContain(database, "cdc_" + database);

        findings.forEach(finding -> finding.statements().forEach(target::execute));

        assertThat(check())
                .filteredOn(finding -> !finding.message().contains("no way back"))
                .singleElement()
                .asString()
                .contains("NOTE", "not encrypted");

        capture.start().catchUp();
        sql("ALTER TABLE t ADD m INT");
        capture.catchUp();

        target.assertEquals(server, database);
        assertThat(check()).extracting(Finding::severity).containsOnly(Severity.NOTE);
    }

    @ParameterizedTest
    @EnumSource
    void existingRowsAndColumnsThatDoNotFitAreListedTogether(TestTarget.Kind kind) throws Exception {
        TestTarget target = TestTarget.shared(kind);
        sql("CREATE TABLE a (id INT PRIMARY KEY)", "CREATE TABLE b (id BIGINT PRIMARY KEY, day DATE)");
        target.execute(
                "CREATE SCHEMA " + database,
                "CREATE TABLE " + database + ".a (id INT PRIMARY KEY)",
                "INSERT INTO " + database + ".a VALUES (1)",
                "CREATE TABLE " + database + ".b (id SMALLINT PRIMARY KEY, day INT)");
        capture.into(target);

        List<Finding> findings = check();

        assertThat(messages(findings, Severity.PROBLEM)).contains(".a already has rows", ".b does not fit");
        assertThat(findings.toString()).doesNotContain("zero date", "Not all rows");
        assertThat(target.tables(database)).containsExactlyInAnyOrder("a", "b");
    }

    @Test
    @Tag("every-server")
    void valuesAndTablesThatPostgresWouldRefuseAreFound() throws Exception {
        TestTarget target = TestTarget.shared(TestTarget.Kind.POSTGRESQL);
        sql(
                "SET sql_mode = 'ALLOW_INVALID_DATES'",
                "CREATE TABLE a (id INT PRIMARY KEY, fine DATETIME(3), day DATE, at TIMESTAMP NULL, note TEXT, doc JSON, clean JSON)",
                "INSERT INTO a VALUES (7, '2000-02-29 23:59:59.999', '1900-02-29', 0, 'a', NULL, JSON_ARRAY('\\\\u0000')), (8, NULL, NULL, NULL, 'a\\0', NULL, NULL)",
                "CREATE TABLE keyless (at DATETIME)",
                "INSERT INTO keyless SELECT NOW() FROM information_schema.collations a, information_schema.collations b LIMIT 25000",
                "INSERT INTO keyless VALUES ('2020-00-01')",
                "CREATE TABLE mood (id VARCHAR(9) PRIMARY KEY)",
                "INSERT INTO mood VALUES ('a')");
        target.execute("CREATE SCHEMA " + database, "CREATE TYPE " + database + ".mood AS ENUM ('x')");
        capture.into(target);

        assertThat(messages(check(), Severity.PROBLEM))
                .contains(
                        ".a.day (id=7)",
                        ".a.at (id=7)",
                        ".a.note (id=8)",
                        ".keyless.at",
                        "type named " + database + ".mood")
                .doesNotContain(".a.fine", ".a.doc", ".a.clean", ".mood.id");
    }

    @Test
    void targetsGrantsAreListedAlsoWhileTheSourcesTablesAreOutOfSight() throws Exception {
        TestTarget target = TestTarget.shared(TestTarget.Kind.MYSQL);
        server.execute("CREATE USER blind_" + database);
        target.execute("CREATE USER etl_" + database);
        capture.into(target).with("username=blind_" + database + "&targetUsername=etl_" + database);
        capture.with("targetNames", "RAW(" + database + ".* AS renamed.*)");

        assertThat(messages(check(), Severity.PROBLEM)).contains("REFERENCES, TRIGGER on renamed");
    }

    /** The findings about the target. */
    private List<Finding> check() throws Exception {
        try (CamelContext context = new DefaultCamelContext()) {
            context.start();
            return new MySqlCdcInspector(context.getEndpoint(capture.uri(), MySqlCdcEndpoint.class))
                    .check().stream()
                            .filter(finding -> finding.side() == Finding.Side.TARGET)
                            // The test servers' settings differ on purpose.
                            .filter(finding -> !finding.message().startsWith("setting "))
                            .toList();
        }
    }

    private static String messages(List<Finding> findings, Severity severity) {
        return findings.stream()
                .filter(finding -> finding.severity() == severity)
                .map(Finding::message)
                .collect(Collectors.joining("\n"));
    }
}
