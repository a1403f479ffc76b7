package io.github.camelcdc.mysql.internal.schema.tracker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.camelcdc.mysql.internal.schema.Column;
import io.github.camelcdc.mysql.internal.schema.Effect;
import io.github.camelcdc.mysql.testing.TestServer;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each judgement is held against what the server does to a value. A line has the old type, the value and the new type. */
@Tag("every-server")
@Tag("matrix")
class ValueRewritesTest {
    private static final String STRICT = "STRICT_TRANS_TABLES";
    private static final String LENIENT = "";

    @AutoClose
    private static Mirror mirror;

    private record Result(Effect effect, boolean valueChanged) {}

    @BeforeAll
    static void connect() throws SQLException {
        mirror = new Mirror(TestServer.shared());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            INT | -2147483648 | BIGINT
            INT UNSIGNED | 4294967295 | BIGINT
            INT | 2147483647 | DECIMAL(10)
            INT | 2147483647 | DOUBLE
            INT NOT NULL | 1 | INT NULL DEFAULT 3 COMMENT 'x'
            INT AUTO_INCREMENT UNIQUE | 0 | BIGINT AUTO_INCREMENT
            DECIMAL(4,2) | 99.99 | DECIMAL(6,3)
            DECIMAL(4) | 9999 | SMALLINT
            FLOAT(7,2) | 12345.67 | FLOAT(9,3)
            DOUBLE(7,2) | 12345.67 | DOUBLE
            BIT(3) | 5 | BIT(7)
            TIME | '10:00:01' | TIME(3)
            TIMESTAMP(1) NULL | '2020-01-01 10:00:00.5' | TIMESTAMP(6) NULL
            CHAR(3) | 'a' | VARCHAR(3)
            CHAR(3) | 'a' | CHAR(5)
            VARCHAR(3) | 'a  ' | VARCHAR(300)
            VARCHAR(3) | 'a  ' | TINYTEXT
            VARCHAR(3) CHARSET latin1 | 'é€' | VARCHAR(3) CHARSET utf8mb4
            TINYTEXT CHARSET utf8mb3 | REPEAT('a', 255) | TINYTEXT CHARSET utf8mb4
            TINYTEXT | REPEAT('a', 255) | VARCHAR(255)
            TEXT | 'a' | LONGTEXT
            BINARY(3) | 'a' | VARBINARY(3)
            VARBINARY(3) | 'a' | BLOB
            ENUM('a','b') | 'a' | ENUM('c','b','a')
            ENUM('a','bc') | 'bc' | CHAR(2)
            SET('a','b') | 'a,b' | SET('c','a','d','b')
            POINT | POINT(1, 2) | GEOMETRY
            INT AS ((id + 1) * 2 - id) STORED | DEFAULT | INT AS ((ID+1)*2-`id`) STORED
            INT AS (IF(id <> 3, 1, NULL)) STORED | DEFAULT | INT AS (IF(`id` <> 3, 1, NULL)) STORED
            TEXT AS (CONCAT(id, 'it''s\\\\')) STORED | DEFAULT | TEXT AS (concat(id,'it''s\\\\')) STORED COMMENT 'x'
            TEXT AS (CONCAT(id, 'é€')) STORED | DEFAULT | TEXT AS (CONCAT(id, 'é€')) STORED COMMENT 'x'
            INT AS (id * 2) STORED | DEFAULT | INT
            """)
    void wideningGoesOnInEveryMode(String before, String value, String after) throws SQLException {
        Result result = alter(before, value, after, LENIENT, "InnoDB");
        assertThat(result.valueChanged()).isFalse();
        assertThat(result.effect()).isInstanceOf(Effect.Altered.class);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            BIGINT | 1 << 40 | INT
            INT | -1 | INT UNSIGNED
            INT UNSIGNED | 4294967295 | INT
            INT | 1000 | DECIMAL(3)
            INT | NULL | INT NOT NULL
            DECIMAL(4,2) | 99.99 | DECIMAL(4,3)
            DECIMAL(4,2) | -1 | DECIMAL(4,2) UNSIGNED
            DOUBLE | -1 | DOUBLE UNSIGNED
            BIT(7) | 100 | BIT(3)
            DATETIME | NULL | DATETIME NOT NULL
            CHAR(3) | 'abc' | CHAR(2)
            VARCHAR(3) | 'abc' | VARCHAR(2)
            VARCHAR(255) | REPEAT('a', 200) | VARCHAR(191)
            VARCHAR(3) | 'Ł' | VARCHAR(3) CHARSET latin1
            VARCHAR(3) | '😀' | VARCHAR(3) CHARSET utf8mb3
            VARBINARY(3) | 'abc' | VARBINARY(2)
            ENUM('a','b') | 'b' | ENUM('a')
            ENUM('a','b') | 'b' | ENUM('a','c')
            ENUM('a','bcd') | 'bcd' | VARCHAR(2)
            SET('a','b') | 'a,b' | SET('a')
            """)
    void narrowingIsUnloggedOnlyOutsideStrictMode(String before, String value, String after) throws SQLException {
        Result lenient = alter(before, value, after, LENIENT, "InnoDB");
        assertThat(lenient.valueChanged()).isTrue();
        assertThat(lenient.effect()).isInstanceOf(Effect.Unlogged.class);

        for (String engine : List.of("InnoDB", "MyISAM")) {
            assertThatThrownBy(() -> alter(before, value, after, STRICT, engine), engine)
                    .isInstanceOf(SQLException.class);
        }
        mirror.run("DELETE FROM t");
        assertThat(mirror.check("ALTER TABLE t MODIFY c " + after))
                .singleElement()
                .isInstanceOf(Effect.Altered.class);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            DECIMAL(8,3) | 1.256 | DECIMAL(8,1)
            DECIMAL(8,3) | 1.256 | INT
            DECIMAL(30,20) | 1.00000000000000000001 | DOUBLE
            BIGINT | 9007199254740993 | DOUBLE
            INT | 16777217 | FLOAT
            INT NOT NULL UNIQUE | 0 | INT AUTO_INCREMENT
            DOUBLE | 1.23456789 | FLOAT
            FLOAT | 0.1 | DOUBLE
            DOUBLE | 1.256 | DOUBLE(8,1)
            DOUBLE(8,3) | 1.256 | DOUBLE(8,1)
            DOUBLE | 1.5 | INT
            TIME(3) | '10:00:00.250' | TIME
            DATETIME(3) | '2020-01-01 10:00:00.250' | DATETIME(1)
            DATETIME | '2020-01-01 10:00:00' | TIME
            TIMESTAMP NULL | '2020-01-01 10:00:00' | DATETIME
            DATETIME | '2020-01-01 10:00:00' | TIMESTAMP NULL
            TIMESTAMP NULL | NULL | TIMESTAMP NOT NULL DEFAULT CURRENT_TIMESTAMP, ALGORITHM = COPY
            VARCHAR(3) | 'a ' | CHAR(3)
            VARCHAR(3) | '007' | INT
            VARCHAR(3) | 'A' | ENUM('a')
            BINARY(2) | 'a' | BINARY(3)
            VARBINARY(3) | 'a' | BINARY(3)
            VARCHAR(3) CHARSET latin1 | 'é' | VARBINARY(3)
            VARBINARY(3) | 'é' | VARCHAR(3) CHARSET latin1
            ENUM('a','b') | 'b' | ENUM('a','B')
            ENUM('a','e') | 'e' | ENUM('a','é')
            ENUM('a','b') | 'b' | INT
            ENUM('2','a') | 1 | ENUM('a','b')
            SET('a','b') | 'a,b' | SET('b','a')
            SET('a','b') | 'a,b' | SET('A','b')
            INT AS (id * 2) STORED | DEFAULT | INT AS (id * 3) STORED
            INT | 7 | INT AS (id * 3) STORED
            """)
    void roundingAndConvertingAreUnloggedEvenInStrictMode(String before, String value, String after)
            throws SQLException {
        Result result = alter(before, value, after, STRICT, "InnoDB");
        assertThat(result.valueChanged()).isTrue();
        assertThat(result.effect()).isInstanceOf(Effect.Unlogged.class);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            INT | 7 | VARCHAR(20)
            TEXT | 'a   ' | VARCHAR(2)
            VARCHAR(9) CHARSET latin1 | 'a   ' | VARCHAR(2) CHARSET utf8mb4
            VARCHAR(300) | 'ab     ' | VARCHAR(3)
            VARCHAR(9) | 'ab     ' | VARCHAR(3) COLLATE utf8mb4_bin
            VARCHAR(300) | RPAD('ab', 280, ' ') | TINYTEXT
            DATE | '2020-01-01' | DATETIME
            BIT(1) | 1 | BIT(2)
            BIT(2) | 1 | BIT(1)
            BIT(8) | 1 | BIT(9)
            DECIMAL(8,0) AS (id / 2) STORED | DEFAULT | DECIMAL(10,2) AS (id / 2) STORED
            INT AS (IF(id IS NULL OR id != 3, 1, NULL)) STORED | DEFAULT | BIGINT AS (IF(id IS NULL OR id <> 3, 1, NULL)) STORED
            INT AS (id * (2 + 3)) STORED | DEFAULT | INT AS (id * 2 + 3) STORED
            INT AS (ABS(id)) STORED | DEFAULT | INT AS (SIGN(id)) STORED
            """)
    void changeThatIsNeitherHarmlessNorARewriteLeadsToACopy(String before, String value, String after)
            throws SQLException {
        assertThat(alter(before, value, after, STRICT, "InnoDB").effect()).isInstanceOf(Effect.RowsInDoubt.class);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            INT | -2147483648 | VARCHAR(11) | false
            DECIMAL(4,2) | -99.99 | CHAR(6) | false
            DATETIME(1) | '2020-01-01 10:00:00.5' | VARCHAR(21) | false
            DATETIME | '2020-02-30 10:00:00' | DATETIME(6) | true
            """)
    void textThatFitsAndAWiderDatetimeLeadToACopyOutsideStrictMode(
            String before, String value, String after, boolean changesValue) throws SQLException {
        Result result = alter(before, value, after, LENIENT, "InnoDB");
        assertThat(result.valueChanged()).isEqualTo(changesValue);
        assertThat(result.effect()).isInstanceOf(Effect.RowsInDoubt.class);
    }

    @ParameterizedTest
    @CsvSource({"STRICT_TRANS_TABLES, 2020-02-28", "ALLOW_INVALID_DATES, 2020-02-30"})
    void widerDatetimeGoesOnWhereNoDateCanBecomeZero(String mode, String date) throws SQLException {
        Result result = alter("DATETIME", "'" + date + "'", "DATETIME(6)", mode, "InnoDB");
        assertThat(result.valueChanged()).isFalse();
        assertThat(result.effect()).isInstanceOf(Effect.Altered.class);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            VARCHAR(100) | REPEAT('€', 100) | TINYTEXT
            TINYTEXT CHARSET latin1 | REPEAT('é', 200) | TINYTEXT CHARSET utf8mb4
            INT | -2147483648 | VARCHAR(10)
            ENUM('a','b') | 'b' | ENUM('B','a','b')
            SET('a','b') | 'b' | SET('B','a','b')
            """)
    void shortTextAndDuplicateLabelsAreUnloggedOutsideStrictMode(String before, String value, String after)
            throws SQLException {
        Result result = alter(before, value, after, LENIENT, "InnoDB");
        assertThat(result.valueChanged()).isTrue();
        assertThat(result.effect()).isInstanceOf(Effect.Unlogged.class);
    }

    @ParameterizedTest
    @CsvSource({"TEXT, TINYTEXT", "BLOB, TINYBLOB"})
    void smallerLargeObjectIsUnloggedWhereverTheServerCutsIt(String before, String after) throws SQLException {
        boolean strictModeCuts = TestServer.shared().flavour().equals("5.7");
        String value = "REPEAT('a', 300)";
        Result result = alter(before, value, after, strictModeCuts ? STRICT : LENIENT, "InnoDB");
        assertThat(result.valueChanged()).isTrue();
        assertThat(result.effect()).isInstanceOf(Effect.Unlogged.class);
        if (!strictModeCuts) {
            assertThatThrownBy(() -> alter(before, value, after, STRICT, "InnoDB"))
                    .isInstanceOf(SQLException.class);
            assertThat(alter(before, "'a'", after, STRICT, "InnoDB").effect())
                    .isInstanceOf(before.equals("TEXT") ? Effect.RowsInDoubt.class : Effect.Altered.class);
        }
    }

    /** The old definition comes from information_schema, as it does for a table that is older than the capture. */
    private static Result alter(String before, String value, String after, String mode, String engine)
            throws SQLException {
        mirror.run("SET SESSION sql_mode = 'NO_AUTO_VALUE_ON_ZERO,ALLOW_INVALID_DATES', time_zone = '+03:00'");
        mirror.run("DROP TABLE IF EXISTS t");
        mirror.check("CREATE TABLE t (id INT PRIMARY KEY, c " + before + ") ENGINE = " + engine);
        mirror.run("INSERT INTO t VALUES (5, " + value + ")");
        mirror.run("SET SESSION sql_mode = '" + mode + "'");
        String stored = printedValue();
        List<Effect> effects = mirror.check("ALTER TABLE t MODIFY c " + after);
        assertThat(effects).hasSize(1);
        return new Result(effects.get(0), !printedValue().equals(stored));
    }

    /** The value as a session in UTC prints it, without the zeros at the end of a fraction. */
    private static String printedValue() throws SQLException {
        Column column =
                mirror.schema().tables().values().iterator().next().columns().get(1);
        String expression = switch (column.type()) {
            case BINARY, VARBINARY, BLOB, GEOMETRY, BIT -> "HEX(c)";
            case TIMESTAMP -> "CONCAT(CONVERT_TZ(c, '+03:00', '+00:00'))";
            default -> "CONCAT(c)";
        };
        return String.valueOf(mirror.value("SELECT " + expression + " FROM t"))
                .replaceFirst("(\\.\\d*[1-9])0+$|\\.0+$", "$1");
    }
}
