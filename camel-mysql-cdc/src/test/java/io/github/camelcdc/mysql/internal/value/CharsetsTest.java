package io.github.camelcdc.mysql.internal.value;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.source.Sql;
import io.github.camelcdc.mysql.testing.TestServer;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class CharsetsTest {

    static List<String> charsets() throws SQLException {
        try (Connection connection = TestServer.shared().connect("")) {
            return Sql.list(connection, "SHOW CHARACTER SET WHERE Charset <> 'binary'", row -> row.getString(1));
        }
    }

    /** The text is every character that the server can convert into the set, or every byte in a single-byte set. */
    @ParameterizedTest
    @MethodSource("charsets")
    void everyCharacterDecodesAsTheServerConvertsIt(String charset) throws SQLException {
        StringBuilder unicode = new StringBuilder();
        IntStream.concat(IntStream.range(0, 0x10000), IntStream.of(0x10000, 0x1F9ED, 0x20000, 0x10FFFF))
                .filter(code -> code < Character.MIN_SURROGATE || code > Character.MAX_SURROGATE)
                .forEach(unicode::appendCodePoint);
        String bytes = IntStream.range(0, 256).mapToObj("%02x"::formatted).collect(joining());
        try (Bench bench = new Bench()) {
            bench.run(
                    "SET sql_mode = ''",
                    "CREATE TABLE t (id INT, v MEDIUMTEXT CHARACTER SET " + charset + ", c CHAR(3) CHARACTER SET "
                            + charset + ")",
                    "INSERT INTO t VALUES (1, CONVERT(_utf8mb4 x'"
                            + HexFormat.of().formatHex(unicode.toString().getBytes(UTF_8)) + "' USING " + charset
                            + "), 'a  ')");
            if (Charsets.maxWidth(charset) == 1) {
                bench.run("INSERT INTO t VALUES (2, x'" + bytes + "', '')");
            }
            bench.assertAgree("t");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "big5, C8FE41",
        "cp932, 8790FCFC41",
        "sjis, 854041",
        "gbk, A14041",
        "gb2312, AAA141",
        "euckr, C9A141",
        "ujis, A9A18FA1A18EB141",
        "eucjpms, A9A18FA1A141",
        "gb18030, 8431A530FE39FE3941",
        "ucs2, D83EDDED0041",
        "utf32, 0000D83E00000041"
    })
    void bytesWithoutACharacterDecodeAsInASnapshot(String charset, String hex) throws SQLException {
        assumeTrue(charsets().contains(charset));
        try (Bench bench = new Bench()) {
            bench.run(
                    "SET sql_mode = ''",
                    "CREATE TABLE t (v VARCHAR(9) CHARACTER SET " + charset + ")",
                    "INSERT INTO t VALUES (x'" + hex + "')");
            RowCodec codec = bench.codec("t");
            Object[] logged = bench.events("t").get(0).decode(codec).get(0).after();
            assertEquals(bench.snapshot(codec).get(0)[0], logged[0]);
        }
    }

    @Test
    void collationIdsNameTheirCharsets() throws SQLException {
        try (Bench bench = new Bench()) {
            assertEquals("latin1", bench.charsets().charsetOfCollation(8));
            assertEquals("utf8mb3", bench.charsets().charsetOfCollation(33));
            assertThrows(CaptureException.class, () -> bench.charsets().charsetOfCollation(60_000));
        }
    }
}
