package io.github.camelcdc.mysql.sync;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelcdc.mysql.testing.TestTarget;
import io.github.camelcdc.mysql.testing.VerifyTestBase;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** An analyst's views on a PostgreSQL target outlive the changes to the columns that they read. */
class PostgresViewsTest extends VerifyTestBase {
    private static final String VIEWS = """
            SELECT concat_ws('|', relname, relowner::regrole, (SELECT array_agg(x::text ORDER BY x::text) FROM unnest(coalesce(relacl, acldefault('r', relowner))) x),
                reloptions, obj_description(c.oid),
                (SELECT array_agg(concat_ws(',', attname, attacl, col_description(c.oid, attnum), atthasdef) ORDER BY attnum) FROM pg_attribute WHERE attrelid = c.oid))
            FROM pg_class c WHERE relkind = 'v' AND relnamespace = ?::regnamespace ORDER BY 1""";

    @BeforeEach
    void createTable() {
        into(TestTarget.Kind.POSTGRESQL);
        sql(
                "CREATE TABLE t (id INT PRIMARY KEY, a INT, s VARCHAR(5))",
                "INSERT INTO t VALUES (1, 10, 'x'), (2, 20, 'y')");
    }

    @Test
    void viewsAreMadeAgainWithAllThatBelongsToThem() throws Exception {
        capture.start().catchUp();
        String owner = "owner_" + database;
        String reader = "reader_" + database;
        damage(
                "CREATE ROLE " + owner,
                "CREATE ROLE " + reader,
                "GRANT USAGE ON SCHEMA " + database + " TO PUBLIC",
                "GRANT SELECT ON $.t TO " + owner,
                "CREATE VIEW $.\"It's 100%\" WITH (security_barrier) AS SELECT id, a, s FROM $.t WHERE s NOT LIKE '?%' WITH LOCAL CHECK OPTION",
                "CREATE VIEW $.middle AS SELECT id FROM $.\"It's 100%\"",
                "CREATE VIEW $.top AS SELECT sum(t.a) AS total FROM $.middle JOIN $.t USING (id)",
                "ALTER VIEW $.\"It's 100%\" OWNER TO " + owner,
                "ALTER VIEW $.\"It's 100%\" ALTER s SET DEFAULT 'new'",
                "GRANT SELECT (id, s), UPDATE (a) ON $.\"It's 100%\" TO " + reader,
                "GRANT SELECT ON $.top TO " + reader + " WITH GRANT OPTION",
                "SET ROLE " + reader,
                "GRANT SELECT ON $.top TO PUBLIC",
                "RESET ROLE",
                "COMMENT ON VIEW $.top IS 'the analyst''s'",
                "COMMENT ON COLUMN $.top.total IS 'in cents'",
                "ALTER DEFAULT PRIVILEGES IN SCHEMA " + database + " GRANT SELECT ON TABLES TO " + reader);
        List<String> before = target.values(VIEWS, database);
        sql(
                "ALTER TABLE t CHANGE a b BIGINT, MODIFY s VARCHAR(50)",
                "INSERT INTO t VALUES (3, 1 << 40, 'a longer text')");

        assertTargetEqualsSource();
        assertThat(capture.events("READ")).hasSize(2);
        assertThat(target.value("SELECT total FROM " + database + ".top")).isEqualTo(String.valueOf(30 + (1L << 40)));

        sql("ALTER TABLE t MODIFY b DECIMAL(20,1)");
        assertTargetEqualsSource();
        assertThat(target.values(VIEWS, database)).hasSize(3).isEqualTo(before);
    }

    static Stream<Object[]> obstacles() {
        String widen = "ALTER TABLE t MODIFY a BIGINT";
        String view = "CREATE VIEW $.v AS SELECT id, a FROM $.t; ";
        return Stream.of(
                new Object[] {
                    view + "CREATE MATERIALIZED VIEW $.m AS SELECT id FROM $.v",
                    widen,
                    "it is a materialized view",
                    "DROP MATERIALIZED VIEW $.m"
                },
                new Object[] {
                    view + "CREATE RULE r AS ON DELETE TO $.v DO INSTEAD NOTHING",
                    widen,
                    "it has rules",
                    "DROP RULE r ON $.v"
                },
                new Object[] {
                    view
                            + "CREATE TRIGGER g INSTEAD OF UPDATE ON $.v FOR EACH ROW EXECUTE FUNCTION suppress_redundant_updates_trigger()",
                    widen,
                    "it has triggers",
                    "DROP TRIGGER g ON $.v"
                },
                new Object[] {view + "CREATE POLICY p ON $.t USING (a > 0)", widen, "policy p", "DROP POLICY p ON $.t"},
                new Object[] {view, "ALTER TABLE t DROP a", ".v depends on column a", "DROP VIEW $.v"},
                new Object[] {
                    "CREATE VIEW $.v AS SELECT sum(a) FROM $.t",
                    "ALTER TABLE t MODIFY a VARCHAR(20)",
                    "function sum",
                    "DROP VIEW $.v"
                });
    }

    @Tag("matrix")
    @ParameterizedTest
    @MethodSource("obstacles")
    void captureWaitsAndSaysWhyUntilTheObstacleIsGone(String obstacle, String change, String reason, String remedy)
            throws Exception {
        capture.start().catchUp();
        damage(obstacle);
        sql(change, "INSERT INTO t (id) VALUES (3)");

        assertThat(awaitError(reason)).contains("goes on by itself");
        capture.restart();
        awaitError(reason);
        assertThat(target.values(VIEWS, database)).hasSize(1);
        damage(remedy);
        assertTargetEqualsSource();
    }

    @Tag("matrix")
    @Test
    void accountWaitsForTheRightToAnotherRolesView() throws Exception {
        String account = "sync_" + database;
        String analyst = "analyst_" + database;
        damage(
                "CREATE ROLE " + account + " LOGIN",
                "CREATE ROLE " + analyst,
                "GRANT CREATE ON DATABASE postgres TO " + account);
        capture.with("targetUsername", account).start().catchUp();
        damage(
                "GRANT ALL ON SCHEMA " + database + " TO " + analyst,
                "GRANT SELECT ON $.t TO " + analyst,
                "SET ROLE " + analyst,
                "CREATE VIEW $.v AS SELECT a FROM $.t",
                "RESET ROLE",
                "REVOKE CREATE ON SCHEMA " + database + " FROM " + analyst);
        List<String> before = target.values(VIEWS, database);
        sql("ALTER TABLE t MODIFY a BIGINT");

        awaitError("GRANT " + analyst + " TO " + account);
        damage("GRANT " + analyst + " TO " + account);
        String creating = "GRANT USAGE, CREATE ON SCHEMA " + database + " TO " + analyst;
        awaitError(creating);
        damage(creating);
        assertTargetEqualsSource();
        assertThat(target.values(VIEWS, database)).isEqualTo(before);
    }
}
