package io.github.camelcdc.mysql.internal.schema.tracker;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelcdc.mysql.internal.schema.Collations;
import io.github.camelcdc.mysql.internal.schema.Column;
import io.github.camelcdc.mysql.internal.schema.Effect;
import io.github.camelcdc.mysql.internal.schema.ForeignKey;
import io.github.camelcdc.mysql.internal.schema.Index;
import io.github.camelcdc.mysql.internal.schema.LoggedStatement;
import io.github.camelcdc.mysql.internal.schema.LoggedStatement.Execution;
import io.github.camelcdc.mysql.internal.schema.Move;
import io.github.camelcdc.mysql.internal.schema.PublicDefinitions;
import io.github.camelcdc.mysql.internal.schema.Schema;
import io.github.camelcdc.mysql.internal.schema.ShadowTables;
import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import io.github.camelcdc.mysql.internal.source.Dialect;
import io.github.camelcdc.mysql.internal.table.TableId;
import io.github.camelcdc.mysql.testing.TestServer;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The effects of statements, without a server. Tables of {@code shop} are tracked, but for {@code shop.ignored}. */
class SchemaTrackerTest {
    private static final Execution ORDINARY = new Execution(0, false, false, 0, 0, null);
    private static final long STRICT = 1 << 21;

    private Schema schema = new Schema(Map.of(), Map.of("shop", "latin1_swedish_ci"));
    private SchemaTracker tracker = tracker("8.4.2", 0);

    /** A server that has none of the tables any more. */
    private record NoServer() implements ServerLookup {
        @Override
        public String convert(String text, String charset) {
            return text;
        }

        @Override
        public String inUtc(String dateTime, String zone) {
            return null;
        }

        @Override
        public TableDefinition presentDefinition(TableId table) {
            return null;
        }

        @Override
        public String presentCollation(String database) {
            return null;
        }
    }

    @BeforeEach
    void createTables() {
        apply("CREATE TABLE a (id INT PRIMARY KEY, x INT)");
        apply("CREATE TABLE b (id INT PRIMARY KEY, y INT)");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "/* DROP TABLE a */",
                "ALTER TABLE ignored ADD ((( 'nonsense",
                "CREATE TABLE other.a (x NO_SUCH_TYPE)",
                "CREATE TABLE ignored LIKE a",
                "CREATE TABLE IF NOT EXISTS a (z INT)",
                "CREATE TEMPORARY TABLE scratch (z INT)",
                "DROP /*!40005 TEMPORARY */ TABLE IF EXISTS `a`",
                "DROP TABLE IF EXISTS never",
                "DROP TABLE A",
                "CREATE DEFINER=`u`@`h` TRIGGER t AFTER INSERT ON a FOR EACH ROW DELETE FROM b",
                "CREATE SEQUENCE s",
                "ALTER USER a IDENTIFIED BY 'b'",
                "RENAME USER a TO b",
                "ANALYZE TABLE a UPDATE HISTOGRAM ON x",
                "RENAME TABLE a TO c, c TO a",
                "INSERT INTO ignored SELECT * FROM a",
                "UPDATE ignored a JOIN b USING (id) SET a.x = b.y",
                "UPDATE ignored JOIN a USING (id) SET own = x",
                "DELETE a FROM ignored AS a, b WHERE a.id = b.id",
                "DELETE FROM ignored WHERE id IN (SELECT id FROM a) ORDER BY a, b",
                "WITH c AS (SELECT * FROM a) UPDATE ignored, c SET z = 1"
            })
    void statementThatConcernsNoTrackedTableChangesNothing(String sql) {
        Schema before = schema;
        assertThat(apply(sql)).isEmpty();
        assertThat(schema).isSameAs(before);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "INSERT LOW_PRIORITY IGNORE a SELECT * FROM b",
                "REPLACE INTO `shop`.`a`(id) VALUES (1)",
                "UPDATE IGNORE a SET x = (SELECT 1 FROM b)",
                "UPDATE b JOIN a PARTITION (p) AS t USE INDEX FOR JOIN (b) ON t.id = b.id SET t.x = y",
                "UPDATE (b, (shop.a)) SET x = y",
                "UPDATE b LEFT JOIN (SELECT * FROM b) d ON TRUE, a SET shop.a.x = 1",
                "DELETE QUICK FROM a AS t WHERE id = 1",
                "DELETE t.* FROM b STRAIGHT_JOIN a t",
                "DELETE FROM a USING b JOIN a USING (id)",
                "WITH RECURSIVE c (n) AS (SELECT 1 FROM b) DELETE FROM a",
                "LOAD DATA LOCAL INFILE 'INTO TABLE b' REPLACE INTO TABLE `a` FIELDS TERMINATED BY ','",
                "SET STATEMENT max_statement_time = 1 FOR DELETE FROM a",
                "ALTER TABLE a TRUNCATE PARTITION p, q",
                "ALTER TABLE a DROP PARTITION p, q",
                "ALTER TABLE a DISCARD TABLESPACE",
                "ALTER TABLE a IMPORT PARTITION p TABLESPACE",
                "ALTER TABLE ignored EXCHANGE PARTITION p WITH TABLE a WITHOUT VALIDATION",
                "ALTER IGNORE TABLE a ADD UNIQUE (x)",
                "ALTER IGNORE TABLE a ADD z INT DEFAULT 1 UNIQUE",
                "ALTER IGNORE TABLE a ADD CHECK (x > 0)",
                "ALTER IGNORE TABLE a ADD z INT CHECK (z > ABS(X))",
                "ALTER IGNORE TABLE a MODIFY x INT CHECK (1 > 0)",
                "ALTER IGNORE TABLE a ADD CONSTRAINT f FOREIGN KEY k (x) REFERENCES b (id)",
                "ALTER TABLE a DROP x, ADD x INT",
                "ALTER TABLE a DROP PRIMARY KEY, ADD n SERIAL PRIMARY KEY",
                "DELETE FROM a",
                "ALTER TABLE a ENGINE = BLACKHOLE"
            })
    void writeWithoutRowEventsIsUnloggedForItsTargetOnly(String sql) {
        assertThat(apply(sql)).containsExactly("Unlogged a");
        assertThat(schema.tables()).containsKey(id("a"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "MODIFY id BIGINT",
                "DROP PRIMARY KEY, ADD PRIMARY KEY (id DESC)",
                "PARTITION BY HASH (id)",
                "COALESCE PARTITION 2"
            })
    void changeOfKeyOrderOrPartitioningChangesTheLayout(String clauses) {
        assertThat(apply("ALTER TABLE a " + clauses)).containsExactly("Altered a layout");
    }

    @ParameterizedTest
    @ValueSource(strings = {"ADD z INT FIRST", "RENAME COLUMN x TO k", "ADD UNIQUE (x)", "OPTIMIZE PARTITION p, q"})
    void otherChangesKeepTheLayout(String clauses) {
        assertThat(apply("ALTER TABLE a " + clauses)).containsExactly("Altered a");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "DROP PRIMARY KEY",
                "DROP PRIMARY KEY, ADD PRIMARY KEY (x, id)",
                "DROP id",
                "RENAME COLUMN id TO k",
                "CHANGE id ID INT",
                "MODIFY id DECIMAL(20)",
                "MODIFY id VARCHAR(20)",
                "CHANGE id x INT, CHANGE x id INT, DROP PRIMARY KEY, ADD PRIMARY KEY (id)"
            })
    void otherKeyColumnsOrAnotherSpellingOfTheKeyRekeyTheTable(String clauses) {
        assertThat(apply(logged("ALTER TABLE a " + clauses, STRICT, ORDINARY))).containsExactly("Rekeyed a");
    }

    @ParameterizedTest
    @ValueSource(strings = {"ADD z INT", "ADD z INT UNIQUE", "ADD UNIQUE (x, id)", "ADD INDEX (x)"})
    void alterIgnoreWithoutARealConstraintGoesOn(String clauses) {
        assertThat(apply("ALTER IGNORE TABLE a " + clauses)).containsExactly("Altered a");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "ADD z INT CHECK (z > 0) AFTER x",
                "ADD (z INT CHECK (z > 0))",
                "ADD z INT, ADD CHECK (z > 0)",
                "ADD z INT, ADD FOREIGN KEY (z) REFERENCES b (id)"
            })
    void alterIgnoreThatConstrainsOnlyNewColumnsLeadsToACopy(String clauses) {
        assertThat(apply("ALTER IGNORE TABLE a " + clauses)).containsExactly("RowsInDoubt a");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            k DECIMAL(5,1) PRIMARY KEY | MODIFY k DECIMAL(8,3) | Rekeyed c
            k DECIMAL(5,1) PRIMARY KEY | MODIFY k DECIMAL(8,1) | Altered c layout
            k TIME PRIMARY KEY | MODIFY k TIME(3) | Rekeyed c
            k BIT(8) PRIMARY KEY | MODIFY k BIT(16) | Rekeyed c
            k CHAR(3) PRIMARY KEY | MODIFY k VARCHAR(9) | Altered c layout
            p INT, q INT | CHANGE p q INT, CHANGE q p INT | RowsInDoubt c
            p INT, q INT | DROP p, RENAME COLUMN q TO p | RowsInDoubt c
            p INT | RENAME COLUMN p TO q, ADD p INT | RowsInDoubt c
            p INT, q INT, g TEXT AS (CONCAT(P)) | MODIFY p DECIMAL(20,2) | RowsInDoubt c
            p INT, q INT, g TEXT AS (CONCAT(p)) | CHANGE p r DECIMAL(20,2) | RowsInDoubt c
            p INT, q INT, g TEXT AS (CONCAT(p, 'q')) | MODIFY q DECIMAL(20,2) | Altered c
            p INT(3) ZEROFILL, g TEXT AS (CONCAT(p)) | MODIFY p INT(5) ZEROFILL | RowsInDoubt c
            p VARCHAR(3), g INT AS (LENGTH(p)) | MODIFY p VARCHAR(9) | Altered c
            p INT | MODIFY p DECIMAL(20,2), ADD g TEXT AS (CONCAT(p)) | Altered c
            p INT | MODIFY p VARCHAR(10) | Unlogged c
            """)
    void copyFollowsOnlyWhereASinkWouldHoldOtherKeysOrValues(String columns, String clauses, String effect) {
        apply("CREATE TABLE c (" + columns + ")");
        assertThat(apply("ALTER TABLE c " + clauses)).containsExactly(effect);
    }

    @Test
    void conditionalDropOfAPartitionIsUnloggedOnlyIfItIsThere() {
        apply("ALTER TABLE a PARTITION BY RANGE (id) (PARTITION p VALUES LESS THAN (1))");
        apply("ALTER TABLE a ADD PARTITION (PARTITION Q VALUES LESS THAN (2))");
        assertThat(apply("ALTER TABLE a DROP PARTITION IF EXISTS r, q")).containsExactly("Unlogged a");
        assertThat(apply("ALTER TABLE a DROP PARTITION IF EXISTS r, q")).containsExactly("Altered a");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            MODIFY x BIGINT, ADD z TEXT | Altered c
            MODIFY body LONGTEXT | Altered c
            MODIFY body TEXT | Unknown c
            MODIFY id BIGINT AUTO_INCREMENT | Unknown c
            MODIFY x INT AS (id + 1) | Unknown c
            DROP PARTITION IF EXISTS p | Unknown c
            MODIFY x TINYINT | Unlogged c
            """)
    void incompleteDefinitionIsCopiedAgainOnlyWhereItsGapsMatter(String clauses, String effect) {
        apply("CREATE TABLE c (id INT PRIMARY KEY, x INT, body TEXT)");
        TableDefinition whole = schema.tables().get(id("c"));
        List<Column> columns =
                whole.columns().stream().map(column -> column.withDetails(null)).toList();
        TableDefinition stored =
                new TableDefinition(id("c"), columns, whole.indexes(), whole.collation(), whole.engine());
        assertThat(List.of(whole.isComplete(), stored.isComplete())).containsExactly(true, false);
        schema = schema.with(List.of(stored));
        assertThat(apply("ALTER TABLE c " + clauses)).containsExactly(effect);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            MODIFY x BIGINT | Altered a
            CHANGE x y INT | Altered a
            MODIFY x TINYINT | Unlogged a
            CHANGE x y TINYINT | RowsInDoubt a
            ADD UNIQUE (x) | RowsInDoubt a
            DROP PRIMARY KEY | Rekeyed a
            """)
    void shadowSwapIsJudgedByTheTwoDefinitions(String clauses, String effect) {
        apply("CREATE TABLE _a_ghc (id INT)");
        apply("CREATE TABLE _a_gho LIKE a");
        apply("ALTER TABLE _a_gho " + clauses);
        assertThat(apply("RENAME TABLE a TO _a_del, _a_gho TO a"))
                .filteredOn(each -> !each.contains("_"))
                .containsExactly(effect);
    }

    @Test
    void columnsAreFollowedThroughRenamesAndCopiesEvenWithoutADefinition() {
        assertThat(moves("ALTER TABLE unknown CHANGE COLUMN x y INT, RENAME COLUMN y TO x, CHANGE z z INT"))
                .containsExactly(new Move(id("unknown"), id("unknown"), Map.of("x", "y", "y", "x")));
        assertThat(moves("ALTER TABLE a RENAME ignored, CHANGE x y INT"))
                .containsExactly(new Move(id("a"), id("ignored"), Map.of("x", "y")));
        assertThat(moves("RENAME TABLE a TO c, b TO a, c TO b"))
                .containsExactly(new Move(id("b"), id("a"), Map.of()), new Move(id("a"), id("b"), Map.of()));
        assertThat(moves("CREATE TABLE c LIKE ignored")).containsExactly(new Move(id("ignored"), id("c"), Map.of()));
        assertThat(moves("ALTER TABLE a ADD z INT")).isEmpty();
        assertThat(moves("ALTER TABLE ignored CHANGE x y INT")).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"TRUNCATE a", "ALTER TABLE a DROP x", "INSERT INTO a VALUES (1, 1)"})
    void statementOnATemporaryTableIsIgnoredIfItsCreationWasSeenAndElseLeadsToACopy(String sql) {
        apply(flagged("CREATE TEMPORARY TABLE a (x INT)", 7));
        assertThat(apply(flagged(sql, 7))).isEmpty();
        assertThat(tracker.apply(schema, flagged(sql, 8)).effects()).contains(new Effect.Unknown(id("a")));
        apply(flagged("DROP TEMPORARY TABLE IF EXISTS `a`", 7));
        assertThat(apply(flagged(sql, 7))).endsWith("Unknown a");
    }

    @Test
    void renameOnMariaDbIsLeftToTheCatalogueEvenIfATemporaryTableOfThatNameWasSeen() {
        tracker = tracker("10.11.9-MariaDB", 0);
        apply(flagged("CREATE TEMPORARY TABLE a (x INT)", 0));
        assertThat(apply("RENAME TABLE a TO c")).containsExactly("Dropped a", "Unknown a", "Renamed c");
        assertThat(apply("RENAME TABLE ignored TO b")).containsExactly("Unknown b");
    }

    @Test
    void dropThatFailedIsLeftToTheCatalogueUnlessATableWasMerelyMissing() {
        assertThat(apply(logged("DROP TABLE a, c", 0, new Execution(1, false, false, 1217, 0, null))))
                .containsExactly("Unknown a");
        assertThat(apply(logged("DROP TABLE b, c", 0, new Execution(1, false, false, 1051, 0, null))))
                .containsExactly("Dropped b");
    }

    @Test
    void memoryTableThatTheServerEmptiesIsEmptied() {
        apply("ALTER TABLE a ENGINE = MEMORY");
        assertThat(apply("DELETE FROM `shop`.`a`")).containsExactly("Emptied a");
        assertThat(apply("DELETE FROM a LIMIT 1")).containsExactly("Unlogged a");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "STATS_PERSISTENT DEFAULT STATS_AUTO_RECALC DEFAULT, PACK_KEYS DEFAULT",
                "ROW_FORMAT DEFAULT DEFAULT CHARSET DEFAULT",
                "STATS_SAMPLE_PAGES DEFAULT AUTO_INCREMENT 5.0 MAX_ROWS = +7",
                "ROW_FORMAT PAGE TABLE_CHECKSUM 1 SECONDARY_ENGINE NULL",
                "TABLESPACE innodb_system STORAGE DISK AUTOEXTEND_SIZE 4M"
            })
    void tableOptionsNeedNoEqualsSign(String options) {
        assertThat(apply("ALTER TABLE a " + options)).containsExactly("Altered a");
        assertThat(apply("CREATE TABLE c (x INT) " + options)).containsExactly("Created c");
    }

    @Test
    void labelThatTheCatalogueCouldNotPrintIsNotTakenForADroppedMember() {
        apply("CREATE TABLE c (mood ENUM('a', '?')) CHARSET utf8mb4");
        assertThat(apply("ALTER TABLE c MODIFY mood ENUM('a', '😀', 'b')")).containsExactly("Altered c");
    }

    @Test
    void utf8FollowsTheServersDefaultOnMariaDbWhenTheCatalogueCannotTell() {
        tracker = tracker("13.1.0-MariaDB", 0, "utf8mb4");
        apply("CREATE TABLE c (word TEXT CHARSET utf8, own NCHAR(1))");
        assertThat(schema.tables().get(id("c")).columns())
                .extracting(Column::charset)
                .containsExactly("utf8mb4", "utf8mb3");
    }

    @Test
    void tablesComeAndGo() {
        assertThat(apply("TRUNCATE a")).containsExactly("Emptied a");
        assertThat(apply("CREATE OR REPLACE TABLE a LIKE b")).containsExactly("Dropped a", "Created a");
        assertThat(apply("CREATE TABLE c LIKE ignored")).containsExactly("Unknown c");
        assertThat(apply("ALTER TABLE c ADD z INT")).containsExactly("Unknown c");
        assertThat(apply("CREATE TABLE d (z INT) AS (SELECT 1)")).containsExactly("Unknown d");
        assertThat(apply("DROP DATABASE shop")).containsExactly("Dropped a", "Dropped b");
        assertThat(schema).isEqualTo(Schema.EMPTY);
    }

    @Test
    void tableRenamedIntoATrackedNameBringsItsRows() {
        assertThat(apply("RENAME TABLE a TO c, b TO a, c TO b"))
                .containsExactly("Dropped a", "Renamed a", "Dropped b", "Renamed b");
        assertThat(columns("a")).containsExactly("id", "y");
        assertThat(apply("ALTER TABLE a ADD z INT, RENAME c")).containsExactly("Dropped a", "Renamed c");
        assertThat(columns("c")).containsExactly("id", "y", "z");
        assertThat(apply("RENAME TABLE ignored TO d")).containsExactly("Renamed d");
        assertThat(apply("RENAME TABLE some_view TO e")).containsExactly("Unknown e");
    }

    @ParameterizedTest
    @ValueSource(strings = {"_a_gho _a_del", "_a_gho _a_20240101120000_del", "_a_new _a_old", "__a_new __a_old"})
    void shadowSwapIsAnAlteration(String names) {
        String[] shadow = names.split(" ", -1);
        apply("CREATE TABLE " + shadow[0] + " LIKE a");
        apply("ALTER TABLE " + shadow[0] + " ADD z INT");
        apply(
                shadow[0].endsWith("_gho")
                        ? "CREATE TABLE _a_ghc (id INT)"
                        : "CREATE DEFINER=`trigger`@`%` TRIGGER `pt_osc_shop_a_del` AFTER DELETE ON `shop`.`a` FOR EACH ROW DELETE FROM "
                                + shadow[0]);
        assertThat(apply("RENAME TABLE a TO " + shadow[1] + ", " + shadow[0] + " TO a"))
                .filteredOn(effect -> !effect.contains("_"))
                .containsExactly("Altered a");
        assertThat(columns("a")).containsExactly("id", "x", "z");
        assertThat(shadow).allMatch(name -> id("a").equals(ShadowTables.originalOf(id(name))));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "CREATE TABLE _a_ghc (id INT)",
                "CREATE TRIGGER mine AFTER DELETE ON a FOR EACH ROW DELETE FROM _a_new",
                "CREATE TRIGGER pt_osc_shop_b_del AFTER DELETE ON b FOR EACH ROW DELETE FROM _a_new",
                "CREATE TRIGGER pt_osc_shop_a_del AFTER DELETE ON a FOR EACH ROW DELETE FROM __a_new"
            })
    void marksOfAnotherToolOrTableDoNotVouchForACopy(String mark) {
        apply("CREATE TABLE _a_new LIKE a");
        apply(mark);
        assertThat(apply("RENAME TABLE a TO _a_old, _a_new TO a")).contains("RowsInDoubt a");
    }

    @Test
    void swapInTwoStatementsIsAnAlterationAndCanBeUndone() {
        apply("CREATE TABLE _a_ghc (id INT)");
        apply("CREATE TABLE _a_gho (id BIGINT PRIMARY KEY)");
        assertThat(apply("ALTER TABLE a RENAME _a_del")).doesNotContain("Dropped a");
        assertThat(apply("RENAME TABLE _a_del TO a")).containsExactly("Dropped _a_del", "Altered a");
        assertThat(apply("RENAME TABLE a TO _a_del")).doesNotContain("Dropped a");
        assertThat(apply("ALTER TABLE _a_gho RENAME a")).containsExactly("Dropped _a_gho", "Altered a layout");
        assertThat(columns("a")).containsExactly("id");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "DROP TABLE _a_new, _a_old",
                "DROP TABLE _a_new",
                "DROP TABLE _a_old",
                "RENAME TABLE _a_new TO c",
                "ALTER TABLE _a_old RENAME ignored",
                "ALTER TABLE _a_old ADD z INT",
                "CREATE TABLE IF NOT EXISTS a (z INT)"
            })
    void abandonedSwapLeavesTheTableToTheCatalogueAlsoAfterARestart(String sql) {
        apply("CREATE TABLE _a_new LIKE a");
        apply("RENAME TABLE a TO _a_old, _a_new TO a");
        apply("DROP TABLE _a_old");
        apply("CREATE TABLE _a_new LIKE a");
        assertThat(apply("RENAME TABLE a TO _a_old")).noneMatch(effect -> effect.endsWith(" a"));
        assertThat(tracker.apply(schema, logged(sql)).effects()).contains(new Effect.Unknown(id("a")));
        schema = new Schema(schema.tables(), schema.databaseCollations());
        assertThat(apply(sql)).contains("Unknown a");
    }

    @Test
    void tableIsDroppedIfItsReplacementLeavesInTheSameRename() {
        apply("CREATE TABLE _a_new LIKE a");
        assertThat(apply("RENAME TABLE a TO _a_old, _a_new TO c")).contains("Dropped a");
    }

    @Test
    void cleaningUpAroundMigrationsLeadsToNoCopy() {
        apply("CREATE TABLE _a_gho LIKE a");
        apply("CREATE TABLE _a_del (id INT PRIMARY KEY)");
        assertThat(apply("DROP TABLE _a_del")).containsExactly("Dropped _a_del");
        apply("RENAME TABLE a TO _a_del");
        apply("RENAME TABLE _a_gho TO a");
        apply("CREATE TABLE _a_gho LIKE a");
        assertThat(apply("DROP TABLE _a_del")).containsExactly("Dropped _a_del");
        apply("RENAME TABLE a TO _a_del, _a_gho TO a");
        schema = new Schema(schema.tables(), schema.databaseCollations());
        assertThat(apply("DROP TABLE _a_del")).containsExactly("Dropped _a_del");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "ALTER TABLE a ADD z NO_SUCH_TYPE",
                "ALTER TABLE a ADD z INT SPARKLING",
                "ALTER TABLE a SHUFFLE ALL COLUMNS",
                "ALTER TABLE a DROP missing",
                "ALTER TABLE a ADD x INT",
                "ALTER TABLE a ADD UNIQUE (missing)",
                "RENAME TABLE a"
            })
    void statementThatCannotBeFollowedTakesItsTableOut(String sql) {
        assertThat(apply(sql)).containsExactly("NotUnderstood a");
        assertThat(schema.tables()).containsOnlyKeys(id("b"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "ALTER TABLE a ADD SYSTEM VERSIONING",
                "CREATE TABLE c (x INT) WITH SYSTEM VERSIONING",
                "CREATE TABLE c (x INT DEFAULT 1 WITH SYSTEM VERSIONING)"
            })
    void systemVersioningIsRefusedByName(String sql) {
        assertThat(tracker("10.11.9-MariaDB", 0).apply(schema, logged(sql)).effects())
                .singleElement()
                .asString()
                .contains("NotUnderstood", "system-versioned");
    }

    @Test
    void dropOfAnIndexThatMayBeTheKeyUnderAnotherNameGivesUp() {
        apply("CREATE TABLE c (p INT NOT NULL, FOREIGN KEY (p) REFERENCES a (id))");
        // information_schema does not say which indexes the server made for a foreign key.
        TableDefinition c = schema.tables().get(id("c"));
        List<Index> indexes = c.indexes().stream()
                .map(index -> index.withOrigin(Index.Origin.UNKNOWN))
                .toList();
        schema = schema.with(List.of(new TableDefinition(c.id(), c.columns(), indexes, c.collation(), c.engine())));
        apply("ALTER TABLE c ADD UNIQUE (p)");
        assertThat(apply("DROP INDEX p ON c")).containsExactly("Unknown c");
    }

    @Test
    void childFollowsAnUntrackedParentAndItsColumns() {
        apply("CREATE TABLE c (p INT, FOREIGN KEY (p) REFERENCES ignored (id) ON DELETE CASCADE)");
        assertThat(apply("ALTER TABLE ignored CHANGE ID number INT")).containsExactly("Altered c");
        assertThat(apply("RENAME TABLE ignored TO crm.people")).containsExactly("Altered c");
        assertThat(apply("ALTER TABLE crm.people ADD x INT")).isEmpty();
        TableId people = new TableId("crm", "people");
        assertThat(schema.tables().get(id("c")).foreignKeys())
                .containsExactly(new ForeignKey(
                        "c_ibfk_1",
                        List.of("p"),
                        people,
                        List.of("number"),
                        ForeignKey.Action.CASCADE,
                        ForeignKey.Action.RESTRICT));
        assertThat(schema.childrenOf(id("ignored"))).isEmpty();
        assertThat(schema.childrenOf(people)).containsExactly(id("c"));
        apply("DROP TABLE c");
        assertThat(schema.childrenOf(people)).isEmpty();
    }

    @Test
    void tenantsShareForeignKeysToTheirOwnDatabases() {
        apply("CREATE TABLE c (p INT, FOREIGN KEY (p) REFERENCES shop.a (id))");
        TableDefinition own = schema.tables().get(id("c"));
        TableId other = new TableId("tenant", "c");
        ForeignKey key = own.foreignKeys().get(0).withParent(new TableId("tenant", "a"), List.of("id"));
        schema = schema.with(List.of(own.withId(other).withForeignKeys(List.of(key))));
        assertThat(schema.tables().get(other).relativeForeignKeys()).isSameAs(own.relativeForeignKeys());
        assertThat(schema.childrenOf(key.parent())).containsExactly(other);
    }

    @Test
    void newDefaultKeepsTheValuesOfAnyColumn() {
        apply("CREATE TABLE c (e ENUM('a', 'b') CHARSET binary, v VECTOR(3), d DATETIME)");
        assertThat(apply("ALTER TABLE c ALTER e SET DEFAULT 'b', MODIFY d DATETIME ON UPDATE NOW()"))
                .containsExactly("Altered c");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "8.4.2 | ALTER TABLE c ADD t TIMESTAMP DEFAULT '2020-01-01' | c",
                "5.7.44 | ALTER TABLE c RENAME d, ADD x INT | d",
                "5.7.44 | ALTER TABLE a RENAME d, ADD y INT | c",
                "10.11.9-MariaDB | RENAME TABLE a TO d | c"
            })
    void whatAStatementLeavesInDoubtMakesADefinitionIncomplete(String version, String sql, String table) {
        tracker = tracker(version, 0);
        apply("CREATE TABLE c (p INT, FOREIGN KEY (p) REFERENCES a (id))");
        assertThat(schema.tables().get(id("c")).isComplete()).isTrue();
        apply(sql);
        assertThat(schema.tables().get(id(table)).isComplete()).isFalse();
        assertThat(schema.tables().get(id(table)).foreignKeys()).hasSize(1);
    }

    @Test
    void publicDefinitionSurvivesSerialization() throws IOException, ClassNotFoundException {
        apply("CREATE TABLE c (p INT PRIMARY KEY DEFAULT 1, FOREIGN KEY (p) REFERENCES a (id))");
        var definition = PublicDefinitions.of(schema.tables().get(id("c")));
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(definition);
        }
        assertThat(new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject())
                .isEqualTo(definition);
        assertThat(definition.key()).containsExactly("p");
    }

    @Test
    void redefinedNamesAreThoseThatTheServerStores() {
        tracker = tracker("8.4.2", 1);
        assertThat(tracker.namesRedefinedBy(logged("RENAME TABLE A TO Crm.B")))
                .containsExactly(id("a"), new TableId("crm", "b"));
        assertThat(tracker.namesRedefinedBy(logged("DROP DATABASE Crm"))).containsExactly(new TableId("crm", ""));
        assertThat(tracker.namesRedefinedBy(logged("TRUNCATE a"))).isEmpty();
    }

    @Test
    void namesFollowLowerCaseTableNames() {
        tracker = tracker("8.4.2", 1);
        assertThat(apply("CREATE TABLE SHOP.Folded LIKE A")).containsExactly("Created folded");
        tracker = tracker("8.4.2", 2);
        assertThat(apply("CREATE TABLE SHOP.Kept LIKE A")).containsExactly("Created Kept");
        assertThat(apply("TRUNCATE Shop.KEPT")).containsExactly("Emptied Kept");
    }

    @Test
    void redefinesNeedsNoDefinition() {
        List<TableId> all = List.of(id("a"), id("b"), id("c"));
        assertThat(tracker.redefines(logged("ALTER TABLE a WHATEVER, RENAME c"), all))
                .containsExactly(id("a"), id("c"));
        assertThat(tracker.redefines(logged("CREATE INDEX a ON b (y)"), all)).containsExactly(id("b"));
        assertThat(tracker.redefines(logged("CREATE TABLE c LIKE a"), all)).containsExactly(id("c"));
        assertThat(tracker.redefines(logged("DROP DATABASE shop"), all)).hasSize(3);
        assertThat(tracker.redefines(logged("TRUNCATE a"), all)).isEmpty();
        assertThat(tracker.redefines(logged("DELETE FROM a"), all)).isEmpty();
    }

    @Test
    void damagedStatementsNeverThrow() throws IOException {
        List<String> lines =
                Files.readAllLines(TestServer.ROOT.resolve("camel-mysql-cdc/src/test/resources/ddl/awkward.sql"));
        Random random = new Random(1);
        for (int round = 0; round < 15; round++) {
            tracker = tracker(round % 2 == 0 ? "8.4.2" : "10.11.9-MariaDB", 0);
            for (String line : lines) {
                String sql = line.replaceFirst("^\\[.*?] ", "");
                int from = random.nextInt(sql.length());
                tracker.apply(schema, logged(sql.substring(0, from)));
                tracker.apply(
                        schema,
                        logged(sql.substring(0, from)
                                + sql.substring(Math.min(sql.length(), from + random.nextInt(12)))));
                if (round < 2) {
                    apply(sql);
                }
            }
        }
    }

    private List<Move> moves(String sql) {
        return tracker.apply(schema, logged(sql)).moves();
    }

    private List<String> apply(String sql) {
        return apply(logged(sql));
    }

    private List<String> apply(LoggedStatement statement) {
        Outcome outcome = tracker.apply(schema, statement);
        schema = outcome.schema();
        return outcome.effects().stream()
                .map(effect -> effect.getClass().getSimpleName()
                        + ' '
                        + effect.table().table()
                        + (effect instanceof Effect.Altered altered && altered.layoutChanged() ? " layout" : ""))
                .toList();
    }

    private List<String> columns(String table) {
        return schema.tables().get(id(table)).columns().stream()
                .map(Column::name)
                .toList();
    }

    private static LoggedStatement logged(String sql) {
        return logged(sql, 0, ORDINARY);
    }

    private static LoggedStatement flagged(String sql, long threadId) {
        return logged(sql, 0, new Execution(threadId, true, false, 0, 0, null));
    }

    private static LoggedStatement logged(String sql, long sqlMode, Execution execution) {
        return new LoggedStatement(sql, "shop", sqlMode, 8, 0, 0, true, null, execution);
    }

    private static TableId id(String table) {
        return new TableId("shop", table);
    }

    private static SchemaTracker tracker(String version, int lowerCaseTableNames) {
        return tracker(version, lowerCaseTableNames, "utf8mb3");
    }

    private static SchemaTracker tracker(String version, int lowerCaseTableNames, String utf8) {
        Collations collations = new Collations(
                Map.of(8, "latin1_swedish_ci"),
                Stream.of("latin1_swedish_ci", "utf8mb3_general_ci", "utf8mb4_general_ci", "binary")
                        .collect(Collectors.toMap(Collations::charsetOf, name -> name)),
                Map.of("utf8mb3", 3, "utf8mb4", 4),
                utf8);
        return new SchemaTracker(
                new ServerRules(
                        Dialect.of(version),
                        lowerCaseTableNames,
                        collations,
                        "innodb",
                        Set.of("innodb", "blackhole", "memory")),
                new NoServer(),
                table -> table.database().equals("shop") && !table.table().equals("ignored"),
                "shop"::equals);
    }
}
