package io.github.camelcdc.mysql.sync;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.camelcdc.mysql.MySqlCdcEndpoint;
import io.github.camelcdc.mysql.MySqlCdcInspector;
import io.github.camelcdc.mysql.model.Cutover;
import io.github.camelcdc.mysql.model.Finding;
import io.github.camelcdc.mysql.model.Verification;
import io.github.camelcdc.mysql.testing.SteadyWriter;
import io.github.camelcdc.mysql.testing.TestServer;
import io.github.camelcdc.mysql.testing.TestTarget;
import io.github.camelcdc.mysql.testing.VerifyTestBase;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A schema that the user made on PostgreSQL, and the options that shape the one that a capture makes. */
class UserSchemaTest extends VerifyTestBase {
    private static final String ADA = "123e4567-e89b-12d3-a456-426614174000";

    @BeforeEach
    void createSchema() {
        into(TestTarget.Kind.POSTGRESQL);
        damage("CREATE EXTENSION IF NOT EXISTS citext", "CREATE SCHEMA " + database);
        capture.with("datetimeZone=europe/berlin");
    }

    @Test
    void applicationsSchemaIsFilledUnderWritesAndRestartsAndHandedOver() throws Exception {
        sql(
                "CREATE TABLE Users (Id INT UNSIGNED AUTO_INCREMENT PRIMARY KEY, Email VARCHAR(100) NOT NULL UNIQUE, Active TINYINT(1), Token CHAR(36),"
                        + " Raw BINARY(16), Mood ENUM('ok', 'sad'), Tags SET('a', 'b'), Seen DATETIME, Doc TEXT, Ip VARCHAR(45), At POINT, Twice INT AS (Active * 2))",
                "CREATE TABLE orders (id BIGINT AUTO_INCREMENT PRIMARY KEY, user_id INT UNSIGNED, day DATE NOT NULL, total DECIMAL(12, 4),"
                        + " FOREIGN KEY (user_id) REFERENCES Users (Id) ON DELETE CASCADE) AUTO_INCREMENT = 500",
                "CREATE TABLE log (flag TINYINT, doc TEXT)",
                "INSERT INTO Users (Email, Active, Token, Raw, Mood, Tags, Seen, Doc, Ip, At) VALUES ('Ada@x', 1, UPPER('"
                        + ADA + "')," + " UNHEX(REPLACE('" + ADA
                        + "', '-', '')), 'ok', 'b,a', '2026-07-01 12:00', '{\"b\":1,  \"a\":2}', '0::1', POINT(1, 2))",
                "INSERT INTO Users (Email) VALUES ('bo@x'), ('cy@x')",
                "INSERT INTO orders (user_id, day, total) VALUES (1, '2025-01-01', 1.5), (2, '2026-01-01', 2)",
                "INSERT INTO log VALUES (1, '[1,2]'), (1, '[1,2]')");
        damage(
                "CREATE TYPE $.mood AS ENUM ('ok', 'sad')",
                "CREATE DOMAIN $.email AS citext CHECK (VALUE LIKE '%@%')",
                "CREATE SEQUENCE $.order_ids",
                "CREATE TABLE $.users (note text DEFAULT 'mine', email $.email NOT NULL, id integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,"
                        + " active boolean, token uuid, raw uuid, mood $.mood, tags text[], seen timestamptz, doc jsonb, ip inet, at point,"
                        + " twice integer GENERATED ALWAYS AS (active::int * 2) STORED)",
                "CREATE UNIQUE INDEX ON $.users (lower(email))",
                "CREATE TABLE $.orders (id integer DEFAULT nextval('$.order_ids'::text), user_id integer REFERENCES $.users ON DELETE CASCADE,"
                        + " day date, total numeric(8, 2), PRIMARY KEY (id, day)) PARTITION BY RANGE (day)",
                "CREATE TABLE $.old_orders PARTITION OF $.orders FOR VALUES FROM (MINVALUE) TO ('2026-01-01')",
                "CREATE TABLE $.new_orders PARTITION OF $.orders DEFAULT",
                "CREATE TABLE $.log (flag boolean, doc jsonb)",
                "CREATE FUNCTION $.fail() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE EXCEPTION ''fired''; END'",
                "CREATE TRIGGER audit BEFORE INSERT OR DELETE ON $.log FOR EACH ROW EXECUTE FUNCTION $.fail()",
                "INSERT INTO $.users (email) VALUES ('seed@x')");
        assertThatThrownBy(capture::start).hasStackTraceContaining("already has rows");
        capture.stop();
        capture.with("onExistingRows=replace");

        try (SteadyWriter unused = new SteadyWriter(
                server,
                database,
                200,
                count -> count % 2 == 0
                        ? "INSERT INTO orders (user_id, day, total) VALUES (3, '2025-12-31', 0.25)"
                        : "UPDATE orders SET day = day + INTERVAL 1 DAY, total = total + 1 WHERE user_id = 3 ORDER BY id DESC LIMIT 2")) {
            capture.start();
            capture.restart();
            sql(
                    "UPDATE Users SET Active = 0, Email = 'ADA@x' WHERE Id = 1",
                    "DELETE FROM Users WHERE Id = 2",
                    "DELETE FROM log LIMIT 1",
                    "ALTER TABLE Users MODIFY Mood ENUM('ok', 'sad', 'glad'), ADD Age INT",
                    "UPDATE Users SET Mood = 'glad', Age = 7 WHERE Id = 3");
            capture.restart();
        }
        capture.catchUp();
        assertFound(verify(), 0, 0, 0);
        assertThat(
                        values(
                                "concat_ws('|', note, email, active, token, raw, mood, tags, seen AT TIME ZONE 'UTC', doc, ip, at, twice, \"Age\") FROM $.users ORDER BY id"))
                .containsExactly(
                        "mine|ADA@x|f|" + ADA + '|' + ADA
                                + "|ok|{a,b}|2026-07-01 10:00:00|{\"a\": 2, \"b\": 1}|::1|(1,2)|0",
                        "mine|cy@x|glad|7");

        damage(
                "UPDATE $.users SET active = true, seen = seen + '1 hour' WHERE id = 1",
                "DELETE FROM $.orders WHERE id = 500");
        assertFound(verify(), 1, 0, 1);
        assertThat(repair().equal()).isTrue();
        capture.snapshot(database + ".*");
        capture.catchUp();

        assertThat(cutOver().losses()).isEmpty();
        assertThat(target.value("INSERT INTO " + database + ".users (email) VALUES ('di@x') RETURNING id"))
                .isEqualTo("4");
        assertThat(Long.parseLong(
                        target.value("INSERT INTO " + database + ".orders (day) VALUES ('2026-01-01') RETURNING id")))
                .isGreaterThan(Long.parseLong(server.value("SELECT MAX(id) FROM " + database + ".orders")));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "POSTGRESQL | TINYINT(1) | boolean | 2 | 1 | (tinyint(1)) has a number outside 0 to 1",
                "POSTGRESQL | DECIMAL(6,3) | numeric(5,2) | 1.005 | 1.01 | more than 2 decimals",
                "POSTGRESQL | VARCHAR(9) | varchar(2) | 'ab ' | 'ab' | more than 2 characters",
                "POSTGRESQL | TEXT | jsonb | '{oops' | '{}' | text that is not JSON",
                "POSTGRESQL | DATETIME | timestamptz | '2026-03-29 02:30' | '2026-03-29 03:30' | skipped",
                "MYSQL | DECIMAL(6,3) | DECIMAL(5,2) | 1.005 | 1.01 | more than 2 decimals",
                "MYSQL | ENUM('a', 'b') | ENUM('a') | 'b' | 'a' | a label that the type lacks",
                "MYSQL | VARCHAR(9) CHARSET utf8mb4 | VARCHAR(9) CHARSET latin1 | '😀' | '€' | the character set lacks",
                "MYSQL | VARCHAR(9) | CHAR(9) | 'ab ' | 'ab' | a space at its end",
                "MYSQL | DATETIME(6) | DATETIME | '2026-01-01 00:00:00.5' | '2026-01-01' | a fraction of a second"
            })
    void valueThatDoesNotFitIsFoundByCheckAndStopsTheSyncUntilItIsCorrected(
            TestTarget.Kind kind, String sourceType, String targetType, String bad, String good, String reason)
            throws Exception {
        into(kind);
        sql("CREATE TABLE t (id INT PRIMARY KEY, v " + sourceType + ')');
        damage(
                "CREATE SCHEMA IF NOT EXISTS " + database,
                "CREATE TABLE $.t (id smallint PRIMARY KEY, v " + targetType + ')');
        capture.start().catchUp();
        sql("INSERT INTO t VALUES (7, " + bad + ')');

        assertThat(awaitError(reason)).contains(database + ".t.v", "Correct it on the source");
        assertThat(findings()).anySatisfy(text -> assertThat(text).contains(database + ".t.v", reason, "id=7"));
        assertThat(values("id FROM $.t")).isEmpty();

        sql("UPDATE t SET v = " + good);
        capture.catchUp();
        assertFound(verify(), 0, 0, 0);
    }

    @ParameterizedTest
    @CsvSource({"POSTGRESQL", "MYSQL"})
    void correctedValueOfAUniqueColumnFreesTheSync(TestTarget.Kind kind) throws Exception {
        into(kind);
        sql("CREATE TABLE t (id INT PRIMARY KEY, v INT UNIQUE)", "INSERT INTO t VALUES (1, 0)");
        damage(
                "CREATE SCHEMA IF NOT EXISTS " + database,
                "CREATE TABLE $.t (id integer PRIMARY KEY, v smallint UNIQUE)");
        capture.start().catchUp();
        sql("INSERT INTO t VALUES (2, 40000), (3, 40001)");
        awaitError("outside -32768 to 32767");

        sql("UPDATE t SET v = id WHERE id > 1");
        capture.catchUp();
        assertThat(values("v FROM $.t ORDER BY id")).containsExactly("0", "2", "3");
    }

    @Test
    void deleteIsNotLostAfterAUuidKeyIsWidened() throws Exception {
        sql("CREATE TABLE t (id VARCHAR(32) PRIMARY KEY)", "INSERT INTO t VALUES ('" + ADA.replace("-", "") + "')");
        damage("CREATE TABLE $.t (id uuid PRIMARY KEY)");
        capture.start().catchUp();
        sql("ALTER TABLE t MODIFY id VARCHAR(40)", "DELETE FROM t");
        capture.catchUp();
        assertThat(values("id FROM $.t")).isEmpty();
    }

    @Test
    void turkishKeysThatCitextTakesForOneAreNotMerged() throws Exception {
        sql("CREATE TABLE t (name VARCHAR(9) COLLATE utf8mb4_turkish_ci PRIMARY KEY)", "INSERT INTO t VALUES ('kir')");
        damage("CREATE TABLE $.t (name citext PRIMARY KEY)");
        capture.start().catchUp();
        sql("INSERT INTO t VALUES ('KIR')");

        awaitError("column name is citext");
        assertThat(values("name FROM $.t")).containsExactly("kir");
    }

    @Test
    void widerTypeFreesARebuild() throws Exception {
        sql("CREATE TABLE t (id INT PRIMARY KEY, v INT)", "INSERT INTO t VALUES (1, 1)");
        damage("CREATE TABLE $.t (id integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY, v smallint)");
        capture.start().catchUp();
        server.execute("SET sql_log_bin = 0", "UPDATE " + database + ".t SET v = 40000", "SET sql_log_bin = 1");
        capture.snapshot(database + ".t");

        awaitError("does not fit");
        damage("ALTER TABLE $.t ALTER v TYPE integer");
        capture.catchUp();
        assertThat(values("v FROM $.t")).containsExactly("40000");
    }

    @Test
    void widerTypeOnTheTargetFreesTheSync() throws Exception {
        sql("CREATE TABLE t (id INT PRIMARY KEY, v BIGINT)", "INSERT INTO t VALUES (1, 40000)");
        damage("CREATE TABLE $.t (id integer PRIMARY KEY, v smallint)");
        capture.start();
        awaitError("outside -32768 to 32767");
        damage("ALTER TABLE $.t ALTER v TYPE integer");
        capture.catchUp();
        assertFound(verify(), 0, 0, 0);
    }

    @Test
    void keysThatCitextTakesForOneAreNotMerged() throws Exception {
        sql(
                "CREATE TABLE t (name VARCHAR(9) COLLATE utf8mb4_bin PRIMARY KEY, n INT)",
                "INSERT INTO t VALUES ('kim', 1)");
        damage("CREATE TABLE $.t (name citext PRIMARY KEY, n integer)");
        capture.start().catchUp();
        sql("BEGIN", "INSERT INTO t VALUES ('KIM', 2)", "DELETE FROM t WHERE name = 'KIM'", "COMMIT");
        capture.catchUp();
        sql("INSERT INTO t VALUES ('Kim', 3)");

        awaitError("column name is citext");
        assertThat(findings()).anySatisfy(text -> assertThat(text).contains("only in letter case"));
        assertThat(values("name || n FROM $.t")).containsExactly("kim1");
    }

    @Test
    void checkAsksTheTargetAboutLabelsDomainsAndNulls() throws Exception {
        sql(
                "CREATE TABLE t (id INT PRIMARY KEY, a ENUM('x', 'y'), b INT, c INT)",
                "INSERT INTO t VALUES (1, 'x', 1, 1)");
        damage(
                "CREATE TYPE $.only_x AS ENUM ('x')",
                "CREATE DOMAIN $.positive AS integer CHECK (VALUE > 0)",
                "CREATE TABLE $.t (id integer PRIMARY KEY, a $.only_x, b $.positive, c integer NOT NULL)");
        capture.start().catchUp();
        sql("INSERT INTO t VALUES (2, 'y', 1, 1), (3, 'x', -1, 1), (4, 'x', 1, NULL)");

        awaitError("column a");
        assertThat(String.join("\n", findings()))
                .contains("t.a (enum('x','y'))", "id=2", "t.b", "id=3", "NULL in the row id=4");
    }

    @Test
    void usersTableOnMySqlGetsTheTriggerThatItCouldNotHaveDuringTheSync() throws Exception {
        into(TestTarget.Kind.MYSQL);
        sql(
                "CREATE TABLE t (id INT PRIMARY KEY, v TEXT)",
                "CREATE TRIGGER loud BEFORE INSERT ON t FOR EACH ROW SET NEW.v = UPPER(NEW.v)");
        damage("CREATE DATABASE " + database, "CREATE TABLE $.t (id INT PRIMARY KEY, v TEXT)");
        capture.start().catchUp();
        cutOver();

        damage("INSERT INTO $.t VALUES (1, 'q')");
        assertThat(values("v FROM $.t")).containsExactly("Q");
    }

    @Test
    void usersOwnForeignKeyIsProvenAtTheCutover() throws Exception {
        sql(
                "CREATE TABLE p (id INT PRIMARY KEY)",
                "CREATE TABLE c (id INT PRIMARY KEY, p INT)",
                "INSERT INTO c VALUES (1, 404)");
        damage(
                "CREATE TABLE $.p (id integer PRIMARY KEY)",
                "CREATE TABLE $.c (id integer PRIMARY KEY, p integer CONSTRAINT mine REFERENCES $.p)");
        capture.start().catchUp();

        assertThatThrownBy(this::cutOver).hasMessageContainingAll("foreign key mine", "acceptLosses=foreign-keys");
    }

    @Test
    void optionsChooseNamesAndTypesAlsoForLaterColumns() throws Exception {
        sql(
                "CREATE TABLE Album (Id CHAR(36) PRIMARY KEY DEFAULT '" + ADA
                        + "', Title VARCHAR(20) UNIQUE, Live TINYINT(1) NOT NULL DEFAULT 1, Odd TINYINT(1),"
                        + " Kind ENUM('lp', 'ep') NOT NULL, Tags SET('a', 'b') DEFAULT 'a', Made DATETIME DEFAULT '2026-01-01 12:00',"
                        + " Changed DATETIME DEFAULT CURRENT_TIMESTAMP ON UPDATE CURRENT_TIMESTAMP)",
                "CREATE TABLE Track (n INT PRIMARY KEY, Album CHAR(36), FOREIGN KEY (Album) REFERENCES Album (Id) ON DELETE CASCADE)",
                "INSERT INTO Album (Id, Title, Odd, Changed) VALUES (UUID(), 'One', 5, '2001-01-01'), (UUID(), 'Two', 0, NULL)",
                "INSERT INTO Track SELECT Odd, Id FROM Album");
        capture.with("targetCase=lower")
                .with(
                        "targetTypes",
                        "RAW(tinyint (1) as BOOL,\n ENUM AS enum, char(36) AS uuid, SET AS text[], DATETIME AS timestamptz,"
                                + " *.Album.odd AS numeric(3, 0), *.Album.title AS citext,)")
                .start()
                .catchUp();
        sql(
                "ALTER TABLE Album MODIFY Kind ENUM('lp', 'ep', 'single') NOT NULL DEFAULT 'single', ADD IsNew TINYINT(1) NOT NULL DEFAULT 0",
                "ALTER TABLE Album ADD Since DATETIME DEFAULT '2026-07-01 12:00'",
                "DELETE FROM Album WHERE Title = 'Two'");
        capture.catchUp();

        assertThat(typesOf("album"))
                .containsExactly(
                        "id uuid",
                        "title citext",
                        "live bool",
                        "odd numeric",
                        "kind album_kind_enum",
                        "tags _text",
                        "made timestamptz",
                        "changed timestamptz",
                        "isnew bool",
                        "since timestamptz");
        assertThat(capture.events("READ")).hasSize(4);
        Cutover result = cutOver();
        assertThat(result.losses()).isEmpty();
        assertThat(result.differences().toString())
                .contains("in the zone Europe/Berlin", "on the search_path")
                .doesNotContain("by the alphabet");
        damage("INSERT INTO $.Album (Title) VALUES ('Three')", "UPDATE $.album SET odd = 6 WHERE title = 'ONE'");
        assertThat(
                        values(
                                "concat_ws('|', live, kind, tags, made AT TIME ZONE 'UTC', isnew, abs(extract(epoch FROM now() - changed)) < 60) FROM $.album ORDER BY title"))
                .containsExactly("t|lp|{a}|2026-01-01 11:00:00|f|t", "t|single|{a}|2026-01-01 11:00:00|f|t");
        assertThatThrownBy(() -> damage("UPDATE $.album SET tags = '{c}'")).hasMessageContaining("tags_fits_type");
    }

    @Test
    void changedOptionsConvertTheTable() throws Exception {
        sql(
                "CREATE TABLE Item (Id INT PRIMARY KEY, Flag TINYINT(1), At DATETIME)",
                "INSERT INTO Item VALUES (1, 1, '2026-01-01 12:00')");
        capture.start().catchUp();
        capture.with("targetCase=lower")
                .with("targetTypes", "RAW(TINYINT(1) AS boolean, DATETIME AS timestamptz)")
                .restart();
        capture.catchUp();
        assertThat(values("concat_ws('|', flag, at AT TIME ZONE 'UTC') FROM $.item"))
                .containsExactly("t|2026-01-01 11:00:00");

        capture.with("datetimeZone=UTC").restart();
        capture.catchUp();
        assertThat(values("at AT TIME ZONE 'UTC' FROM $.item")).containsExactly("2026-01-01 12:00:00");
        capture.with("targetTypes", null).with("targetCase", null).with("datetimeZone", null);
        assertFound(askElsewhere("verify", Verification.class), 0, 0, 0);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "targetTypes=INT AS bolean | Did you mean boolean?",
                "targetTypes=TINYNT AS boolean | Did you mean TINYINT?",
                "targetTypes=INT boolean | needs AS",
                "targetTypes=*.t.nope AS text | matches no column",
                "targetTypes=INT AS uuid | which cannot take its values",
                "datetimeZone=Europe/Berln | Did you mean Europe/Berlin?",
                "targetCase=lower | would be written to"
            })
    void badChoiceFailsTheStartWithItsFix(String option, String message) {
        sql("CREATE TABLE t (id INT PRIMARY KEY)", "CREATE TABLE T (id INT PRIMARY KEY)");
        assertThatThrownBy(capture.with(option)::start).hasStackTraceContaining(message);
        assertThat(target.tables(database)).isEmpty();
    }

    @Tag("matrix")
    @Test
    void instantsNeedAZoneUnlessTheSourceRunsInUtc() throws Exception {
        use(closeLater(TestServer.start("--default-time-zone=+02:00")));
        into(target);
        sql("CREATE TABLE t (id INT PRIMARY KEY, at DATETIME)", "INSERT INTO t VALUES (1, '2026-01-01 12:00')");
        damage("CREATE SCHEMA " + database, "CREATE TABLE $.t (id integer PRIMARY KEY, at timestamptz)");
        assertThatThrownBy(capture::start).hasStackTraceContaining("Set datetimeZone");
        capture.stop();

        server.execute("SET GLOBAL time_zone = '+00:00'");
        capture.start().catchUp();
        assertThat(values("at AT TIME ZONE 'UTC' FROM $.t")).containsExactly("2026-01-01 12:00:00");
    }

    private List<String> values(String selection) {
        return target.values("SELECT " + selection.replace("$.", database + '.'));
    }

    private List<String> typesOf(String table) {
        return target.values(
                "SELECT column_name || ' ' || udt_name FROM information_schema.columns WHERE table_schema = ? AND table_name = ? ORDER BY ordinal_position",
                database,
                table);
    }

    private List<String> findings() throws Exception {
        return new MySqlCdcInspector(capture.context().getEndpoint(capture.uri(), MySqlCdcEndpoint.class))
                .check().stream().map(Finding::message).toList();
    }
}
