package io.github.camelcdc.mysql.sync;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.camelcdc.mysql.internal.checkpoint.Digests;
import io.github.camelcdc.mysql.internal.source.Sql;
import io.github.camelcdc.mysql.internal.sync.postgres.ddl.TextFolding;
import io.github.camelcdc.mysql.model.Cutover;
import io.github.camelcdc.mysql.testing.TestTarget;
import io.github.camelcdc.mysql.testing.VerifyTestBase;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Indexes and names on PostgreSQL. */
@Tag("matrix")
class PostgresIndexesTest extends VerifyTestBase {

    /** Each sample is paired with the first one that folds to the same value, and the source must take each pair for equal. */
    @Test
    @Tag("matrix-on-every-server")
    void foldingNeverJoinsTextsThatACollationTellsApart() throws Exception {
        into(TestTarget.Kind.POSTGRESQL);
        String samples =
                "WITH letter (l) AS (SELECT chr(n) FROM generate_series(65, 122) n WHERE n NOT BETWEEN 91 AND 96), sample (t) AS ("
                        + "SELECT chr(n) FROM generate_series(33, 1130) n UNION SELECT a.l || b.l FROM letter a, letter b"
                        + " UNION SELECT unnest(ARRAY['a ', 'dzs', 'DZS', 'Dzs', 'DZs', 'dŽ', 'DŽ', 'l·', 'L·', 'ĺ·']))";
        sql("CREATE TABLE pair (folding INT, a VARCHAR(5), b VARCHAR(5), KEY (folding)) CHARACTER SET utf8mb4");
        Map<String, Integer> foldings = new HashMap<>();
        List<String> joined = new ArrayList<>();
        try (Connection source = server.connect(database)) {
            Sql.execute(source, "SET sql_mode = ''");
            String view = server.flavour().equals("mariadb")
                    ? "full_collation_name FROM information_schema.collation_character_set_applicability"
                    : "collation_name FROM information_schema.collations";
            for (String collation : Sql.list(source, "SELECT " + view, row -> row.getString(1))) {
                String folding = TextFolding.of("t", collation, false);
                if (!foldings.containsKey(folding)) {
                    foldings.put(folding, foldings.size());
                    for (String rows : target.values(samples + " SELECT string_agg(format('(" + foldings.get(folding)
                            + ", %L, %L)', t, first), ',')" + " FROM (SELECT t, min(t) OVER (PARTITION BY " + folding
                            + ") AS first FROM sample) s WHERE t <> first HAVING count(*) > 0")) {
                        Sql.execute(source, "INSERT INTO pair VALUES " + rows);
                    }
                }
                String charset = collation.replaceFirst("_.*", "");
                joined.addAll(Sql.list(
                        source,
                        ("SELECT CONCAT(a, '/', b) FROM pair WHERE folding = %d AND CONVERT(a USING %s) COLLATE `%s` <> CONVERT(b USING %2$s)"
                                        + " AND HEX(CONVERT(CONVERT(CONCAT(a, b) USING %2$s) USING utf8mb4)) = HEX(CONCAT(a, b)) LIMIT 6")
                                .formatted(foldings.get(folding), charset, collation),
                        row -> collation + ' ' + row.getString(1)));
            }
        }
        assertThat(foldings).hasSizeGreaterThan(5);
        assertThat(String.join(", ", joined)).isEmpty();
    }

    @Test
    void wideIndexesServePlainQueriesAndTakeLongValues() throws Exception {
        into(TestTarget.Kind.POSTGRESQL);
        String noise = "CONCAT(HEX(RANDOM_BYTES(1024)), HEX(RANDOM_BYTES(1024)), HEX(RANDOM_BYTES(1024)))";
        sql(
                "CREATE TABLE t (id INT PRIMARY KEY, url VARCHAR(700) UNIQUE, body TEXT, a VARCHAR(255), b VARCHAR(255), c VARCHAR(255),"
                        + " KEY (body(20)), KEY (a, b, c)) CHARACTER SET utf8mb4",
                "INSERT INTO t (id, body) VALUES (1, " + noise + ')');
        capture.start();
        assertTargetEqualsSource();

        try (Connection connection = target.connect()) {
            Sql.execute(connection, "SET enable_seqscan = off");
            for (String condition : List.of("url = 'x'", "body = 'x'", "a = 'x' AND b = 'y' AND c = 'z'")) {
                assertThat(Sql.list(
                                        connection,
                                        "EXPLAIN SELECT * FROM " + database + ".t WHERE " + condition,
                                        row -> row.getString(1))
                                .toString())
                        .contains("Index Cond");
            }
        }
        assertThat(target.values("SELECT indexdef FROM pg_indexes WHERE schemaname = ?", database))
                .noneMatch(index -> index.contains("USING hash"));
    }

    @Test
    void tableAndIndexOrSequenceOfOneNameWorkInEitherOrder() throws Exception {
        into(TestTarget.Kind.POSTGRESQL);
        sql("CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY, a INT, b INT, UNIQUE early (a))");
        capture.start().catchUp();
        String early = target.value(
                "SELECT indexname FROM pg_indexes WHERE schemaname = ? AND indexname LIKE 'early%'", database);

        sql(
                "CREATE TABLE " + early + " (id INT PRIMARY KEY)",
                "CREATE TABLE " + early.replace("early", "late") + " (id INT PRIMARY KEY)",
                "CREATE TABLE other (id INT PRIMARY KEY)",
                "RENAME TABLE other TO t_id_seq",
                "ALTER TABLE t DROP INDEX early, ADD UNIQUE late (b)",
                "INSERT INTO t (a, b) VALUES (1, 1), (1, 2)");

        assertTargetEqualsSource();
        assertThat(capture.operations()).doesNotContain("READ");
        assertThatThrownBy(() -> target.execute("INSERT INTO " + database + ".t VALUES (9, 9, 1)"))
                .hasMessageContaining("duplicate");
    }

    @Test
    void longNameIsCutAndOneThatTheApplicationCannotUseIsALoss() throws Exception {
        into(TestTarget.Kind.POSTGRESQL);
        String stem = "n".repeat(63);
        sql(
                "CREATE TABLE " + stem + "a (" + stem + "c INT PRIMARY KEY, xmin INT, xmin_ INT)",
                "INSERT INTO " + stem + "a VALUES (1, 2, 3)");
        capture.start().catchUp();
        sql("CREATE TABLE " + stem + "b (id INT PRIMARY KEY)");
        capture.catchUp();
        capture.restart();
        capture.catchUp();

        assertThat(target.value("SELECT " + stem + "c FROM " + database + '.' + stem + 'a'))
                .isEqualTo("1");
        assertThat(cutOverAccepting("names").losses())
                .extracting(Cutover.Omission::name)
                .containsExactlyInAnyOrder(database + '.' + stem + "a.xmin", database + '.' + stem + 'b');
    }

    @Test
    void tableWithAHashIndexAndExactKeysGainsItsUniquenessAtTheCutover() throws Exception {
        into(TestTarget.Kind.POSTGRESQL);
        sql(
                "CREATE TABLE t (name VARCHAR(9) PRIMARY KEY, url VARCHAR(700) UNIQUE, body TEXT, FULLTEXT words (body)) CHARACTER SET utf8mb4",
                "INSERT INTO t VALUES ('a', 'u', '')");
        capture.start().catchUp();
        target.values("SELECT indexname FROM pg_indexes WHERE schemaname = ? AND indexname ~ '_[uw]$'", database)
                .forEach(index -> target.execute("DROP INDEX " + database + ".\"" + index + '"'));
        target.execute("CREATE INDEX ON " + database + ".t USING hash (url)");

        assertThat(cutOverAccepting("").differences())
                .extracting(Cutover.Omission::name)
                .contains(database + ".t.words");

        for (String row : List.of("('A', 'v')", "('b', 'u')")) {
            assertThatThrownBy(() -> target.execute("INSERT INTO " + database + ".t VALUES " + row))
                    .hasMessageContaining("duplicate");
        }
    }

    /** The record is made into one without {@code cutsLongNames}, whose long names all end in a hash. */
    @Test
    void tableWhoseRecordHasHashedNamesKeepsThem() throws Exception {
        into(TestTarget.Kind.POSTGRESQL);
        String name = "n".repeat(64);
        String cut = name.substring(1);
        String hashed = name.substring(10) + '_' + Digests.sha256(name, 4);
        sql("CREATE TABLE " + name + " (id INT PRIMARY KEY, " + name + " INT)");
        capture.start().catchUp();
        capture.stop();
        target.execute(
                "ALTER TABLE " + database + '.' + cut + " RENAME " + cut + " TO " + hashed,
                "ALTER TABLE " + database + '.' + cut + " RENAME TO " + hashed,
                "UPDATE cdc_%s.progress_tables SET content = replace(replace(content, '\"cutsLongNames\":true,', ''), '\"%s\"', '\"%s\"'), target_table = replace(target_table, '%2$s', '%3$s')"
                        .formatted(database, cut, hashed));

        sql("ALTER TABLE " + name + " ADD more INT", "INSERT INTO " + name + " VALUES (1, 2, 3)");
        capture.start().catchUp();

        assertThat(target.tables(database)).containsExactly(hashed);
        assertThat(target.value("SELECT " + hashed + " + more FROM " + database + '.' + hashed))
                .isEqualTo("5");
    }

    @Test
    void tableThatWasMadeUnderAnotherTagFitsAndLosesAnIndexWithTheSource() throws Exception {
        into(TestTarget.Kind.POSTGRESQL);
        sql("CREATE TABLE t (name VARCHAR(9) PRIMARY KEY, mail VARCHAR(9), UNIQUE mail (mail))");
        capture.start().catchUp();
        capture.stop();
        target.execute("DROP SCHEMA cdc_" + database + " CASCADE");

        capture.start().catchUp();
        sql(
                "ALTER TABLE t DROP INDEX mail",
                "INSERT INTO t VALUES ('a', 'x'), ('b', 'X')",
                "UPDATE t SET name = 'A' WHERE name = 'a'");

        assertTargetEqualsSource();
    }

    private Cutover cutOverAccepting(String kinds) {
        makeSourceReadOnly();
        capture.with("acceptLosses=" + kinds + ",unseen");
        return askElsewhere("cutover", Cutover.class);
    }
}
